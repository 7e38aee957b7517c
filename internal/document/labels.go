package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/markup"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	maxLabelWords = 4  // more words before a colon say something by themselves
	maxShortLine  = 50 // bytes; no editor wraps a paragraph that early
)

var (
	// labelled is a line that opens with a name: "Redis: …", "Redis – …", or a row of a table.
	labelled = text.LazyRegexp(`^([^:：|\n]{1,60}?)(?::(?:\s+|$)|：\s*|\s+[-–—|]\s+)`)

	// enumerated is a line that starts an item without being in a list: "b) …", "Option 2: …", "• …".
	enumerated = text.LazyRegexp(`^(?:\(?\w[.):]\s|\pL+ \w[.):]|[•‣◦–—])`)
)

// withListedLabels returns the outline of a document that has a list or a table in
// place of headings. The label of each outermost item and of each row serves as one.
func (o *outline) withListedLabels() *outline {
	listed := &outline{Document: o.Document, headings: slices.Clone(o.headings), title: o.title}
	for i, b := range o.Blocks {
		isItem := b.Kind == markup.Paragraph && b.OpensItem && b.Depth == 1
		hasBoldLead := b.Kind == markup.Paragraph && b.Depth == 0 && b.Label == "" && b.BoldLead != ""
		if !isItem && !hasBoldLead && b.Kind != markup.Row {
			continue
		}
		if label, rest := splitLabel(b); label != "" && len(label) <= maxRunInLabel {
			sp := span{title: readTitle(label), head: b, level: runInLevel, start: i + 1, end: len(o.Blocks)}
			sp.afterLabel = func() string { return rest }
			listed.headings = append(listed.headings, sp)
		}
	}
	slices.SortFunc(listed.headings, func(a, b span) int { return a.start - b.start })
	return listed
}

// splitLabel returns the label that a block starts with, if any, and the text after it.
func splitLabel(b *markup.Block) (label, rest string) {
	if b.Label != "" {
		return b.Label, b.AfterLabel()
	}
	if rest, ok := strings.CutPrefix(b.Text(), b.BoldLead); ok && b.BoldLead != "" {
		return b.BoldLead, strings.TrimLeft(rest, " \n:：.|-–—")
	}
	if m := labelled().FindStringSubmatch(b.Text()); m != nil {
		return m[1], b.Text()[len(m[0]):]
	}
	return "", ""
}

// withoutIdleLabels returns the text of blocks[i], less the labels that stand
// over nothing, as a template's "Positive:" and "Negative:" do until someone fills them in.
func withoutIdleLabels(blocks []*markup.Block, i int, section string) string {
	b := blocks[i]
	if b.Kind != markup.Paragraph {
		return b.Text()
	}
	// In these two, bold words alone may be the decision or an option.
	boldIsLabel := section != analysis.Synthesis && section != analysis.Alternatives
	var stand []string // what is left of the block
	if !boldIsLabel || !isBoldLabel(b) {
		for line := range strings.SplitSeq(b.Text(), "\n") {
			rest, ok := afterShortLabel(line)
			if !ok {
				rest = line
			}
			if !isUnwritten(rest) {
				return b.Text()
			}
			stand = append(stand, rest)
		}
	}
	if i+1 < len(blocks) && followsLabel(blocks[i+1]) {
		return b.Text()
	}
	return strings.TrimSpace(strings.Join(stand, "\n"))
}

// followsLabel reports whether b is something for the label above it to stand over.
func followsLabel(b *markup.Block) bool {
	if b.Kind == markup.Code || len(b.Images) > 0 {
		return true
	}
	first, _, _ := strings.Cut(b.Text(), "\n")
	rest, ok := afterShortLabel(first)
	return b.Kind != markup.Heading && !isBoldLabel(b) && !isUnwritten(b.Text()) && (!ok || !isUnwritten(rest))
}

func isBoldLabel(b *markup.Block) bool {
	return b.BoldLead != "" && b.Depth == 0 && b.Text() == b.BoldLead && isShortLabel(b.BoldLead) && !strings.HasSuffix(b.BoldLead, ".")
}

func isShortLabel(s string) bool {
	return strings.Count(s, " ") < maxLabelWords && len(s) <= maxRunInLabel && !strings.ContainsAny(s, "`0123456789")
}

func afterShortLabel(line string) (rest string, ok bool) {
	label, rest, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	return strings.TrimSpace(rest), ok && isShortLabel(label)
}

// isUnwritten reports whether s is nothing, or a short stand-in such as TBD.
func isUnwritten(s string) bool {
	return len(s) <= maxShortLine && substance.NewClassifier("", nil).Classify(s).Unfinished(s)
}

// furtherItems returns the lines of a paragraph, after its first, that each start an item: they
// are enumerated, several of them open with a name, or all are too short to have been wrapped.
func furtherItems(paragraph string) []string {
	lines := strings.Split(paragraph, "\n")
	named, allShort := 0, true
	for _, line := range lines {
		if isNamedItem(line) {
			named++
		}
		allShort = allShort && len(line) <= maxShortLine && !startsInLowerCase(line) && !strings.HasSuffix(line, ":")
	}
	return slices.DeleteFunc(lines[1:], func(line string) bool {
		isItem := enumerated().MatchString(line) || named > 1 && isNamedItem(line) || allShort
		return !isItem || argument().MatchString(line)
	})
}

func isNamedItem(line string) bool {
	return labelled().MatchString(line) && !strings.HasSuffix(line, ":") && !argument().MatchString(line)
}

func startsInLowerCase(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first)
}
