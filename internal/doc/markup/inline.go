package markup

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// longestMarkedUp is the size past which a paragraph is data, and its markup is left in.
const longestMarkedUp = 64 << 10

// signs are the punctuation of ASCII, of which all markup is made.
const signs = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// firstNoncharacter starts a range of 32 code points that Unicode keeps for use within a program.
const firstNoncharacter = '\ufdd0'

// shield swaps each sign of literal text for a noncharacter, so that no later rewrite takes it for markup.
func shield(s string) string {
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune(signs, r); i >= 0 {
			return firstNoncharacter + rune(i)
		}
		return r
	}, s)
}

func unshield(s string) string {
	return strings.Map(func(r rune) rune {
		if i := int(r - firstNoncharacter); i >= 0 && i < len(signs) {
			return rune(signs[i])
		}
		return r
	}, s)
}

// A rewrite takes out one form of inline markup. To stay linear, what a
// pattern matches between two marks must not hold the opening one.
type rewrite struct {
	clue    string // text without it is not searched
	pattern func() *regexp.Regexp
	with    string
}

func newRewrite(clue, pattern, with string) rewrite {
	return rewrite{clue, text.LazyRegexp(pattern), with}
}

func applyRewrites(s string, rewrites []rewrite) string {
	for _, r := range rewrites {
		if strings.Contains(s, r.clue) {
			s = r.pattern().ReplaceAllString(s, r.with)
		}
	}
	return s
}

// readLabel fills in BoldLead and Label. boldMarks are those that stand on both sides of bold text.
func (b *Block) readLabel(boldMarks []string) {
	label, rest, isLabel := b.source, "", true
	if mark := leadingMark(b.source, boldMarks); mark != "" {
		label, rest, isLabel = strings.Cut(b.source[len(mark):], mark)
		if isLabel {
			b.BoldLead = label
		}
		next := strings.TrimLeft(rest, " ")
		isLabel = isLabel && (next == "" || next[0] == ':' || next[0] == '\n' || strings.HasSuffix(label, ":"))
		rest = strings.TrimLeft(rest, " :")
	} else if end := strings.IndexFunc(b.source, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }); end >= 0 {
		label, rest = b.source[:end], b.source[end+1:]
		isLabel = b.source[end] == ':' && (rest == "" || rest[0] == ' ' || rest[0] == '\n')
	}
	if isLabel && b.Kind == Paragraph {
		b.Label, b.afterLabel = label, &Block{source: strings.TrimSpace(rest), toPlain: b.toPlain}
	}
}

// leadingMark returns the first of the marks that s starts with, or "".
func leadingMark(s string, marks []string) string {
	mark, _ := slice.Find(marks, func(mark string) bool { return strings.HasPrefix(s, mark) })
	return mark
}

// emphasised matches a few words that are set off as a whole, in italics or with a tag.
var emphasised = text.LazyRegexp(`^(?:[*_]|<(?:b|strong|u)>)([\pL ]{2,30}:?)(?:[*_]|</\w+>):?$`)

// readEmphasis takes a paragraph of such words for a label, as if they were bold.
func (b *Block) readEmphasis() {
	if b.Kind != Paragraph || b.BoldLead != "" || leadingMark(b.source, []string{"*", "_", "<"}) == "" {
		return
	}
	m := emphasised().FindStringSubmatch(b.source)
	if m != nil {
		b.BoldLead, b.Label, b.afterLabel = m[1], m[1], nil
	}
}
