package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const dropLesson = "statement = \"A dropped column lost data.\"\npaths = [\"*.sql\"]\nadds = ['(?i)drop column']\ncommands = [\"psql\"]\n"

func (b *bench) answers() {
	b.hooksBesideAnswers()
	growthRows("the gate, on a change that answers 3,000 lessons", "a tenth", b.answering(3000), b.answering(300))
}

func (b *bench) large() {
	b.largeFile("with one match", "INSERT INTO t VALUES (%d);\r\n")
	b.largeFile("in which every line matches", "ALTER TABLE t DROP COLUMN c%d;\n")
}

func (b *bench) hooksBesideAnswers() {
	var jobs []func()
	var dir string
	for _, answers := range []int{0, 10_000} {
		dir = b.repository(fmt.Sprint("beside", answers), func(h *history) {
			h.file("contexts/db/traps/drop.toml", dropLesson)
			for n := range answers {
				h.file(fmt.Sprintf(".answers/drop/%d.toml", n), fmt.Sprintf("answer = \"No release since 4.%d reads it.\"\n", n))
			}
		})
		run(dir, "git", "status")
		b.hook(dir, "SessionStart", object{"source": "startup"})()
		write(filepath.Join(dir, "a.sql"), "SELECT 1;\n")
		jobs = append(jobs, b.hook(dir, "UserPromptSubmit", object{"prompt": "Rename the helper that formats dates."}),
			b.hook(dir, "PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "go test ./..."}}),
			b.hook(dir, "PostToolUse", object{"tool_name": "Edit", "tool_input": object{"file_path": "a.sql"}}),
			b.hook(dir, "Stop", object{}))
	}
	t := medians(51, append(jobs, func() { run(dir, "git", "status") })...)
	none, many, status := t[:4], t[4:8], t[8]
	for i, moment := range []string{"a prompt", "a command", "an edit"} {
		row("A silent hook on "+moment+", beside 10,000 answers", "ms", many[i], "beside none", none[i], 1.2)
	}
	row("What those answers add to a stop", "ms", many[3]-none[3], "`git status`", status, 2)
}

// answering judges a change that sets off that many lessons, and answers each.
func (b *bench) answering(lessons int) cost {
	dir := b.repository(fmt.Sprint("answering", lessons), func(h *history) {
		for n := range lessons {
			h.file(fmt.Sprintf("contexts/db/traps/%s.toml", word(n)), fmt.Sprintf("statement = \"Outage %d.\"\nadds = ['drop_%[1]d\\b']\n", n))
		}
		h.commit()
		var code strings.Builder
		for n := range lessons {
			fmt.Fprintf(&code, "drop_%d()\n", n)
			h.file(fmt.Sprintf(".answers/%s/a.toml", word(n)),
				fmt.Sprintf("answer = \"No release since 4.%d reads it.\"\n[[covers]]\npath = 'a.py'\ntext = 'drop_%[1]d()'\n", n))
		}
		h.file("a.py", code.String())
	})
	return b.medianCost(func() string { return dir }, 0, "check", "--base", "HEAD~1")
}

// largeFile judges an edit of a file that is just under the limit on both sides.
func (b *bench) largeFile(kind, line string) {
	var content strings.Builder
	for n := 0; content.Len() < 100<<20-100; n++ {
		fmt.Fprintf(&content, line, n)
	}
	dir := b.repository("large", func(h *history) {
		h.file("contexts/db/traps/drop.toml", dropLesson)
		h.file("a.sql", content.String())
	})
	defer os.RemoveAll(dir)
	write(filepath.Join(dir, "a.sql"), "DROP COLUMN a;\n"+strings.ReplaceAll(content.String(), "COLUMN c", "COLUMN d"))
	c := b.medianCost(func() string { return dir }, 1, "check", "--changed")
	row("Peak memory of the gate on 100 MiB of text "+kind, "MiB", c.memory, "the limit", 500e6/(1<<20), 1)
}
