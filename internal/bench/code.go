package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
)

var kindsOfCode = []string{"go", "tf", "sql", "yaml", "sh"}

// codeLesson is one of a mix: each key, with and without paths, and patterns with and without a literal start.
func codeLesson(n int) string {
	pattern := fmt.Sprintf([]string{`%s\s*=`, `(?i)\b(drop|alter)\s+%s\b`, `^\s*%s\(.*\)`, `[a-z]+_%s: *[0-9]+`}[n%4], word(n*37))
	lesson := fmt.Sprintf("statement = \"The %s change broke %s.\"\n", word(n), word(n/7))
	switch {
	case n%20 == 0:
		return lesson + fmt.Sprintf("paths = [\"src/%s/**/%s.*\"]\n", word(n/20), word(n))
	case n%4 > 0:
		lesson += fmt.Sprintf("paths = [\"*.%s\", \"!**/examples/**\"]\n", kindsOfCode[n%5])
	}
	return lesson + fmt.Sprintf("%s = ['%s']\n", []string{"adds", "removes", "touches"}[n%3], pattern)
}

// A codebase is files of 200 lines that can be edited at random.
type codebase struct {
	*rand.Rand
	files [][]string
}

func (c *codebase) line() string {
	return fmt.Sprintf("  %s = %s(%s, %d)\n", word(c.IntN(100_000)), word(c.IntN(100_000)), word(c.IntN(500)), c.IntN(1000))
}

// edit changes that many lines of a file, anywhere in it.
func (c *codebase) edit(h *history, n, lines int) {
	for range lines {
		c.files[n][c.IntN(len(c.files[n]))] = c.line()
	}
	h.file(fmt.Sprintf("src/%s/%s/%s.%s", word(n/500), word(n/20), word(n), kindsOfCode[n%5]), strings.Join(c.files[n], ""))
}

// codeProject has 5,000 files and 200 lessons on code. Of its last commits, 500 edit 6 files each, and the very last one 1,000.
func (b *bench) codeProject() string {
	dir := b.repository("code", func(h *history) {
		c := &codebase{Rand: rand.New(rand.NewPCG(1, 2)), files: make([][]string, 5000)}
		for n := range c.files {
			for range 200 {
				c.files[n] = append(c.files[n], c.line())
			}
			c.edit(h, n, 0)
		}
		for n := range 200 {
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)), codeLesson(n))
		}
		for range 500 {
			h.commit()
			for range 6 {
				c.edit(h, c.IntN(len(c.files)), 8)
			}
		}
		h.commit()
		for _, n := range c.Perm(len(c.files))[:1000] {
			c.edit(h, n, 8)
		}
	})
	run(dir, "git", "repack", "-adfq") // as a clone would have it
	return dir
}

// quietly runs a program, and throws away what it prints, so that neither side pays for the reading of it.
func quietly(dir, name string, args ...string) func() {
	return func() {
		cmd := exec.Command(name, args...)
		cmd.Dir = dir
		if err := cmd.Run(); cmd.ProcessState.ExitCode() > 1 {
			check(err)
		}
	}
}

// gateOnLast checks a repository's last commit as a change.
var gateOnLast = []string{"check", "--base", "HEAD~1", "--rev", "HEAD"}

// gateRow times the gate on the last commit against git's diff of it.
func (b *bench) gateRow(work, dir string) {
	t := medians(11, quietly(dir, b.binary, gateOnLast...), quietly(dir, "git", "diff", "HEAD~1", "HEAD"))
	row(work, "ms", t[0], "git diff", t[1], 3)
}

// replayRow times a report on 500 commits against git's log of them, which it may take so many times as long as.
func (b *bench) replayRow(work, dir string, limit float64) {
	t := medians(5, quietly(dir, b.binary, "report"), quietly(dir, "git", "log", "-p", "-500"))
	row(work, "ms", t[0], "git log -p", t[1], limit)
}

func (b *bench) code() {
	dir := b.codeProject()
	if out := run(dir, b.binary, gateOnLast...); !strings.Contains(out, "lessons on code asked") {
		panic(out)
	}
	b.gateRow("The gate, with 200 lessons on 1,000 changed files", dir)

	past := filepath.Join(b.work, "past")
	run(dir, "git", "worktree", "add", "--quiet", "--detach", past, "HEAD~1")
	b.replayRow("A replay of those lessons on 500 commits", past, 2)
	run(b.work, "git", "clone", "--quiet", "--shared", past, "borrowed")
	b.replayRow("The same, in a clone that borrows its objects", filepath.Join(b.work, "borrowed"), 2)
	row("Peak memory of that replay", "MiB", b.medianCost(func() string { return past }, 0, "report").memory, "the limit", 200, 1)

	growthRows("report, at 10,000 answers and 1,000 documents", "a tenth of each", b.reportOn(1000), b.reportOn(100))
}

// reportOn reports on 20 lessons, with that many documents and ten times as many answers.
func (b *bench) reportOn(documents int) cost {
	dir := b.repository(fmt.Sprint("answers", documents), func(h *history) {
		for n := range 20 {
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)), trapFile(n))
		}
		for n := range documents {
			h.file(fmt.Sprintf("docs/adr/%04d.md", n), strings.Replace(record, "Queues", word(n%20), 1)+fmt.Sprintf("\n## Lessons\n\n### %s\n\nOn day %d.\n", word(n%20), n))
		}
		for n := range 10 * documents {
			h.file(fmt.Sprintf(".answers/%s/%d.toml", word(n%20), n), fmt.Sprintf("answer = \"It took %d minutes.\"\n", n))
		}
	})
	return b.medianCost(func() string { return dir }, 0, "report")
}
