package markup

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
)

// ReStructuredText is the language of docutils and Sphinx, with the header that a PEP has.
var ReStructuredText Syntax = rst{}

// An rst writes headings with the adornments of one document.
type rst struct{ adornments []adornment }

// An adornment is the look of a heading. A document's first is its level 1, its second level 2, and so on.
type adornment struct {
	sign     byte // 0 for a title in a PEP's header
	overline bool
}

type rstReader struct {
	builder
	substitutions map[string]string
	inBody        bool // more than a title and fields has been read
}

func (rst) Parse(source string) (Document, error) {
	r := &rstReader{substitutions: map[string]string{}}
	r.plain, r.boldMarks = r.plainText, []string{"**"}
	return r.parse(source, r.read)
}

func (r *rstReader) read(body string) {
	lines := trimBlank(splitLines(body))
	for _, l := range lines {
		if l.indent == 0 { // an example of a conflict is indented
			refuseConflict(l.text, l.number)
		}
	}
	r.body(lines, place{})
}

var (
	rstHeaderField = text.LazyRegexp(`^([A-Za-z][\w-]*):(?:[ \t]+|$)`)
	rstField       = text.LazyRegexp("^:([^:`\\s][^:`]*):(?:[ \t]+|$)")
	rstBullet      = text.LazyRegexp(`^[-*+•‣⁃](?:[ \t]+|$)`)
	rstNumber      = text.LazyRegexp(`^\(?(?:\d{1,9}|#|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)][ \t]+`)
)

// body reads a run of elements that share a margin.
func (r *rstReader) body(lines []line, at place) {
	margin := marginOf(lines)
	if at.nesting == 0 {
		margin = 0
	}
	for len(lines) > 0 {
		lines = lines[r.element(lines, margin, at):]
	}
}

// marginOf returns the least indentation of the lines that are not blank.
func marginOf(lines []line) int {
	margin := math.MaxInt
	for _, l := range lines {
		if isFilled(l) {
			margin = min(margin, l.indent)
		}
	}
	return margin
}

// indented returns how many lines, from the first on, are blank or lie right of a margin.
func indented(lines []line, margin int) int {
	return countWhile(lines, func(l line) bool { return l.text == "" || l.indent > margin })
}

// element reads what starts on the first line. It returns how many lines it took, as the methods below do.
func (r *rstReader) element(lines []line, margin int, at place) int {
	first := lines[0]
	switch s := first.text; {
	case s == "":
		return 1
	case first.indent > margin: // a quotation
		taken := indented(lines, margin)
		r.body(lines[:taken], at.inside(first.number))
		return taken
	case s == ".." || strings.HasPrefix(s, ".. ") || strings.HasPrefix(s, "..\t") || strings.HasPrefix(s, "__ "):
		return r.explicit(lines, at)
	}
	for _, read := range []func(*rstReader, []line, place) int{(*rstReader).table, (*rstReader).heading, (*rstReader).header, (*rstReader).field} {
		if taken := read(r, lines, at); taken > 0 {
			return taken
		}
	}
	r.inBody = true
	if taken := r.item(lines, at); taken > 0 {
		return taken
	}
	return r.paragraph(lines, at)
}

// minAdornment is how many signs underline a title that is longer than they are.
const minAdornment = 3

func isAdornment(rule line, title string) bool {
	return rule.indent == 0 && rule.text != "::" && rule.text != ".." &&
		isRun(rule.text, min(minAdornment, utf8.RuneCountInString(title)))
}

func (r *rstReader) heading(lines []line, at place) int {
	if at.nesting > 0 || len(lines) < 2 {
		return 0
	}
	var look adornment
	title, taken := lines[0], 2
	switch {
	case len(lines) > 2 && isFilled(lines[1]) && isAdornment(lines[0], lines[1].text) && isAdornment(lines[2], lines[1].text) && lines[0].text[0] == lines[2].text[0]:
		r.markTop(lines[0].number)
		look, title, taken = adornment{lines[0].text[0], true}, lines[1], 3
	case isAdornment(lines[1], title.text) && !isRun(title.text, minAdornment):
		look = adornment{sign: lines[1].text[0]}
	default:
		return 0
	}
	r.inBody = r.inBody || len(r.doc.adornments) > 0
	r.addHeading(look, title, lines[taken-1].number)
	return taken
}

func (r *rstReader) addHeading(look adornment, title line, endLine int) {
	if !slices.Contains(r.doc.adornments, look) {
		r.doc.adornments = append(r.doc.adornments, look)
	}
	level := min(MaxLevel, 1+slices.Index(r.doc.adornments, look))
	r.add(Block{Kind: Heading, Level: level, EndLine: endLine}, []line{title})
}

// header reads the lines of "Key: content" that open a PEP. The title among them is the document's first heading.
func (r *rstReader) header(lines []line, at place) int {
	if len(r.doc.Blocks) > 0 || r.inBody || at.nesting > 0 || !rstHeaderField().MatchString(lines[0].text) {
		return 0
	}
	lines = lines[:countWhile(lines, isFilled)]
	isOther := func(l line) bool { return l.indent == 0 && !rstHeaderField().MatchString(l.text) }
	if len(lines) < 2 || slices.ContainsFunc(lines, isOther) {
		return 0
	}
	for rest := lines; len(rest) > 0; {
		field := rest[:1+indented(rest[1:], 0)]
		m := rstHeaderField().FindStringSubmatch(field[0].text)
		content := strings.TrimSpace(strings.ReplaceAll(joinLines(field)[len(m[0]):], "\n", " "))
		r.addMetadata(m[1], content, field[0].number)
		if strings.EqualFold(m[1], "title") && len(r.doc.Blocks) == 0 {
			r.addHeading(adornment{}, line{text: content, number: field[0].number}, field[len(field)-1].number)
		}
		rest = rest[len(field):]
	}
	r.inBody = true
	return len(lines)
}

// field reads ":Name: content" as the paragraph "Name: content". Beside the title
// it is metadata too, and above the title only that.
func (r *rstReader) field(lines []line, at place) int {
	if lines[0].text[0] != ':' {
		return 0
	}
	m := rstField().FindStringSubmatch(lines[0].text)
	if m == nil {
		return 0
	}
	field := lines[:1+indented(lines[1:], lines[0].indent)]
	content := field[0].text[len(m[0]):]
	if !r.inBody && at.nesting == 0 {
		r.addMetadata(m[1], strings.TrimSpace(content+" "+strings.ReplaceAll(joinLines(field[1:]), "\n", " ")), field[0].number)
		if len(r.doc.Blocks) == 0 || strings.EqualFold(m[1], settingsKey) {
			return len(field)
		}
	}
	wasInBody := r.inBody
	r.hanging(field, strings.TrimSpace(m[1]+": "+content), at.inside(field[0].number))
	r.inBody = wasInBody
	return len(field)
}

// hanging reads lines whose first has other text in place of its marker, and whose others are indented below it.
func (r *rstReader) hanging(lines []line, firstText string, at place) {
	lines[0].text, lines[0].indent = firstText, marginOf(lines[1:])
	r.body(lines, at)
}

func (r *rstReader) item(lines []line, at place) int {
	first := lines[0]
	marker := rstBullet().FindString(first.text)
	if marker == "" {
		marker = rstNumber().FindString(first.text)
		// "A. Smith wrote" over an unindented line is a sentence.
		if marker == "" || len(lines) > 1 && isFilled(lines[1]) && lines[1].indent == first.indent && !rstNumber().MatchString(lines[1].text) {
			return 0
		}
	}
	item := lines[:1+indented(lines[1:], first.indent)]
	item[0].text, item[0].indent = first.text[len(marker):], first.indent+utf8.RuneCountInString(marker)
	r.opensItem = true
	r.body(item, at.inList(first.number))
	r.opensItem = false
	return len(item)
}

func (r *rstReader) paragraph(lines []line, at place) int {
	first := lines[0]
	if isRun(first.text, minDelimiter) {
		return 1 // a rule between paragraphs
	}
	taken := 1
	for taken < len(lines) && continuesParagraph(lines[taken:], first.indent) {
		taken++
	}
	own, below := lines[:taken], lines[taken:]
	last := &own[taken-1]
	switch {
	case strings.HasPrefix(first.text, ">>>"):
		taken = countWhile(lines, isFilled)
		r.add(Block{Kind: Code, Depth: at.depth}, lines[:taken])
	case strings.HasSuffix(last.text, "::") && !strings.HasSuffix(last.text, `\::`):
		last.text = last.text[:len(last.text)-1]
		if last.text == ":" || strings.HasSuffix(last.text, " :") {
			last.text = strings.TrimSpace(strings.TrimSuffix(last.text, ":"))
		}
		r.add(Block{Depth: at.depth}, own)
		literal := below[:indented(below, first.indent)]
		r.add(Block{Kind: Code, Depth: at.depth}, literal)
		taken += len(literal)
	default:
		isTerm := taken == 1 && len(below) > 0 && isFilled(below[0]) && below[0].indent > first.indent
		r.opensItem = r.opensItem || isTerm // of a definition list
		if first.text == "|" || strings.HasPrefix(first.text, "| ") {
			for i := range own {
				own[i].text = strings.TrimSpace(strings.TrimPrefix(own[i].text, "|"))
			}
		}
		r.add(Block{Depth: at.depth}, own)
	}
	return taken
}

// continuesParagraph reports whether the first line goes on with the paragraph above it.
// A heading, a list or a comment that lacks its blank line is what its author meant.
func continuesParagraph(lines []line, margin int) bool {
	l := lines[0]
	if l.text == "" || l.indent != margin || leadingMark(l.text, []string{"- ", "* ", ".. "}) != "" {
		return false
	}
	next := cmp.Or(lines[1:min(2, len(lines))]...)
	return margin > 0 || !isAdornment(next, l.text) || len(next.text) < utf8.RuneCountInString(l.text)
}
