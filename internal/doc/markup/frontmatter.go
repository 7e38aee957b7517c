package markup

import (
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// maxFrontMatter is far more than real front matter takes, and bounds the YAML parser's time.
const maxFrontMatter = 64 << 10

var (
	keyLine       = text.LazyRegexp(`^["']?[\pL_][\pL\d_ .-]*["']?\s*[:=]|^\[[\w.]+\]\s*$`)
	looseYAMLLine = text.LazyRegexp(`^(\s*(?:- |[\pL_][\pL\d_ .-]*:[ \t]+))([^"'\[|>#\s].*|\[.*[^\]\s].*[^\]\s]|\[.*\]\(.*)$`)
)

// settingsKey is the field of the metadata that holds multidim's settings, and the word that opens a waiver.
const settingsKey = "multidim"

// A frontMatter is a file that is split after its front matter.
type frontMatter struct {
	fields  value.Value
	body    string // the file, with blank lines in place of the front matter
	endLine int    // of the closing fence; 0 without front matter
}

// notice matches one comment of those that may stand above front matter, as a licence often does.
var notice = text.LazyRegexp(`^\s*(?:<!--(?s:.*?)-->|\{/\*(?s:.*?)\*/\}|\{%-? ?comment(?s:.*?)endcomment ?-?%\}|%%(?s:.*?)%%|\[[^\]\n]*\]: (?:#|<>).*|//.*|` +
	`(# *(?:SPDX-|Copyright\b).*(?:\n#(?: .*)?)*))`)

// maxNotice is more than the longest licence header takes.
const maxNotice = 4 << 10

// splitFrontMatter finds the front matter at the top of a file, or below the comments that open it.
func splitFrontMatter(source string) (frontMatter, error) {
	top, above := source[:min(len(source), maxNotice)], ""
	if !strings.Contains(top, "\n---") && !strings.Contains(top, "\n+++") {
		return splitAtFence(source)
	}
	for m := notice().FindStringSubmatch(top); m != nil; m = notice().FindStringSubmatch(top) {
		top = top[len(m[0]):]
		if m[1] != "" { // these lines would be headings; any other comment stays, since it may hold a waiver
			m[0] = strings.Repeat("\n", strings.Count(m[0], "\n"))
		}
		above += m[0]
	}
	blanked := strings.Repeat("\n", strings.Count(above, "\n"))
	noticeLength := min(len(source), maxNotice) - len(top)
	if noticeLength > 0 {
		// What is not well formed there is text between two rules.
		if matter, err := splitAtFence(blanked + source[noticeLength:]); err == nil && matter.endLine > 0 {
			matter.body = above + matter.body[len(blanked):]
			return matter, nil
		}
	}
	return splitAtFence(source)
}

// splitAtFence reads front matter that opens the text. A "---" rule is told from it by what follows.
func splitAtFence(source string) (frontMatter, error) {
	none := frontMatter{body: source}
	rest := strings.TrimLeft(source, " \t\n")
	fence, rest, _ := strings.Cut(rest, "\n")
	fence = strings.TrimSpace(fence)
	if fence != "---" && fence != "+++" {
		return none, nil
	}
	start := len(source) - len(rest)
	before := strings.Count(source[:start], "\n")
	end, keyed, seen := start, false, false
	for line := range strings.Lines(rest) {
		trimmed := strings.TrimRight(line, " \t\n")
		if trimmed == fence || trimmed == "..." && fence == "---" {
			if !keyed {
				break
			}
			// Lines before the front matter keep its line numbers true.
			fields, err := parseFrontMatter(strings.Repeat("\n", before)+source[start:end], fence)
			endLine := 1 + strings.Count(source[:end], "\n")
			end += len(line)
			return frontMatter{fields, strings.Repeat("\n", strings.Count(source[:end], "\n")) + source[end:], endLine}, err
		}
		trimmed = strings.TrimSpace(trimmed)
		if !seen && trimmed != "" && trimmed[0] != '#' {
			keyed, seen = keyLine().MatchString(trimmed), true
			// A heading and then a blank line is a document, not a YAML comment.
			keyed = keyed && (!strings.Contains(source[start:end], "## ") || !strings.Contains(source[start:end], "\n\n"))
		}
		end += len(line)
	}
	if first, _, _ := strings.Cut(rest, "\n"); keyed && keyLine().MatchString(first) {
		return none, &value.SyntaxError{Line: before, Reason: "the front matter is never closed with " + fence}
	}
	return none, nil
}

// retitled returns the lines of source, with a new title in the front matter if that has one.
func retitled(source, title string) ([]string, frontMatter) {
	matter, _ := splitFrontMatter(source) // with broken front matter, only the heading changes
	lines := strings.Split(source, "\n")
	if line := matter.fields.Get("title").Line; line > 0 {
		if key := keyLine().FindString(lines[line-1]); key != "" {
			lines[line-1] = key + " " + strconv.Quote(text.OneLine(title))
		}
	}
	return lines, matter
}

func parseFrontMatter(source, fence string) (matter value.Value, err error) {
	switch {
	case len(source) > maxFrontMatter:
		err = &value.SyntaxError{Line: 1, Reason: "the front matter is larger than 64 KiB"}
	case fence == "+++":
		matter, err = value.ParseTOMLWithLines(source)
	default:
		matter, err = value.ParseYAML(plainSpaces(source), "the front matter")
		if err != nil {
			if mended, again := value.ParseYAML(quoteLooseValues(plainSpaces(source)), ""); again == nil {
				matter, err = mended, nil
			}
		}
	}
	for i := range matter.Fields {
		matter.Fields[i].Name = strings.ToLower(matter.Fields[i].Name)
	}
	return matter, err
}

// quoteLooseValues mends what people write and YAML forbids: a colon in a
// title, a name that starts with "@", a Markdown link.
func quoteLooseValues(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		m := looseYAMLLine().FindStringSubmatch(line)
		if m == nil || strings.HasPrefix(strings.TrimSpace(line), settingsKey) || strings.Count(m[2], "[") != strings.Count(m[2], "]") {
			continue
		}
		lines[i] = m[1] + strconv.Quote(strings.TrimSpace(m[2]))
	}
	return strings.Join(lines, "\n")
}
