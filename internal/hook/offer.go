package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
)

// This file offers the skill that writes a lesson. It stores nothing itself, since most corrections are about one task alone.

const skillOffer = "If this is a lasting rule about code or commands, or a fix that could be needed again, the remember skill makes it a lesson " +
	"that is checked on every change. `multidim learn --brief` prints its guide."

var (
	// asksToRemember matches "remember" and "from now on", and recalls the uses of "remember" that ask for nothing.
	asksToRemember = text.LazyRegexp(`(?i)(^|[^\w-])(remember|from\s+now\s+on)($|[^\w-])`)
	recalls        = text.LazyRegexp(`(?i)\b(I|do you|if you|as you|don['’]t|can['’]t|cannot|not)\s+remember\b|\bremember\s+me\b`)

	// holdsRules takes the files in which agents keep standing instructions, and their own memory.
	holdsRules = pattern.NewPaths([]string{"{AGENTS,CLAUDE,CLAUDE.local,GEMINI,MEMORY,copilot-instructions}.md", ".cursorrules",
		"**/{.claude,.codex,.gemini,.copilot,.cursor}/**/{memory,memories,rules}/**"})
)

// statesARule reports whether the user asks for something to be remembered, or the agent is noting a rule for itself.
func (t *turn) statesARule() bool {
	switch t.Moment {
	case agent.Prompt:
		prompt := t.usersWords()
		lowered := strings.ToLower(prompt)
		mayAsk := strings.Contains(lowered, "remember") || strings.Contains(lowered, "now on") // spares most prompts the patterns
		return mayAsk && asksToRemember().MatchString(recalls().ReplaceAllString(prompt, ""))
	case agent.Edit:
		return slices.ContainsFunc(t.Files, func(name string) bool { return holdsRules.Takes(strings.TrimPrefix(filepath.ToSlash(name), "/")) })
	}
	return false
}

// withOffer adds the offer to a reply, once in a session.
func (t *turn) withOffer(r agent.Reply) agent.Reply {
	offered := mark{askedFolder, "offer"}
	if !t.statesARule() || !t.isNew(offered) || len(r.Text)+len(skillOffer) >= maxMessage {
		return r
	}
	t.marks = append(t.marks, offered)
	if r.Text == "" {
		return agent.Reply{Text: signature + " " + skillOffer}
	}
	r.Text += "\n" + skillOffer
	return r
}
