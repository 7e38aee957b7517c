package substance

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A class says how much a word tells. The lists in words/ define the classes,
// and a word on no list is specific: so is every word of another language.
type class uint8

const (
	specific class = iota
	broad          // names a topic, and no more: performance, cost
	literal        // general, but telling in a terse note: write, lose
	hedge          // the stuff of filler: various, carefully, factor
	weak           // too general to tell anything: make, system
	function       // grammar: the, of, would
)

var stemClasses = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	// A word on two lists gets the later class.
	names := map[class]string{weak: "weak", literal: "literal", hedge: "hedges", broad: "broad"}
	for _, c := range []class{weak, literal, hedge, broad} {
		for w := range lists.Words(names[c])() {
			if w[0] != '=' {
				w = words.Stem(w)
			}
			classes[w] = c
		}
	}
	return classes
})

func stemSet(name string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range lists.Words(name)() {
			set[words.Stem(w)] = true
		}
		return set
	})
}

var (
	labelStems = stemSet("labels")
	placeStems = stemSet("places")
)

// maxNoteWords is the length of the longest sentence that is read as a bare option or a bare stand-in.
const maxNoteWords = 8

// A sentence is a run of words, each with its class.
type sentence struct {
	words.Phrase
	classes []class
	words   int
	stock   bool // holds a stock phrase
	standIn bool // holds a word such as TBD or None
}

func readSentence(s string, teamFiller *words.Index[struct{}]) sentence {
	sn := sentence{Phrase: words.NewPhrase(words.Tokenize(s))}
	sn.classes = make([]class, len(sn.Tokens))
	hasLowerCase := slices.ContainsFunc(sn.Tokens, func(t words.Token) bool { return t.Kind == words.Word && t.Raw == t.Text })
	inCode := false
	for i, t := range sn.Tokens {
		if t.Kind == words.Symbol {
			inCode = inCode != (t.Text == "`")
			sn.classes[i] = function
			continue
		}
		sn.words++
		if !inCode && !sn.isName(i, hasLowerCase) {
			sn.classes[i] = sn.classOf(i)
		}
	}
	sn.stock = sn.reclass(stockPhrases(), hedge)
	if teamFiller != nil && sn.reclass(teamFiller, hedge) {
		sn.stock = true
	}
	sn.standIn = sn.reclass(standInPhrases(), weak)
	if sn.words <= maxNoteWords {
		sn.reclass(plainOptions(), broad)
	}
	return sn
}

// reclass gives a class to the words of each phrase that the sentence holds, and reports whether it holds any.
func (sn *sentence) reclass(phrases *words.Index[struct{}], to class) bool {
	hits := phrases.FindIn(sn.Phrase)
	for _, hit := range hits {
		for i := hit.Start; i < hit.End; i++ {
			if sn.classes[i] != function || to == broad {
				sn.classes[i] = to
			}
		}
	}
	return len(hits) > 0
}

// isName reports whether a capital inside the sentence marks word i as a name, even one that is also a word: Go, Make, R.
// In a sentence without a lower-case word, it does so only after a verb of choice.
func (sn *sentence) isName(i int, hasLowerCase bool) bool {
	t := sn.Tokens[i]
	if i == 0 || t.Raw == t.Text || sn.Tokens[i-1].Kind == words.Symbol {
		return false
	}
	if !hasLowerCase && !slices.Contains([]string{"use", "try", "pick", "choose"}, sn.Tokens[i-1].Text) {
		return false
	}
	return !slices.Contains([]string{"i", "x", "ok"}, t.Text) && !strings.Contains(t.Text, "'") &&
		!labelStems()[sn.Stems[i]] && !sn.numbersALabel(i)
}

// numbersALabel reports whether word i is the A of "Option A", or the 1 of "Risk #1".
func (sn *sentence) numbersALabel(i int) bool {
	before := i - 1
	if before > 0 && sn.Tokens[before].Text == "#" {
		before--
	}
	return i > 0 && isOneCharacter(sn.Tokens[i]) && labelStems()[sn.Stems[before]]
}

func isOneCharacter(t words.Token) bool {
	return t.Kind != words.Unspaced && utf8.RuneCountInString(t.Text) == 1
}

func (sn *sentence) classOf(i int) class {
	t := sn.Tokens[i]
	switch {
	case sn.numbersALabel(i):
		return weak
	case t.Kind != words.Word:
		return specific
	case words.FunctionWords()[t.Text] || words.EmptyWords()[t.Text]:
		return function
	case isOneCharacter(t) || isKeyboardMash(t.Text):
		return weak
	}
	if c, ok := stemClasses()["="+t.Text]; ok {
		return c
	}
	if c, ok := stemClasses()[sn.Stems[i]]; ok {
		return c
	}
	if base, ok := strings.CutSuffix(t.Text, "ly"); ok && stemClasses()[words.Stem(base)] == hedge {
		return hedge
	}
	if labelStems()[sn.Stems[i]] {
		return weak
	}
	return specific
}

// isKeyboardMash reports whether w is one letter or three repeated, or a run of keys. Pairs and "www" are real words.
func isKeyboardMash(w string) bool {
	if len(w) < 2 || !text.IsASCII(w) {
		return false
	}
	if strings.Trim(w, w[:1]) == "" {
		return len(w) > 3 || w[0] == 'x' || len(w) == 3 && w[0] != 'w'
	}
	if len(w) >= 6 && len(w)%3 == 0 && strings.Repeat(w[:3], len(w)/3) == w {
		return true
	}
	return len(w) >= 4 && (strings.Contains("asdfghjkl zxcvbnm abcdefghijklmnop", w[:4]) || strings.HasPrefix(w, "qwer"))
}

// count returns how many words have the class.
func (sn *sentence) count(c class) int {
	n := 0
	for _, got := range sn.classes {
		if got == c {
			n++
		}
	}
	return n
}

func (sn *sentence) isFigure(i int) bool {
	return sn.classes[i] == specific && strings.ContainsFunc(sn.Tokens[i].Text, unicode.IsDigit)
}

// Terms is what a text speaks of.
type Terms struct {
	Stems    map[string]bool // of its specific and topic words
	Specific bool            // some of them are specific
	Literal  bool            // it holds a general word that has a literal sense too
	Words    int
	Hedges   int  // the words among them that filler is made of
	Figure   bool // it holds a digit or a comparison sign
	Negated  bool
	Choice   bool // it holds an "or"
	English  bool
}

// wordsPerGrammarWord tells English, in which far more than one word in twelve is a grammar
// word of three letters or more, from other languages, which share only the shorter ones.
const wordsPerGrammarWord = 12

// TermsOf reads s.
func TermsOf(s string) Terms {
	terms := Terms{Stems: map[string]bool{}}
	grammar := 0
	for _, part := range text.Sentences(s) {
		sn := readSentence(part, nil)
		terms.Words, terms.Hedges = terms.Words+sn.words, terms.Hedges+sn.count(hedge)
		for i, t := range sn.Tokens {
			if sn.classes[i] <= broad {
				terms.Stems[sn.Stems[i]] = true
			}
			terms.Specific = terms.Specific || sn.classes[i] == specific
			terms.Literal = terms.Literal || sn.classes[i] == literal
			if t.Kind == words.Word && len(t.Text) > 2 && words.FunctionWords()[t.Text] {
				grammar++
			}
			terms.Figure = terms.Figure || sn.isFigure(i) || t.Text == "<" || t.Text == ">"
			terms.Choice = terms.Choice || t.Text == "or"
			terms.Negated = terms.Negated || words.Negations()[t.Text] || strings.HasSuffix(t.Text, "n't")
		}
	}
	terms.English = grammar*wordsPerGrammarWord > terms.Words
	return terms
}

// Shared counts the stems of t that any of the others holds too.
func (t Terms) Shared(others ...Terms) int {
	n := 0
	for s := range t.Stems {
		if slices.ContainsFunc(others, func(o Terms) bool { return o.Stems[s] }) {
			n++
		}
	}
	return n
}

// IsGrammar reports whether s has words, and all of them are such as "the" and "should".
func IsGrammar(s string) bool {
	tokens := slices.DeleteFunc(words.Tokenize(s), func(t words.Token) bool { return t.Kind == words.Symbol })
	return len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t words.Token) bool { return !words.FunctionWords()[t.Text] })
}
