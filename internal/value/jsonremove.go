package value

import (
	"slices"
	"strings"
)

// ReplaceItem puts another item in place of the one at a position of the list at path.
func (e *JSONEditor) ReplaceItem(written string, position int, path ...string) error {
	list, err := e.find(path, List)
	if err != nil {
		return err
	}
	at := e.entry(list, position)
	if e.holdsComment(at) {
		return nil
	}
	if strings.Contains(e.source[at.start:at.end], "\n") {
		written = strings.TrimSpace(e.onNewLine(written, e.indentAt(at.start)))
	} else {
		written = onOneLine(written)
	}
	e.cut(at.start, at.end)
	e.insert(at.start, written)
	return e.parse()
}

// RemoveItem undoes an Append to the list at path. A list or an object that this leaves empty goes too, but for the top one.
func (e *JSONEditor) RemoveItem(position int, path ...string) error {
	list, err := e.find(path, List)
	if err != nil {
		return err
	}
	return e.removeEntry(list, position, path)
}

// Remove undoes an Add of the key at path, which must exist. An object that this leaves empty goes too, but for the top one.
func (e *JSONEditor) Remove(path ...string) error {
	parent, name := path[:len(path)-1], path[len(path)-1]
	object, err := e.find(parent, Object)
	if err != nil {
		return err
	}
	return e.removeEntry(object, slices.Index(object.Names(), name), parent)
}

// IsBare reports whether nothing is left but the top object's braces.
func (e *JSONEditor) IsBare() bool { return strings.Trim(e.source, jsonSpace+"{}") == "" }

// removeEntry takes out what put writes: the entry, one comma, and the line break or the space that set it apart.
func (e *JSONEditor) removeEntry(c container, position int, path []string) error {
	at := e.entry(c, position)
	if e.holdsComment(at) {
		return nil
	}
	before := len(strings.TrimRight(e.plain[:at.start], jsonSpace)) - 1
	after := len(e.plain) - len(strings.TrimLeft(e.plain[at.end:], jsonSpace))
	hasNext := e.plain[after] == ','
	start, end := at.start, at.end
	if hasNext {
		e.cut(after, after+1)
	}
	lineStart := strings.LastIndexByte(e.source[:start], '\n') + 1
	restOfLine, _, _ := strings.Cut(e.source[end:], "\n")
	isBelowComment := strings.Contains(e.source[before:start], "//")
	switch {
	case strings.Trim(e.source[lineStart:start], " \t") == "" && (!isBelowComment || strings.TrimSpace(restOfLine) == ""):
		start = lineStart - 1
	case hasNext && e.source[end] == ' ':
		end++
	case !hasNext && e.plain[before] == ',' && e.source[start-1] == ' ':
		start--
	}
	e.cut(start, end)
	if !hasNext && e.plain[before] == ',' {
		e.cut(before, before+1)
	}
	if err := e.parse(); err != nil {
		return err
	}
	left, _ := e.find(path, c.Kind)
	switch {
	case strings.Trim(e.source[left.opening+1:left.closing], jsonSpace) != "":
		return nil
	case len(path) > 0:
		return e.Remove(path...)
	}
	e.cut(left.opening+1, left.closing)
	return e.parse()
}

// holdsComment reports whether someone has written into an entry. Such a one is neither replaced nor removed.
func (e *JSONEditor) holdsComment(at entry) bool {
	return e.source[at.start:at.end] != e.plain[at.start:at.end]
}
