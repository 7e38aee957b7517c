package main

import "fmt"

func (b *bench) sharing() {
	growthRows("add, of 1,000 lessons", "100", b.adding(1000), b.adding(100))
}

// adding takes that many lessons into a new store each time.
func (b *bench) adding(lessons int) cost {
	source := b.repository(fmt.Sprint("source", lessons), func(h *history) {
		for n := range lessons {
			h.file(fmt.Sprintf("contexts/%s/traps/%s.toml", word(n/100), word(n)), trapFile(n))
		}
	})
	stores := 0
	return b.medianCost(func() string {
		stores++
		return b.repository(fmt.Sprint("adding", lessons, "-", stores), func(*history) {})
	}, 0, "add", source)
}
