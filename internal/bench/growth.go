package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// mostGrowth is how many times the time and memory a job may take at ten times the size.
const mostGrowth = 12

// growth measures log and import at two sizes.
func (b *bench) growth() {
	growthRows("log of an unknown id, at 4,000 lessons in one context", "at 400", b.logOfTypo(4000), b.logOfTypo(400))
	growthRows("import of 2,000 contexts", "200", b.importOf(2000), b.importOf(200))
}

func growthRows(work, smaller string, large, small cost) {
	row("Processor time for "+work, "ms", large.cpu, smaller, small.cpu, mostGrowth)
	row("Peak memory for "+work, "MiB", large.memory, smaller, small.memory, mostGrowth)
}

// logOfTypo searches a history that has one commit for each lesson.
func (b *bench) logOfTypo(lessons int) cost {
	dir := b.repository(fmt.Sprint("lessons", lessons), func(h *history) {
		for n := range lessons {
			h.commit()
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)), trapFile(n))
		}
	})
	return b.medianCost(func() string { return dir }, 2, "log", "typo")
}

// importOf imports contexts of two traps each into an empty store.
func (b *bench) importOf(contexts int) cost {
	const trap = `{"statement":"Job %s lost data.","mandatory_question":"When?","triggers":[%[1]q]}`
	var all []string
	for n := range contexts {
		all = append(all, fmt.Sprintf(`{"name":%q,"keywords":[%[1]q],"traps":[%s,%s]}`, word(n), fmt.Sprintf(trap, word(2*n)), fmt.Sprintf(trap, word(2*n+1))))
	}
	file, dir := filepath.Join(b.work, "store.json"), filepath.Join(b.work, "importing")
	write(file, `{"contexts":[`+strings.Join(all, ",")+"]}")
	return b.medianCost(func() string {
		check(os.RemoveAll(dir))
		run(b.work, "cp", "-a", b.store(0), dir)
		return dir
	}, 0, "import", file)
}
