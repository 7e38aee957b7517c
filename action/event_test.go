package action_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestEveryEventOfAPullRequestJudgesItsHeadByItsBase(t *testing.T) {
	r := origin(t)
	_, event := pullRequest(t, r, removes(trapPath, newPath, ignoresLesson))
	request := strings.TrimSuffix(strings.TrimPrefix(event, `{"pull_request": `), "}")
	run := `{"head_branch": "feature", "pull_requests": [` + request + `]}`
	checkout := func(branch string) testkit.Repo { return testkit.Clone(t, r.URL(), "--depth=1", "--branch="+branch) }
	for name, event := range map[string]string{
		"pull_request": event, "pull_request_target": event, "pull_request_review": event, "pull_request_review_comment": event,
		"workflow_run": `{"workflow_run": ` + run + `}`, "check_suite": `{"check_suite": ` + run + `}`, "check_run": `{"check_run": {"check_suite": ` + run + `}}`,
	} {
		for _, branch := range []string{"main", "feature", "merge"} {
			workspace := checkout(branch)
			got := runAction(t, workspace, name, event)
			testkit.Equal(t, name+" on "+branch+"\n"+got.log, got.status, 1)
			testkit.Contains(t, got.log, "lesson rollback has no answer", "1 changed document checked")
			testkit.Equal(t, "the change's file is in the workspace", workspace.Has(newPath), branch != "main")
		}
	}

	fromFork := fmt.Sprintf(`{"workflow_run": {"event": "pull_request", "head_sha": %q, "pull_requests": []}}`, r.Git("rev-parse", "feature"))
	for name, event := range map[string]string{"pull_request_target": event, "workflow_run": fromFork} {
		testkit.Contains(t, runAction(t, checkout("main"), name, event, "INPUT_BASE=origin/main").log, "lesson rollback has no answer")
	}
	unreachable := checkout("main")
	unreachable.Git("remote", "set-url", "origin", unreachable.Path("gone"))
	for want, got := range map[string]outcome{
		"workflow_run event names no base":  runAction(t, checkout("feature"), "workflow_run", fromFork),
		"issue_comment event names no base": runAction(t, checkout("feature"), "issue_comment", `{"issue": {"pull_request": {"url": "x"}}}`),
		"head is not checked out":           runAction(t, unreachable, "pull_request_target", event),
	} {
		testkit.Equal(t, want, got.status, 2)
		testkit.Contains(t, got.log, want)
	}
	other := testkit.NewStore(t)
	other.Commit(newPath, hollow)
	testkit.Contains(t, runAction(t, other, "pull_request", event, "INPUT_BASE=HEAD~1").log, "1 changed document checked, 1 rejected")
	testkit.Contains(t, runAction(t, checkout("main"), "issue_comment", `{"issue": {"number": 1}}`).log, "3 documents checked")
}

func TestOnlyTheWorkspaceIsTrusted(t *testing.T) {
	checkout, event := pullRequest(t, origin(t), writes(newPath, sound))
	container := []string{"GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=remote.origin.uploadpack",
		"GIT_CONFIG_VALUE_0=env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git-upload-pack"}
	for _, c := range []struct {
		workspace string
		status    int
	}{{"", 2}, {testkit.Folder(t).Dir, 2}, {checkout.Path("docs"), 2}, {checkout.Dir, 0}, {checkout.Path(".."), 0}} {
		got := runAction(t, checkout, "pull_request", event, append(container, "GITHUB_WORKSPACE="+c.workspace)...)
		testkit.Equal(t, c.workspace+"\n"+got.log, got.status, c.status)
	}
	settings, _ := checkout.Try("config", "--get-all", "safe.directory")
	testkit.Equal(t, "trust that outlives the step", settings, "")
}

func TestAPushListsEveryFindingForCodeScanning(t *testing.T) {
	r := origin(t)
	event := fmt.Sprintf(`{"before": %q}`, r.Head())
	r.Commit(newPath, sound)
	got := runAction(t, r, "push", event, "INPUT_SARIF-FILE=found.sarif")
	testkit.Equal(t, got.log, got.status, 0)
	testkit.Contains(t, r.Read("found.sarif"), oldPath)
}

func TestTheBuildIsNamedWhereverTheActionLies(t *testing.T) {
	testkit.NeedsUnix(t)
	script, err := os.ReadFile("build.sh")
	testkit.Must(t, err)
	key := func(action testkit.Repo, source string) string {
		action.Write("action/build.sh", string(script), "go.mod", "", "go.sum", "", "cmd/a b.go", source, "contexts/c", "", "internal/i", "")
		cmd := exec.Command("bash", action.Path("action/build.sh"), "key")
		cmd.Env = append(os.Environ(), "RUNNER_TEMP=temp")
		out, err := cmd.CombinedOutput()
		testkit.Must(t, err)
		return string(out)
	}
	alone, vendored := key(testkit.Folder(t), "one"), testkit.NewRepo(t).Sub("tools/multidim")
	testkit.Equal(t, "the key in a subfolder", key(vendored, "one"), alone)
	testkit.Lacks(t, key(vendored, "two"), alone)
}
