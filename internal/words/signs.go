package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells a sign or an operator, which changes what a text says, from the same character as punctuation.

// enDash is what a word processor makes of a minus.
const enDash = "–"

// carriesMeaning reports whether the symbol at i is part of the idea. In doubt it is: keeping
// a lesson twice does less harm than letting one lesson replace another.
func carriesMeaning(tokens []Token, i int) bool {
	t, next := tokens[i], tokenAt(tokens, i+1)
	afterWord := t.Glued && tokens[i-1].Kind != Symbol
	switch t.Text {
	case "-":
		isHyphen := afterWord && next.Glued && next.Kind != Symbol
		isBullet := !next.Glued && (i == 0 || tokens[i-1].line < t.line)
		return next.Kind == Number || !isHyphen && !isBullet
	case enDash:
		return !afterWord && next.Glued
	case "_": // _id is a name, and _this_ is emphasis
		return !afterWord && next.Glued && (next.Text == "_" || next.Kind != Symbol && tokenAt(tokens, i+2).Text != "_")
	case "!", "?", ":", ".":
		return isOperator(tokens, i)
	}
	r, _ := utf8.DecodeRuneInString(t.Text)
	return strings.ContainsRune(`()[]{}#%&*/\@`, r) || !unicode.IsPunct(r) && r != '`'
}

// tokenAt returns an empty symbol past either end.
func tokenAt(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{Kind: Symbol}
	}
	return tokens[i]
}

// longestOperator bounds the look at a row of marks. A longer one is ornament.
const longestOperator = 3

func isMark(t Token) bool { return t.Text != "" && strings.Contains("!?:.", t.Text) }

// isOperator reports whether the mark at i is code, as in !ready, .5, a?.b, x ?? y and :=, and does not end a clause.
func isOperator(tokens []Token, i int) bool {
	first, last := i, i
	for i-first < longestOperator && tokens[first].Glued && isMark(tokens[first-1]) {
		first--
	}
	for last-i < longestOperator && tokenAt(tokens, last+1).Glued && isMark(tokens[last+1]) {
		last++
	}
	before, after := tokenAt(tokens, first-1), tokenAt(tokens, last+1)
	afterWord := tokens[first].Glued && before.Kind != Symbol
	switch {
	case last-first >= longestOperator || after.Text == "":
		return false
	case after.Text == "=" || after.Glued && strings.ContainsAny(after.Text, "~∈∋⊂⊃⊆⊇∃≡≈"):
		return true
	case after.Glued && (after.Kind != Symbol || strings.Contains("($[-/", after.Text)):
		return !afterWord || last > first
	case afterWord && first == last && strings.Contains("!?", tokens[i].Text):
		next, _ := utf8.DecodeRuneInString(after.Raw)
		return unicode.IsLower(next) // the sentence goes on, so it ends a name such as save!
	}
	// It stands between spaces. French sets a single ? or : so, and ! too, but `if ! test` matters more.
	isAlone := !tokens[first].Glued && !after.Glued
	return isAlone && (tokens[i].Text == "!" || last > first && tokens[i].Text != ".")
}

// keepsCase reports whether the word at i is a short option such as -rf, or the letter of an escape such as \d or %M.
func keepsCase(tokens []Token, i int) bool {
	const longestFlag = 3
	t, sign := tokens[i], tokenAt(tokens, i-1)
	if t.Glued && len(t.Raw) == 1 && (sign.Text == `\` || sign.Text == "%") {
		return true
	}
	follows := sign.Glued && (tokens[i-2].Kind != Symbol || tokens[i-2].Text == "-")
	return t.Glued && sign.Text == "-" && !follows && len(t.Raw) <= longestFlag
}
