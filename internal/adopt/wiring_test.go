package adopt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/testkit"
)

const built = "0123456789abcdef0123456789abcdef01234567"

func setUp(t *testing.T, repo testkit.Repo, o adopt.Options) (notices string) {
	t.Helper()
	o.Dir = repo.Dir
	result, err := adopt.Init(o)
	testkit.Must(t, err)
	return strings.Join(result.Notices, "\n")
}

func takeOut(t *testing.T, repo testkit.Repo, o adopt.Options) (notices string) {
	t.Helper()
	o.Dir = repo.Dir
	removed, err := adopt.Remove(o)
	testkit.Must(t, err)
	return strings.Join(removed.Notices, "\n")
}

func withReleasedWiring(t *testing.T) testkit.Repo {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/f6b49d4-wiring.txtar")
	testkit.Must(t, err)
	var files []string
	for _, f := range archive.Files {
		files = append(files, f.Name, string(f.Data))
	}
	repo := testkit.NewRepo(t)
	repo.Commit(files...)
	return repo
}

func TestReleasedWiringIsBroughtUpToDate(t *testing.T) {
	everything := adopt.Options{GitHub: true, Agents: agent.Names(), Built: built}
	fresh := testkit.NewRepo(t)
	setUp(t, fresh, everything)
	for _, again := range []adopt.Options{{Built: built}, everything} {
		repo := withReleasedWiring(t)
		testkit.Contains(t, fmt.Sprint(agent.InUse(repo.Dir)), "from an earlier multidim")
		approved := repo.Read(".codex/hooks.json")
		setUp(t, repo, again)
		for _, name := range []string{".claude/settings.json", adopt.WorkflowPath, adopt.ReportWorkflowPath} {
			testkit.Equal(t, name, repo.Read(name), fresh.Read(name))
		}
		testkit.Equal(t, "Codex's hooks", repo.Read(".codex/hooks.json"), approved)
		testkit.Lacks(t, fmt.Sprint(agent.InUse(repo.Dir)), "from an earlier multidim")
	}
}

func TestReleasedWiringIsTakenOut(t *testing.T) {
	repo := withReleasedWiring(t)
	takeOut(t, repo, adopt.Options{})
	testkit.Equal(t, "files", repo.Git("ls-files")+repo.Status(), "multidim.toml")
}

func TestTheActionIsPinnedAndMovesOnlyWhenAsked(t *testing.T) {
	repo := testkit.NewStore(t)
	_, err := adopt.Init(adopt.Options{Dir: repo.Dir, GitHub: true})
	testkit.Contains(t, fmt.Sprint(err), "does not know the commit")

	setUp(t, repo, adopt.Options{GitHub: true, Built: built})
	head := repo.Head()
	setUp(t, repo, adopt.Options{GitHub: true, Built: strings.Repeat("f", 40)})
	testkit.Equal(t, "after a newer build", repo.Head(), head)
	testkit.Contains(t, repo.Read(adopt.WorkflowPath), "uses: multidim-go/multidim@"+built+"\n")

	setUp(t, repo, adopt.Options{GitHub: true, Built: built, Action: "acme/fork@v2"})
	testkit.Contains(t, repo.Read(adopt.WorkflowPath), "uses: acme/fork@v2\n")
	testkit.Contains(t, repo.Read(adopt.ReportWorkflowPath), "uses: acme/fork@v2\n")
}

func TestARemovalLeavesWhatPeopleEditedOrStillUse(t *testing.T) {
	repo := testkit.NewStore(t)
	setUp(t, repo, adopt.Options{GitHub: true, Agents: agent.Names(), Built: built})
	testkit.Contains(t, takeOut(t, repo, adopt.Options{Agents: []string{"copilot"}}), ".mcp.json stays, since claude uses it too")

	edits := map[string][2]string{
		adopt.WorkflowPath:                 {"ubuntu-latest", "self-hosted"},
		".claude/settings.json":            {`"timeout": 30`, `"timeout": 60`},
		".mcp.json":                        {`"serve"`, `"serve", "--read-only"`},
		".codex/config.toml":               {"\n]\n", "\n]\nenabled = false\n"},
		".agents/skills/remember/SKILL.md": {"lesson", "rule"},
	}
	for name, edit := range edits {
		repo.Commit(name, strings.Replace(repo.Read(name), edit[0], edit[1], 1))
	}
	repo.Commit("contexts/ops/traps/a.toml", testkit.Trap("A cutover cost four hours.", "cutover"), ".answers/a/1.toml", "answer = 'On 3 May.'")
	repo.Write(".cursor/hooks.json", repo.Read(".cursor/hooks.json")+"\n")
	notices := takeOut(t, repo, adopt.Options{})
	for name, edit := range edits {
		testkit.Contains(t, repo.Read(name), edit[1])
		testkit.Contains(t, notices, name)
	}
	testkit.Contains(t, notices, ".cursor/hooks.json was left alone")
	testkit.Equal(t, "Claude's hooks", strings.Count(repo.Read(".claude/settings.json"), "multidim hook"), 1)
	testkit.Equal(t, "files", strings.Join(strings.Fields(repo.Git("ls-files")), " "), ".agents/skills/remember/SKILL.md .answers/a/1.toml .claude/settings.json "+
		".codex/config.toml .cursor/hooks.json .github/workflows/multidim.yml .mcp.json contexts/ops/traps/a.toml multidim.toml")
}

func TestStatusNamesAMatcherThatHearsNoShell(t *testing.T) {
	repo := testkit.NewStore(t)
	setUp(t, repo, adopt.Options{Agents: []string{"claude"}})
	wired := repo.Read(".claude/settings.json")
	for matcher, isDeaf := range map[string]bool{"WebFetch": true, "*": false, "": false, "Bash|PowerShell|Monitor|ExitPlanMode|Task": false} {
		repo.Write(".claude/settings.json", strings.Replace(wired, "Bash|PowerShell|Monitor|ExitPlanMode", matcher, 1))
		testkit.Equal(t, matcher, strings.Contains(fmt.Sprint(agent.InUse(repo.Dir)), "the matcher for PreToolUse leaves out Bash"), isDeaf)
	}
}

func TestMovingTheActionChangesNothingElse(t *testing.T) {
	repo := testkit.NewStore(t)
	setUp(t, repo, adopt.Options{GitHub: true, Action: "acme/gate@v1"})
	edited := strings.NewReplacer(`["main"]`, `["main", "release"]`, "# v7.0.1", "# v8", "gate@v1", "gate@v1 # Bob's", "\n", "\r\n").Replace(repo.Read(adopt.WorkflowPath))
	repo.Commit(adopt.WorkflowPath, edited)
	setUp(t, repo, adopt.Options{GitHub: true, Action: "acme/gate@v2"})
	testkit.Equal(t, "the check", repo.Read(adopt.WorkflowPath), strings.Replace(edited, "gate@v1", "gate@v2", 1))
	testkit.Contains(t, repo.Read(adopt.ReportWorkflowPath), "acme/gate@v2")
	testkit.Contains(t, takeOut(t, repo, adopt.Options{GitHub: true}), adopt.WorkflowPath+" is not as init wrote it")
}

func TestARemovalFindsAStoreBelowAndSparesCommentsAndOtherClients(t *testing.T) {
	repo := testkit.NewRepo(t)
	setUp(t, repo, adopt.Options{Folder: "lessons", MCP: true, Agents: []string{"codex", "gemini"}})
	repo.Commit(".gemini/settings.json", strings.Replace(repo.Read(".gemini/settings.json"), `"name": "multidim",`, `"name": "multidim", // ask Bob`, 1))
	head := repo.Head()
	takeOut(t, repo, adopt.Options{Agents: []string{"copilot"}})
	testkit.Equal(t, "after removing a client that was never set up", repo.Head(), head)

	testkit.Contains(t, takeOut(t, repo, adopt.Options{}), ".gemini/settings.json has for multidim is not as init wrote it")
	testkit.Equal(t, "files", repo.Git("ls-files"), ".gemini/settings.json\nlessons/multidim.toml")
	testkit.Contains(t, repo.Read(".gemini/settings.json"), "// ask Bob")
}
