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
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`

	CursorContext    string `json:"additional_context,omitempty"`
	CursorPermission string `json:"permission,omitempty"`
	CursorReason     string `json:"agent_message,omitempty"`
	CursorFollowUp   string `json:"followup_message,omitempty"`
}

type toolOutput struct {
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Why        string `json:"permissionDecisionReason,omitempty"`
}

type nested struct {
	Event string `json:"hookEventName"`
	toolOutput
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
		return output{Decision: "block", Reason: r.Text}
	}
	return output{Nested: &nested{e.Name, forTool(r)}}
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
		return output{Decision: "deny", Reason: r.Text}
	}
	return forClaude(e, r)
}

func forCopilot(e Event, r Reply) output {
	if e.Moment == Stop {
		return forClaude(e, r)
	}
	return output{toolOutput: forTool(r)}
}

func forCursor(e Event, r Reply) output {
	switch {
	case e.Moment == Stop:
		return output{CursorFollowUp: r.Text}
	case r.Hold:
		return output{CursorPermission: "deny", CursorReason: r.Text}
	}
	return output{CursorContext: r.Text}
}
