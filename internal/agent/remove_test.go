package agent_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A typist writes settings as people and their editors do. No list or object of theirs is empty.
type typist struct {
	*rand.Rand
	comments bool
	indent   string
}

func (w typist) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// gap is what stands between two tokens of a container.
func (w typist) gap(depth int, isOneLine bool) string {
	if isOneLine {
		if w.comments {
			return w.pick("", " ", " /* a, b */ ")
		}
		return w.pick("", " ")
	}
	line := "\n" + strings.Repeat(w.indent, depth)
	if w.comments {
		return w.pick(line, line, " // why, } "+line, line+"// café"+line, " /* one"+line+"two */"+line, "\n"+line)
	}
	return w.pick(line, line, line, " "+line, "\n"+line)
}

func (w typist) container(brackets string, depth int, entries ...string) string {
	w.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	isOneLine, written := w.IntN(3) == 0, brackets[:1]
	for i, entry := range entries {
		if i > 0 {
			written += ","
		}
		written += w.gap(depth+1, isOneLine) + entry
	}
	return written + w.gap(depth, isOneLine || w.IntN(9) == 0) + brackets[1:]
}

func (w typist) json(isVersioned bool) string {
	members := []string{`"theme": "dark // \" }"`, `"size":1.50`}[:1+w.IntN(2)]
	if isVersioned {
		members = append(members, `"version": 1`)
	}
	if w.IntN(3) > 0 {
		var events []string
		for _, name := range []string{"Mine", "Stop", "stop", "SessionStart", "sessionStart"}[:1+w.IntN(5)] {
			events = append(events, `"`+name+`": `+w.container("[]", 2, []string{`{"command": "make"}`, `{"hooks": [1]}`}[:1+w.IntN(2)]...))
		}
		members = append(members, `"hooks": `+w.container("{}", 1, events...))
	}
	if w.IntN(2) == 0 {
		members = append(members, `"mcpServers": `+w.container("{}", 1, `"other": {"command": "x"}`))
	}
	return w.container("{}", 0, members...) + w.pick("", "\n", "\n\n")
}

func (w typist) toml() string {
	return w.pick("# Mine", `model = "a" # why`, "[mcp_servers.other]\ncommand = 'x'", "[mcp_servers.multidim]\ncommand = \"multidim\"\nargs = [\"serve\"]") +
		w.pick("", "\n", "\n\n", "\n\n\n[tui]\nbell = true\n")
}

func (w typist) save(content string) string {
	switch w.IntN(5) {
	case 0:
		content = strings.ReplaceAll(content, "\n", "\r\n")
	case 1:
		content = strings.ReplaceAll(content, "\n", "\r")
	case 2:
		content = strings.Replace(content, "\n", "\r\n", 2)
	}
	return w.pick("", "", "\ufeff") + content
}

func filesBelow(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func TestARemovalPutsEverySettingsFileBackAsItWas(t *testing.T) {
	for seed := range uint64(150) {
		home := testkit.Folder(t)
		t.Setenv("HOME", home.Dir)
		t.Setenv("USERPROFILE", home.Dir)
		random := rand.New(rand.NewPCG(seed, 0))
		for _, name := range []string{".claude/settings.json", ".claude.json", ".codex/hooks.json", ".codex/config.toml",
			".gemini/settings.json", ".copilot/mcp-config.json", ".cursor/hooks.json", ".cursor/mcp.json"} {
			w := typist{Rand: random, comments: strings.HasPrefix(name, ".gemini") || strings.HasPrefix(name, ".cursor")}
			w.indent = w.pick("  ", "\t", "    ", "")
			switch {
			case w.IntN(6) == 0: // there is no such file
			case strings.HasSuffix(name, ".toml"):
				home.Write(name, w.save(w.toml()))
			default:
				home.Write(name, w.save(w.json(name == ".cursor/hooks.json")))
			}
		}
		before := filesBelow(t, home.Dir)
		wired, err := agent.InitUser(agent.Names())
		testkit.Must(t, err)
		testkit.Equal(t, fmt.Sprint("seed ", seed, ": files wired, of ", wired.Notices), len(wired.Files), 11)
		_, err = agent.RemoveFromUser(nil)
		testkit.Must(t, err)
		after := filesBelow(t, home.Dir)
		testkit.Equal(t, fmt.Sprint("seed ", seed, ": files"), len(after), len(before))
		for name, content := range before {
			testkit.Equal(t, fmt.Sprint("seed ", seed, ": ", name), fmt.Sprintf("%q", after[name]), fmt.Sprintf("%q", content))
		}
	}
}

func TestARemovalKeepsALinkToDotfiles(t *testing.T) {
	testkit.NeedsUnix(t)
	home := testkit.Folder(t)
	t.Setenv("HOME", home.Dir)
	home.Write("dotfiles/claude.json", "{}\n")
	testkit.Must(t, os.Symlink("dotfiles/claude.json", filepath.Join(home.Dir, ".claude.json")))
	_, err := agent.InitUser([]string{"claude"})
	testkit.Must(t, err)
	_, err = agent.RemoveFromUser([]string{"claude"})
	testkit.Must(t, err)
	testkit.Equal(t, "through the link", home.Read(".claude.json"), "{}\n")
}
