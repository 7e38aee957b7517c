package server

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
)

const analyzePrompt = `Think the subject below through. Look up the facts first. Then write the sections, and call multidim_validate with the frame {"subject": %q, "depth": %q, "frame_id": %q}. Redo only what it rejects. End by telling me the conclusion, what it rests on, and what is still unknown.

%s`

const incidentPrompt = `Turn this incident into one lesson for the team.

1. Call multidim_contexts with a query, to see whether the lesson is there already. If it is, improve that trap by its id.
2. Write the statement: what happened and what it cost, in one sentence, without names of people or secrets.
3. Write the one question that would have prevented it. It must ask for a fact (when, which, how long), so that "yes" is no answer.
4. Choose two to four narrow triggers: words that the next risky subject will hold and an ordinary one will not. Give examples of both in fires_on and quiet_on.
5. Show me the lesson, and when I agree, call multidim_learn.

The incident:
%s`

func userMessage(description, message string) *mcp.GetPromptResult {
	return mcp.NewGetPromptResult(description, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(message))})
}

func (s *Server) addPrompts(server *mcpserver.MCPServer) {
	const analyzing, learning = "Think a subject through with the team's lessons, and validate the result", "Turn an incident into a lesson that cannot be skipped"
	server.AddPrompt(mcp.NewPrompt("analyze", mcp.WithPromptDescription(analyzing),
		mcp.WithArgument("subject", mcp.ArgumentDescription("What is to be thought through"), mcp.RequiredArgument()),
		mcp.WithArgument("depth", mcp.ArgumentDescription("core, deep (default) or full")),
	), func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		depth, depthErr := analysis.ParseDepth(request.Params.Arguments["depth"])
		snapshot, storeErr := s.Store.Snapshot()
		if err := cmp.Or(depthErr, storeErr); err != nil {
			return nil, withRemedy(err)
		}
		f, err := frame.Build(snapshot.Catalog, frame.Request{Subject: text.OneLine(request.Params.Arguments["subject"]), Depth: depth})
		if err != nil {
			return nil, withRemedy(err)
		}
		return userMessage(analyzing, fmt.Sprintf(analyzePrompt, f.Subject, f.Depth, f.ID, f.Grid())), nil
	})
	server.AddPrompt(mcp.NewPrompt("learn_from_incident", mcp.WithPromptDescription(learning),
		mcp.WithArgument("incident", mcp.ArgumentDescription("What went wrong, and what it cost; by default, what this conversation says")),
	), func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		incident := cmp.Or(request.Params.Arguments["incident"], "The one in this conversation. If there is none, ask me what happened.")
		return userMessage(learning, fmt.Sprintf(incidentPrompt, incident)), nil
	})
}
