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

// splitFrontMatter returns the front matter, and the text with blank lines in
// its place. A "---" rule that opens the file is told from it by what follows.
func splitFrontMatter(source string) (matter value.Value, body string, err error) {
	rest := strings.TrimLeft(source, " \t\n")
	fence, rest, _ := strings.Cut(rest, "\n")
	fence = strings.TrimSpace(fence)
	if fence != "---" && fence != "+++" {
		return matter, source, nil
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
			padded := strings.Repeat("\n", before) + source[start:end]
			matter, err = parseFrontMatter(padded, fence)
			end += len(line)
			return matter, strings.Repeat("\n", strings.Count(source[:end], "\n")) + source[end:], err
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
		return matter, source, &value.SyntaxError{Line: before, Reason: "the front matter is never closed with " + fence}
	}
	return matter, source, nil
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
		if m == nil || strings.HasPrefix(strings.TrimSpace(line), "multidim") || strings.Count(m[2], "[") != strings.Count(m[2], "]") {
			continue
		}
		lines[i] = m[1] + strconv.Quote(strings.TrimSpace(m[2]))
	}
	return strings.Join(lines, "\n")
}
