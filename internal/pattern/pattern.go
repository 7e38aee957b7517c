package pattern

import (
	"regexp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// maxLength is the length of the longest pattern, in bytes.
const maxLength = 1000

// A Pattern finds something in a file. It is either a regular expression or code.
type Pattern struct {
	Written string
	regexp  *lineRegexp
	code    *code.Pattern
}

// New prepares a pattern. Among patterns of code, one between slashes is a regular expression. An error completes the sentence "the pattern …".
func New(written string, isCode bool) (p *Pattern, err error) {
	p = &Pattern{Written: written}
	switch expr, isRegexp := RegexpIn(written, isCode); {
	case len(written) > maxLength:
		err = hint.Errorf("is longer than %d bytes", maxLength).Fix("match only the part that makes the code risky")
	case isRegexp:
		p.regexp, err = newRegexp(expr)
	default:
		p.code, err = code.NewPattern(written)
	}
	return p, err
}

// RegexpIn returns the regular expression that a pattern is, if it is one.
func RegexpIn(written string, isCode bool) (expr string, isRegexp bool) {
	if isCode && len(written) > 2 && written[0] == '/' && written[len(written)-1] == '/' {
		return written[1 : len(written)-1], true
	}
	return written, !isCode
}

// IsRegexp reports whether the pattern is a regular expression.
func (p *Pattern) IsRegexp() bool { return p.regexp != nil }

// MayBeIn is a quick look. If it reports false, the text holds no match.
func (p *Pattern) MayBeIn(t *Text) bool {
	if p.IsRegexp() {
		return p.regexp.needles == nil || slices.ContainsFunc(p.regexp.needles, t.holds)
	}
	for _, word := range p.code.Words {
		if !t.mayHoldWord(word) {
			return false
		}
	}
	return !slices.ContainsFunc(p.code.Fragments, func(fragment string) bool { return !t.holds(fragment) })
}

// MayReachInto reports whether a match could lie partly in a text, which is a piece of a file.
func (p *Pattern) MayReachInto(t *Text) bool {
	return p.MayBeIn(t) || !p.IsRegexp() && (slices.ContainsFunc(p.code.Words, t.mayHoldWord) || slices.ContainsFunc(p.code.Fragments, t.holds))
}

// FindIn returns the matches in a text, by their starts. The error is code.ErrTooHard.
func (p *Pattern) FindIn(t *Text) (matches []code.Match, err error) {
	if known, ok := t.found[p]; ok || !p.MayBeIn(t) {
		return known, nil
	}
	if p.IsRegexp() {
		matches = p.regexp.findIn(t)
	} else {
		matches, err = p.code.FindIn(t.File)
	}
	if err == nil {
		t.found[p] = matches
	}
	return matches, err
}

var (
	regexpInCode   = text.LazyRegexp(`\\[bBsSwWd.(\[]|^\(\?i\)|^\^|\.\*[^\s;]|\(\w+\|\w+[|)]`)
	codeInRegexp   = text.LazyRegexp(`(?:^|[^\\])(\(\.\.\.\)|\(\.\.\.,|, \.\.\.\)|\$[A-Z_]\w*)`)
	starInFront    = text.LazyRegexp(`(?:^|[\s.(])\*(\w+)\*(?:$|[\s.(])`)
	commentInCode  = text.LazyRegexp(`^(# |// |/\*|-- )`)
	characterClass = text.LazyRegexp(`\[[^\]]*\]`)
)

// Mistaken says why a pattern that New accepts is surely not what its author meant, or returns nil.
func Mistaken(written string, isCode bool) error {
	expr, isRegexp := RegexpIn(written, isCode)
	blankOut := func(s string) string { return strings.Repeat(" ", len(s)) }
	if isRegexp {
		found := codeInRegexp().FindStringSubmatchIndex(characterClass().ReplaceAllStringFunc(expr, blankOut))
		if found == nil {
			return nil
		}
		part := expr[found[2]:found[3]]
		return hint.Errorf("is a regular expression, in which %s at column %d does not stand for code", part, found[2]+1).
			Fix("for a pattern of code, set match to \"code\", and write no slashes around it; for those very characters, write %s", regexp.QuoteMeta(part))
	}
	if found := regexpInCode().FindStringIndex(quoted().ReplaceAllStringFunc(written, blankOut)); found != nil {
		return hint.Errorf("is code, in which %s at column %d is no regular expression", written[found[0]:found[1]], found[0]+1).
			Fix("write plain code, where a name is always a whole word, with one pattern for each form; or put it between slashes: '/%s/'", written)
	}
	if found := starInFront().FindStringSubmatch(written); found != nil {
		return hint.Errorf("is code, in which a star stands for the end of a name, and never for its start").
			Fix(`use a regular expression between slashes, such as '/\w*%s\w*/'`, found[1])
	}
	if commentInCode().MatchString(written) {
		return hint.Errorf("is code, and so never matches a comment").Fix("put it between slashes, as a regular expression: '/%s/'", regexp.QuoteMeta(written))
	}
	return nil
}
