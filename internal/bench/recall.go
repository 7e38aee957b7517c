package main

import (
	"fmt"
	"strings"
)

// recall measures lessons beside check, and at ten times the documents and answers.
func (b *bench) recall() {
	task := "Move the " + word(3) + " exporter to the " + word(40) + " queue"
	cost := func(n, status int, args ...string) cost {
		return b.medianCost(func() string { return b.memory(n) }, status, args...)
	}
	small := cost(1000, 0, "lessons", task)
	row("Processor time for lessons, among 1,000 documents and as many answers", "ms", small.cpu, "check of them", cost(1000, 0, "check").cpu, 1)
	growthRows("lessons, among 10,000 of each", "1,000", cost(10_000, 0, "lessons", task), small)
}

// memory has 20 lessons, and n records and n answer files. One record in ten answers a lesson.
func (b *bench) memory(n int) string {
	const lessons = 20
	return b.repository(fmt.Sprint("memory", n), func(h *history) {
		for i := range lessons {
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(i)), trapFile(i))
		}
		for i := range n {
			answer := fmt.Sprintf("On 3 May, in %d minutes.", i)
			h.file(fmt.Sprintf(".answers/%s/%d.toml", word(i%lessons), i), fmt.Sprintf("answer = %q\ntime = 2026-05-%02dT09:00:00Z\n", answer, 1+i%28))
			var body strings.Builder
			for sentence := range 30 {
				fmt.Fprintf(&body, "The %s worker sends %d jobs an hour to the %s queue.\n", word(lessons+(i+sentence)%500), 100+sentence, word(lessons+i%97))
			}
			document := strings.NewReplacer("Queues", "A queue for "+word(lessons+i), "Jobs are lost on restart.\n", body.String()).Replace(record)
			if i%10 == 0 {
				document += fmt.Sprintf("\n## Lessons\n\n### %s\n\n%s\n", word(i/10%lessons), answer)
			}
			h.file(fmt.Sprintf("docs/adr/%05d-%s.md", i+1, word(lessons+i)), document)
		}
	})
}
