package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// A moment is what an agent is doing, whichever client it runs in.
type moment int

const (
	unknown moment = iota
	sessionStart
	compaction // the model has lost what it was told
	prompt
	beforeTool // until the tool shows it to be a plan or a command
	plan
	command
	afterTool // of a tool that is no edit
	edit
	stop
)

// An event is what a client sent, in our terms.
type event struct {
	moment    moment
	name      string // the client's
	sessionID string
	agentID   string // of a subagent
	dir       string

	text      string   // the prompt, the plan or the command; of an edit to part of a file, what it put there
	files     []string // that were edited, as the client wrote them
	afterHold bool     // the stop follows one that was held
}

// input has the fields of every client's events.
type input struct {
	Name         string   `json:"hook_event_name"`
	Session      string   `json:"session_id"`
	CamelSession string   `json:"sessionId"`
	Conversation string   `json:"conversation_id"`
	Agent        string   `json:"agent_id"`
	Dir          string   `json:"cwd"`
	Roots        []string `json:"workspace_roots"`

	Source  string `json:"source"`
	Trigger string `json:"trigger"`
	Prompt  string `json:"prompt"`

	Tool      string    `json:"tool_name"`
	CamelTool string    `json:"toolName"`
	Input     arguments `json:"tool_input"`
	CamelArgs arguments `json:"toolArgs"`
	Command   string    `json:"command"`
	File      string    `json:"file_path"`

	StopHeld  bool   `json:"stop_hook_active"`
	LoopCount int    `json:"loop_count"`
	Status    string `json:"status"`
}

// arguments are those of the tools that run a command, edit a file or offer a plan.
type arguments struct {
	Command   string `json:"command"` // also the patch of apply_patch
	Input     string `json:"input"`
	Plan      string `json:"plan"`
	File      string `json:"file_path"`
	Path      string `json:"path"`
	Notebook  string `json:"notebook_path"`
	NewString string `json:"new_string"`
	NewStr    string `json:"new_str"`
}

// UnmarshalJSON also takes arguments that come as a string: JSON, or a bare patch.
// It never fails, since another tool may use these names for anything.
func (a *arguments) UnmarshalJSON(data []byte) error {
	type plain arguments
	if json.Unmarshal(data, &a.Input) == nil {
		data = []byte(a.Input)
	}
	_ = json.Unmarshal(data, (*plain)(a))
	return nil
}

// The clients' names for their tools, in lower case.
var (
	shellTools = []string{"bash", "shell", "powershell", "run_shell_command"}
	editTools  = []string{"write", "edit", "multiedit", "notebookedit", "apply_patch", "write_file", "replace", "create", "delete"}
)

const planTool = "exitplanmode"

// maxEvent is the size of the largest event. One may hold an edited file twice, and lessons read files up to 4 MiB.
const maxEvent = 16 << 20

// readEvent returns at the end of the event, whether or not stdin is closed.
func readEvent(stdin io.Reader, c client, name string) (event, error) {
	var in input
	if err := json.NewDecoder(asUTF8(io.LimitReader(stdin, maxEvent))).Decode(&in); err != nil {
		drain(stdin)
		return event{}, hint.Errorf("stdin holds no event: %w", err).Fix("send one JSON object of at most 16 MiB")
	}
	if _, known := c.events[name]; !known {
		name = in.Name
	}
	e := event{
		moment: c.events[name], name: name, sessionID: cmp.Or(in.Conversation, in.Session, in.CamelSession), agentID: in.Agent,
		dir: cmp.Or(in.Dir, cmp.Or(in.Roots...)), afterHold: in.StopHeld || in.LoopCount > 0,
	}
	e.fill(in)
	return e, nil
}

// drainTime is enough to read the rest of any event that a client is still writing.
const drainTime = 500 * time.Millisecond

// drain reads what is left, since a client may take a broken pipe for a failed hook.
func drain(stdin io.Reader) {
	_, _ = guarded(drainTime, func() ([]byte, error) {
		_, err := io.Copy(io.Discard, stdin)
		return nil, err
	})
}

// asUTF8 takes off the byte order mark that Windows puts on a pipe, and decodes its UTF-16.
func asUTF8(stdin io.Reader) io.Reader {
	r := bufio.NewReader(stdin)
	switch start, _ := r.Peek(2); string(start) {
	case "\xef\xbb":
		_, _ = r.Discard(len("\ufeff"))
	case "\xff\xfe", "\xfe\xff":
		data, _ := io.ReadAll(r)
		decoded, _ := text.Decode(data) // what fails here fails as JSON too
		return strings.NewReader(decoded.Text)
	}
	return r
}

// fill settles the moment, and takes from the input what that needs.
func (e *event) fill(in input) {
	tool, args := strings.ToLower(cmp.Or(in.Tool, in.CamelTool)), cmp.Or(in.Input, in.CamelArgs)
	switch {
	case e.moment == sessionStart && (in.Source == "compact" || in.Source == "clear"):
		e.moment = compaction
	case e.name == "PreCompress" && in.Trigger == "auto":
		e.moment = unknown // Gemini sends it on every turn, whether or not it compresses
	case e.moment == prompt:
		e.text = in.Prompt
	case e.moment == beforeTool && tool == planTool:
		e.moment, e.text = plan, args.Plan
	case e.moment == command, e.moment == beforeTool && slices.Contains(shellTools, tool):
		e.moment, e.text = command, cmp.Or(args.Command, in.Command)
	case e.moment == edit, e.moment == afterTool && slices.Contains(editTools, tool):
		patch := cmp.Or(args.Command, args.Input)
		e.moment, e.text, e.files = edit, cmp.Or(args.NewString, args.NewStr, patch), patchedFiles(patch)
		if file := cmp.Or(args.File, args.Path, args.Notebook, in.File); file != "" {
			e.files = []string{file}
		}
	case e.moment == beforeTool, e.moment == stop && (in.Status == "aborted" || in.Status == "error"):
		e.moment = unknown
	}
}

// patchedFiles returns the files that an apply_patch names.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if name, ok := strings.CutPrefix(line, header); ok {
				files = append(files, strings.TrimSpace(name))
			}
		}
	}
	return files
}
