package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file measures lessons with code patterns. Their cost depends on how real the code is, so it is Go's own library.

// A library is 1,000 of its files, and the functions that they call.
type library struct {
	*rand.Rand
	names []string
	lines map[string][]string
	calls []string
}

func (b *bench) library() *library {
	l := &library{Rand: rand.New(rand.NewPCG(3, 4)), lines: map[string][]string{}}
	root := os.DirFS(filepath.Join(strings.TrimSpace(run(b.work, "go", "env", "GOROOT")), "src"))
	check(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		isPlain := !strings.Contains(name, "vendor/") && !strings.Contains(name, "testdata/")
		if err == nil && isPlain && strings.HasSuffix(name, ".go") && must(entry.Info()).Size() < 100<<10 {
			l.names = append(l.names, name)
		}
		return err
	}))
	l.Shuffle(len(l.names), func(i, j int) { l.names[i], l.names[j] = l.names[j], l.names[i] })
	l.names = l.names[:1000]
	call := regexp.MustCompile(`\b[a-z]{2,}\.[A-Z]\w+\(`)
	for _, name := range l.names {
		content := string(must(fs.ReadFile(root, name)))
		l.lines[name], l.calls = strings.SplitAfter(content, "\n"), append(l.calls, call.FindAllString(content, -1)...)
	}
	slices.Sort(l.calls)
	l.calls = slices.Compact(l.calls)
	l.Shuffle(len(l.calls), func(i, j int) { l.calls[i], l.calls[j] = l.calls[j], l.calls[i] })
	return l
}

// edit copies one line over another, in three places.
func (l *library) edit(h *history, name string) {
	for range 3 {
		lines := l.lines[name]
		if from, to := lines[l.IntN(len(lines))], l.IntN(len(lines)); !strings.ContainsAny(from+lines[to], "{}`") {
			lines[to] = from
		} else {
			lines[to] += fmt.Sprintf("// %s\n", word(to))
		}
	}
	h.file(name, strings.Join(l.lines[name], ""))
}

var filters = []string{"", "unless = ['ctx']", "inside = ['for']", "inside = ['func']\nunless = ['defer']\nunless_in = 'block'"}

// patternProject has that many lessons, each on a call that the code makes. 500 commits edit 3 files each, and the last one changed files.
func (b *bench) patternProject(lessons, changed int) (dir string, calls []string) {
	l := b.library()
	dir = b.repository(fmt.Sprint("patterns", lessons, "-", changed), func(h *history) {
		for _, name := range l.names {
			h.file(name, strings.Join(l.lines[name], ""))
		}
		for n, call := range l.calls[:lessons] {
			h.file(fmt.Sprintf("contexts/ops/traps/%s.toml", word(n)),
				fmt.Sprintf("statement = 'The %s call broke.'\npaths = ['*.go']\nmatch = 'code'\nadds = ['%s...)']\n%s\n", word(n), call, filters[n%len(filters)]))
		}
		for range 500 {
			h.commit()
			for range 3 {
				l.edit(h, l.names[l.IntN(len(l.names))])
			}
		}
		h.commit()
		for _, name := range l.names[:changed] {
			l.edit(h, name)
		}
	})
	run(dir, "git", "repack", "-adfq")
	return dir, l.calls[:lessons]
}

func (b *bench) patterns() {
	dir, _ := b.patternProject(200, 1000)
	b.gateRow("The gate, with 200 code patterns on 1,000 changed files of Go's library", dir)

	past := filepath.Join(b.work, "earlier")
	run(dir, "git", "worktree", "add", "--quiet", "--detach", past, "HEAD~1")
	b.replayRow("A replay of those on 500 commits", past, 3)

	b.proof(past)
	b.effects()

	small, _ := b.patternProject(200, 100)
	growthRows("that gate", "100 files", b.anyCost(dir, gateOnLast...), b.anyCost(small, gateOnLast...))
	b.scan()
	b.hostile()
}

// anyCost is the cost of a command that may or may not find something.
func (b *bench) anyCost(dir string, args ...string) cost {
	cmd := exec.Command(b.binary, args...)
	cmd.Dir = dir
	_ = cmd.Run() // only its status matters
	return b.medianCost(func() string { return dir }, cmd.ProcessState.ExitCode(), args...)
}

func (b *bench) scan() {
	const work = "scan of those files, for 20 calls"
	if _, err := exec.LookPath("ast-grep"); err != nil {
		skipped(work, "ast-grep is not on PATH")
		return
	}
	dir, calls := b.patternProject(20, 0)
	var rules []string
	for n, call := range calls {
		rule := fmt.Sprintf("{pattern: {context: 'func f() { %s$$$) }', selector: call_expression}", call) + []string{"",
			", not: {has: {stopBy: end, pattern: ctx}}", ", inside: {stopBy: end, kind: for_statement}",
			", inside: {stopBy: end, kind: function_declaration, not: {has: {stopBy: end, kind: defer_statement}}}"}[n%len(filters)]
		rules = append(rules, fmt.Sprintf("{id: %s, language: go, rule: %s}}", word(n), rule))
	}
	t := medians(5, quietly(dir, b.binary, "scan"), quietly(dir, "ast-grep", "scan", "--inline-rules", strings.Join(rules, "\n---\n")))
	row(work, "ms", t[0], "ast-grep", t[1], 0.25)
}

// proof commits a bug and its fix, and proves a lesson on that.
func (b *bench) proof(dir string) {
	for _, call := range []string{"fmt.Errorf(reason)", "fmt.Errorf(\"%w\", reason)"} {
		write(filepath.Join(dir, "fixed.go"), "package fixed\n\nvar err = "+call+"\n")
		run(dir, "git", "add", "fixed.go")
		run(dir, "git", "commit", "--quiet", "--message", "An error lost its cause")
	}
	learn := []string{"learn", "--dry-run", "--fixed-by", "HEAD", "--path", "*.go", "--match", "code", "--adds", "fmt.Errorf(...)", "--unless", `"...%w..."`}
	t := medians(5, quietly(dir, b.binary, learn...), quietly(dir, "git", "log", "-p", "-500"))
	row("The proof of a lesson on its fix, 500 commits and those files", "ms", t[0], "git log -p", t[1], 3)
}

// effects times the job summary of a change that rewrites 50 lessons.
func (b *bench) effects() {
	dir, _ := b.patternProject(50, 1)
	for _, name := range must(filepath.Glob(filepath.Join(dir, "contexts/ops/traps/*.toml"))) {
		write(name, strings.Replace(string(must(os.ReadFile(name))), "...)']", "$_, ...)']", 1))
	}
	run(dir, "git", "commit", "--quiet", "--all", "--message", "Narrow the lessons")
	summary := filepath.Join(b.work, "summary.md")
	action := quietly(dir, "env", "INPUT_BASE=HEAD~1", "GITHUB_STEP_SUMMARY="+summary, b.binary, "action")
	t := medians(5, func() { write(summary, ""); action() }, quietly(dir, b.binary, "report"))
	row("The job summary of a change to 50 lessons", "ms", t[0], "report", t[1], 2)
	row("The size of that summary", "KiB", float64(must(os.Stat(summary)).Size())/1024, "GitHub's limit", 1024, 1)
}

// hostile has code that would stall a matcher which had no budget.
func (b *bench) hostile() {
	for n, file := range [][2]string{
		{"a call of 1 MB", "get(" + strings.Repeat("a, ", 350_000) + ")\n"},
		{"20,000 nested calls", strings.Repeat("get(", 20_000) + strings.Repeat(")", 20_000) + "\n"},
		{"50,000 matches on one line", strings.Repeat("get(token, 1); ", 50_000) + "\n"},
		{"200,000 unclosed brackets", strings.Repeat("get(", 200_000) + "\n"},
		{"300,000 matches", strings.Repeat("get(a, 1)\n", 300_000)},
	} {
		dir := b.repository(fmt.Sprint("hostile", n), func(h *history) {
			h.file("contexts/ops/traps/get.toml", "statement = 'It hung.'\nmatch = 'code'\nadds = ['get(...)']\nunless = ['timeout=']\n")
			h.commit()
			h.file("a.py", file[1])
		})
		c := b.medianCost(func() string { return dir }, 1, "check", "--base", "HEAD~1")
		row("Processor time for the gate, on "+file[0], "ms", c.cpu, "the limit", 5000, 1)
		row("Peak memory for that", "MiB", c.memory, "the limit", 500, 1)
	}
}
