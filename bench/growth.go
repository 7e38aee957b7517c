package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
)

// mostGrowth is how many times the time and memory a job may take at ten times the size.
const mostGrowth = 12

// growth measures log and import at two sizes.
func (b *bench) growth() {
	growthRows("log of an unknown id, at 4,000 lessons in one context", "at 400", b.logOfTypo(4000), b.logOfTypo(400))
	growthRows("import of 2,000 contexts", "200", b.importOf(2000), b.importOf(200))
}

// A cost is processor time in milliseconds, git's included, and peak memory in MiB.
type cost struct{ cpu, memory float64 }

func growthRows(work, smaller string, large, small cost) {
	row("Processor time for "+work, "ms", large.cpu, smaller, small.cpu, mostGrowth)
	row("Peak memory for "+work, "MiB", large.memory, smaller, small.memory, mostGrowth)
}

// medianCost runs multidim five times, each in the folder that dir returns, and wants that exit status.
func (b *bench) medianCost(dir func() string, status int, args ...string) cost {
	var cpu, memory []float64
	for range 5 {
		cmd := exec.Command(b.binary, args...)
		cmd.Dir = dir()
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
			log.Panicf("multidim %v: %s", args, out)
		}
		cpu = append(cpu, float64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())/float64(time.Millisecond))
		memory = append(memory, peakMemory(cmd.ProcessState))
	}
	slices.Sort(cpu)
	slices.Sort(memory)
	return cost{cpu[len(cpu)/2], memory[len(memory)/2]}
}

// peakMemory reads Maxrss by name, since Windows has no such field to compile against.
func peakMemory(state *os.ProcessState) float64 {
	return float64(reflect.ValueOf(state.SysUsage()).Elem().FieldByName("Maxrss").Int()) / 1024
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
