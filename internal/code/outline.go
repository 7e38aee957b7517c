package code

import "strings"

// This file finds the statements of a file, and the comma-separated items within them.

// A node is the whole file, a statement with the block that it opens, or an item.
type node struct {
	first, end int32 // its tokens
	parent     int32
	bracket    int32 // the token that opens the innermost bracket around it, or none
	branch     int32 // the first token of its second branch, such as "else", or 0
	words      int32 // its names and strings, without those of the statements within it
	unit       int32 // the node that stands for it in a finding: its statement, unless that is very long
	block      int32 // itself, or the nearest node around it, that stands directly in a block or in braces
	isItem     bool
}

// maxWords is the size of the longest statement that is quoted and compared as a whole. Of a longer one, such as a
// table of routes, each item stands for itself. It counts no signs, since formatters add and drop those.
const maxWords = 100

// An openNode is a node whose end is not yet known.
type openNode struct {
	index      int32
	indent     int
	body       int32 // its first token after any decorators
	isEnded    bool  // by a ";"
	isClause   bool
	opensBlock bool // what comes next is within it
}

// A level is a bracket whose end has not been reached.
type level struct {
	bracket int32
	depth   int // how many nodes are open around it
	holds   content
}

type content uint8

const (
	statements content = iota
	items
	memberList // statements, which commas end
	children   // of an element, which is an item itself
)

type outliner struct {
	*File
	open      []openNode
	levels    []level
	lineStart int32
}

func (f *File) outline() {
	o := &outliner{File: f, open: []openNode{{}}, levels: []level{{none, 1, statements}}}
	f.nodes = append(make([]node, 0, len(f.tokens)/4+1), node{parent: none, bracket: none})
	for i := range int32(len(f.tokens)) {
		o.place(i)
	}
	o.closeTo(0, int32(len(f.tokens)))
	for i := int32(1); int(i) < len(f.nodes); i++ {
		n := &f.nodes[i]
		n.unit, n.block = i, i
		if around := f.nodes[n.parent]; n.isItem {
			if f.nodes[around.unit].words <= maxWords && around.unit != 0 {
				n.unit = around.unit
			}
			if !f.isSign(n.bracket, "{") {
				n.block = around.block
			}
		}
	}
}

func (o *outliner) top() *openNode { return &o.open[len(o.open)-1] }

func (o *outliner) place(i int32) {
	t, in := &o.tokens[i], o.levels[len(o.levels)-1]
	if t.startsLine {
		o.lineStart = t.start
		for o.lineStart > 0 && (o.Text[o.lineStart-1] == ' ' || o.Text[o.lineStart-1] == '\t') {
			o.lineStart--
		}
	}
	isComma := t.kind == sign && o.Text[t.start] == ','
	switch {
	case t.kind == closer, isComma && in.holds == items:
		o.closeTo(in.depth, i)
	case in.holds == statements:
		o.placeInBlock(i, in)
	case in.holds != children && len(o.open) == in.depth:
		o.start(i, in.holds == items)
	}
	if t.kind == opener && o.Text[t.start] == '<' {
		o.start(i, true)
	}
	t.node = o.top().index
	switch {
	case t.kind == name || t.kind == quoted:
		o.nodes[t.node].words++
	case t.kind == opener:
		o.levels = append(o.levels, level{i, len(o.open), o.contentOf(i, in)})
	case t.kind == closer:
		o.levels = o.levels[:len(o.levels)-1]
		if in.holds == children {
			o.closeTo(in.depth-1, i+1)
		}
	case isComma && in.holds == memberList:
		o.closeTo(in.depth, i+1)
	}
}

func (o *outliner) start(i int32, isItem bool) *openNode {
	o.nodes = append(o.nodes, node{first: i, parent: o.top().index, bracket: o.levels[len(o.levels)-1].bracket, isItem: isItem})
	o.open = append(o.open, openNode{index: int32(len(o.nodes) - 1)})
	return o.top()
}

// closeTo ends the open nodes before a token, until only so many are left.
func (o *outliner) closeTo(depth int, end int32) {
	for len(o.open) > depth {
		n := &o.nodes[o.top().index]
		n.end, o.open = end, o.open[:len(o.open)-1]
		if n.isItem {
			o.nodes[n.parent].words += n.words
		}
	}
}

func (o *outliner) placeInBlock(i int32, in level) {
	t := &o.tokens[i]
	if len(o.open) > in.depth && o.nodes[o.top().index].isItem {
		if !o.isSign(i, ";") && !o.isSeparator(i) && (!o.isSign(i, ",") || !o.isAction(i+1)) {
			return
		}
		o.closeTo(len(o.open)-1, i)
	}
	if len(o.open) == in.depth || o.startsStatement(i) {
		o.startStatement(i, in)
	}
	now := o.top()
	switch {
	case o.isSeparator(i):
		now.isEnded = true
	case i > now.body && o.isAction(i) && strings.EqualFold(o.textOf(now.body), o.actions[0]):
		o.start(i, true)
	case o.is(listItems) && o.nodes[now.index].first == i && o.isDash(i):
		now.opensBlock = true
	case t.kind != sign:
	case o.isSign(i, ";"):
		now.isEnded = !o.is(plainLines) && !o.isInHeader(now, i)
	case o.isSign(i, ":") && now.body < i:
		isLabel := i == now.body+1 && o.labels != nil && o.startsLine(i+1)
		now.opensBlock = isLabel || o.labels.has(o.textOf(now.body))
	}
}

func (f *File) isAction(i int32) bool {
	return f.actions != nil && f.actions.has(strings.ToUpper(f.textOf(i)))
}

func (f *File) isSeparator(i int32) bool {
	return f.separator != "" && f.startsLine(i) && f.startsLine(i+1) && strings.EqualFold(f.textOf(i), f.separator)
}

// isInHeader reports whether a ";" only parts the header of a statement, as in Go's "if err := f(); err != nil {".
func (o *outliner) isInHeader(now *openNode, i int32) bool {
	return o.groups != nil && !o.startsLine(i+1) && headers.has(o.textOf(now.body))
}

var headers = fields("if for switch else")

func (o *outliner) indentOf(i int32) int {
	indent := 2 * int(o.tokens[i].start-o.lineStart)
	if o.is(listItems) && o.isDash(i) {
		indent++ // a list may stand at the indent of its key
	}
	return indent
}

func (o *outliner) startsStatement(i int32) bool {
	t, now := &o.tokens[i], o.top()
	switch {
	case t.kind == filler:
		return false
	case now.isEnded:
		return t.startsLine || !o.isSign(i, ";")
	case now.opensBlock:
		return true
	case !t.startsLine:
		return t.kind == name && o.tokens[i-1].kind == closer && o.isSign(i-1, "}") && o.branches.has(o.textOf(i))
	case o.ends == atSemicolon, i <= now.body, o.joinsAfter.has(o.textOf(i - 1)), o.joinsAt.has(o.textOf(i)):
		return false
	}
	return o.ends == atLineEnd || o.indentOf(i) <= now.indent || o.branches.has(o.textOf(i))
}

// startStatement ends the statements that the new one is not within.
func (o *outliner) startStatement(i int32, in level) {
	indent, word := o.indentOf(i), o.textOf(i)
	isBranch := o.tokens[i].kind == name && o.branches.has(word)
	isKey := o.isSign(i+1, ":") && o.is(markedNames)
	isClause := (isBranch || o.tokens[i].kind == name && o.clauses.has(word)) && !isKey
	if last := o.top(); len(o.open) > in.depth && !o.tokens[i].startsLine && !last.opensBlock {
		indent = last.indent
	}
	for len(o.open) > in.depth {
		last := o.top()
		if isClause && last.indent == indent && !last.isClause {
			if head := &o.nodes[last.index]; isBranch && head.branch == 0 {
				head.branch = i
			}
			break
		} else if last.indent < indent && !last.isEnded {
			break
		}
		o.closeTo(len(o.open)-1, i)
	}
	now := o.start(i, false)
	now.indent, now.isClause, now.body = indent, isClause, o.afterDecorators(i)
}

// afterDecorators returns the first token from i on that is no part of a decorator, an annotation or an attribute.
func (f *File) afterDecorators(i int32) int32 {
	for f.decorator != "" && f.isSign(i, f.decorator[:1]) {
		end := i + 1
		if f.tokens[i].kind == opener {
			end = f.after(i)
		}
		for int(end) < len(f.tokens) && f.tokens[end].touches && f.tokens[end].kind != closer && !f.isSign(end, ";") {
			end = f.after(end)
		}
		i = end
	}
	return i
}

func (o *outliner) contentOf(i int32, around level) content {
	switch c := o.Text[o.tokens[i].start]; {
	case c == '<':
		return children
	case o.is(members):
		return memberList
	case c == '(' && i > 0 && o.groups.has(o.textOf(i-1)), c == '{' && around.holds != children && o.isBlock(i):
		return statements
	}
	return items
}

// beforeLiterals are the tokens after which braces hold a value.
var beforeLiterals = fields("= ( [ , : ? || ?? && return import export const let var type default")

// isBlock tells braces that hold statements from those of a literal, by what they hold and what stands before them.
func (f *File) isBlock(open int32) bool {
	if f.is(literalBraces) || f.tokens[open].touches && f.textOf(open-1) == "$" {
		return false
	}
	hasComma, assigns := false, false
	for i, end := open+1, f.tokens[open].partner; i < end; i = f.after(i) {
		t, word := &f.tokens[i], f.textOf(i)
		switch {
		case t.kind != sign:
			if t.startsLine && t.kind != opener && i > open+1 && f.tokens[i-1].kind != sign {
				return true // two lines, and no comma between them
			}
		case word == ";", word == ":=", word == "->" && hasComma && !assigns, word == "=" && hasComma && !assigns && !f.beforeLiteral(open):
			return true
		case word == ",":
			hasComma = true
		case word == "=" || word == ":" || word == "=>":
			assigns = true
		}
	}
	switch first := f.textOf(open + 1); {
	case first == "return" || first == "|" || first == "case":
		return true
	case hasComma || f.beforeLiteral(open) || f.isSign(open+2, ":") && !f.labels.has(first):
		return false
	}
	return !f.tokens[open].touches || f.tokens[open-1].kind != name
}

func (f *File) beforeLiteral(open int32) bool { return beforeLiterals.has(f.textOf(open - 1)) }
