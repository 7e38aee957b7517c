package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/multidim-go/multidim/internal/testkit"
)

// everything returns what each tool, resource and prompt says of the context ops, whose lessons fire on "cutover".
func everything(t *testing.T, repo testkit.Repo, extra string) map[string]string {
	c, said := connect(t, repo.Dir), map[string]string{}
	call := func(tool string, arguments args) answer {
		a := c.call(tool, arguments)
		said[fmt.Sprint(tool, len(said))] = a.all + a.structured
		return a
	}
	subject := "A cutover"
	call("analyze", args{"subject": subject, "context": "ops"})
	call("analyze", args{"subject": subject, "context": "ops", "format": "markdown"})
	frame := call("analyze", args{"subject": subject, "context": "ops", "format": "v2"})
	testkit.Contains(t, call("validate", args{"frame": decode(t, frame.structured), "analysis": args{}}).first, "SECTION_MISSING")
	call("validate", args{"frame": frame.first, "analysis": args{extra: extra, "facts": []args{{"fact_id": extra}}}})
	call("contexts", args{"context": "ops"})
	call("lessons", args{"task": subject})
	call("history", nil)
	call("check", args{"content": "# A cutover\n## Context\nJobs are lost.\n## Decision\nUse a table.\n## Consequences\nTBD " + extra})
	learned := call("learn", args{"context": "ops", "traps": []args{{"statement": "Disks fill. " + extra, "mandatory_question": "Which disk?", "triggers": []string{"disk"}}}})
	call("revert", args{"commit": decode(t, learned.structured)["commit"]})
	said["analyze prompt"] = c.prompt("analyze", map[string]string{"subject": subject})
	said["incident prompt"] = c.prompt("learn_from_incident", map[string]string{"incident": extra})
	resource, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "multidim://contexts/ops"})
	testkit.Must(t, err)
	said["resource"] = resource.Contents[0].Text
	resources, err := c.ListResources(t.Context(), nil)
	testkit.Must(t, err)
	said["resources"] = testkit.JSON(t, resources)
	return said
}

func TestNoSingleTextOrListMakesAReplyLarge(t *testing.T) {
	long := strings.Repeat("When thing ", 20000)
	var words []string
	for i := range 9000 {
		words = append(words, fmt.Sprintf(`"word%d"`, i))
	}
	list := strings.Join(words, ",")
	repo := testkit.NewStore(t)
	for i := range 25 {
		repo.Write(fmt.Sprintf("contexts/ops/traps/t%d.toml", i), fmt.Sprintf("statement = \"Lesson %d.\"\nmandatory_question = %q\ntriggers = [\"cutover\"]", i, long))
	}
	repo.Commit("contexts/ops/context.toml", "keywords = ["+list+"]\n[[axes]]\nname = \"A\"\nsublenses = ["+list+"]",
		"contexts/ops/traps/a.toml", "statement = \"Many.\"\nmandatory_question = \"Which?\"\ntriggers = [\"cutover\","+list+"]",
		"contexts/long/context.toml", fmt.Sprintf("name = %q", long))
	for name, reply := range everything(t, repo, long) {
		if len(reply) > 128<<10 {
			t.Errorf("%s: %d bytes", name, len(reply))
		}
	}
}

func TestHiddenCharactersAreNamedAndReachNoOutput(t *testing.T) {
	const hidden = "\U000E0048\u009b\u202e"
	const ordinary = "👩\u200d👧 می\u200cخواهم 🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	source, repo := testkit.NewStore(t), testkit.NewStore(t)
	source.Commit("contexts/ops/traps/raw.toml", "statement = 'Raw"+hidden+".'\nmandatory_question = 'When"+hidden+"?'\ntriggers = ['cutover']",
		"contexts/ops/traps/escaped.toml", testkit.Trap("Escaped.", "cutover")+`source = "a\U000E0049"`,
		"contexts/ops/traps/comment.toml", testkit.Trap("Commented.", "cutover")+"# \u2066",
		"contexts/ops/traps/fine.toml", "statement = '"+ordinary+"'\nmandatory_question = 'When?'\ntriggers = ['cutover']",
		"contexts/ops/context.toml", "description = 'Ops"+hidden+"'\n[[axes]]\nname = 'A"+hidden+"'")
	run := func(arguments ...string) string {
		out, _ := testkit.Run(t, repo.Dir, nil, arguments...)
		return out
	}
	for _, out := range []string{run("add", source.Dir), run("lint")} {
		testkit.Contains(t, out, "raw.toml:2:", "U+E0048, U+009B, U+202E", "escaped.toml:4:", "U+E0049", "comment.toml:1:", "U+2066", "context.toml:2:")
		testkit.Lacks(t, out, "fine.toml", "\U000E0048")
	}
	repo.Commit("docs/adr/1"+hidden+".md", "# A cutover"+hidden+"\n## Context\nJobs are lost.\n## Decision\nUse a table.\n## Consequences\nTBD"+hidden)
	said := everything(t, repo, "x"+hidden)
	testkit.Contains(t, said["analyze prompt"], ordinary)
	for _, command := range []string{"contexts", "log", "lint", "check", "status", "analyze cutover" + hidden} {
		said[command] = run(strings.Fields(command)...) + run(append(strings.Fields(command), "--format=json")...)
	}
	testkit.Contains(t, said["contexts"], `\udb40\udc48\u009b\u202e`)
	said["SARIF"] = testkit.JSON(t, decode(t, run("check", "--format=sarif")))
	log, _ := testkit.Run(t, repo.Dir, []string{"INPUT_BASE=" + repo.Git("rev-list", "--max-parents=0", "HEAD"), "GITHUB_STEP_SUMMARY=summary"}, "action")
	said["action"] = log + repo.Read("summary")
	for name, out := range said {
		if strings.ContainsAny(out, hidden+"\U000E0049") {
			t.Errorf("%s: %+q", name, out)
		}
	}
}
