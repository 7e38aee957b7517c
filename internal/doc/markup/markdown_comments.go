package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// commentMarks are the marks around a comment in MDX, Go templates, Jinja, Liquid, Obsidian, kramdown, Handlebars, CriticMarkup, Hugo, ERB and JSP.
var commentMarks = [][2]string{
	{"{/*", "*/}"}, {"{ /*", "*/ }"}, {"{{/*", "*/}}"}, {"{{- /*", "*/ -}}"}, {"{# ", "#}"}, {"{#-", "#}"}, {"{#\n", "#}"}, {"{% #", "%}"}, {"{%- #", "%}"},
	{"%%", "%%"}, {"{::comment}", "{:/"}, {"{{!--", "--}}"}, {"{>>", "<<}"}, {"{{</*", "*/>}}"}, {"<%#", "%>"}, {"<%--", "--%>"},
}

const (
	maxTag       = 2 << 10 // bytes; a longer tag is left as text
	maxTriedTags = 100_000 // bounds the time that tags which never end can take
	maxCodeMark  = 3       // backticks around a code span
)

// withoutTags returns a line less the comments, shortcodes and components in it. Each may run on over later lines.
func (u *unwrapper) withoutTags(s string, indent int) string {
	at := u.end - len(s)
	if u.hiddenUntil <= at && (u.keptUntil >= u.end || !mayHoldTag(s)) {
		return s
	}
	var shown strings.Builder
	for at < u.end {
		at = max(at, min(u.hiddenUntil, u.end))
		rest := u.source[at:u.end]
		kept := max(min(u.keptUntil, u.end)-at, textLength(rest))
		if kept == 0 && rest != "" {
			isFirst := shown.Len() == 0
			shown.WriteString(u.hide(at, indent, isFirst))
			if u.hiddenUntil <= at {
				kept = 1
			}
		}
		shown.WriteString(rest[:kept])
		at += kept
	}
	return strings.TrimLeft(shown.String(), " \t")
}

// mayHoldTag is a quick test that most lines fail.
func mayHoldTag(s string) bool {
	return strings.Contains(s, "<") || strings.Contains(s, "{") || strings.Contains(s, "%%")
}

// textLength returns how much of the start of s cannot open a comment or a tag.
func textLength(s string) int {
	i := strings.IndexAny(s, "<{%`\\")
	switch {
	case i < 0:
		return len(s)
	case i > 0 || s[0] != '`' && s[0] != '\\':
		return i
	case s[0] == '\\':
		return min(2, len(s))
	}
	mark := s[:len(s)-len(strings.TrimLeft(s, "`"))]
	if len(mark) <= maxCodeMark {
		if code := strings.Index(s[len(mark):], mark); code >= 0 {
			return code + 2*len(mark)
		}
	}
	return len(mark)
}

// find returns the offset of the next mark, or -1.
func (u *unwrapper) find(mark string, from int) int {
	if !u.absent[mark] {
		if i := strings.Index(u.source[from:], mark); i >= 0 {
			return from + i
		}
	}
	u.absent[mark] = true
	return -1
}

// hide moves hiddenUntil past the comment or tag at an offset, if there is one, and returns what stands for it.
func (u *unwrapper) hide(at, indent int, isFirst bool) string {
	rest := u.source[at:]
	if strings.HasPrefix(rest, "<!--") {
		u.keptUntil = u.find("-->", at)
		return ""
	}
	if u.hideComment(at, isFirst) {
		return ""
	}
	t := u.tagAt(rest[:min(len(rest), maxTag)])
	if t.length == 0 {
		return ""
	}
	u.hiddenUntil = at + t.length
	after := strings.TrimLeft(rest[t.length:min(len(rest), t.length+maxTag)], " \t")
	isAlone := isFirst && (after == "" || after[0] == '\n')
	switch {
	case t.closes:
		if last := len(u.boxes) - 1; last >= 0 && u.boxes[last].closer == t.name {
			u.boxes = u.boxes[:last]
		}
		return ""
	case t.isEmpty || !u.isClosed(t.name):
		return t.standIn(isAlone)
	case strings.EqualFold(t.name, "comment"):
		u.hideUntilClosed(t.name)
		return ""
	case isAlone && len(u.boxes) < value.MaxNesting:
		u.boxes = append(u.boxes, box{t.name, indent, -1})
	}
	if title := u.title(t.title(), false); title != "" {
		return title + " "
	}
	return ""
}

func (u *unwrapper) hideComment(at int, isFirst bool) bool {
	i := slices.IndexFunc(commentMarks, func(marks [2]string) bool { return strings.HasPrefix(u.source[at:], marks[0]) })
	if i < 0 {
		return false
	}
	opener, closer := commentMarks[i][0], commentMarks[i][1]
	inSentence := opener == "%%" && !isFirst
	if inSentence && u.source[at-1] != ' ' { // as in a format's "100%%"
		return false
	}
	from := at + len(opener)
	end := u.find(closer, from)
	if end < 0 || inSentence && strings.Contains(u.source[from:end], "\n\n") {
		return false
	}
	u.addComment(u.source[from:end], u.number)
	u.hiddenUntil = end + len(closer)
	if closer == "{:/" { // with or without a name
		u.hiddenUntil = max(u.hiddenUntil, u.find("}", end)+1)
	}
	return true
}

// closingTag matches the end of a component, of a Hugo shortcode and of a Liquid or Markdoc tag, with its name.
var closingTag = text.LazyRegexp(`^(?:</|\{\{[<%] */ *|\{%-? *(?:end|/))([A-Za-z][\w.:/-]*?) *(?:>\}\}|>|%\}\}|-?%\})`)

// isClosed reports whether the file has a closing tag of that name. The first call finds all closing tags.
func (u *unwrapper) isClosed(name string) bool {
	if u.closings == nil {
		u.closings = map[string][]int{}
		for at := range len(u.source) {
			if u.source[at] != '<' && u.source[at] != '{' {
				continue
			}
			if name, length := closingTagAt(u.source[at:]); length > 0 {
				u.closings[name] = append(u.closings[name], at)
			}
		}
	}
	return len(u.closings[name]) > 0
}

// maxClosingTag is more than a name and its marks take.
const maxClosingTag = 60

func closingTagAt(s string) (name string, length int) {
	s = s[:min(len(s), maxClosingTag)]
	if leadingMark(strings.TrimLeft(s[1:], "{<%- "), []string{"/", "end"}) == "" {
		return "", 0
	}
	if m := closingTag().FindStringSubmatch(s); m != nil {
		return m[1], len(m[0])
	}
	return "", 0
}

// hideUntilClosed hides a comment that is written as a pair of tags.
func (u *unwrapper) hideUntilClosed(name string) {
	closings := u.closings[name]
	if next, _ := slices.BinarySearch(closings, u.hiddenUntil); next < len(closings) {
		at := closings[next]
		_, length := closingTagAt(u.source[at:])
		u.addComment(u.source[u.hiddenUntil:at], u.number)
		u.hiddenUntil = at + length
	}
}
