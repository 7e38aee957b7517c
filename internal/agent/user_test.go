package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

// newHome gives the test a home folder of its own.
func newHome(t *testing.T) testkit.Repo {
	home := testkit.Folder(t)
	home.Write(".gitconfig", testkit.GitConfig)
	t.Setenv("HOME", home.Dir)
	t.Setenv("USERPROFILE", home.Dir)
	return home
}

func TestUserSettingsAreWiredFromAnywhere(t *testing.T) {
	testkit.Binary(t) // built with the usual home, where Go's cache is
	home, here := newHome(t), testkit.Folder(t)
	home.Write(".claude.json", "{\n  \"numStartups\": 7\n}")
	args := []string{"init", "--agents", "claude,codex", "--agents", "Gemini, copilot,cursor", "--user"}
	out, status := testkit.Run(t, here.Dir, nil, args...)
	testkit.Equal(t, out, status, 0)
	testkit.Contains(t, out, "codex (user): hooks and MCP server", "under /hooks")
	for _, name := range []string{".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".copilot/hooks/multidim.json", ".cursor/hooks.json"} {
		testkit.Contains(t, home.Read(name), "multidim hook ")
	}
	for _, name := range []string{".claude.json", ".codex/config.toml", ".gemini/settings.json", ".copilot/mcp-config.json", ".cursor/mcp.json"} {
		testkit.Contains(t, home.Read(name), `["serve"]`)
	}
	testkit.Contains(t, home.Read(".claude.json"), `"numStartups": 7,`)
	entries, _ := os.ReadDir(here.Dir)
	testkit.Equal(t, "files made where it ran", len(entries), 0)

	out, _ = testkit.Run(t, here.Dir, nil, args...)
	testkit.Contains(t, out, "Nothing was changed")
	for _, wrong := range [][]string{{"init", "--user"}, {"init", "--user", "--agents", "claude", "docs"}, {"init", "--user", "--agents", "claude", "--github"}} {
		out, status := testkit.Run(t, here.Dir, nil, wrong...)
		testkit.Equal(t, out, status, 2)
		testkit.Contains(t, out, "hint:")
	}
}

func TestEachClientsVariableMovesItsSettings(t *testing.T) {
	home, moved := newHome(t), testkit.Folder(t)
	for name, folder := range map[string]string{"CLAUDE_CONFIG_DIR": "a", "CODEX_HOME": "b", "GEMINI_CLI_HOME": "c", "COPILOT_HOME": "d"} {
		t.Setenv(name, moved.Path(folder))
	}
	result, err := agent.InitUser([]string{"claude", "codex", "gemini", "copilot"})
	testkit.Must(t, err)
	var want []string
	for name := range strings.FieldsSeq("a/settings.json a/.claude.json a/skills/remember/SKILL.md b/hooks.json b/config.toml c/.gemini/settings.json d/hooks/multidim.json d/mcp-config.json") {
		testkit.Contains(t, moved.Read(name), "multidim")
		want = append(want, moved.Path(name))
	}
	want = slices.Insert(want, 5, home.Path(".agents/skills/remember/SKILL.md"))
	testkit.Equal(t, "files", testkit.JSON(t, result.Files), testkit.JSON(t, want))
	testkit.Equal(t, "the usual folder is made", home.Has(".claude"), false)
}

func TestLinksAndModesOfUserSettingsStay(t *testing.T) {
	testkit.NeedsUnix(t)
	home := newHome(t)
	home.Write("dotfiles/claude.json", "{}", ".codex/config.toml", "")
	home.Link(".claude/settings.json", "../dotfiles/claude.json", ".cursor/hooks.json", "gone")
	testkit.Must(t, os.Chmod(home.Path(".codex/config.toml"), 0o444))
	result, err := agent.InitUser([]string{"claude", "codex", "cursor"})
	testkit.Must(t, err)
	testkit.Contains(t, home.Read("dotfiles/claude.json"), "multidim hook claude")
	testkit.Contains(t, strings.Join(result.Notices, "\n"), "config.toml was left alone: the file is read-only", "hooks.json was left alone: it is a link")
	info, err := os.Stat(home.Path(".claude.json"))
	testkit.Must(t, err)
	testkit.Equal(t, "mode of a new file", info.Mode().Perm(), 0o600)
}

// wired returns the clients in a repository's status, one a line.
func wired(t *testing.T, repo testkit.Repo) string {
	t.Helper()
	s, err := store.Find("", repo.Dir)
	testkit.Must(t, err)
	status, err := adopt.StatusOf(s, repo.Dir)
	testkit.Must(t, err)
	var lines []string
	for _, w := range status.Wired {
		lines = append(lines, fmt.Sprintf("%s %s hooks=%t mcp=%t %v %v", w.Client, w.Scope, w.Hooks, w.Server, w.ToApprove, w.Problems))
	}
	return strings.Join(lines, "\n")
}

func TestStatusAboveAStoreFindsTheProjectsClients(t *testing.T) {
	newHome(t)
	repo := testkit.NewRepo(t)
	_, err := adopt.Init(adopt.Options{Dir: repo.Dir, Folder: "docs", Agents: []string{"gemini"}})
	testkit.Must(t, err)
	testkit.Contains(t, wired(t, repo), "gemini project hooks=true mcp=true")
}

func TestStatusListsOnlyWhatIsWired(t *testing.T) {
	home, repo := newHome(t), testkit.NewStore(t)
	testkit.Equal(t, "at first", wired(t, repo), "")
	wire(t, repo, "copilot")
	testkit.Lacks(t, wired(t, repo), "claude")
	home.Write(".claude/settings.json", `{"disableAllHooks": true, "hooks": {"Stop": [{"hooks": [{"command": "multidim hook claude"}]}]}}`,
		".gemini/settings.json", `{"multidim`, ".cursor/hooks.json", "{")
	testkit.Contains(t, wired(t, repo), "copilot project hooks=true mcp=true", "claude user hooks=true mcp=false",
		"has no hook for SessionStart", "switches all hooks off", "gemini user hooks=false", "settings.json cannot be read: line 1")
	testkit.Lacks(t, wired(t, repo), "cursor")
}

func TestStatusDropsWhatTheUserHasApproved(t *testing.T) {
	home, repo := newHome(t), testkit.NewStore(t)
	wire(t, repo, "claude", "codex", "gemini", "copilot")
	testkit.Contains(t, wired(t, repo), "start `claude`", "allow the multidim server", "start `codex`", "under /hooks", "start `gemini`", "start `copilot`")

	quote := func(s string) string { written, _ := json.Marshal(s); return string(written) }
	approval := func(event string) string {
		return "[hooks.state." + quote(repo.Path(".codex/hooks.json")+":"+event+":0:0") + "]\ntrusted_hash = \"sha256:1\"\n"
	}
	codex := "[projects." + quote(repo.Dir) + "]\ntrust_level = \"trusted\"\n" + approval("session_start") + approval("user_prompt_submit") + approval("pre_tool_use") + approval("post_compact") + approval("stop")
	home.Write(".codex/config.toml", codex, ".gemini/trustedFolders.json", `{`+quote(repo.Path("src"))+`: "TRUST_PARENT"}`,
		".claude.json", `{"projects": {`+quote(repo.Dir)+`: {"hasTrustDialogAccepted": true}}}`,
		".copilot/config.json", "// Managed by Copilot\n{\"trustedFolders\": ["+quote(repo.Dir)+"]}")
	repo.Write(".claude/settings.local.json", `{"enabledMcpjsonServers": ["multidim"]}`)
	testkit.Contains(t, wired(t, repo), "approve the hooks for PostToolUse under")
	home.Write(".codex/config.toml", codex+approval("post_tool_use"))
	testkit.Equal(t, "clients with nothing left", strings.Count(wired(t, repo), "hooks=true mcp=true [] []"), 4)
}

func TestStatusNamesTheFileThatSwitchesHooksOff(t *testing.T) {
	home, repo := newHome(t), testkit.NewStore(t)
	wire(t, repo, "claude", "codex", "gemini")
	home.Write(".claude/settings.json", `{"disableAllHooks": true}`, ".codex/config.toml", "[features]\nhooks = false\n",
		".gemini/settings.json", `{"hooksConfig": {"disabled": ["multidim"]}}`)
	testkit.Contains(t, wired(t, repo), home.Path(".claude/settings.json")+" switches all", "config.toml switches all", "switches multidim's hooks off")
	repo.Write(".claude/settings.local.json", `{"disableAllHooks": false}`)
	testkit.Lacks(t, wired(t, repo), "json switches all")
	repo.Write(".claude/settings.local.json", `{"disableAllHooks": true}`)
	testkit.Contains(t, wired(t, repo), "settings.local.json switches all")
}

func TestForgettingUserMakesNoRepositoryOfTheHome(t *testing.T) {
	home := newHome(t)
	_, err := adopt.Init(adopt.Options{Dir: home.Dir, Agents: []string{"claude"}})
	testkit.Contains(t, hint.Of(err), "--user")
	testkit.Equal(t, "a repository is made", home.Has(".git"), false)
}

func TestTwoClientsWhoseFilesAreOneBothGetTheirEntries(t *testing.T) {
	home := newHome(t)
	home.Write("dotfiles/agents.json", "{}")
	home.Link(".claude/settings.json", "../dotfiles/agents.json", ".claude.json", "dotfiles/agents.json", ".gemini/settings.json", "../dotfiles/agents.json")
	result, err := agent.InitUser([]string{"claude", "gemini"})
	testkit.Must(t, err)
	testkit.Contains(t, home.Read("dotfiles/agents.json"), "multidim hook claude", "multidim hook gemini", "mcpServers")
	testkit.Lacks(t, fmt.Sprint(result.Notices), "left alone")
}

func TestSettingsWithOldMacLineEndsStayOneObject(t *testing.T) {
	for _, last := range []string{"\r", "\n"} {
		home := newHome(t)
		home.Write(".gemini/settings.json", "// mine\r{\r  \"a\": 1\r}"+last)
		_, err := agent.InitUser([]string{"gemini"})
		testkit.Must(t, err)
		saved, hasComment := strings.CutPrefix(home.Read(".gemini/settings.json"), "// mine\r")
		var settings struct {
			A     int
			Hooks map[string]any
		}
		testkit.Must(t, json.Unmarshal([]byte(saved), &settings))
		testkit.Equal(t, "what it holds", fmt.Sprint(hasComment, settings.A, len(settings.Hooks) > 0, strings.Contains(saved, "\n")), fmt.Sprint(true, 1, true, last == "\n"))
	}
}

func TestAFileThatIsBeingSavedInPlaceIsNotTakenForEmpty(t *testing.T) {
	home := newHome(t)
	saving, err := os.Create(home.Path(".claude.json"))
	testkit.Must(t, err)
	defer saving.Close()
	time.AfterFunc(50*time.Millisecond, func() { _, _ = saving.WriteString(`{"numStartups": 7}`) })
	_, err = agent.InitUser([]string{"claude"})
	testkit.Must(t, err)
	testkit.Contains(t, home.Read(".claude.json"), "numStartups", "mcpServers")
}
