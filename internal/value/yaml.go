package value

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/multidim-go/multidim/internal/text"
)

var yamlError = text.LazyRegexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// ParseYAML reads decoded text, which an error calls by name. Every scalar is a
// string. Only aliases of scalars are expanded, since others could multiply a small file.
func ParseYAML(source, name string) (Value, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		m := yamlError().FindStringSubmatch(err.Error())
		line, _ := strconv.Atoi(m[1])
		return Value{}, &SyntaxError{Line: max(1, line), Reason: name + " is not valid YAML: " + text.Clip(m[2], maxReason)}
	}
	if len(root.Content) == 0 {
		return Value{}, nil
	}
	return fromYAML(root.Content[0], strings.Split(source, "\n"), 0)
}

// fromYAML converts a node. The parser does not tell where one ends, so lines
// holds the source up to the line of the next node.
func fromYAML(node *yaml.Node, lines []string, depth int) (Value, error) {
	v := Value{Line: node.Line}
	for len(lines) > node.Line && isBlankOrComment(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	v.ExtendTo(len(lines))
	if node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		v.Kind, v.Text = String, node.Value
	} else if node.Kind != yaml.ScalarNode && depth == MaxNesting {
		return v, TooDeep(node.Line)
	} else {
		v.Kind = map[yaml.Kind]Kind{yaml.SequenceNode: List, yaml.MappingNode: Object}[node.Kind]
	}
	for i, child := range node.Content {
		end := len(lines)
		if i+1 < len(node.Content) {
			end = min(end, node.Content[i+1].Line-1)
		}
		member, err := fromYAML(child, lines[:end], depth+1)
		switch {
		case err != nil:
			return v, err
		case v.Kind == List:
			v.Items = append(v.Items, member)
		case i%2 == 1: // a mapping holds keys and values in turn
			v.Fields = append(v.Fields, Field{node.Content[i-1].Value, member})
		}
	}
	return v, nil
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
