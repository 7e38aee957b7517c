package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// word makes a pronounceable word of n, so that traps differ as real ones do.
func word(n int) string {
	var b strings.Builder
	for n += 5000; n > 0; n /= 60 {
		b.WriteByte("bdfgklmnprtv"[n%60/5])
		b.WriteByte("aeiou"[n%5])
	}
	return b.String() + "x"
}

func trapFile(n int) string {
	return fmt.Sprintf("statement = \"The %s rollout broke the %s exporter for %d minutes.\"\nmandatory_question = \"When was the %[1]s rollback last rehearsed, and how long did it take?\"\ntriggers = [%[1]q, \"%[2]s exporter\"]\nseverity = \"high\"\n",
		word(n), word(n/7), n%90)
}

// A history is a stream for git fast-import.
type history struct{ strings.Builder }

func (h *history) commit() {
	fmt.Fprintf(h, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata 4\nWork\n", 1700000000+h.Len()/100)
}

func (h *history) file(name, content string) {
	fmt.Fprintf(h, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
}

// repository returns a packed, checked-out repository. It is made once.
func (b *bench) repository(name string, fill func(*history)) string {
	dir := filepath.Join(b.work, name)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	var h history
	h.commit()
	h.file("multidim.toml", "format = 1\n")
	fill(&h)
	run(b.work, "git", "init", "--quiet", "--initial-branch=main", name)
	load := exec.Command("git", "fast-import", "--quiet")
	load.Dir, load.Stdin = dir, strings.NewReader(h.String())
	check(load.Run())
	run(dir, "git", "reset", "--quiet", "--hard")
	time.Sleep(2100 * time.Millisecond) // neither git nor multidim trusts the time of a file that was just written
	run(dir, "git", "status")
	return dir
}

// store has ten traps in each context.
func (b *bench) store(traps int) string {
	return b.repository(fmt.Sprint("store", traps), func(h *history) {
		for n := range traps {
			context := "contexts/" + word(n/10)
			h.file(fmt.Sprintf("%s/traps/%s.toml", context, word(n)), trapFile(n))
			if n%10 == 0 {
				h.file(context+"/context.toml", fmt.Sprintf("description = \"Running %s.\"\nkeywords = [%[1]q, \"%[1]s cluster\"]\n", word(n/10)))
			}
		}
	})
}

const record = "# Queues\n\n## Context\n\nJobs are lost on restart.\n\n## Decision\n\nKeep jobs in PostgreSQL.\n\n## Consequences\n\nWrites double.\n"

// project has 50,000 files and 20 traps, and its last commit adds one document.
func (b *bench) project() string {
	return b.repository("project", func(h *history) {
		for n := range 50_000 {
			h.file(fmt.Sprintf("src/%s/%s/%s.go", word(n/1000), word(n/25), word(n)), fmt.Sprintln("package", word(n)))
		}
		for n := range 20 {
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)), trapFile(n))
		}
		h.commit()
		h.file("docs/adr/0001-queues.md", record)
	})
}

// longHistory has 20,000 commits, of which every 500th is a lesson.
func (b *bench) longHistory() string {
	return b.repository("history", func(h *history) {
		for n := range 20_000 {
			h.commit()
			if n%500 == 0 {
				h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)), trapFile(n))
			} else {
				h.file(fmt.Sprintf("src/%s/%s.go", word(n%20), word(n%400)), fmt.Sprintln("package", word(n)))
			}
		}
	})
}
