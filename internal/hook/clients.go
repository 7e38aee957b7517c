package hook

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
)

// A client is the adapter for one coding agent.
type client struct {
	events map[string]moment
	deaf   []string // the events whose reply cannot bring context to the model
	word   func(event, reply) output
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

var claudeEvents = map[string]moment{
	"SessionStart": sessionStart, "PreCompact": compaction, "PostCompact": compaction, "UserPromptSubmit": prompt,
	"PreToolUse": beforeTool, "PostToolUse": afterTool, "Stop": stop,
}

var clients = map[string]client{
	"claude": {events: claudeEvents, word: forClaudesSettings},
	"codex":  {events: claudeEvents, word: forClaude},
	"gemini": {
		events: map[string]moment{
			"SessionStart": sessionStart, "PreCompress": compaction, "BeforeAgent": prompt, "BeforeTool": beforeTool, "AfterTool": afterTool, "AfterAgent": stop,
		},
		deaf: []string{"BeforeTool"}, word: forGemini,
	},
	"copilot": {
		events: map[string]moment{
			"sessionStart": sessionStart, "preCompact": compaction, "userPromptSubmitted": prompt, "preToolUse": beforeTool, "postToolUse": afterTool, "agentStop": stop,
		},
		word: forCopilot,
	},
	"cursor": {
		events: map[string]moment{
			"sessionStart": sessionStart, "preCompact": compaction, "beforeSubmitPrompt": prompt, "preToolUse": beforeTool,
			"beforeShellExecution": command, "postToolUse": afterTool, "afterFileEdit": edit, "stop": stop,
		},
		deaf: []string{"beforeSubmitPrompt", "preToolUse", "beforeShellExecution", "afterFileEdit"}, word: forCursor,
	},
}

// Clients lists the agents that have an adapter.
func Clients() []string { return slices.Sorted(maps.Keys(clients)) }

// hears reports whether context in the reply to an event reaches the model.
func (c client) hears(e event) bool {
	return !slices.Contains([]moment{sessionStart, compaction, stop}, e.moment) && !slices.Contains(c.deaf, e.name)
}

func (c client) encode(e event, r reply) []byte {
	if r.text == "" {
		return nil
	}
	data, _ := json.Marshal(c.word(e, r)) // it holds only strings
	return append(data, '\n')
}

func forTool(r reply) toolOutput {
	if r.hold {
		return toolOutput{Permission: "deny", Why: r.text}
	}
	return toolOutput{Context: r.text}
}

func forClaude(e event, r reply) output {
	if e.moment == stop {
		return output{Decision: "block", Reason: r.text}
	}
	return output{Nested: &nested{e.name, forTool(r)}}
}

// forClaudesSettings also serves Copilot, which runs the hooks in Claude's settings
// beside its own. Both runs share a session, so only the first has anything to say.
func forClaudesSettings(e event, r reply) output {
	out := forClaude(e, r)
	if os.Getenv("COPILOT_CLI") != "" && out.Nested != nil {
		out.toolOutput = out.Nested.toolOutput
	}
	return out
}

func forGemini(e event, r reply) output {
	if r.hold {
		return output{Decision: "deny", Reason: r.text}
	}
	return forClaude(e, r)
}

func forCopilot(e event, r reply) output {
	if e.moment == stop {
		return forClaude(e, r)
	}
	return output{toolOutput: forTool(r)}
}

func forCursor(e event, r reply) output {
	switch {
	case e.moment == stop:
		return output{CursorFollowUp: r.text}
	case r.hold:
		return output{CursorPermission: "deny", CursorReason: r.text}
	}
	return output{CursorContext: r.text}
}
