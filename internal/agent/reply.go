package agent

import (
	"encoding/json"
	"os"
	"slices"
)

// A Reply is what the agent is told. The zero value is silence.
type Reply struct {
	Text string
	Hold bool // the command, the plan or the stop does not go through
}

// output has the fields of every client's reply. None of them ever says
// "allow", which would skip the user's own permission prompt.
type output struct {
	Nested *nested `json:"hookSpecificOutput,omitempty"`
	toolOutput
	stopOutput

	CursorContext    string `json:"additional_context,omitempty"`
	CursorPermission string `json:"permission,omitempty"`
	CursorReason     string `json:"agent_message,omitempty"`
	CursorMessage    string `json:"user_message,omitempty"` // of a deny, this is the one that reaches the model
	CursorFollowUp   string `json:"followup_message,omitempty"`
}

type toolOutput struct {
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
}

type stopOutput struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

type nested struct {
	Event string `json:"hookEventName"`
	toolOutput
	stopOutput
}

// IsHeard reports whether context in the reply to the event reaches the model.
func (e Event) IsHeard() bool {
	return !e.deaf && !slices.Contains([]Moment{SessionStart, Compaction, Stop}, e.Moment)
}

// Encode words a reply as the event's client reads it.
func (e Event) Encode(r Reply) []byte {
	if r.Text == "" {
		return nil
	}
	data, _ := json.Marshal(e.client.reply(e, r)) // it holds only strings
	return append(data, '\n')
}

func forTool(r Reply) toolOutput {
	if r.Hold {
		return toolOutput{Permission: "deny", Why: r.Text}
	}
	return toolOutput{Context: r.Text}
}

func forClaude(e Event, r Reply) output {
	if e.Moment == Stop {
		return output{stopOutput: stopOutput{"block", r.Text}}
	}
	return output{Nested: &nested{Event: e.Name, toolOutput: forTool(r)}}
}

// forClaudesSettings also serves Copilot, which runs the hooks in Claude's settings
// beside its own. Both runs share a session, so only the first has anything to say.
func forClaudesSettings(e Event, r Reply) output {
	out := forClaude(e, r)
	if os.Getenv("COPILOT_CLI") != "" && out.Nested != nil {
		out.toolOutput = out.Nested.toolOutput
	}
	return out
}

func forGemini(e Event, r Reply) output {
	if r.Hold {
		return output{stopOutput: stopOutput{"deny", r.Text}}
	}
	return forClaude(e, r)
}

// forCopilot also serves VS Code, which runs the same hooks. That names its events as Claude does, and reads only nested replies.
func forCopilot(e Event, r Reply) output {
	out := output{toolOutput: forTool(r)}
	if e.Moment == Stop {
		out = forClaude(e, r)
	}
	if e.sentAs != "" && e.sentAs != e.Name {
		out.Nested = &nested{e.sentAs, out.toolOutput, out.stopOutput}
	}
	return out
}

func forCursor(e Event, r Reply) output {
	switch {
	case e.Moment == Stop:
		return output{CursorFollowUp: r.Text}
	case r.Hold:
		return output{CursorPermission: "deny", CursorReason: r.Text, CursorMessage: r.Text}
	}
	return output{CursorContext: r.Text}
}
