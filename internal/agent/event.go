package agent

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/transform"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Moment is what an agent is doing, whichever client it runs in.
type Moment int

const (
	Unknown Moment = iota
	SessionStart
	Compaction // the model has lost what it was told
	Prompt
	beforeTool // until the tool shows it to be a plan or a command
	Plan
	Command
	AfterTool // of a tool that is no edit
	Edit
	Stop
)

// An Event is what a client sent, in our terms.
type Event struct {
	Moment    Moment
	Name      string // the client's
	SessionID string
	AgentID   string // of a subagent
	Dir       string
	Folders   []string // other working directories: a workspace's roots, or the one that a command is run in

	Text      string   // the prompt, the plan or the command; of an edit to part of a file, what it put there
	Files     []string // that were edited, as the client wrote them
	AfterHold bool     // the stop follows one that was held

	client client
	deaf   bool
	sentAs string // the event's name on stdin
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

	Tool      string     `json:"tool_name"`
	CamelTool string     `json:"toolName"`
	Input     *arguments `json:"tool_input"`
	CamelArgs *arguments `json:"toolArgs"`
	Command   string     `json:"command"`
	File      string     `json:"file_path"`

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

	// Where a command is run.
	WorkDir    string `json:"workdir"`
	DirPath    string `json:"dir_path"`
	WorkingDir string `json:"working_directory"`

	// VS Code's.
	CamelFile    string      `json:"filePath"`
	CamelString  string      `json:"newString"`
	Replacements []arguments `json:"replacements"`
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
	shellTools = []string{"bash", "shell", "powershell", "run_shell_command", "run_in_terminal", "monitor"}
	editTools  = []string{"write", "edit", "multiedit", "notebookedit", "apply_patch", "write_file", "replace", "create", "delete",
		"create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file"}
)

const planTool = "exitplanmode"

// maxEvent is the size of the largest event. One may hold an edited file twice.
const maxEvent = 16 << 20

// ReadEvent reads what the named client sends. name is the event's, if the command line gave it.
// It returns at the end of the event, whether or not stdin is closed.
func ReadEvent(stdin io.Reader, clientName, name string) (Event, error) {
	c, known := slice.Find(clients, func(c client) bool { return c.name == clientName })
	if !known {
		return Event{}, hint.Errorf("there is no client %s", text.Quote(clientName)).Fix("%s", text.Suggest(clientName, Names()))
	}
	var in input
	if err := json.NewDecoder(transform.NewReader(io.LimitReader(stdin, maxEvent), text.ByMark())).Decode(&in); err != nil {
		drain(stdin)
		return Event{}, hint.Errorf("stdin holds no event: %w", err).Fix("send one JSON object of at most 16 MiB")
	}
	kind := cmp.Or(c.event(name), c.event(in.Name))
	e := Event{
		Moment: kind.moment, Name: kind.name, client: c, deaf: kind.deaf, sentAs: in.Name, AgentID: in.Agent,
		SessionID: cmp.Or(in.Conversation, in.Session, in.CamelSession),
		Dir:       cmp.Or(in.Dir, cmp.Or(in.Roots...)), AfterHold: in.StopHeld || in.LoopCount > 0,
	}
	e.Folders = in.Roots
	e.fill(in)
	return e, nil
}

// drain reads what is left, since a client may take a broken pipe for a failed hook.
func drain(stdin io.Reader) {
	const enough = 500 * time.Millisecond // for the rest of any event that a client is still writing
	done := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(enough):
	}
}

// fill settles the moment, and takes from the input what that needs.
func (e *Event) fill(in input) {
	tool, args := strings.ToLower(cmp.Or(in.Tool, in.CamelTool)), *cmp.Or(in.Input, in.CamelArgs, &arguments{})
	switch {
	case e.Moment == SessionStart && (in.Source == "compact" || in.Source == "clear"):
		e.Moment = Compaction
	case e.Name == "PreCompress" && in.Trigger == "auto":
		e.Moment = Unknown // Gemini sends it on every turn, whether or not it compresses
	case e.Moment == Prompt:
		e.Text = in.Prompt
	case e.Moment == beforeTool && tool == planTool:
		e.Moment, e.Text = Plan, args.Plan
	case e.Moment == Command, e.Moment == beforeTool && slices.Contains(shellTools, tool):
		e.Moment, e.Text = Command, cmp.Or(args.Command, in.Command)
		if folder := cmp.Or(args.WorkDir, args.DirPath, args.WorkingDir, in.Dir); folder != "" {
			e.Folders = slice.Without([]string{folder}, []string{e.Dir})
		}
	case e.Moment == Edit, e.Moment == AfterTool && slices.Contains(editTools, tool):
		patch := cmp.Or(args.Command, args.Input)
		e.Moment, e.Text, e.Files = Edit, cmp.Or(args.NewString, args.NewStr, args.CamelString, patch), patchedFiles(patch)
		if file := cmp.Or(args.File, args.Path, args.Notebook, args.CamelFile, in.File); file != "" {
			e.Files = []string{file}
		}
		for _, replacement := range args.Replacements {
			e.Files = append(e.Files, replacement.CamelFile)
		}
	case e.Moment == beforeTool, e.Moment == Stop && (in.Status == "aborted" || in.Status == "error"):
		e.Moment = Unknown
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
