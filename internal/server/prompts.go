package server

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	analyzing = "Think a subject through with the team's lessons, and validate the result"
	learning  = "Turn an incident into a lesson on the code that caused it, tried on history first"
	proving   = "Turn a bug fix into a lesson that stops the same mistake, and prove it on that fix"
)

const analyzePrompt = `Think the subject below through. Look up the facts first, and read any related decisions that are named at the end. Then write the sections, and call multidim_validate with the frame {"subject": %q, "depth": %q, "frame_id": %q}, format "record", and the decision in a few words as the title. Redo only what it rejects. If this decides something, save the record that comes back, write what it lists in to_fill, and commit it. End by telling me the conclusion, what it rests on, what is still unknown, and where the record is.

%s`

const incidentPrompt = `Turn this incident into one lesson for the team, which will question the next change like the one that caused it.

1. Call multidim_contexts with a query, to see whether the lesson is there already. If it is, improve that lesson by its id.
2. Find the commit that caused it (git log -S, git blame, or what was reverted), and read its diff. That commit is caused_by.
3. Tie the lesson to that code: paths for the kind of file, and one narrow Go regexp for the risky line, in touches, or in adds or removes if editing such a line is safe. If a shell command did the harm, give commands. Use triggers only for words in a plan or a design document. Give real lines in fires_on, and harmless look-alikes in quiet_on.
4. Write the statement: what happened and what it cost, in one sentence, without names of people or secrets. Write the one question that would have prevented it: it must ask for a fact (when, which, how many), so that "yes" is no answer. Add advice on what to do instead, and the source.
5. Call multidim_learn with dry_run true. It refuses a lesson that misses caused_by, and lists the past commits that it would have questioned. If it is noisy, or those commits were harmless, narrow it and try again.
6. Show me the lesson and that list. When I agree, call multidim_learn again without dry_run.

If no commit caused it, leave caused_by out, and tell me so.

The incident:
%s`

// mayBeCut is added when an argument is one word: Claude Code splits what is not in quotes at spaces, and drops the words left over.
const mayBeCut = "My client may have passed on only the first words that I typed after this command. If I typed more, use all of it%s.\n\n"

func userMessage(description, message string) *mcp.GetPromptResult {
	return mcp.NewGetPromptResult(description, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(boundedText(message)))})
}

func (s *Server) addPrompts(server *mcpserver.MCPServer) {
	server.AddPrompt(mcp.NewPrompt("analyze", mcp.WithPromptDescription(analyzing),
		mcp.WithArgument("subject", mcp.ArgumentDescription("What is to be thought through; on a command line, put it in quotes"), mcp.RequiredArgument()),
		mcp.WithArgument("depth", mcp.ArgumentDescription("core, deep (default) or full")),
	), s.promptToAnalyze)
	server.AddPrompt(mcp.NewPrompt("learn_from_incident", mcp.WithPromptDescription(learning),
		mcp.WithArgument("incident", mcp.ArgumentDescription("What went wrong, and what it cost; on a command line, put it in quotes. By default, what this conversation says")),
	), promptToLearn)
	server.AddPrompt(mcp.NewPrompt("learn_from_fix", mcp.WithPromptDescription(proving),
		mcp.WithArgument("fixed_by", mcp.ArgumentDescription("The commit that mended the bug, or uncommitted. By default, the fix in this conversation")),
	), s.promptToProve)
}

func isOneWord(s string) bool { return len(strings.Fields(s)) == 1 }

func (s *Server) promptToAnalyze(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	subject, second := request.Params.Arguments["subject"], request.Params.Arguments["depth"]
	depth, err := analysis.ParseDepth(second)
	var preface string
	if isOneWord(subject) {
		preface = fmt.Sprintf(mayBeCut, ": call multidim_analyze with it as the subject, and take that frame in place of the one below")
		if err != nil {
			subject, depth = subject+" "+second, analysis.Deep
		}
	} else if err != nil {
		return nil, badRequest(err)
	}
	f, err := s.framer.Frame(s.Store, s.personal, s.Dir, frame.Request{Subject: text.OneLine(subject), Depth: depth})
	if err != nil {
		return nil, badRequest(err)
	}
	return userMessage(analyzing, preface+fmt.Sprintf(analyzePrompt, f.Subject, f.Depth, f.ID, strings.Join(append([]string{f.Grid()}, f.Notices...), "\n"))), nil
}

func promptToLearn(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	incident := cmp.Or(strings.TrimSpace(request.Params.Arguments["incident"]), "The one in this conversation. If there is none, ask me what happened.")
	var preface string
	if isOneWord(incident) {
		preface = fmt.Sprintf(mayBeCut, " as the incident, and otherwise ask me what happened")
	}
	return userMessage(learning, preface+fmt.Sprintf(incidentPrompt, incident)), nil
}

func (s *Server) promptToProve(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	brief, err := learn.NewBrief(s.Store, s.Dir, strings.TrimSpace(request.Params.Arguments["fixed_by"]))
	if err != nil {
		return nil, badRequest(err)
	}
	task := "Turn the fix below into a lesson, by this guide.\n\n"
	if brief.FixedBy == "" {
		task = "Turn the fix in this conversation into a lesson, by this guide. If there is none, ask me which commit it is.\n\n"
	}
	return userMessage(proving, task+render.Brief(brief)), nil
}
