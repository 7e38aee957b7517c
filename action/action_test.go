package action_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheSummaryForAReviewer(t *testing.T) {
	r := origin(t)
	r.Commit("multidim.toml", "waivable = [\"PLACEHOLDER_TEXT\"]\n"+settings)
	checkout, event := pullRequest(t, r, writes(
		trapPath, rollback+"active = false", "contexts/a/traps/jobs.toml", strings.NewReplacer("When was the rollback last rehearsed?", "How many jobs can wait?").Replace(testkit.Trap("A backlog of jobs filled the disk.", "job")),
		newPath, record("The cutover", "None.\n<!-- multidim: waive PLACEHOLDER_TEXT: the runbook lists them -->")+"## Lessons\n### jobs\nDoes not apply, because the table is capped.\n"))
	got := runAction(t, checkout, "pull_request", event, "INPUT_SARIF-FILE=out/found.sarif")
	testkit.Golden(t, "testdata/summary.md", regexp.MustCompile(`[0-9a-f]{40}`).ReplaceAllString(got.summary, "COMMIT"))
	testkit.Equal(t, "outputs", regexp.MustCompile(`(<<)?_GitHub\w+|\s+`).ReplaceAllString(got.outputs, ""), "verdictREJECTchecked1rejected1warnings1")
	testkit.Contains(t, got.log, "::error file="+newPath+",line=1,", ",title=TRAP_UNANSWERED::lesson rollback")

	command := regexp.MustCompile(`(?m)^multidim (check .*)`).FindStringSubmatch(got.summary)[1]
	log, status := testkit.Run(t, r.Dir, nil, strings.Fields(command)...)
	testkit.Equal(t, "the command's status", status, 1)
	testkit.Contains(t, got.log, log)

	var sarif struct {
		Version string
		Runs    []struct {
			Results []struct{ RuleID, Level string }
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(checkout.Read("out/found.sarif")), &sarif))
	testkit.Equal(t, "SARIF", fmt.Sprint(sarif), "{2.1.0 [{[{TRAP_UNANSWERED error} {PLACEHOLDER_TEXT warning}]}]}")
}

func TestManyFindings(t *testing.T) {
	for _, documents := range []int{30, 4000} {
		checkout, event := pullRequest(t, origin(t), func(r testkit.Repo) {
			r.Write("docs/adr/0-warns.md", "Status: draft\n\n"+hollow, trapPath, rollback+"active = false")
			for i := range documents {
				r.Write(fmt.Sprintf("docs/adr/a%d.md", i), ignoresLesson)
			}
		})
		got := runAction(t, checkout, "pull_request", event, "INPUT_FAIL-ON=never")
		testkit.Equal(t, "status and annotations", fmt.Sprint(got.status, strings.Count(got.log, "::error "), strings.Index(got.log, "::error")), "0 10 0")
		testkit.Contains(t, got.summary, "**Weakened** lesson", "multidim check --base")
		if listed := strings.Count(got.summary, "`TRAP_UNANSWERED`"); len(got.summary) >= 1<<20 || (listed == documents) != (documents == 30) {
			t.Errorf("%d findings in %d bytes", listed, len(got.summary))
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const nasty = "<img src=x> [a](https://example.com) www.example.com a@example.com `x` | %0A ##[error]b\n::set-output name=verdict::ACCEPT\n```\n# c"
	name := "docs/adr/[a](b) <i>.md"
	if os.PathSeparator == '\\' {
		name = "docs/adr/[a](b).md"
	}
	checkout, event := pullRequest(t, origin(t), writes(
		"contexts/a/traps/t.toml", fmt.Sprintf("trap_id = %q\nstatement = %[1]q\nmandatory_question = %[1]q\ntriggers = [\"queue\", %[1]q]", nasty),
		name, record("Queues ##[group]x", "TBD: "+strings.ReplaceAll(nasty, "\n", " "))))
	got := runAction(t, checkout, "pull_request", event)
	testkit.Equal(t, "status", got.status, 1)
	testkit.Lacks(t, got.log, "##[")
	for line := range strings.Lines(got.log) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") && !strings.HasPrefix(line, "::error file=docs/adr/") {
			t.Errorf("a command: %s", line)
		}
	}
	var page bytes.Buffer
	testkit.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(got.summary), &page))
	testkit.Lacks(t, page.String(), "<img", "<a ", "<i>", "<h1")
	testkit.Contains(t, page.String(), "&lt;img src=x&gt;", "<h3>Run it yourself</h3>")
}

type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

// act gives a composite action INPUT_* variables and GitHub does not, so the
// step is run here with nothing but what action.yml maps.
func TestEveryInputIsPassedOn(t *testing.T) {
	testkit.NeedsUnix(t)
	data, err := os.ReadFile("../action.yml")
	testkit.Must(t, err)
	var m manifest
	testkit.Must(t, yaml.Unmarshal(data, &m))
	dir := testkit.Folder(t)
	value := func(input string) string { return "$(touch injected) \"'\n" + input }
	step := m.Runs.Steps[len(m.Runs.Steps)-1]
	cmd := exec.Command("bash", "-e", "-c", step.Run)
	cmd.Dir, cmd.Env = dir.Dir, []string{"PATH=" + os.Getenv("PATH")}
	for name, expression := range step.Env {
		input := regexp.MustCompile(`inputs\.([\w-]+)`).FindStringSubmatch(expression)[1]
		cmd.Env = append(cmd.Env, name+"="+value(input))
		if input == "binary" {
			cmd.Env = append(cmd.Env, name+"="+os.Args[0], "PRINT_ENVIRONMENT=1")
		}
	}
	out, err := cmd.CombinedOutput()
	testkit.Must(t, err)
	testkit.Equal(t, "inputs", len(m.Inputs), 7)
	for input := range m.Inputs {
		if input != "binary" {
			testkit.Contains(t, string(out), "INPUT_"+strings.ToUpper(input)+"="+value(input))
		}
	}
	testkit.Equal(t, "injected", dir.Has("injected"), false)
	for _, step := range m.Runs.Steps {
		testkit.Lacks(t, step.Run, "${{")
	}
	for _, name := range []string{"verdict", "checked", "rejected", "warnings"} {
		testkit.Equal(t, name, m.Outputs[name].Value, "${{ steps."+step.ID+".outputs."+name+" }}")
	}
}

func TestInputsAreObeyed(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("team/multidim.toml", "format = 1", "team/"+trapPath, rollback+`severity = "low"`)
	r.Commit("team/"+newPath, ignoresLesson, "team/notes/a.md", hollow)
	for inputs, want := range map[string]int{
		"INPUT_FAIL-ON=":                    0,
		"INPUT_FAIL-ON=warning":             1,
		"INPUT_FAIL-ON=sometimes":           2,
		"INPUT_PATHS=docs\nnotes/*.md":      1,
		"INPUT_PATHS=nowhere":               2,
		"INPUT_WORKING-DIRECTORY=elsewhere": 2,
	} {
		got := runAction(t, r, "push", "{}", "INPUT_BASE=HEAD~1", "INPUT_WORKING-DIRECTORY=team", inputs)
		testkit.Equal(t, inputs+"\n"+got.log, got.status, want)
		if want != 2 {
			testkit.Contains(t, got.log, "::warning file=team/"+newPath)
		}
	}
}

func TestACommittedAnalysis(t *testing.T) {
	for name, want := range map[string]int{"hollow": 1, "sound": 0} {
		example, err := os.ReadFile("../docs/examples/" + name + ".analysis.toml")
		testkit.Must(t, err)
		r := testkit.NewStore(t)
		r.Commit("billing.analysis.toml", string(example))
		for _, command := range []string{"check", "action"} {
			log, status := testkit.Run(t, r.Dir, nil, command)
			testkit.Equal(t, command+"\n"+log, status, want)
		}
	}
}

func TestTheMonthlyReport(t *testing.T) {
	got := runAction(t, origin(t), "schedule", "", "INPUT_REPORT=true")
	testkit.Equal(t, got.log, got.status, 0)
	testkit.Contains(t, got.summary, "what the lessons asked", "<code>rollback</code>", "1 commit")
}
