package substance

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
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
	for _, list := range []struct {
		name  string
		class class
	}{{"weak", weak}, {"literal", literal}, {"hedges", hedge}, {"broad", broad}} {
		for w := range lists.Words(list.name)() {
			if w[0] != '=' {
				w = match.Stem(w)
			}
			classes[w] = list.class
		}
	}
	return classes
})

func stemSet(name string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range lists.Words(name)() {
			set[match.Stem(w)] = true
		}
		return set
	})
}

var (
	labelStems    = stemSet("labels")
	verdictStems  = stemSet("verdicts")
	placeStems    = stemSet("places")
	abstractStems = stemSet("abstract")
)

// A sentence is a run of words, each with its class.
type sentence struct {
	match.Phrase
	classes []class
	words   int
	stock   bool // holds a stock phrase
	standIn bool // holds a word such as TBD or None
}

func readSentence(s string, extraFiller *match.Index[struct{}]) sentence {
	sn := sentence{Phrase: match.NewPhrase(match.Tokenize(s))}
	sn.classes = make([]class, len(sn.Tokens))
	lowerCase := slices.ContainsFunc(sn.Tokens, func(t match.Token) bool { return t.Kind == match.Word && t.Raw == t.Text })
	inCode := false
	for i, t := range sn.Tokens {
		if t.Kind == match.Symbol {
			inCode = inCode != (t.Text == "`")
			sn.classes[i] = function
			continue
		}
		sn.words++
		if !inCode {
			sn.classes[i] = sn.classify(i, lowerCase)
		}
	}
	sn.stock = sn.reclass(stockPhrases(), hedge)
	if extraFiller != nil && sn.reclass(extraFiller, hedge) {
		sn.stock = true
	}
	sn.reclass(openerPhrases(), weak)
	sn.standIn = sn.reclass(standInPhrases(), weak)
	if sn.words <= 8 {
		sn.reclass(plainOptions(), broad)
	}
	if sn.asksForAParticular() {
		sn.classes[0] = broad
	}
	if sn.words == 1 && (sn.Stems[0] == "both" || sn.Stems[0] == "neither") {
		sn.classes[0] = broad // an option, when it stands alone
	}
	return sn
}

// asksForAParticular reports whether only a name, a date, a place or an amount
// answers the sentence, as with "Who decides?" and unlike "What next?".
func (sn *sentence) asksForAParticular() bool {
	if sn.words < 2 || sn.Tokens[0].Kind != match.Word || sn.Tokens[len(sn.Tokens)-1].Text != "?" {
		return false
	}
	return sn.opensWith(askingPhrases())
}

// isTerseNote reports whether the sentence's general words are meant literally:
// nothing beside them is a sign of filler, of a promise or of a field left unfilled.
func (sn *sentence) isTerseNote() bool {
	vague := func(t match.Token) bool {
		return strings.HasSuffix(t.Text, "thing") || slices.Contains([]string{"some", "here", "will", "we'll", "i'll", "should"}, t.Text)
	}
	return sn.count(literal) > 0 && sn.words >= 2 && sn.words <= 6 && sn.count(hedge) == 0 && !sn.standIn && !sn.isLabel() &&
		!slices.ContainsFunc(sn.Tokens, vague)
}

func (sn *sentence) reclass(phrases *match.Index[struct{}], to class) bool {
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

func (sn *sentence) classify(i int, lowerCase bool) class {
	t := sn.Tokens[i]
	single := t.Kind != match.Unspaced && utf8.RuneCountInString(t.Text) == 1
	before := max(0, i-1)
	if before > 0 && sn.Tokens[before].Text == "#" {
		before--
	}
	if i > 0 && labelStems()[sn.Stems[before]] && (single || numberWords()[t.Text]) {
		return weak // the A of "Option A"
	}
	if t.Kind != match.Word {
		return specific
	}
	// A capital inside a sentence marks a name, even one that is also a word: Go, Make, R.
	if i > 0 && (lowerCase || slices.Contains([]string{"use", "try", "pick", "choose"}, sn.Tokens[i-1].Text)) && sn.Tokens[i-1].Kind != match.Symbol && t.Raw != t.Text &&
		t.Text != "i" && t.Text != "x" && t.Text != "ok" && !labelStems()[sn.Stems[i]] && !strings.Contains(t.Text, "'") {
		return specific
	}
	if activityWords()[t.Text] {
		return literal
	}
	if match.FunctionWords()[t.Text] || match.EmptyWords()[t.Text] {
		return function
	}
	if single || isMash(t.Text) {
		return weak
	}
	if c, ok := stemClasses()["="+t.Text]; ok {
		return c
	}
	if c, ok := stemClasses()[sn.Stems[i]]; ok {
		return c
	}
	if base, ok := strings.CutSuffix(t.Text, "ly"); ok && stemClasses()[match.Stem(base)] == hedge {
		return hedge
	}
	if labelStems()[sn.Stems[i]] {
		return weak
	}
	return specific
}

// isMash reports whether w is what fingers type to fill a box.
func isMash(w string) bool {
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
	return sn.classes[i] == specific &&
		(numberWords()[sn.Tokens[i].Text] || strings.ContainsFunc(sn.Tokens[i].Text, unicode.IsDigit))
}

// Terms is what a text speaks of.
type Terms struct {
	Stems    map[string]bool // of its specific and topic words
	Specific bool            // some of them are specific
	Words    int
	Figure   bool // it holds a number or a comparison sign
	Negated  bool
	Choice   bool // it holds an "or"
	English  bool
}

// TermsOf reads s.
func TermsOf(s string) Terms {
	terms := Terms{Stems: map[string]bool{}}
	grammar := 0
	for _, part := range text.Sentences(s) {
		sn := readSentence(part, nil)
		terms.Words += sn.words
		for i, t := range sn.Tokens {
			if sn.classes[i] <= broad {
				terms.Stems[sn.Stems[i]] = true
			}
			terms.Specific = terms.Specific || sn.classes[i] == specific
			if t.Kind == match.Word && len(t.Text) > 2 && match.FunctionWords()[t.Text] {
				grammar++
			}
			terms.Figure = terms.Figure || sn.isFigure(i) || t.Text == "<" || t.Text == ">"
			terms.Choice = terms.Choice || t.Text == "or"
			terms.Negated = terms.Negated || match.Negations()[t.Text] || strings.HasSuffix(t.Text, "n't")
		}
	}
	terms.English = grammar*12 > terms.Words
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
	tokens := slices.DeleteFunc(match.Tokenize(s), func(t match.Token) bool { return t.Kind == match.Symbol })
	return len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t match.Token) bool { return !match.FunctionWords()[t.Text] })
}
