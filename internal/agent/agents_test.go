package agent_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/testkit"
)

var hooksFiles = []string{".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".github/hooks/multidim.json", ".cursor/hooks.json"}

// wire runs init for the clients, and returns its notices.
func wire(t *testing.T, repo testkit.Repo, clients ...string) string {
	t.Helper()
	result, err := adopt.Init(adopt.Options{Dir: repo.Dir, Agents: clients})
	testkit.Must(t, err)
	return strings.Join(result.Notices, "\n")
}

// Codex ties approval to a hook's definition, so a change to this snapshot switches every user's hooks off.
func TestWhatEachClientIsGiven(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Write("staged.txt", "mine")
	repo.Git("add", "staged.txt")
	wire(t, repo, agent.Names()...)
	var all strings.Builder
	for name := range strings.FieldsSeq(repo.Git("show", "--name-only", "--format=")) {
		all.WriteString("-- " + name + " --\n")
		if !strings.HasSuffix(name, "SKILL.md") { // which may change freely
			all.WriteString(repo.Read(name))
		}
	}
	testkit.Golden(t, "testdata/agents.golden", all.String())
	testkit.Contains(t, repo.Git("status", "--short"), "A  staged.txt")

	head := repo.Head()
	testkit.Lacks(t, wire(t, repo, agent.Names()...), "left alone")
	testkit.Equal(t, "commit after a second run", repo.Head(), head)
}

func TestEveryHookSucceedsWhereMultidimIsMissingOrFails(t *testing.T) {
	testkit.NeedsUnix(t)
	repo, failing := testkit.NewStore(t), testkit.Folder(t)
	failing.Script("multidim", "exit 2")
	wire(t, repo, agent.Names()...)
	for _, name := range hooksFiles {
		commands := regexp.MustCompile(`"(?:command|bash)": "(.* hook .*)"`).FindAllStringSubmatch(repo.Read(name), -1)
		testkit.Equal(t, name+" has a hook for each moment", len(commands) >= 5, true)
		for _, command := range commands {
			for _, path := range []string{t.TempDir(), failing.Dir} {
				shell := exec.Command("sh", "-c", command[1])
				var complaints strings.Builder
				shell.Env, shell.Stderr = []string{"PATH=" + path}, &complaints
				out, err := shell.Output() // on success, Claude Code and Copilot show only this
				testkit.Must(t, err)
				testkit.Equal(t, "output", string(out), "")
				testkit.Equal(t, name+" complains", complaints.Len() > 0 && name != ".claude/settings.json", false)
			}
		}
	}
}

const teamSettings = `{
	"permissions": {"allow": ["Bash(echo café)"]},
	"hooks": {
		"Stop": [
			{"hooks": [{"type": "command", "command": "make lint"}]}
		]
	},
	"size": 1.50
}
`

func TestSettingsKeepTheirBytesHoweverTheyWereSaved(t *testing.T) {
	var clean string
	results := map[string]string{}
	for how, saved := range testkit.AsSaved(teamSettings) {
		repo := testkit.NewStore(t)
		repo.Commit(".claude/settings.json", saved)
		notices := wire(t, repo, "claude")
		got := repo.Read(".claude/settings.json")
		testkit.Lacks(t, notices, "left alone")
		testkit.Equal(t, how+": committed", repo.Git("status", "--short"), "")
		results[how] = got
		if strings.HasPrefix(how, "UTF-16") {
			testkit.Contains(t, notices, "is now UTF-8")
		} else {
			testkit.Equal(t, how+": only insertions", onlyInserts(saved, got), true)
		}
		if how == "clean" {
			clean = got
		}
	}
	testkit.Contains(t, clean, "\"make lint\"}]},\n\t\t\t{\n\t\t\t\t\"hooks\": [\n")
	testkit.Equal(t, "valid", json.Valid([]byte(clean)), true)
	for how, want := range testkit.AsSaved(clean) {
		if how == "CRLF" || how == "BOM" || how == "Windows-1252" || how == "no last newline" {
			testkit.Equal(t, how, results[how], want)
		}
	}
	testkit.Equal(t, "UTF-16BE", results["UTF-16BE"], clean)
}

func onlyInserts(before, after string) bool {
	for _, b := range []byte(after) {
		before = strings.TrimPrefix(before, string([]byte{b}))
	}
	return before == ""
}

func TestCommentsStayWhereTheClientAllowsThem(t *testing.T) {
	repo := testkit.NewStore(t)
	gemini, codex := "{\n  // Ours\n  \"theme\": \"dark\" // for now\n}\n", "# Ours\r\n[mcp_servers.other]\r\ncommand = \"x\" # keep"
	repo.Commit(".gemini/settings.json", gemini, ".codex/config.toml", codex)
	testkit.Lacks(t, wire(t, repo, "gemini", "codex"), "left alone")
	testkit.Contains(t, repo.Read(".gemini/settings.json"), "{\n  // Ours\n  \"theme\": \"dark\", // for now\n  \"hooks\": {\n", `"mcpServers"`)
	testkit.Contains(t, repo.Read(".codex/config.toml"), codex+"\r\n\r\n[mcp_servers.multidim]\r\n", `"SSH_AUTH_SOCK"`)
}

func TestAFileThatCannotBeChangedIsNamedAndLeftAlone(t *testing.T) {
	const claude, codex = ".claude/settings.json", ".codex/config.toml"
	for _, c := range []struct{ name, content, why string }{
		{claude, "{\n\"a\": 1,\n}", "line 3: not valid JSON"},
		{claude, "// Claude Code reads no comments\n{}", "line 1: not valid JSON"},
		{claude, `{"hooks": {"Stop": {}}}`, "hooks.Stop is an object, and not a list"},
		{claude, `{"hooks": {}, "hooks": {}}`, `it has the key "hooks" twice`},
		{claude, "\x00\x00\x00\x01\x02", "the file is not UTF-8 text"},
		{".gemini/settings.json", `{"mcpServers": []}`, "mcpServers is a list"},
		{codex, "model = \n", "line 1"},
		{codex, "mcp_servers = {other = {command = \"x\"}}\n", "takes no further table"},
		{codex, "[[mcp_servers]]\n", "takes no further table"},
	} {
		repo := testkit.NewStore(t)
		repo.Commit(c.name, c.content)
		testkit.Contains(t, wire(t, repo, "claude", "codex", "gemini"), c.name+" was left alone", c.why)
		testkit.Equal(t, "content", repo.Read(c.name), c.content)
		testkit.Equal(t, "the other files are wired", repo.Has(".codex/hooks.json"), true)
	}
}

func TestWorkThatIsNotCommittedIsNeverSweptIn(t *testing.T) {
	const name = ".claude/settings.json"
	for why, prepare := range map[string]func(testkit.Repo){
		"is git-ignored":          func(r testkit.Repo) { r.Commit(".gitignore", ".claude/\n"); r.Write(name, "{}") },
		"has uncommitted changes": func(r testkit.Repo) { r.Commit(name, `{"a": 1}`); r.Write(name, "{}") },
		"commit or discard":       func(r testkit.Repo) { r.Write(name, "{}") },
		"was left alone":          func(r testkit.Repo) { r.Commit("team.json", "{}"); r.Link(name, "../team.json") },
	} {
		repo := testkit.NewStore(t)
		prepare(repo)
		testkit.Contains(t, wire(t, repo, "claude"), name+" was left alone", why)
		testkit.Equal(t, "content", repo.Read(name), "{}")
		committed := strings.TrimPrefix(repo.Git("show", "--name-only", "--format="), ".claude/skills/remember/SKILL.md\n")
		testkit.Equal(t, "committed", strings.TrimSpace(committed), ".mcp.json")
	}
}

func TestSettingsOutsideASparseCheckoutAreKept(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit(".claude/settings.json", teamSettings, "src/a.txt", "a")
	repo.Git("sparse-checkout", "set", "src")
	wire(t, repo, "claude")
	testkit.Contains(t, repo.Git("show", "HEAD:.claude/settings.json"), "make lint", "multidim hook claude")
}

func TestEntriesThatSomeoneChangedStay(t *testing.T) {
	repo := testkit.NewStore(t)
	servers := `{"mcpServers": {"multidim": {"command": "/opt/multidim", "args": ["serve", "--read-only"]}}}`
	repo.Commit(".mcp.json", servers, ".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"command": "/opt/multidim hook claude"}]}]}}`,
		".codex/config.toml", "[mcp_servers.multidim]\ncommand = \"/opt/multidim\"\n\n[other]\n")
	wire(t, repo, "claude", "codex")
	testkit.Equal(t, "servers", repo.Read(".mcp.json"), servers)
	testkit.Equal(t, "hooks", strings.Count(repo.Read(".claude/settings.json"), "multidim hook claude"), 5)
	testkit.Contains(t, repo.Read(".codex/config.toml"), "\"/opt/multidim\"\nenv_vars = [\n", "] # added by multidim init\n\n[other]\n")
}

func TestAStoreInAFolderIsNamedToEachServer(t *testing.T) {
	repo := testkit.NewRepo(t)
	_, err := adopt.Init(adopt.Options{Dir: repo.Dir, Folder: "team lessons", Agents: agent.Names(), MCP: true})
	testkit.Must(t, err)
	for _, name := range []string{".mcp.json", ".codex/config.toml", ".gemini/settings.json"} {
		testkit.Equal(t, name, strings.Count(repo.Read(name), `["serve", "--repo", "team lessons"]`), 1)
	}
	testkit.Contains(t, repo.Read(".cursor/mcp.json"), `"${workspaceFolder}/team lessons"`)
}

func TestTheServedFolderIsReadFromAnyClientsEntry(t *testing.T) {
	for _, client := range agent.Names() {
		repo := testkit.NewRepo(t)
		_, err := adopt.Init(adopt.Options{Dir: repo.Dir, Folder: "docs", Agents: []string{client}})
		testkit.Must(t, err)
		testkit.Equal(t, client, agent.ServedStore(repo.Dir).Root, repo.Path("docs"))
	}
	outside := testkit.Folder(t)
	outside.Write(".mcp.json", `{"mcpServers": {"multidim": {"args": ["serve", "--repo", "../other"]}}}`)
	testkit.Equal(t, "a folder outside the repository", agent.ServedStore(outside.Dir), nil)
}

func TestAnUnknownClientLeavesNothingBehind(t *testing.T) {
	for _, clients := range [][]string{{"claude", "clyde"}, {}, {" "}} {
		folder := filepath.Join(t.TempDir(), "new")
		_, err := adopt.Init(adopt.Options{Dir: filepath.Dir(folder), Folder: folder, Agents: clients})
		testkit.Contains(t, hint.Of(err), "claude,codex,gemini,copilot,cursor")
		_, err = os.Stat(folder)
		testkit.Equal(t, "no folder is made", os.IsNotExist(err), true)
	}
}

func TestAClientAfterASpaceIsNotTakenForAFolder(t *testing.T) {
	repo := testkit.NewRepo(t)
	_, err := adopt.Init(adopt.Options{Dir: repo.Dir, Folder: "codex", Agents: []string{"claude"}})
	testkit.Contains(t, hint.Of(err), "commas")
	testkit.Equal(t, "a folder is made", repo.Has("codex"), false)
}

func TestWiredSettingsThatWereSavedAsUTF16AreMended(t *testing.T) {
	const name = ".gemini/settings.json"
	repo := testkit.NewStore(t)
	wire(t, repo, "gemini")
	clean := repo.Read(name)
	repo.Commit(name, testkit.AsSaved(clean)["UTF-16BE"])
	testkit.Contains(t, wired(t, repo), "is saved as UTF-16")
	wire(t, repo, "gemini")
	testkit.Equal(t, "content", repo.Read(name), clean)
}

func TestACheckoutThatTurnsLineEndsKeepsThem(t *testing.T) {
	const name = ".claude/settings.json"
	repo := testkit.NewStore(t)
	repo.Git("config", "core.autocrlf", "true")
	repo.Commit(name, testkit.AsSaved(teamSettings)["CRLF"])
	wire(t, repo, "claude")
	testkit.Contains(t, repo.Read(name), "\"SessionStart\": [\r\n")
	testkit.Lacks(t, repo.Git("show", "HEAD:"+name), "\r")
	testkit.Equal(t, "status", repo.Git("status", "--short"), "")
}

// Copilot reads one file of a project's servers, and one form in it.
func TestNoServerIsHiddenFromCopilot(t *testing.T) {
	const bare = `{"mine": {"command": "true"}}`
	for _, file := range [][2]string{{".mcp.json", bare}, {".github/mcp.json", bare}, {".github/mcp.json", `{"mcpServers": ` + bare + `}`}} {
		repo := testkit.NewStore(t)
		repo.Commit(file[0], file[1])
		testkit.Contains(t, wire(t, repo, "claude", "copilot"), ".mcp.json was left alone", "from Copilot")
		testkit.Lacks(t, repo.Git("show", "--name-only", "--format="), "mcp.json")
	}
}

func TestTheSkillIsInstalledAndAnEditedOneStays(t *testing.T) {
	const name = ".claude/skills/remember/SKILL.md"
	repo := testkit.NewStore(t)
	wire(t, repo, "claude", "codex")
	testkit.Contains(t, repo.Read(name), "name: remember", "--fixed-by")
	testkit.Equal(t, "the other clients' skill", repo.Read(".agents/skills/remember/SKILL.md"), repo.Read(name))
	testkit.Lacks(t, wire(t, repo, "claude"), "left alone")
	edited := strings.Replace(repo.Read(name), "Say the rule", "Say our rule", 1)
	repo.Commit(name, edited)
	testkit.Contains(t, wire(t, repo, "claude"), name+" was left alone")
	testkit.Equal(t, "the edited skill", repo.Read(name), edited)
}
