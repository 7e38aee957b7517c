package markup

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

var (
	rstDirective    = text.LazyRegexp(`^(?:\|([^|]+)\|[ \t]+)?([A-Za-z][\w.+-]*(?::[\w.+-]+)*) ?::(?:[ \t]+|$)`)
	rstFootnote     = text.LazyRegexp(`^\[(?:[\w.-]+|#[\w.-]*|\*)\](?:[ \t]+|$)`)
	unseenDirective = strings.Fields(`contents sectnum section-numbering index highlight role default-role default-domain currentmodule module
		tabularcolumns target-notes header footer sectionauthor spelling:word-list testsetup testcleanup comment`)
	// An exhibit is code, or content that lies in another file.
	exhibitDirective = strings.Fields(`code code-block sourcecode code-tab parsed-literal doctest testcode testoutput productionlist math raw
		include literalinclude toctree graphviz graph digraph mermaid uml plantuml`)
	// The text of an admonition starts on its own line.
	admonitions = strings.Fields(`note tip hint important warning caution attention danger error seealso epigraph highlights pull-quote`)
	// What follows the name of a wrapper is a setting, and no text.
	wrapperDirective = strings.Fields(`container class rst-class only ifconfig grid tabs tab-set hlist versionadded versionchanged deprecated`)
)

// explicit reads what starts with two dots: a link's target, a footnote, a directive, or else a comment.
func (r *rstReader) explicit(lines []line, at place) int {
	first := lines[0]
	rest := strings.TrimSpace(first.text[2:])
	if rest == "" && len(lines) > 1 && !isFilled(lines[1]) {
		return 1 // an empty comment takes nothing below it
	}
	own := lines[:1+indented(lines[1:], first.indent)]
	if first.text[0] == '_' || strings.HasPrefix(rest, "_") && strings.Contains(rest, ":") {
		if strings.HasSuffix(rest, ":") && len(trimBlank(own)) == 1 {
			r.markTop(first.number) // a label for what follows
		}
		return len(own)
	}
	if label := rstFootnote().FindString(rest); label != "" {
		r.hanging(own, rest[len(label):], at.inside(first.number))
		return len(own)
	}
	m := rstDirective().FindStringSubmatch(rest)
	switch {
	case m == nil:
		r.addComment(strings.TrimSpace(joinLines(own)[2:]), first.number)
	case m[1] == "":
		own[0].text = rest[len(m[0]):]
		r.directive(strings.ToLower(m[2]), own, at.inside(first.number))
	case m[2] == "replace":
		r.count(first.number)
		r.substitutions[m[1]] = strings.TrimSpace(rest[len(m[0]):] + " " + joinLines(own[1:]))
	}
	return len(own)
}

// directive reads one whose first line holds only its argument.
func (r *rstReader) directive(name string, lines []line, at place) {
	argument, options := lines[0], map[string]string{}
	content := lines[1:]
	if len(content) > 0 && rstField().MatchString(content[0].text) {
		optionLines := content[:countWhile(content, isFilled)]
		for i, l := range optionLines {
			if m := rstField().FindStringSubmatch(l.text); m != nil {
				r.count(l.number)
				options[m[1]] = l.text[len(m[0]):]
				if name == "meta" {
					r.addMetadata(m[1], options[m[1]], l.number)
				}
			}
			optionLines[i].text = ""
		}
	}
	content = trimBlank(content)
	switch {
	case slices.Contains(unseenDirective, name):
	case name == "title":
		r.addMetadata(name, argument.text, argument.number)
	case name == "image" || name == "figure":
		r.addImage(argument.text, argument.number, at)
		r.body(content, at)
	case slices.Contains(exhibitDirective, name):
		if len(content) == 0 && !strings.Contains(name, "code") {
			content = lines[:1]
		}
		r.add(Block{Kind: Code, Depth: at.depth}, content)
	case name == "list-table":
		r.listTable(content, options["header-rows"], at)
	case name == "csv-table":
		r.csvTable(content, line{text: options["header"], number: argument.number}, options["header-rows"], at)
	case name == "todo":
		r.hanging(lines, strings.TrimSpace("TODO: "+argument.text), at)
	case slices.Contains(admonitions, name):
		r.hanging(lines, argument.text, at)
	case slices.Contains(wrapperDirective, name):
		r.body(content, at)
	case len(content) == 0 && name != "rubric":
		r.add(Block{Depth: at.depth}, lines[:1])
	default:
		r.addCaption(argument, at)
		r.body(content, at)
	}
}
