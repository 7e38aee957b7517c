package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

type object = map[string]any

var subject = "Should we migrate the billing service to " + word(77) + "?"

func (b *bench) serve(dir string) *client { return connect(dir, b.binary, "serve") }

func (c *client) analyze() { c.call("analyze", object{"subject": subject, "format": "v2"}) }

func (b *bench) start() {
	const work, peer = "Start to tools/list, at 10,000 lessons", "@modelcontextprotocol/server-sequential-thinking"
	if err := exec.Command("npm", "install", "--prefix", b.work, "--ignore-scripts", peer).Run(); err != nil {
		skipped(work, "npm cannot install "+peer)
		return
	}
	theirs := func() *client {
		return connect(b.work, "node", filepath.Join("node_modules", peer, "dist", "index.js"))
	}
	large := b.store(10_000)
	var started []*client
	t := medians(11, func() { started = append(started, b.serve(large)) }, func() { started = append(started, theirs()) })
	row(work, "ms", t[0], "sequential-thinking", t[1], 1.0/15)

	ours := b.serve(b.store(20))
	ours.analyze()
	time.Sleep(time.Second)
	row("Memory when idle, at 20 lessons", "MiB", ours.memory("VmRSS"), "sequential-thinking", started[len(started)-1].memory("VmRSS"), 0.5)
	for _, c := range append(started, ours) {
		c.close()
	}
}

func (b *bench) calls() {
	var cases struct{ Analysis json.RawMessage }
	check(json.Unmarshal(must(os.ReadFile("internal/testkit/testdata/validate.json")), &cases))
	large, empty := b.serve(b.store(10_000)), b.serve(b.store(0))
	defer large.close()
	defer empty.close()
	both := func(c *client) func() {
		return func() {
			c.analyze()
			c.call("validate", object{"frame": object{"subject": subject}, "analysis": cases.Analysis})
		}
	}
	t := medians(501, both(large), both(empty))
	row("analyze and validate, at 10,000 lessons", "ms", t[0], "an empty store", t[1], 2)
	pause := func() { time.Sleep(time.Second) }
	t = medians(9, pause, both(large), pause, both(empty))
	row("The same, each time after a pause", "ms", t[1], "an empty store", t[3], 2)
	row("Peak memory, at 10,000 lessons", "MiB", large.memory("VmHWM"), "the limit", 100, 1)
}

func parseOnOneCore(dir string) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	check(filepath.WalkDir(filepath.Join(dir, "contexts"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		var file object
		_, err = toml.DecodeFile(name, &file)
		return err
	}))
}

func (b *bench) firstAnswer() {
	large, huge := b.store(10_000), b.store(100_000)
	var started []*client
	first := func(dir string) func() {
		return func() {
			started = append(started, b.serve(dir))
			started[len(started)-1].analyze()
		}
	}
	stop := func() { started[len(started)-1].close() }
	t := medians(7, first(large), stop, func() { parseOnOneCore(large) }, first(huge), stop)
	row("First answer, at 10,000 lessons", "ms", t[0], "parsing its files on one core", t[2], 1)
	row("First answer, at 100,000 lessons", "ms", t[3], "at 10,000", t[0], 12)
}

func (b *bench) learn() {
	for _, place := range [][2]string{{"at 10,000 lessons", b.store(10_000)}, {"among 50,000 files", b.project()}} {
		dir, n := filepath.Join(b.work, "learning"), 1_000_000
		run(b.work, "cp", "-a", place[1], dir)
		run(dir, "git", "status")
		c := b.serve(dir)
		c.analyze()
		t := medians(21, func() {
			n++
			c.call("learn", object{"context": "ops", "traps": []object{{"statement": "It broke " + word(n), "mandatory_question": "When?", "triggers": []string{word(n)}}}})
		}, func() {
			name := fmt.Sprintf("contexts/ops/traps/%s.toml", word(n))
			write(filepath.Join(dir, name), trapFile(n))
			run(dir, "git", "add", name)
			run(dir, "git", "commit", "--quiet", "--only", "--message", "Learn", name)
		}, func() {
			run(dir, b.binary, "learn", "--context=ops", "--statement=It lost "+word(n), "--question=When?", "--trigger="+word(n))
		})
		c.close()
		row("learn over MCP, "+place[0], "ms", t[0], "git add and commit --only", t[1], 1)
		row("The learn command, "+place[0], "ms", t[2], "git add and commit --only", t[1], 1)
		check(os.RemoveAll(dir))
	}
}

func (b *bench) log() {
	dir := b.longHistory()
	t := medians(11, func() { run(dir, b.binary, "log") }, func() { run(dir, "git", "log", "-20", "--", "contexts") })
	row("log of 20 lessons, in 20,000 commits", "ms", t[0], "git log", t[1], 3)
}

func (b *bench) check() {
	names, _ := filepath.Glob(filepath.Join(b.docs, "*.md"))
	if b.docs == "" || len(names) == 0 {
		skipped("check", "DOCS names no folder of Markdown")
		return
	}
	dir := filepath.Join(b.work, "documents")
	for i, name := range slices.Concat(names, slices.Repeat(names, 10)) {
		folder := "once"
		if i >= len(names) {
			folder = "tenfold"
		}
		write(filepath.Join(dir, folder, fmt.Sprint(i, ".md")), string(must(os.ReadFile(name))))
	}
	ours := func(folder string) func() { return func() { run(dir, b.binary, "check", folder) } }
	t := medians(5, ours("once"), ours("tenfold"))
	work := fmt.Sprintf("check of %d documents", len(names))
	if _, err := exec.LookPath("vale"); err != nil {
		skipped(work, "vale is not on PATH")
	} else {
		write(filepath.Join(dir, ".vale.ini"), "StylesPath = styles\n[*.md]\nBasedOnStyles = One\n")
		write(filepath.Join(dir, "styles", "One", "TBD.yml"), "extends: existence\nmessage: Fill this in\ntokens: [TBD]\n")
		row(work, "ms", t[0], "vale with one rule", medians(3, func() { run(dir, "vale", "once") })[0], 0.1)
	}
	row("check of ten times as many", "ms", t[1], "the first check", t[0], 11)
}

func (b *bench) gate() {
	dir := b.project()
	t := medians(21, func() {
		if out := run(dir, b.binary, "check", "--base", "HEAD~1", "--rev", "HEAD"); !strings.Contains(out, "1 changed document") {
			panic(out)
		}
	}, func() { run(dir, "git", "status") })
	row("The gate, on 1 document among 50,000 files", "ms", t[0], "git status", t[1], 1)
}
