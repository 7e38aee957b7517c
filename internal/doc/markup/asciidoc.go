package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
)

// AsciiDoc is the language as Asciidoctor reads it. Includes are not followed, and conditions are taken to hold.
var AsciiDoc Syntax = asciidoc{}

type asciidoc struct{}

type asciidocReader struct {
	builder
	attributes map[string]string // the document's variables
	options    string            // what stands in brackets above the next block
	inSections bool              // the header and the preamble are over
}

func (asciidoc) Parse(source string) (Document, error) {
	r := &asciidocReader{attributes: map[string]string{}}
	r.plain, r.boldMarks = r.plainText, []string{"**", "*"}
	return r.parse(source, func(body string) { r.body(withConditionsMet(splitLines(body)), place{}) })
}

// withConditionsMet puts in place of each condition on one line the text that it holds.
func withConditionsMet(lines []line) []line {
	for i, l := range lines {
		if isCondition(l.text) && !strings.HasPrefix(l.text, "ifeval::") {
			if _, held, _ := strings.Cut(strings.TrimSuffix(l.text, "]"), "["); !text.Blank(held) {
				lines[i].text = strings.TrimSpace(held)
			}
		}
	}
	return lines
}

var (
	adocHeading   = text.LazyRegexp(`^(={1,9}|#{1,6})[ \t]+(.+?)(?:[ \t]+=+)?$`)
	adocAttribute = text.LazyRegexp(`^:(!?\w[\w -]*!?):(?:[ \t]+(.*))?$`)
	adocOptions   = text.LazyRegexp(`^\[(?:[\pL\d_.#%{,"'\[].*)?\]$`)
	adocMacro     = text.LazyRegexp(`^([a-z][a-z0-9]*)::([^\s\[][^\[]*)?\[.*\]$`)
	adocItem      = text.LazyRegexp(`^(\*{1,5}|\.{1,5}|-|•|\d{1,9}\.|[a-z]\.|[ivx]+\)|<(?:\d+|\.)>)[ \t]+(?:\[[ x*]\] +)?`)
	adocTerm      = text.LazyRegexp("^([^`]*?(?:`[^`]*`[^`]*?)*?)(:{2,4}|;;)(?:[ \t]+|$)")
	adocNote      = text.LazyRegexp(`^(?:(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):|>)(?:[ \t]+|$)`)
)

// An adocList is the list that is being read. AsciiDoc nests a list by giving it another marker.
type adocList struct {
	markers  []string
	attached bool // the next block belongs to the last item
}

// place returns where the last item lies. The terms of a description list lie no deeper than the text around them.
func (list *adocList) place(at place, lineNumber int) place {
	for _, marker := range list.markers {
		if marker[0] != ':' && marker[0] != ';' {
			at = at.inList(lineNumber)
		}
	}
	return at
}

func (r *asciidocReader) body(lines []line, at place) {
	var list adocList
	for len(lines) > 0 {
		taken := r.unseen(lines, at)
		switch {
		case taken > 0:
		case lines[0].text == "+":
			list.attached, taken = true, 1
		default:
			taken = r.block(lines, &list, at)
			list.attached, r.options = false, ""
		}
		lines = lines[taken:]
	}
}

// unseen reads what stands between blocks: blank lines, comments, attributes,
// conditions and captions. It returns how many lines it took, as the methods below do.
func (r *asciidocReader) unseen(lines []line, at place) int {
	first := lines[0]
	switch s := first.text; {
	case s == "":
	case first.indent > 0:
		return 0
	case isLineComment(first):
		return r.lineComments(lines)
	case s[0] == ':' && adocAttribute().MatchString(s):
		return r.attribute(lines)
	case isCondition(s), s == "<<<", s == "'''", s == "---", s == "***", s == "* * *", s == "- - -":
	case s[0] == '[' && adocOptions().MatchString(s) && (!strings.Contains(s, " ") || strings.Contains(s, "=") || len(lines) > 1 && isFilled(lines[1])):
		r.markTop(first.number) // words in brackets with nothing below them are a template's gap
		if !strings.HasPrefix(s, "[[") {
			r.options = s[1:len(s)-1] + "," + text.Cut(r.options, maxOptions)
		}
	case len(s) > 1 && s[0] == '.' && !strings.ContainsAny(s[1:2], ". \t"):
		first.text = s[1:]
		r.addCaption(first, at)
	default:
		return 0
	}
	return 1
}

// maxOptions bounds what is kept of the earlier lines of options above one block.
const maxOptions = 200

func isLineComment(l line) bool {
	return l.indent == 0 && strings.HasPrefix(l.text, "//") && !strings.HasPrefix(l.text, "///")
}

func isCondition(s string) bool {
	return leadingMark(s, []string{"ifdef::", "ifndef::", "ifeval::", "endif::"}) != "" && strings.HasSuffix(s, "]")
}

// lineComments reads a run of comment lines as one comment. A line that speaks to multidim starts the next.
func (r *asciidocReader) lineComments(lines []line) int {
	taken := 1 + countWhile(lines[1:], func(l line) bool {
		return isLineComment(l) && !strings.HasPrefix(strings.TrimSpace(l.text[2:]), settingsKey+":")
	})
	r.addComment(strings.ReplaceAll(joinLines(lines[:taken])[2:], "\n//", "\n"), lines[0].number)
	return taken
}

// attribute reads ":name: content". Above the first section it is metadata too.
func (r *asciidocReader) attribute(lines []line) int {
	taken := min(len(lines), 1+countWhile(lines, func(l line) bool { return strings.HasSuffix(l.text, ` \`) }))
	m := adocAttribute().FindStringSubmatch(strings.ReplaceAll(joinLines(lines[:taken]), " \\\n", " "))
	if m == nil {
		return taken
	}
	name := strings.ToLower(m[1])
	if strings.Contains(name, "!") {
		delete(r.attributes, strings.Trim(name, "!"))
		return taken
	}
	r.count(lines[0].number)
	r.attributes[name] = r.withAttributes(m[2])
	if key := strings.TrimPrefix(name, "page-"); !r.inSections { // Antora and Jekyll want the prefix
		r.addMetadata(strings.Replace(key, "doctitle", "title", 1), m[2], lines[0].number)
	}
	return taken
}

func (r *asciidocReader) block(lines []line, list *adocList, at place) int {
	first := lines[0]
	refuseConflict(first.text, first.number)
	if taken := r.item(lines, list, at); taken > 0 {
		return taken
	}
	if !list.attached && first.indent == 0 {
		list.markers = nil
	}
	at = list.place(at, first.number)
	if delimiter := delimiterOf(first); delimiter != "" {
		return r.delimited(lines, delimiter, at)
	}
	if taken := cmp.Or(r.heading(lines), r.macro(first, at)); taken > 0 {
		return taken
	}
	taken := paragraphLength(lines, len(list.markers) > 0)
	switch style := r.style(); {
	case style == "comment":
		r.addComment(joinLines(lines[:taken]), first.number)
	case isVerbatimStyle(style), first.indent > 0 && !isIndentedProse(joinLines(lines[:taken])):
		r.add(Block{Kind: Code, Depth: at.depth}, lines[:taken])
	default:
		r.paragraph(lines[:taken], at)
	}
	return taken
}

// style is the first of the next block's options, such as "source" or "NOTE".
func (r *asciidocReader) style() string {
	return r.options[:max(0, strings.IndexAny(r.options, ",#.%"))]
}

func isVerbatimStyle(style string) bool {
	return slices.Contains([]string{"source", "listing", "literal", "stem", "plantuml", "mermaid", "graphviz", "ditaa"}, style)
}

// paragraphLength returns how many lines the paragraph or item that starts on the first one takes.
func paragraphLength(lines []line, inList bool) int {
	return 1 + countWhile(lines[1:], func(l line) bool {
		s := l.text
		switch {
		case s == "" || s == "+" || delimiterOf(l) != "" || strings.HasPrefix(s, "include::"):
			return false
		case s[0] == '[':
			return !adocOptions().MatchString(s)
		case s[0] == '=':
			return !adocHeading().MatchString(s)
		case inList:
			marker, _ := itemMarker(s)
			return marker == ""
		}
		return !strings.HasPrefix(s, "* ") && !strings.HasPrefix(s, "- ") // its author meant a list, blank line or not
	})
}

func (r *asciidocReader) paragraph(lines []line, at place) {
	for i := 0; i < len(lines); i++ {
		l := &lines[i]
		refuseConflict(l.text, l.number)
		switch {
		case isLineComment(*l):
			comment := lines[i : i+r.lineComments(lines[i:])]
			for j := range comment {
				comment[j].text = ""
			}
		case isCondition(l.text):
			l.text = ""
		case i == 0 || strings.HasPrefix(l.text, ">"):
			l.text = l.text[len(adocNote().FindString(l.text)):]
		}
	}
	r.add(Block{Depth: at.depth, Images: inlineImages(lines)}, lines)
}

// itemMarker returns the kind of marker that makes a line an item, or "", and the line without it.
func itemMarker(s string) (marker, rest string) {
	if m := adocItem().FindStringSubmatch(s); m != nil {
		marker = m[1]
		if len(marker) > 1 && !isRun(marker, 1) {
			marker = "1" + marker[len(marker)-1:] // "2." goes on from "1."
		}
		return marker, s[len(m[0]):]
	}
	if !strings.HasPrefix(s, "//") && (strings.Contains(s, "::") || strings.Contains(s, ";;")) {
		if m := adocTerm().FindStringSubmatch(s); m != nil && m[1] != "" && !adocHeading().MatchString(s) {
			return m[2], strings.TrimSpace(m[1] + ": " + s[len(m[0]):])
		}
	}
	return "", s
}

func (r *asciidocReader) item(lines []line, list *adocList, at place) int {
	marker, rest := itemMarker(lines[0].text)
	if marker == "" || isVerbatimStyle(r.style()) {
		return 0
	}
	if i := slices.Index(list.markers, marker); i >= 0 {
		list.markers = list.markers[:i]
	}
	list.markers = append(list.markers, marker)
	taken := paragraphLength(lines, true)
	r.unticked = strings.Contains(strings.TrimSuffix(lines[0].text, rest), "[ ]")
	lines[0].text, r.opensItem = rest, true
	r.paragraph(lines[:taken], list.place(at, lines[0].number))
	r.opensItem, r.unticked = false, false
	return taken
}

// underlines are those of the older form of heading, by level.
const underlines = "=-~^+"

func (r *asciidocReader) heading(lines []line) int {
	title, level, taken := lines[0], 0, 1
	if title.indent > 0 {
		return 0
	}
	if m := adocHeading().FindStringSubmatch(title.text); m != nil {
		title.text, level = m[2], min(MaxLevel, len(m[1]))
	} else if len(lines) > 1 && isRun(lines[1].text, 2) && !isVerbatimStyle(r.style()) && !strings.HasSuffix(title.text, ":") {
		// Only its length tells an underline from the start of a delimited block.
		if excess := len(lines[1].text) - utf8.RuneCountInString(title.text); excess >= -1 && excess <= 1 {
			level, taken = 1+strings.IndexByte(underlines, lines[1].text[0]), 2
		}
	}
	if level == 0 {
		return 0
	}
	isTitle := level == 1 && len(r.doc.Blocks) == 0
	r.add(Block{Kind: Heading, Level: level, EndLine: lines[taken-1].number}, []line{title})
	if isTitle {
		return taken + r.header(lines[taken:])
	}
	r.inSections = true
	return taken
}

// header reads the attributes directly below the title, and passes over the lines for the author and the revision.
func (r *asciidocReader) header(lines []line) (taken int) {
	keys := []string{"author", "revision"}
	for taken < len(lines) && isFilled(lines[taken]) {
		l := lines[taken]
		refuseConflict(l.text, l.number)
		if unseen := r.unseen(lines[taken:], place{}); unseen > 0 {
			taken += unseen
			continue
		}
		isBody := strings.ContainsAny(l.text[:1], signs) || strings.HasSuffix(l.text, ".") ||
			strings.HasPrefix(strings.ToLower(l.text), "status")
		if len(keys) == 0 || isBody {
			break
		}
		r.addMetadata(keys[0], l.text, l.number)
		keys, taken = keys[1:], taken+1
	}
	return taken
}

// macro reads a line such as "image::a.png[]". What it brings in from elsewhere counts as an exhibit.
func (r *asciidocReader) macro(l line, at place) int {
	if !strings.HasSuffix(l.text, "]") {
		return 0
	}
	switch m := adocMacro().FindStringSubmatch(l.text); {
	case m == nil:
		return 0
	case m[1] == "image":
		r.addImage(r.withAttributes(m[2]), l.number, at)
	case m[1] != "toc" && r.inSections: // above the sections, an include brings attributes
		r.add(Block{Kind: Code, Depth: at.depth}, []line{l})
	}
	return 1
}
