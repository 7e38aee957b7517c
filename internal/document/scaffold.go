package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
)

var markup = text.LazyRegexp("[\\\\`*\\[\\]<~#]|&\\w*#?\\w+;|\\b_|_\\b")

// literal writes a user's text so that Markdown shows it as it is.
func literal(s string) string {
	return markup().ReplaceAllString(text.OneLine(s), `\$0`)
}

// remark writes text that cannot end the comment around it, nor be read as a waiver.
func remark(s string) string {
	return strings.NewReplacer("-->", "- ->", "--!>", "- -!>", "<!--", "<!- -").Replace(text.OneLine(s))
}

func questions(traps []frame.Trap, level int) string {
	var b strings.Builder
	for _, t := range traps {
		fmt.Fprintf(&b, "%s %s: %s\n\n<!-- Why this is asked: %s -->\n\n", strings.Repeat("#", level), literal(t.ID), literal(t.Question), remark(t.Statement))
	}
	return b.String()
}

func lessonsSection(t catalog.Template, traps []frame.Trap, level int) string {
	if len(traps) == 0 {
		return ""
	}
	sections := sectionsOf(t)
	heading := sections[slices.IndexFunc(sections, func(s catalog.TemplateSection) bool { return s.Name == analysis.TrapAnswers })].Headings[0]
	return fmt.Sprintf("%s %s\n\n%s", strings.Repeat("#", level), literal(heading), questions(traps, level+1))
}

// Scaffold returns a document to fill in. All its guidance is in comments, so
// it is rejected until someone has written something.
func Scaffold(f *frame.Frame, t catalog.Template) string {
	var b strings.Builder
	if t.Name == catalog.Native {
		settings := "depth: " + string(f.Depth)
		if f.Context.Forced() {
			settings += ", context: " + strconv.Quote(f.Context.Name)
		}
		fmt.Fprintf(&b, "---\nmultidim: {%s}\n---\n\n", settings)
	}
	fmt.Fprintf(&b, "# %s\n\n%s\n", literal(f.Subject), axesComment(f))
	if t.Name == catalog.Native {
		writeNative(&b, f, t)
	} else {
		for _, s := range t.Sections {
			if s.Name == catalog.StatusSection {
				fmt.Fprintf(&b, "## %s\n\nProposed\n\n", literal(s.Headings[0]))
			} else if s.Required || s.Prompt != "" {
				fmt.Fprintf(&b, "## %s\n\n<!-- %s -->\n\n", literal(s.Headings[0]), remark(cmp.Or(s.Prompt, "Required.")))
			}
		}
		b.WriteString(lessonsSection(t, f.Traps, 2))
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func axesComment(f *frame.Frame) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<!--\nQuestions to think with (context: %s). Put what they turn up into the sections.\n\n", remark(f.Context.Name))
	for i, axis := range f.Axes {
		fmt.Fprintf(&b, "%d. %s\n", i+1, remark(axis.Line()))
	}
	b.WriteString("\nWrite the decision, then run `multidim check`: its words may bring more lessons.\n-->\n")
	return b.String()
}

func writeNative(b *strings.Builder, f *frame.Frame, t catalog.Template) {
	for _, s := range f.Sections() {
		if s.Name == analysis.TrapAnswers {
			b.WriteString(lessonsSection(t, f.Traps, 2))
			continue
		}
		heading, note := s.Heading, s.Note
		if i := slices.IndexFunc(t.Sections, func(own catalog.TemplateSection) bool { return own.Name == s.Name }); i >= 0 {
			heading = t.Sections[i].Headings[0]
		}
		if s.Name == analysis.Synthesis {
			note = "The conclusion. Mention the ids that it rests on, such as H1 or A1."
		}
		fmt.Fprintf(b, "## %s\n\n<!-- %s%s -->\n\n", literal(heading), note, f.Bounds(s.Name))
		switch {
		case s.IsList():
			count := 1
			if s.Name == analysis.Alternatives {
				count = f.Constraints.MinAlternatives
			}
			for n := range count {
				fmt.Fprintf(b, "- %s%d:\n", s.IDPrefix, n+1)
			}
			for _, field := range f.SectionSchemas[s.Name].ItemRequiredFields[2:] {
				fmt.Fprintf(b, "  - %s:\n", analysis.Label(field))
			}
			b.WriteString("\n")
		case len(s.Fields) > 1 && s.Name != analysis.Synthesis:
			for _, field := range s.Fields {
				fmt.Fprintf(b, "- %s:\n", analysis.Label(field))
			}
			b.WriteString("\n")
		}
	}
}

// FromBlank returns a team's own unfilled template with the frame's subject as
// its title, and the questions to think with below that.
func FromBlank(f *frame.Frame, blank []byte, templates []catalog.Template) (string, error) {
	source, err := text.Decode(blank)
	if err != nil {
		return "", err
	}
	matter, body, err := splitFrontMatter(source.Text)
	if err != nil {
		return "", err
	}
	blocks, err := parseBlocks(body)
	if err != nil {
		return "", err
	}
	lines := strings.Split(source.Text, "\n")
	if title := matterField(matter, "title"); title.Line > 0 {
		if key := keyLine().FindString(lines[title.Line-1]); key != "" {
			lines[title.Line-1] = key + " " + strconv.Quote(text.OneLine(f.Subject))
		}
	}
	opening := "# " + literal(f.Subject) + "\n\n" + axesComment(f)
	if head := newOutline(blocks).titleBlock(templates); head != nil && strings.HasPrefix(lines[head.line-1], "#") {
		lines[head.line-1] = strings.TrimSuffix(opening, "\n")
	} else {
		lines = slices.Insert(lines, len(body)-len(strings.TrimLeft(body, "\n")), opening)
	}
	return strings.Join(lines, "\n"), nil
}
