// Package server speaks MCP. Each tool is one file that reads its arguments,
// calls the packages below and words the reply. It keeps no state of a connection.
package server

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

// instructions open with the one line that matters, since some clients show no more.
const instructions = `Call multidim_lessons before you start a task, edit files or run a risky command: it returns this team's lessons that apply. Call multidim_learn when the user states a lasting rule, or says to remember a fix.
A lesson is a mistake that was paid for once, with a question that the pull request must answer. multidim calls no model: you do the thinking.
1. Before the work: multidim_lessons with the task, the paths or the command. Follow the advice, and read the related decisions, above all a rejected one.
2. Before you finish: multidim_lessons with no arguments, for the lessons that your change sets off.
3. Mend the code, which clears a lesson. If the code is right as it is, answer with multidim_answer, and commit the file that it writes; a repeated one takes no answer. Give facts that you have looked up, or "Does not apply, because ...". If you do not know, ask the user; never make an answer up or copy the last one. Personal and suggested lessons need no answer.
For a design document, write the decision, then check it with multidim_check: the pull request will see the same.
For a decision that is costly to get wrong: multidim_analyze with format "v2", and ask the subject as a question: "Should we ...?". It names related decisions too. Fill in every required section, then multidim_validate with {subject, depth, frame_id} as the frame, format "record" and a title. Redo only what was rejected, for at most max_validation_rounds. If the decision should be on record, name things in words and not by id, and save and commit the record that comes back. Tell the user what is left.
Learn sparingly: multidim_learn is for a mistake that cost something and could recur. Follow the remember skill or the prompt learn_from_fix: tie it to code or commands, give fixed_by, and read the matches of a dry_run first. Set personal for a habit of this user alone.`

// A Server serves one store.
type Server struct {
	Store   *store.Store // with ReadOnly set, the tools that write are hidden
	Dir     string       // the working directory
	Version string

	personal *store.Store // the user's own, which may be Store itself; nil if there is no place for one
	framer   *history.Framer
}

// prepare comes before each request that reads the store.
func (s *Server) prepare() {
	s.Store.Prepare()
	if s.personal != nil && s.personal != s.Store && s.personal.ImportIsPending() {
		s.personal.Prepare()
	}
}

// storeNotices returns what preparing the stores has to say.
func (s *Server) storeNotices() []string {
	notices := s.Store.Notices()
	if s.personal != nil && s.personal != s.Store {
		notices = append(notices, s.personal.Notices()...)
	}
	return boundedNotices(notices)
}

// storeFor returns the store that is served, or the personal one if a call asks for that.
func (s *Server) storeFor(personal bool) (*store.Store, error) {
	switch {
	case !personal:
		return s.Store, nil
	case s.personal == nil:
		return store.Personal() // which says why there is none
	}
	s.personal.Prepare()
	return s.personal, nil
}

// A tool is one row of the server's table.
type tool struct {
	name, title, description string
	schema                   string
	effect                   effect

	// read takes the arguments, and returns the work to do if they are all in order.
	read func(s *Server, args *value.Reader) work
}

// work carries out a call. Its context ends if the client cancels that call.
type work func(context.Context) (reply, error)

// An effect is the most that a tool may do. Clients go by it when they ask the user.
type effect int

const (
	reads    effect = iota
	adds            // a file, and changes none
	replaces        // or retires or removes what is there
)

var tools = []tool{lessonsTool, analyzeTool, validateTool, learnTool, contextsTool, checkTool, answerTool, historyTool, revertTool}

// A reply is a tool's answer. Each half is complete without the other.
type reply struct {
	text    string // by default, data as JSON
	data    any    // an object, or nil
	notices []string
}

// Serve answers requests until in ends. Only JSON-RPC goes to out.
func (s *Server) Serve(ctx context.Context, in io.Reader, out, logs io.Writer) error {
	s.personal, s.framer = s.Store, new(history.Framer)
	if !s.Store.Personal {
		s.personal = store.PersonalIfAny()
	}
	if s.personal != nil {
		s.personal.ReadOnly = s.Store.ReadOnly
	}
	replies := &replyWriter{out: out, cancelled: cancellations{ids: map[string]bool{}}, order: newQueue()}
	hooks := &mcpserver.Hooks{}
	hooks.AddAfterSubscriptionsListen(replies.acknowledge)
	hooks.AddBeforeAny(func(_ context.Context, _ any, method mcp.MCPMethod, _ any) {
		if slices.Contains([]mcp.MCPMethod{mcp.MethodToolsCall, mcp.MethodPromptsGet, mcp.MethodResourcesList, mcp.MethodResourcesRead}, method) {
			s.prepare()
		}
	})
	hooks.AddBeforeCallTool(passOnID)
	hooks.AddAfterListResources(s.listResources)
	server := mcpserver.NewMCPServer("multidim", s.Version,
		mcpserver.WithInstructions(instructions), mcpserver.WithRecovery(), mcpserver.WithResourceRecovery(), mcpserver.WithHooks(hooks),
		mcpserver.WithToolCapabilities(false), mcpserver.WithPromptCapabilities(false), mcpserver.WithResourceCapabilities(false, false))
	for _, t := range tools {
		if t.effect == reads || !s.Store.ReadOnly {
			server.AddTool(t.describe(), s.handler(t, &replies.cancelled))
		}
	}
	s.addPrompts(server)
	s.addResources(server)

	stdio := mcpserver.NewStdioServer(server)
	stdio.SetErrorLogger(log.New(logs, "multidim: ", 0))
	requests, toLibrary := io.Pipe()
	go func() { toLibrary.CloseWithError(forward(bufio.NewReader(in), toLibrary, replies, server)) }()
	return stdio.Listen(ctx, requests, replies)
}

func (t tool) describe() mcp.Tool {
	described := mcp.NewToolWithRawSchema(t.name, t.description, json.RawMessage(withFolder(t.schema)))
	// Done twice, no call changes anything more.
	described.Annotations = mcp.ToolAnnotation{Title: t.title, ReadOnlyHint: new(t.effect == reads),
		DestructiveHint: new(t.effect == replaces), IdempotentHint: new(true), OpenWorldHint: new(false)}
	return described
}

func (s *Server) handler(t tool, cancelled *cancellations) mcpserver.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, release := cancelled.contextOf(ctx, request)
		defer release()
		r, err := s.call(ctx, t, string(request.Params.RawArguments))
		if ctx.Err() != nil {
			return nil, ctx.Err() // no reply is sent, so the notices wait for the next
		}
		notices := slices.Concat(boundedNotices(r.notices), s.storeNotices())
		if snapshot, err := s.Store.Snapshot(); err == nil {
			isSaid := func(notice string) bool { return slices.Contains(notices, notice) }
			notices = append(notices, slices.DeleteFunc(boundedNotices(snapshot.Notices), isSaid)...)
		}
		if err != nil {
			r = reply{text: hint.Text(err)}
		}
		return r.result(notices, err != nil), nil
	}
}

func (s *Server) call(ctx context.Context, t tool, raw string) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err // while it waited its turn
	}
	args, err := value.ParseJSON(cmp.Or(raw, "{}"), false)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return reply{}, hint.Errorf("the arguments are past a limit: %s", syntax.Reason).Fix("send flatter, shorter values")
	}
	args = args.Decoded(value.Object)
	if args.Kind != value.Object && args.Kind != value.Null {
		return reply{}, hint.Errorf("the arguments are %s, not an object", args.Kind).Fix("send them by name, as the tool's schema describes")
	}
	r := value.NewReader(args, true)
	s, err = s.in(r.String("folder"))
	if err != nil {
		return reply{}, err
	}
	do := t.read(s, r)
	if err := r.Close(); err != nil {
		return reply{}, hint.Errorf("argument %w", err).Fix("%s", t.remedy(err))
	}
	return do(ctx)
}

// remedy adds what the schema says of the faulty argument, which the agent may no longer have in view.
func (t tool) remedy(err *value.FieldError) string {
	schema, _ := value.ParseJSON(t.schema, false)
	arguments, name := schema.Get("properties"), err.Path[0]
	if description := arguments.Get(name).Get("description").Text; description != "" && len(err.Path) == 1 {
		return err.Remedy + ". " + name + ": " + description
	}
	for _, list := range arguments.Fields {
		if len(err.Path) == 1 && list.Value.Get("items").Get("properties").Get(name).Kind != value.Null {
			return "it belongs inside an item of " + list.Name
		}
	}
	return err.Remedy
}

func (r reply) result(notices []string, isError bool) *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: isError}
	if r.data != nil {
		data, cut := boundedJSON(r.data)
		if cut {
			notices = append(notices, wasCut)
		}
		r.text = cmp.Or(r.text, data)
		if len(notices) > 0 {
			data = withNotices(data, notices)
		}
		result.RawStructuredContent = json.RawMessage(data)
	}
	result.Content = []mcp.Content{mcp.NewTextContent(boundedText(strings.TrimRight(r.text, "\n")))}
	for _, notice := range notices {
		result.Content = append(result.Content, mcp.NewTextContent(boundedText("notice: "+notice)))
	}
	return result
}

// withNotices adds to the notices of a JSON object, for a client that shows no text.
func withNotices(object string, notices []string) string {
	var fields map[string]any
	_ = json.Unmarshal([]byte(object), &fields) // we wrote it
	all, _ := fields["notices"].([]any)
	for _, notice := range notices {
		all = append(all, notice)
	}
	fields["notices"] = all
	return render.JSON(fields, false)
}
