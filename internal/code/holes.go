package code

import (
	"hash/maphash"
	"strings"
)

// A Hole is what a $NAME, or a named group of a regular expression, stood for in one match.
type Hole struct {
	Name  string
	Value uint64 // a hash, which is equal for the same text, layout and quotes apart
}

// HoleOf returns the hole that stands for some of the file's text.
func (f *File) HoleOf(name, value string) Hole {
	plain := strings.Map(func(r rune) rune {
		if r <= ' ' || r == '"' || r == '\'' || r == '`' {
			return -1
		}
		return r
	}, value)
	return Hole{name, maphash.String(seed, f.fold(plain))}
}

func (f *File) holeOfTokens(name string, first, end int32) Hole {
	if end == first+1 {
		return f.HoleOf(name, f.valueOf(first))
	}
	var b strings.Builder
	for i := first; i < end; i++ {
		if !f.isSign(i, ",") || i+1 == end || f.tokens[i+1].kind != closer {
			b.WriteString(f.valueOf(i))
		}
	}
	return f.HoleOf(name, b.String())
}

// continuesOperand reports whether a token belongs to an operand that has started before it.
func (f *File) continuesOperand(i int32) bool {
	if i == 0 {
		return false
	}
	t, before := &f.tokens[i], &f.tokens[i-1]
	return isDot(f.textOf(i-1)) || t.touches && t.kind != name && before.kind != sign && before.kind != opener
}

// continuesString reports whether a token is a string after its prefix, or the next piece of a string that is written in several.
func (f *File) continuesString(i int32) bool {
	isString := func(i int32) bool { return int(i) < len(f.tokens) && f.tokens[i].kind == quoted }
	if isString(i) && f.tokens[i].touches && f.tokens[i-1].kind == name {
		return true
	}
	return f.is(joinsStrings) && isString(i-1) && (isString(i) || isString(i+1) && f.touches(i+1) && f.tokens[i].kind == name)
}

// operandEnds appends to ends each token before which the operand that starts at i may stop, the nearest first.
func (f *File) operandEnds(ends []int32, i int32, takesBrackets bool) []int32 {
	if word := f.textOf(i); len(word) == 1 && strings.Contains("-:&*!@$", word) && f.touches(i+1) && !f.continuesOperand(i) {
		i++
	}
	if int(i) >= len(f.tokens) || f.tokens[i].kind == sign || f.tokens[i].kind == closer {
		return ends
	}
	for i = f.after(i); ; i = f.after(i) {
		if f.continuesString(i) {
			continue
		}
		ends = append(ends, i)
		if dot := f.dotAt(i); dot != none && int(dot)+1 < len(f.tokens) && f.tokens[dot+1].kind <= quoted {
			i = dot + 1
		} else if !takesBrackets || !f.touches(i) || f.tokens[i].kind != opener {
			return ends
		}
	}
}
