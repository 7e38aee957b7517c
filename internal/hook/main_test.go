package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type object = map[string]any

const (
	nodeLesson = `statement = "Changing the instance type replaced all 60 nodes at once."
mandatory_question = "How many nodes does this replace at once?"
triggers = ["node group"]
paths = ["*.tf"]
touches = ['instance_types\s*=']
advice = "Add a second node group, then drain the first."
`
	dropLesson = "statement = \"A dropped column broke the old release.\"\npaths = [\"*.sql\"]\nadds = ['DROP COLUMN']\n"
	drop       = "ALTER TABLE users DROP COLUMN email;\n"
	realAnswer = "Three at a time, onto the new group; the canary ran for 40 minutes on staging."
)

func lessonFile(id string) string { return "contexts/ops/traps/" + id + ".toml" }

func commandLesson(command, severity string) string {
	return fmt.Sprintf("statement = \"Running %s lost a day's orders.\"\ncommands = [%[1]q]\nseverity = %q\n", command, severity)
}

// ownHome gives a test a cache and a personal store of its own, and returns that store.
func ownHome(t *testing.T) testkit.Repo {
	home := testkit.Folder(t)
	home.Write(".gitconfig", testkit.GitConfig)
	for _, name := range []string{"HOME", "LOCALAPPDATA", "MULTIDIM_MCP_HOME"} {
		t.Setenv(name, home.Dir)
	}
	t.Setenv("COPILOT_CLI", "")
	return home.Sub("repo")
}

// An agent plays Claude Code in one session.
type testAgent struct {
	testkit.Repo
	t        *testing.T
	personal testkit.Repo
	fields   object // that each event has
}

// newAgent works in a store with a lesson on nodes, one on dropped columns, and the given files.
func newAgent(t *testing.T, files ...string) testAgent {
	personal, r := ownHome(t), testkit.NewStore(t)
	r.Commit(append([]string{lessonFile("nodes"), nodeLesson, lessonFile("drop"), dropLesson, "main.tf", "instance_types = [\"m5\"]\n"}, files...)...)
	return testAgent{r, t, personal, object{"session_id": "one"}}
}

func (a testAgent) in(r testkit.Repo) testAgent {
	a.Repo = r
	return a
}

func (a testAgent) with(key string, value any) testAgent {
	a.fields = maps.Clone(a.fields)
	a.fields[key] = value
	return a
}

func (a testAgent) event(name string, more object) string {
	event := object{"hook_event_name": name, "cwd": a.Dir}
	maps.Copy(event, a.fields)
	maps.Copy(event, more)
	data, err := json.Marshal(event)
	testkit.Must(a.t, err)
	return string(data)
}

// send returns "", or the reply as "say: …" or "hold: …".
func (a testAgent) send(name string, more object) string {
	a.t.Helper()
	data, err := replyTo(Request{Client: "claude", Stdin: strings.NewReader(a.event(name, more))})
	testkit.Must(a.t, err)
	if len(data) == 0 {
		return ""
	}
	var out struct {
		Decision, Reason string
		Nested           struct {
			Context    string `json:"additionalContext"`
			Permission string `json:"permissionDecision"`
			Why        string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	testkit.Must(a.t, json.Unmarshal(data, &out))
	switch {
	case out.Decision == "block":
		return "hold: " + out.Reason
	case out.Nested.Permission == "deny":
		return "hold: " + out.Nested.Why
	}
	return "say: " + out.Nested.Context
}

func (a testAgent) start(source string) {
	a.t.Helper()
	a.quiet(a.send("SessionStart", object{"source": source}))
}

func (a testAgent) prompt(words string) string {
	return a.send("UserPromptSubmit", object{"prompt": words})
}

func (a testAgent) run(line string) string {
	return a.send("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": line}})
}

func (a testAgent) plan(plan string) string {
	return a.send("PreToolUse", object{"tool_name": "ExitPlanMode", "tool_input": object{"plan": plan}})
}

func (a testAgent) edit(name, content string) string {
	a.Write(name, content)
	return a.send("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": a.Path(name), "content": content}})
}

func (a testAgent) stop() string { return a.send("Stop", nil) }

func (a testAgent) answer(id, text string, command ...string) {
	a.t.Helper()
	_, err := gate.Answer(gate.Options{Options: check.Options{Dir: a.Dir}}, gate.Reply{ID: id, Text: text, Command: strings.Join(command, ""), Time: time.Now()})
	testkit.Must(a.t, err)
}

func (a testAgent) quiet(reply string) {
	a.t.Helper()
	testkit.Equal(a.t, "the reply", reply, "")
}

func (a testAgent) says(reply string, parts ...string) {
	a.t.Helper()
	testkit.Contains(a.t, reply, append(parts, "say: "+signature)...)
}

func (a testAgent) holds(reply string, parts ...string) {
	a.t.Helper()
	testkit.Contains(a.t, reply, append(parts, "hold: "+signature)...)
}

// replyTo is Run without its limit on time.
func replyTo(r Request) ([]byte, error) {
	var out bytes.Buffer
	r.Stdout = &out
	deliver, err := respond(r)
	if deliver != nil {
		deliver()
	}
	return out.Bytes(), err
}
