package code

import (
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// A Pattern is code with holes. It is read anew in the language of each file. It is safe for concurrent use.
type Pattern struct {
	written string

	// A text that matches holds all of these, in some case: the words whole, and the fragments perhaps within longer ones.
	Words     []WordHash
	Fragments []string // in lower case

	steps sync.Map // by *Language
}

type stepKind uint8

const (
	literal stepKind = iota // a name or a sign
	prefix                  // test_*
	str                     // "…", perhaps with dots within
	dots
	hole
)

// A step is one token of a pattern.
type step struct {
	kind     stepKind
	text     string   // of a hole, its name, or "" for $_
	pieces   []string // of a string, what stands between its dots
	within   int      // the step that opens the innermost bracket around it, or none; a closing bracket is within its own
	isCloser bool
	isName   bool
}

const patternRemedy = "write the code as it stands, with ... for any run of code and $NAME for one operand: 'requests.get(...)'"

// NewPattern reads a pattern. An error completes the sentence "the pattern …".
func NewPattern(written string) (*Pattern, error) {
	p := &Pattern{written: written}
	f := &File{Language: Other, Text: written, tokens: lex(written, Other, true)}
	isAnchored := false
	for i, t := range f.tokens {
		word, column := f.textOf(int32(i)), len([]rune(written[:t.start]))+1
		switch {
		case t.kind == quoted && (len(word) == 1 || word[len(word)-1] != word[0]) && word[0] == '"':
			return nil, hint.Errorf("has a string at column %d that is not closed", column).Fix(`close it; "...DROP..." is any string that holds DROP`)
		case t.kind == sign && strings.Contains(")]}", word):
			return nil, hint.Errorf("closes a bracket at column %d that it has not opened", column).Fix("start the pattern before the bracket opens, or leave it out")
		case word == "..." || isHole(word):
			continue
		}
		isAnchored = true
		p.noteWords(int(t.start), int(t.end))
	}
	if !isAnchored {
		return nil, hint.Errorf("matches all code").Fix(patternRemedy)
	}
	return p, nil
}

// noteWords takes the words of one token.
func (p *Pattern) noteWords(at, end int) {
	for piece := range Pieces(p.written[at:end]) {
		at += strings.Index(p.written[at:], piece)
		before, after := p.written[:at], p.written[at+len(piece):]
		switch {
		case !wordBytes[piece[0]]:
		case strings.HasSuffix(before, "...") || strings.HasPrefix(after, "...") || strings.HasPrefix(after, "*") || !text.IsASCII(piece):
			p.Fragments = append(p.Fragments, text.Lower(piece))
		default:
			p.Words = append(p.Words, hashOfWord(piece))
		}
		at += len(piece)
	}
}

func isHole(word string) bool {
	return word == "$_" || len(word) > 1 && word[0] == '$' && word[1] >= 'A' && word[1] <= 'Z' && word == strings.ToUpper(word)
}

// in returns the steps of the pattern in a language.
func (p *Pattern) in(l *Language) []step {
	if known, ok := p.steps.Load(l); ok {
		return known.([]step)
	}
	f := &File{Language: l, Text: p.written, tokens: lex(p.written, l, true)}
	var steps []step
	open := []int{none}
	for i := int32(0); int(i) < len(f.tokens); i++ {
		s := step{text: f.textOf(i), within: open[len(open)-1], isName: f.tokens[i].kind == name}
		isFollowedByName := f.touches(i+2) && f.tokens[i+2].kind == name
		switch {
		case s.text == "..." && len(steps) == 0, s.text == "," && int(i)+1 < len(f.tokens) && f.tokens[i+1].kind == closer:
			continue
		case s.text == "...":
			s.kind = dots
		case isHole(s.text):
			s.kind, s.text = hole, strings.TrimPrefix(s.text[1:], "_")
		case f.tokens[i].kind == quoted:
			s.kind, s.pieces = str, strings.Split(f.fold(f.valueOf(i)), "...")
		case s.isName && f.isSign(i+1, "*") && f.touches(i+1) && !isFollowedByName:
			s.kind, i = prefix, i+1
		case s.text == "(" || s.text == "[" || s.text == "{":
			open = append(open, len(steps))
		case f.tokens[i].kind == closer:
			s.isCloser, open = true, open[:len(open)-1]
		}
		steps = append(steps, s)
	}
	for len(steps) > 1 && steps[len(steps)-1].kind == dots {
		steps = steps[:len(steps)-1]
	}
	p.steps.Store(l, steps)
	return steps
}

var unescapeQuotes = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\\`)

// valueOf returns a token's text, and that of a string without its quotes.
func (f *File) valueOf(i int32) string {
	t := &f.tokens[i]
	if t.kind != quoted {
		return f.Text[t.start:t.end]
	} else if t.partner != none {
		return f.textOf(t.partner)
	}
	opening, value := f.Text[t.start:t.start+int32(t.quoteSize)], f.Text[t.start+int32(t.quoteSize):t.end]
	for n := len(opening); n > 0 && value != "" && strings.IndexByte(opening, value[len(value)-1]) >= 0 && opening[n-1] != '@'; n-- {
		value = value[:len(value)-1]
	}
	if strings.IndexByte(value, '\\') >= 0 {
		return unescapeQuotes.Replace(value)
	}
	return value
}

func (f *File) fold(s string) string {
	if f.is(foldsCase) {
		return text.Lower(s)
	}
	return s
}

// FitsPieces reports whether a text is the pieces in turn, with anything between them.
func FitsPieces(pieces []string, s string) bool {
	rest, ok := strings.CutPrefix(s, pieces[0])
	if len(pieces) == 1 {
		return ok && rest == ""
	}
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, rest, ok = strings.Cut(rest, pieces[i])
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
