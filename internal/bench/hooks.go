package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// mixedLesson is a lesson on prose, on code or on a command, in turn. Each has patterns of its own.
func mixedLesson(n int) string {
	switch n % 3 {
	case 1:
		if n%2 == 1 {
			return trapFile(n) + fmt.Sprintf("paths = [\"*.go\"]\nmatch = 'code'\nadds = ['%s.Get(...)']\nunless = ['ctx']\n", word(n))
		}
		return trapFile(n) + fmt.Sprintf("paths = [\"*.go\"]\ntouches = ['%s_size\\s*=']\nadvice = \"Roll it out in steps.\"\n", word(n))
	case 2:
		return trapFile(n) + fmt.Sprintf("commands = [\"%s apply --force\"]\n", word(n))
	}
	return trapFile(n)
}

// hook returns a job that sends one event of Claude Code, to which the reply must be silence.
func (b *bench) hook(dir, name string, event object) func() {
	event["session_id"], event["cwd"], event["hook_event_name"] = dir, dir, name
	data := string(must(json.Marshal(event)))
	return func() {
		cmd := exec.Command(b.binary, "hook", "claude")
		cmd.Stdin = strings.NewReader(data)
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(b.work, "cache"), "XDG_DATA_HOME="+filepath.Join(b.work, "data"))
		if out := must(cmd.CombinedOutput()); len(out) > 0 {
			log.Panicf("the hook for %s was not silent: %s", name, out)
		}
	}
}

func (b *bench) hooks() {
	for _, size := range []struct {
		name    string
		lessons int
		target  float64
	}{{"100", 100, 1.5}, {"1,000", 1000, 3}} {
		dir := b.repository("hooks"+size.name, func(h *history) {
			h.file("src/main.go", "package main\n")
			for n := range size.lessons {
				h.file(fmt.Sprintf("contexts/%s/traps/%s.toml", word(n/10), word(n)), mixedLesson(n))
			}
		})
		b.hook(dir, "SessionStart", object{"source": "startup"})()
		write(filepath.Join(dir, "src/main.go"), "package main\n\nfunc main() {}\n")
		t := medians(101, func() { run(dir, b.binary, "--version") },
			b.hook(dir, "UserPromptSubmit", object{"prompt": "Rename the helper that formats dates, and run the tests."}),
			b.hook(dir, "PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "go test ./... | tail -5"}}),
			b.hook(dir, "PostToolUse", object{"tool_name": "Edit", "tool_input": object{"file_path": "src/main.go"}}))
		for i, moment := range []string{"a prompt", "a command", "an edit"} {
			row(fmt.Sprintf("A silent hook on %s, at %s lessons", moment, size.name), "ms", t[i+1], "`multidim --version`", t[0], size.target)
		}
	}
	b.stop()
}

// stop has a lesson on code to try, and one edited file.
func (b *bench) stop() {
	dir := filepath.Join(b.work, "stopping")
	run(b.work, "cp", "-a", b.project(), dir)
	defer os.RemoveAll(dir)
	write(filepath.Join(dir, "contexts/ops/traps/sizes.toml"), mixedLesson(100))
	run(dir, "git", "add", "--all")
	run(dir, "git", "commit", "--quiet", "--message", "Learn")
	run(dir, "git", "status")
	b.hook(dir, "SessionStart", object{"source": "startup"})()
	write(filepath.Join(dir, "src", word(0), word(0), word(0)+".go"), "package edited\n")
	t := medians(21, b.hook(dir, "Stop", object{}), func() { run(dir, "git", "status") })
	row("A stop, among 50,000 files", "ms", t[0], "`git status`", t[1], 2)
}
