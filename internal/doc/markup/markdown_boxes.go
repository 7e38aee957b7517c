package markup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// An unwrapper turns the Markdown of site generators into CommonMark, line for
// line. It takes out their comments and the marks of their admonitions, tabs and
// other boxes, and moves what a box holds back to the margin.
type unwrapper struct {
	builder  // for the comments
	source   string
	mdx      bool
	captions []line // the titles of the boxes

	number     int // of the present line
	start, end int // its offsets, without the line break
	boxes      []box
	fence      string // that opened the code block which the line lies in
	inList     bool
	inImports  bool
	markedLine int // the last line that opened a box or gave it an option

	hiddenUntil, keptUntil int              // where a generator's comment or tag, and an HTML comment, end
	absent                 map[string]bool  // the closing marks that the rest of the file lacks
	closings               map[string][]int // the offsets of the closing tags, by name
	triedTags              int
}

// A box is an open admonition, tab or wrapping tag.
type box struct {
	closer string // the fence or the tag's name; "" if it ends with its indentation
	indent int    // of the line that opened it
	shift  int    // how much further its content is indented; -1 until that is seen
}

// markdownTab is the distance between tab stops, and the indentation that makes a code block.
const markdownTab = 4

// unwrap returns the source with as many lines as it had.
func (u *unwrapper) unwrap() string {
	var written strings.Builder
	written.Grow(len(u.source))
	for raw := range strings.Lines(u.source) {
		old := strings.TrimSuffix(raw, "\n")
		u.number, u.end = u.number+1, u.start+len(old)
		margin, content := u.line(old)
		written.WriteString(margin)
		written.WriteString(content)
		written.WriteString(raw[len(old):])
		u.start += len(raw)
	}
	return written.String()
}

// line returns the new indentation and content of a line.
func (u *unwrapper) line(raw string) (margin, content string) {
	content = strings.TrimLeft(raw, " \t")
	margin = raw[:len(raw)-len(content)]
	if content == "" || u.hiddenUntil >= u.end {
		u.inImports = false
		return margin, ""
	}
	indent := indentOf(raw, markdownTab)
	if inBoxes := u.leaveBoxes(indent); inBoxes != indent {
		margin, indent = strings.Repeat(" ", inBoxes), inBoxes
	}
	return margin, u.content(content, indent)
}

// leaveBoxes closes the boxes that a line's indentation ends, and returns that indentation less the open ones'.
func (u *unwrapper) leaveBoxes(indent int) int {
	for i := range u.boxes {
		b := &u.boxes[i]
		further := max(0, indent-b.indent)
		if b.closer == "" && further == 0 {
			u.boxes, u.fence = u.boxes[:i], ""
			break
		}
		if b.shift < 0 {
			b.shift = further
		}
		indent -= min(b.shift, further)
	}
	return indent
}

var esmLine = text.LazyRegexp(`^(?:import\s+(?:[^'"]*\sfrom\s+)?['"][^'"]+['"];?\s*$|import\s+(?:\w+,\s*)?\{[\w\s,]*$|export\s+(?:const|let|var|default|async|function|class|\{))`)

// content rewrites a line that is not blank, less its indentation.
func (u *unwrapper) content(s string, indent int) string {
	switch {
	case u.hiddenUntil > u.start || u.keptUntil > u.start:
		return u.withoutTags(s, indent)
	case u.fence != "":
		if strings.Contains(s, u.fence) && closesFence(strings.TrimLeft(s, "> "), u.fence) {
			u.fence = ""
		}
		return s
	case indent >= markdownTab && !u.inList && !u.mdx && u.markedLine != u.number-1:
		return s // code
	case u.inImports, indent == 0 && (strings.HasPrefix(s, "import ") || u.mdx && strings.HasPrefix(s, "export ")) && esmLine().MatchString(s):
		u.inImports = u.mdx || !strings.ContainsAny(s, `'"`)
		return ""
	case indent == 0 && strings.HasPrefix(s, "% "): // MyST
		u.addComment(s[1:], u.number)
		return ""
	case indent == 0:
		refuseConflict(s, u.number)
	}
	bare := withoutListMarks(s)
	u.inList = u.inList && indent > 0 || len(bare) < len(s)
	if strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~") {
		return u.fenceLine(s, bare, indent)
	}
	if rewritten, ok := u.boxLine(s, indent); ok {
		return rewritten
	}
	return u.withoutTags(s, indent)
}

// withoutListMarks returns a line less the marks of lists and quotations that it starts with.
func withoutListMarks(s string) string {
	if s[0] > '>' { // every mark lies below the letters
		return s
	}
	rest := strings.TrimLeft(s, ">-*+.)0123456789 ")
	if marks := s[:len(s)-len(rest)]; !strings.HasSuffix(marks, " ") && !strings.HasSuffix(marks, ">") {
		return s[strings.LastIndexByte(marks, ' ')+1:]
	}
	return rest
}

func closesFence(s, fence string) bool {
	return strings.HasPrefix(s, fence) && strings.Trim(s, fence[:1]+" \t") == ""
}

// proseFence matches what makes a fence an admonition in MyST, Obsidian, mdBook and Docusaurus.
var proseFence = text.LazyRegexp(`^\s*(?:\{(?:` + strings.Join(admonitions, "|") +
	`|admonition|todo|dropdown|card|topic|sidebar|margin|tab|tab-set|tab-item)\}|ad-\w+|admonish(?: \w+\b)?|mdx-code-block)(.*)$`)

func (u *unwrapper) fenceLine(s, bare string, indent int) string {
	info := strings.TrimLeft(bare, bare[:1])
	fence := bare[:len(bare)-len(info)]
	if i := slices.IndexFunc(u.boxes, func(b box) bool {
		return b.closer != "" && strings.Contains("`~", b.closer[:1]) && closesFence(bare, b.closer)
	}); i >= 0 {
		u.boxes = u.boxes[:i]
		return ""
	}
	if strings.TrimSpace(info) == "{comment}" && bare == s && u.hideUntilLine(fence) {
		u.open(box{fence, indent, -1})
		return ""
	}
	if strings.ContainsAny(info, "{-d") && bare == s {
		if m := proseFence().FindStringSubmatch(info); m != nil {
			u.open(box{fence, indent, -1})
			return u.title(m[1], strings.HasPrefix(strings.TrimSpace(u.below()), fence))
		}
	}
	if fence[0] == '~' || !strings.Contains(info, "`") {
		u.fence = fence
	}
	return s
}

var (
	indentedBox = text.LazyRegexp(`^(?:(?:!!!|\?\?\?\+?) *\pL[\w-]*(?: +(?:inline|end)\b)*(.*)|(?:===[!+]{0,2}|!!!|\?\?\?\+?) +(["'].*["']) *)$`) // MkDocs
	fencedBox   = text.LazyRegexp(`^(?::{3,} *(?:\{[\w-]+\}|[\w-]+)?(.*)|::(?:[a-z][\w-]*(\{.*\})?)? *|/{3,} *(?:[\w-]+ *(?:\|(.*))?)?|@tab(?::active)? (.+))$`)
	quotedBox   = text.LazyRegexp(`^((?:> *)+)(?:\\?\[![\w -]+(?:\|[^\]]*)?\][+-]?(.*)|[^\pL\d*]*\*\*(?i:` + strings.Join(admonitions, "|") + `|info):?\*\*:? *)$`) // GitHub, Obsidian
	boxOption   = text.LazyRegexp(`^:?(?:class|name|type|title|open|collapse|sync|selected|select|new|icon|color|attrs):(?: |$)`)
)

// boxLine rewrites a line that opens or closes a box, and reports whether it is one.
func (u *unwrapper) boxLine(s string, indent int) (rewritten string, ok bool) {
	if u.markedLine == u.number-1 && u.number > 1 && boxOption().MatchString(s) {
		u.markedLine = u.number
		return "", true
	}
	switch s[0] {
	case '!', '?', '=':
		if strings.HasPrefix(s[1:], "> ") && s[0] != '=' { // docsify
			return s[len("!> "):], true
		}
		if m := indentedBox().FindStringSubmatch(s); m != nil {
			u.open(box{"", indent, -1})
			below := u.below()
			return u.title(m[1]+m[2], indentOf(below, markdownTab) <= indentOf(u.source[u.start:], markdownTab)), true
		}
	case ':', '/', '@':
		if hiddenBox().MatchString(s) && u.hideUntilLine(":::") {
			return "", true
		}
		if m := fencedBox().FindStringSubmatch(s); m != nil {
			title := strings.TrimSpace(strings.Join(m[1:], ""))
			isEmpty := strings.HasSuffix(title, ":::") || isRun(strings.TrimSpace(u.below()), len("::"))
			if strings.Trim(s, ":/ ") != "" {
				u.markedLine = u.number
			}
			return u.title(strings.TrimSuffix(title, ":::"), isEmpty), true
		}
	case '>':
		if !strings.Contains(s, "[!") && !strings.Contains(s, "**") {
			break
		}
		if m := quotedBox().FindStringSubmatch(s); m != nil {
			return m[1] + u.title(m[2], !strings.HasPrefix(strings.TrimLeft(u.source[min(u.end+1, len(u.source)):], " \t"), ">")), true
		}
	}
	return s, false
}

// hiddenBox opens a box that Quarto, Pandoc and MyST do not show, whatever they render.
var hiddenBox = text.LazyRegexp(`^:{3,} *\{? *\.?(?:content-hidden|hidden|comment) *\}? *$`)

// hideUntilLine reads the lines below as a comment, up to one that starts with closer. It reports whether there is one.
func (u *unwrapper) hideUntilLine(closer string) bool {
	end := u.find("\n"+closer, u.end)
	if end < 0 {
		return false
	}
	u.addComment(u.source[u.end:end], u.number)
	u.hiddenUntil = end
	return true
}

func (u *unwrapper) open(b box) {
	if len(u.boxes) >= value.MaxNesting {
		panic(value.TooDeep(u.number))
	}
	u.boxes, u.markedLine = append(u.boxes, b), u.number
}

// below returns the next line that is not blank.
func (u *unwrapper) below() string {
	for raw := range strings.Lines(u.source[u.end:]) {
		if strings.TrimSpace(raw) != "" {
			return raw
		}
	}
	return ""
}

var (
	wrappedTitle = text.LazyRegexp(`^(?:\[(.*)\](?:\{.*\})?|"(.*)"|'(.*)')$`)
	titleOption  = text.LazyRegexp(`\b(?i:title|label|header|heading|summary|tabname|name)=\{?(?:"([^"]*)"|'([^']*)')`)
)

// title notes a box's title as its caption. It returns the title if that is
// text instead: a sentence, or all that the box holds.
func (u *unwrapper) title(title string, isEmpty bool) string {
	title = strings.TrimSpace(title)
	if title == "" {
		return ""
	}
	if m := wrappedTitle().FindStringSubmatch(title); m != nil {
		title = cmp.Or(m[1:]...)
	} else if m := titleOption().FindStringSubmatch(title); m != nil {
		title = cmp.Or(m[1:]...)
	} else if title[0] == '{' {
		return ""
	}
	if isEmpty || !isCaption(title) {
		return title
	}
	u.count(u.number)
	u.captions = append(u.captions, line{text: title, number: u.number})
	return ""
}
