package document

import (
	"errors"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

const maxFrontMatter = 64 << 10

var (
	keyLine       = text.LazyRegexp(`^["']?[\pL_][\pL\d_ .-]*["']?\s*[:=]|^\[[\w.]+\]\s*$`)
	looseYAMLLine = text.LazyRegexp(`^(\s*(?:- |[\pL_][\pL\d_ .-]*:[ \t]+))([^"'\[|>#\s].*|\[.*[^\]\s].*[^\]\s]|\[.*\]\(.*)$`)
	yamlErrorLine = text.LazyRegexp(`^yaml: (?:line (\d+): )?`)
)

// splitFrontMatter returns the front matter, and the text with blank lines in
// its place. A "---" rule that opens the file is told from it by what follows.
func splitFrontMatter(source string) (matter value.Value, body string, err error) {
	rest := strings.TrimLeft(source, " \t\n")
	fence, rest, _ := strings.Cut(rest, "\n")
	if fence = strings.TrimSpace(fence); fence != "---" && fence != "+++" {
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
		if trimmed = strings.TrimSpace(trimmed); !seen && trimmed != "" && trimmed[0] != '#' {
			keyed, seen = keyLine().MatchString(trimmed), true
			// A heading and then a blank line is a document, not a YAML comment.
			keyed = keyed && (!strings.Contains(source[start:end], "## ") || !strings.Contains(source[start:end], "\n\n"))
		}
		end += len(line)
	}
	if first, _, _ := strings.Cut(rest, "\n"); keyed && keyLine().MatchString(first) {
		return matter, "", &value.SyntaxError{Line: before, Reason: "the front matter is never closed with " + fence}
	}
	return matter, source, nil
}

func parseFrontMatter(source, fence string) (value.Value, error) {
	if len(source) > maxFrontMatter {
		return value.Value{}, &value.SyntaxError{Line: 1, Reason: "the front matter is larger than 64 KiB"}
	}
	if fence == "+++" {
		return value.ParseTOMLWithLines(source)
	}
	source = plainSpaces(source)
	var root yaml.Node
	err := yaml.Unmarshal([]byte(source), &root)
	if err != nil && yaml.Unmarshal([]byte(quoteLooseValues(source)), &root) != nil {
		m := yamlErrorLine().FindStringSubmatch(err.Error())
		line, reason := 0, err.Error()
		if m != nil {
			line, _ = strconv.Atoi(m[1])
			reason = reason[len(m[0]):]
		}
		return value.Value{}, &value.SyntaxError{Line: max(1, line), Reason: "the front matter is not valid YAML: " + text.Clip(reason, 200)}
	}
	if len(root.Content) == 0 {
		return value.Value{}, nil
	}
	return fromYAML(root.Content[0], 0)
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

// fromYAML does not expand aliases, which could multiply a small file.
func fromYAML(node *yaml.Node, depth int) (value.Value, error) {
	v := value.Value{Line: node.Line}
	if node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode {
		node = node.Alias
	}
	if depth == value.MaxNesting && node.Kind != yaml.ScalarNode {
		return v, value.TooDeep(node.Line)
	}
	var errs []error
	member := func(n *yaml.Node) value.Value {
		member, err := fromYAML(n, depth+1)
		if err != nil && errs == nil {
			errs = append(errs, err)
		}
		return member
	}
	switch {
	case node.Kind == yaml.ScalarNode && node.Tag != "!!null":
		v.Kind, v.Text = value.String, node.Value
	case node.Kind == yaml.SequenceNode:
		v.Kind = value.List
		for _, item := range node.Content {
			v.Items = append(v.Items, member(item))
		}
	case node.Kind == yaml.MappingNode:
		v.Kind = value.Object
		for i := 0; i+1 < len(node.Content); i += 2 {
			v.Fields = append(v.Fields, value.Field{Name: node.Content[i].Value, Value: member(node.Content[i+1])})
		}
	}
	return v, errors.Join(errs...)
}

// matterField returns a key of the front matter, in any case.
func matterField(matter value.Value, name string) value.Value {
	for _, f := range matter.Fields {
		if strings.EqualFold(f.Name, name) {
			return f.Value
		}
	}
	return value.Value{}
}
