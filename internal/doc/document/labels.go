package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	maxLabelWords = 4   // more words before a colon say something by themselves
	maxPartedLine = 500 // a record without headings is short, and each part of a paragraph takes time
	maxShortLine  = 50  // bytes; no editor wraps a paragraph that early
)

var (
	// labelled is a line that opens with a name: "Redis: …", "Redis – …", or a row of a table.
	labelled = text.LazyRegexp(`^([^:：|\n]{1,60}?)(?::(?:\s+|$)|：\s*|\s+[-–—|]\s+)`)

	// enumerated is a line that starts an item without being in a list: "b) …", "Option 2: …", "• …".
	enumerated = text.LazyRegexp(`^(?:\(?\w[.):]\s|\pL+ \w[.):]|[•‣◦–—])`)
)

// withListedLabels returns the outline of a document that has a list, a table or lines
// in place of headings. The label of each outermost item, row and line serves as one.
func (o *outline) withListedLabels() *outline {
	parsed := o.Document
	parsed.Blocks = o.labelledBlocks()
	listed := newOutline(parsed, nil)
	listed.title = o.title
	for i, b := range listed.Blocks {
		isItem := b.Kind == markup.Paragraph && b.OpensItem && b.Depth == 1
		isLine := b.Kind == markup.Paragraph && b.Depth == 0 && b.Label == ""
		if !isItem && !isLine && b.Kind != markup.Row {
			continue
		}
		label, rest := splitLabel(b)
		if label != "" && len(label) <= maxRunInLabel {
			sp := span{title: readTitle(label), head: b, level: runInLevel, start: i + 1, end: len(listed.Blocks)}
			sp.afterLabel = func() string { return rest }
			listed.headings = append(listed.headings, sp)
		}
	}
	slices.SortFunc(listed.headings, func(a, b span) int { return a.start - b.start })
	return listed
}

// labelledBlocks returns the blocks so that each label starts one: a paragraph is parted
// at its labelled lines, and a header that holds a sentence is a row like any other.
func (o *outline) labelledBlocks() []*markup.Block {
	blocks := make([]*markup.Block, 0, len(o.Blocks))
	for i, b := range o.Blocks {
		isFirstRow := b.Header != nil && (i == 0 || o.Blocks[i-1].Header != b.Header)
		if isFirstRow && holdsSentence(b.Header) {
			blocks = append(blocks, b.Header)
		}
		if b.Kind == markup.Paragraph && b.Depth == 0 && b.EndLine <= maxPartedLine && len(b.Images) == 0 && hasInnerLabel(b.Unparsed()) {
			blocks = append(blocks, partAtLabels(b)...)
		} else {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func holdsSentence(header *markup.Block) bool {
	cells := header.Cells()
	return len(cells) == 2 && !isShortLabel(cells[1])
}

// hasInnerLabel is a quick test that spares most paragraphs the parsing of their markup.
func hasInnerLabel(s string) bool {
	_, below, _ := strings.Cut(s, "\n")
	return strings.Contains(below, ":") || strings.Contains(below, "：")
}

func partAtLabels(b *markup.Block) (parts []*markup.Block) {
	lines, start := strings.Split(b.Text(), "\n"), 0
	for end := 1; end <= len(lines); end++ {
		if end < len(lines) && !opensWithLabel(lines[end]) {
			continue
		}
		if start == 0 && end == len(lines) {
			return []*markup.Block{b}
		}
		parts = append(parts, markup.Plain(strings.Join(lines[start:end], "\n"), min(b.Line+start, b.EndLine), min(b.Line+end-1, b.EndLine)))
		start = end
	}
	return parts
}

func opensWithLabel(line string) bool {
	_, ok := afterShortLabel(line)
	return ok && !startsInLowerCase(line)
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
	// In these two, a few words alone may be the decision or an option.
	wordsAreLabel := section != analysis.Synthesis && section != analysis.Alternatives
	if b.Kind == markup.Row && wordsAreLabel {
		return withoutIdleCell(b)
	}
	if b.Kind != markup.Paragraph {
		return b.Text()
	}
	var stand []string // what is left of the block
	if !wordsAreLabel || !isBareLabel(b) {
		for line := range strings.SplitSeq(b.Text(), "\n") {
			rest, ok := afterShortLabel(withoutLeadingEmoji(line))
			if !ok {
				rest = withoutLeadingEmoji(line)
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

// withoutLeadingEmoji drops one that is written by its name, as in ":warning: TBD".
func withoutLeadingEmoji(line string) string {
	if !strings.HasPrefix(line, ":") {
		return line
	}
	return strings.TrimPrefix(line, emojiName().FindString(line)+" ")
}

// followsLabel reports whether b has content for the label above it.
func followsLabel(b *markup.Block) bool {
	if b.Kind == markup.Code || len(b.Images) > 0 {
		return true
	}
	first, _, _ := strings.Cut(b.Text(), "\n")
	rest, ok := afterShortLabel(first)
	return b.Kind != markup.Heading && !isBareLabel(b) && !isUnwritten(b.Text()) && (!ok || !isUnwritten(rest))
}

// withoutIdleCell returns a row's text, less its first cell if that is a label and the others are unwritten.
func withoutIdleCell(row *markup.Block) string {
	cells := row.Cells()
	isWritten := func(cell string) bool { return !isUnwritten(cell) }
	if len(cells) < 2 || cells[0] == "" || !isShortLabel(cells[0]) || slices.ContainsFunc(cells[1:], isWritten) {
		return row.Text()
	}
	return strings.TrimSpace(strings.Join(cells[1:], " "))
}

// isBareLabel reports whether a block is only a few words that are set off, or the term of a definition. "None" is an answer.
func isBareLabel(b *markup.Block) bool {
	isTerm := b.OpensItem && b.Label != "" && b.Text() == b.Label
	isBold := b.BoldLead != "" && b.Text() == b.BoldLead
	return b.Depth == 0 && (isTerm || isBold) && (isShortLabel(b.Text()) || strings.HasSuffix(b.Text(), ":")) &&
		!strings.HasSuffix(b.Text(), ".") && !isStandIn(b.Text())
}

func isStandIn(s string) bool {
	found := substance.Classifier{}.Classify(s).StandIn
	return found == substance.BareWord || found == substance.Deferral || substance.Dismisses(s)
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
	return len(s) <= maxShortLine && substance.Classifier{}.Classify(s).Unfinished(s)
}

// furtherItems returns the lines of a paragraph, after its first, that each start an item: they
// are enumerated, several of them open with a name, or all are too short to have been wrapped.
func furtherItems(paragraph string) []string {
	lines := strings.Split(paragraph, "\n")
	named, allShort, allRunIn := 0, true, true
	for _, line := range lines {
		if isNamedItem(line) {
			named++
		}
		allShort = allShort && len(line) <= maxShortLine && !startsInLowerCase(line) && !strings.HasSuffix(line, ":")
		name, _, hasStop := strings.Cut(line, ". ")
		allRunIn = allRunIn && hasStop && isShortLabel(name) && !startsInLowerCase(line)
	}
	return slices.DeleteFunc(lines[1:], func(line string) bool {
		isItem := enumerated().MatchString(line) || named > 1 && isNamedItem(line) || allShort || allRunIn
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
