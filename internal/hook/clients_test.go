package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// recordedStore has a lesson for each thing that the recorded agents did.
func recordedStore(t *testing.T) testAgent {
	return newAgent(t, "src/a.txt", "old line\n",
		lessonFile("billing"), testkit.Trap("Billing was charged twice.", "billing"),
		lessonFile("cutover"), testkit.Trap("Nobody was on call.", "weekend cutover"),
		lessonFile("greeting"), "statement = \"A greeting leaked.\"\nadds = ['^hello']\n",
		lessonFile("rewording"), "statement = \"A new line broke the parser.\"\ntouches = ['^new line']\n",
		lessonFile("by-shell"), "statement = \"A script wrote this.\"\npaths = [\"shell.txt\"]\n",
		lessonFile("echo"), commandLesson("echo hi", "medium"),
		lessonFile("listing"), commandLesson("ls no-such-file", "low"))
}

var (
	messageInJSON = regexp.MustCompile(`"\[multidim\](?:[^"\\]|\\.)*"`)
	listedID      = regexp.MustCompile(`\\n- (\S+) \(`)
)

// shapeOf is a reply with each message cut down to the ids of its lessons.
func shapeOf(reply []byte) string {
	return messageInJSON.ReplaceAllStringFunc(strings.TrimSpace(string(reply)), func(message string) string {
		var ids []string
		for _, match := range listedID.FindAllStringSubmatch(message, -1) {
			ids = append(ids, match[1])
		}
		return strings.Join(ids, "+")
	})
}

// doAsRecorded makes the change that a tool had made by the time of an event.
func doAsRecorded(a testAgent, event string) {
	if !regexp.MustCompile(`"(tool_response|tool_result|toolResult|tool_output|edits)"`).MatchString(event) {
		return
	}
	for name, content := range map[string]string{"src/new.txt": "hello\n", "src/shell.txt": "hi\n"} {
		if strings.Contains(event, name) {
			a.Write(name, content)
		}
	}
	if strings.Contains(event, "new line") {
		a.Write("src/a.txt", "new line\n")
	}
}

func TestRecordedEvents(t *testing.T) {
	context := func(event, ids string) string {
		return `{"hookSpecificOutput":{"hookEventName":"` + event + `","additionalContext":` + ids + `}}`
	}
	deny := func(ids string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":` + ids + `}}`
	}
	andOnTop := func(nested, top string) string { return strings.TrimSuffix(nested, "}") + "," + top + "}" }
	const block = `{"decision":"block","reason":by-shell+greeting+rewording}`
	for _, c := range []struct {
		file, client string
		names        string         // of the events, where stdin does not give them
		want         map[int]string // by the event's line; the others get no reply
	}{
		{file: "claude", client: "claude", want: map[int]string{2: context("UserPromptSubmit", "billing"), 4: context("PostToolUse", "greeting"),
			8: context("PostToolUse", "rewording"), 9: deny("echo"), 11: context("PreToolUse", "listing"), 15: block}},
		{file: "claudeplan", client: "claude", want: map[int]string{3: deny("cutover")}},
		{file: "codex", client: "codex", want: map[int]string{2: context("UserPromptSubmit", "billing"), 4: context("PostToolUse", "greeting+rewording"),
			5: deny("echo"), 7: context("PreToolUse", "listing"), 11: block}},
		{file: "gemini", client: "gemini", want: map[int]string{2: context("BeforeAgent", "billing"), 4: context("AfterTool", "greeting"),
			6: context("AfterTool", "rewording"), 7: `{"decision":"deny","reason":echo}`, 10: context("AfterTool", "listing"),
			13: `{"decision":"deny","reason":by-shell+greeting+rewording}`}},
		{file: "copilot", client: "copilot",
			names: "sessionStart userPromptSubmitted " + strings.Repeat("preToolUse postToolUse ", 4) + "agentStop userPromptSubmitted agentStop",
			want: map[int]string{2: `{"additionalContext":billing}`, 4: `{"additionalContext":greeting}`, 6: `{"additionalContext":rewording}`,
				7: `{"permissionDecision":"deny","permissionDecisionReason":echo}`, 11: block}},
		{file: "copilot-claudefile", client: "claude", want: map[int]string{
			2: andOnTop(context("UserPromptSubmit", "billing"), `"additionalContext":billing`),
			4: andOnTop(context("PostToolUse", "greeting"), `"additionalContext":greeting`),
			6: andOnTop(context("PostToolUse", "rewording"), `"additionalContext":rewording`),
			7: andOnTop(deny("echo"), `"permissionDecision":"deny","permissionDecisionReason":echo`), 11: block}},
		// Cursor's events were not recorded: they are written from its documentation.
		{file: "cursor", client: "cursor", want: map[int]string{3: `{"additional_context":billing}`, 5: `{"additional_context":greeting}`,
			7: `{"additional_context":rewording}`, 8: `{"permission":"deny","agent_message":echo,"user_message":echo}`, 11: `{"followup_message":by-shell+greeting+rewording}`}},
	} {
		t.Run(c.file, func(t *testing.T) {
			a := recordedStore(t)
			if c.file == "copilot-claudefile" {
				t.Setenv("COPILOT_CLI", "1")
			}
			recorded, err := os.ReadFile(filepath.Join("testdata", c.file+".jsonl"))
			testkit.Must(t, err)
			dir, _ := json.Marshal(a.Dir)
			names := strings.Fields(c.names)
			for i, event := range strings.Split(strings.TrimSpace(string(recorded)), "\n") {
				doAsRecorded(a, event)
				request := Request{Client: c.client, Stdin: strings.NewReader(strings.ReplaceAll(event, "/home/dev/shop", strings.Trim(string(dir), `"`)))}
				if len(names) > 0 {
					request.Event = names[i]
				}
				reply, err := replyTo(request)
				testkit.Must(t, err)
				testkit.Equal(t, event, shapeOf(reply), c.want[i+1])
			}
		})
	}
}
