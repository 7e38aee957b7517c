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
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

const instructions = `multidim holds this team's lessons and checks an analysis against them. It calls no model: you do the thinking.
Use it before a decision, a design or a risky change:
1. multidim_analyze with the subject and format "v2". The frame gives questions to think with and the lessons (traps) that apply.
2. Look up the facts, then fill in every required section, with an answer to each trap.
3. multidim_validate, with {subject, depth, frame_id} as the frame. Redo only what was rejected, for at most max_validation_rounds; then tell the user what is left.
4. Learn sparingly: multidim_learn is for a mistake that cost something and could recur, with narrow triggers.
For a design document, write the decision, then check it with multidim_check: the pull request will see the same.`

// A Server serves one store.
type Server struct {
	Store   *store.Store // with ReadOnly set, the tools that write are hidden
	Dir     string       // the working directory
	Version string
}

// A tool is one row of the server's table.
type tool struct {
	name, title, description string
	schema                   string
	writes                   bool

	// read takes the arguments, and returns the work to do if they are all in order.
	read func(s *Server, args *value.Reader) func() (reply, error)
}

var tools = []tool{analyzeTool, validateTool, learnTool, contextsTool, checkTool, answerTool, historyTool, revertTool}

// A reply is a tool's answer. Each half is complete without the other.
type reply struct {
	text    string // by default, data as JSON
	data    any    // an object, or nil
	notices []string
}

// Serve answers requests until in ends. Only JSON-RPC goes to out.
func (s *Server) Serve(ctx context.Context, in io.Reader, out, logs io.Writer) error {
	replies, hooks := &replyWriter{out: out}, &mcpserver.Hooks{}
	hooks.AddAfterSubscriptionsListen(replies.acknowledge)
	hooks.AddBeforeAny(func(_ context.Context, _ any, method mcp.MCPMethod, _ any) {
		if slices.Contains([]mcp.MCPMethod{mcp.MethodToolsCall, mcp.MethodPromptsGet, mcp.MethodResourcesList, mcp.MethodResourcesRead}, method) {
			s.Store.RecoverAndImport()
		}
	})
	hooks.AddAfterListResources(s.listResources)
	server := mcpserver.NewMCPServer("multidim", s.Version,
		mcpserver.WithInstructions(instructions), mcpserver.WithRecovery(), mcpserver.WithResourceRecovery(), mcpserver.WithHooks(hooks),
		mcpserver.WithToolCapabilities(false), mcpserver.WithPromptCapabilities(false), mcpserver.WithResourceCapabilities(false, false))
	for _, t := range tools {
		if !t.writes || !s.Store.ReadOnly {
			server.AddTool(t.describe(), s.handler(t))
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
	described := mcp.NewToolWithRawSchema(t.name, t.description, json.RawMessage(t.schema))
	// A write only adds a commit, which a revert takes back; done twice, it changes nothing more.
	described.Annotations = mcp.ToolAnnotation{Title: t.title, ReadOnlyHint: new(!t.writes),
		DestructiveHint: new(t.name == revertTool.name), IdempotentHint: new(true), OpenWorldHint: new(false)}
	return described
}

func (s *Server) handler(t tool) mcpserver.ToolHandlerFunc {
	// The context is left alone: at the end of input it is cancelled, and a commit must still finish.
	return func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		r, err := s.call(t, string(request.Params.RawArguments))
		notices := r.notices
		if snapshot, err := s.Store.Snapshot(); err == nil {
			notices = slices.Concat(notices, boundedNotices(s.Store.Greeting()), boundedNotices(snapshot.Notices))
		}
		if err != nil {
			r = reply{text: hint.Text(err)}
		}
		return r.result(notices, err != nil), nil
	}
}

func (s *Server) call(t tool, raw string) (reply, error) {
	args, err := value.ParseJSON(cmp.Or(raw, "{}"), false)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return reply{}, hint.Errorf("the arguments are past a limit: %s", syntax.Reason).Fix("send flatter, shorter values")
	}
	args = args.Decoded(value.Object)
	if args.Kind != value.Object && args.Kind != value.Null {
		return reply{}, hint.Errorf("the arguments are %s, not an object", args.Kind).Fix("send them by name, as the tool's schema describes")
	}
	r := value.NewReader(args, true)
	work := t.read(s, r)
	if err := r.Close(); err != nil {
		return reply{}, hint.Errorf("argument %w", err).Fix("%s", t.remedy(err))
	}
	return work()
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
		result.Content = append(result.Content, mcp.NewTextContent("notice: "+notice))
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
	return report.JSON(fields, false)
}
