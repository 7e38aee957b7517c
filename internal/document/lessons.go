package document

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// An answer is a subheading of the Lessons section that names a trap, and what lies under it.
type answer struct {
	trap   string
	head   *block
	blocks []*block
}

func (m *markdown) findAnswers(f *frame.Frame) []answer {
	var answers []answer
	for _, sp := range m.spans[analysis.TrapAnswers] {
		open := false
		for _, b := range sp.blocks {
			if b.kind == heading && len(answers) < analysis.MaxItems {
				if id := trapNamed(b.text(), f.Traps); id != "" {
					answers, open = append(answers, answer{trap: id, head: b}), true
					continue
				}
				open = open && b.level > answers[len(answers)-1].head.level
			}
			if last := len(answers) - 1; open {
				answers[last].blocks = append(answers[last].blocks, b)
			}
		}
	}
	return answers
}

// trapNamed returns the trap whose id or question a heading holds, or "".
func trapNamed(heading string, traps []frame.Trap) string {
	heading = text.Clip(strings.ReplaceAll(heading, "`", ""), 2000)
	folded, key := text.Fold(heading), " "+match.Key(heading)+" "
	words := word().FindAllString(folded, -1)
	best, bestRank := "", 0
	for _, trap := range traps {
		id, rank := text.Fold(text.OneLine(strings.ReplaceAll(trap.ID, "`", ""))), 0
		rest, leads := strings.CutPrefix(folded, id)
		switch {
		case leads && (rest == "" || rest[0] == ':'):
			rank = 3000 + len(id)
		case strings.Contains(key, " "+match.Key(trap.Question)+" "):
			rank = 2 + len(trap.Question)
		case slices.Contains(words, id) && (leads || len(words) <= 4 || strings.ContainsAny(id, "-_") || strings.Contains(folded, "("+id+")")):
			rank = 1 // a plain word inside another lesson's question names no trap
		}
		if rank > bestRank {
			best, bestRank = trap.ID, rank
		}
	}
	return best
}

func (m *markdown) answers(f *frame.Frame) value.Value {
	list := value.Value{Kind: value.List}
	for _, a := range m.findAnswers(f) {
		var parts []string
		line := a.head.line
		for _, b := range a.blocks {
			s := m.blank.without(b.text())
			if b.isCode() {
				s = b.asCode()
			}
			if b.kind == comment || b.kind == heading || text.Blank(s) {
				continue
			}
			if parts = append(parts, s); len(parts) == 1 {
				line = b.line
			}
		}
		item := value.Value{Kind: value.Object, Line: a.head.line}
		item.Set(analysis.TrapID, value.Text(a.trap, a.head.line))
		item.Set(analysis.Answer, value.Text(strings.Join(parts, "\n"), line))
		list.Items = append(list.Items, item)
	}
	return list
}

// Unasked returns the frame's traps that a Markdown document has no subheading for.
func (d *Document) Unasked(f *frame.Frame) []frame.Trap {
	if d.markdown == nil {
		return nil
	}
	answers := d.markdown.findAnswers(f)
	return slices.DeleteFunc(slices.Clone(f.Traps), func(t frame.Trap) bool {
		return slices.ContainsFunc(answers, func(a answer) bool { return a.trap == t.ID })
	})
}

// Questions returns the Markdown that asks traps in this document, and the
// line that it belongs before.
func (d *Document) Questions(traps []frame.Trap) (markdown string, line int) {
	m := d.markdown
	before := func(at int) int {
		if at < len(m.blocks) && m.blocks[at].kind == heading {
			return m.blocks[at].line
		}
		return len(d.Source.Text) + 2 // the end
	}
	for _, sp := range m.spans[analysis.TrapAnswers] {
		if sp.level < 6 {
			return questions(traps, sp.level+1), before(sp.end)
		}
	}
	level, line := 5, before(len(m.blocks))
	for head := range m.claimed {
		if head.kind == heading {
			level = min(level, head.level)
		}
	}
	if level == 5 {
		level = 2
	}
	if spans := m.spans[analysis.Synthesis]; m.template.Name == catalog.Native && len(spans) > 0 && spans[0].level == level {
		line = spans[0].head.line
	}
	return lessonsSection(m.template, traps, level), line
}

// WithQuestions returns the file with traps asked in it, and no other byte changed.
func (d *Document) WithQuestions(traps []frame.Trap) []byte {
	markdown, line := d.Questions(traps)
	lines := strings.Split(strings.TrimSuffix(d.Source.Text, "\n"), "\n")
	if line > len(lines) {
		markdown = strings.TrimSuffix(markdown, "\n")
	}
	if above := min(line-1, len(lines)); above > 0 && strings.TrimSpace(lines[above-1]) != "" {
		markdown = "\n" + markdown
	}
	return d.Source.Insert(line, markdown)
}
