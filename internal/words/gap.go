package words

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
)

// gapMark needs its spaces, so that "./..." and "main...HEAD" match themselves.
const gapMark = " ... "

// maxGap is the most words and signs in a gap. It bounds the work on a text without full stops.
const maxGap = 100

// splitAtGaps returns the parts of a key. An "=" before the key holds for each of them.
func splitAtGaps(key string) []string {
	if !strings.Contains(key, "...") && !strings.Contains(key, "…") {
		return []string{key}
	}
	parts := strings.Split(strings.Join(strings.Fields(strings.ReplaceAll(key, "…", "...")), " "), gapMark)
	if slices.ContainsFunc(parts, text.Blank) {
		return []string{key}
	}
	for i := 1; i < len(parts) && compileWords(parts[0]).exact; i++ {
		parts[i] = "=" + strings.TrimPrefix(parts[i], "=")
	}
	return parts
}

// pastGaps finds the parts in order from token at on, within the sentence, and returns where the last one ends.
func (t Phrase) pastGaps(parts []Pattern, at int) (end int, found bool) {
	if len(parts) == 0 {
		return at, true
	}
	for i := at; i < len(t.Tokens) && i <= at+maxGap && !t.startsSentence(i); i++ {
		if size := t.sizeOfMatch(parts[0], i); size > 0 {
			return t.pastGaps(parts[1:], i+size)
		}
	}
	return 0, false
}

// sizeOfMatch returns how many tokens from i on p matches, or 0.
func (t Phrase) sizeOfMatch(p Pattern, i int) int {
	end := i + p.size
	switch {
	case t.Stems[i] == p.first && end <= len(t.Stems) && strings.Join(t.Stems[i:end], " ") == p.stems && p.accepts(t.Tokens[i:end]):
		return p.size
	case p.strict != nil:
		return 0
	case t.Stems[i] == p.compound:
		return 1
	}
	if joined := t.compound(i); joined != "" && (joined == p.stems || joined == p.compound) {
		return 2
	}
	return 0
}

// startsSentence reports whether a sentence ends before token i, which is not the first.
// A line break alone ends none, since prose is often wrapped.
func (t Phrase) startsSentence(i int) bool {
	before, token := t.Tokens[i-1], t.Tokens[i]
	switch {
	case token.line > before.line+1, token.line > before.line && (token.Text == "-" || token.Text == "*"):
		return true // a new paragraph, or an item of a list
	case before.Text == "。":
		return true
	case before.Text == "!" || before.Text == "?":
		return !token.Glued || token.Kind != Word && token.Text != "="
	case before.Text != "." || i < 2:
		return false
	}
	closesQuote := strings.Contains(`"')`, token.Text)
	return (!token.Glued || closesQuote) && !text.IsAbbreviation(t.Tokens[i-2].Text) &&
		(i < 4 || t.Tokens[i-3].Text != "." || len(t.Tokens[i-2].Text) > 1)
}
