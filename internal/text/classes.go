package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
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
		for w := range wordSet(list.name)() {
			if w[0] != '=' {
				w = stem(w)
			}
			classes[w] = list.class
		}
	}
	return classes
})

func stemSet(name string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range wordSet(name)() {
			set[stem(w)] = true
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
	terms
	classes []class
	words   int
	stock   bool // holds a stock phrase
	standIn bool // holds a word such as TBD or None
}

func readSentence(s string, extraFiller *Index[struct{}]) sentence {
	sn := sentence{terms: newTerms(tokenize(s))}
	sn.classes = make([]class, len(sn.tokens))
	lowerCase := slices.ContainsFunc(sn.tokens, func(t token) bool { return t.kind == word && t.raw == t.text })
	inCode := false
	for i, t := range sn.tokens {
		if t.kind == symbol {
			inCode = inCode != (t.text == "`")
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
	if sn.words == 1 && (sn.stems[0] == "both" || sn.stems[0] == "neither") {
		sn.classes[0] = broad // an option, when it stands alone
	}
	return sn
}

// asksForAParticular reports whether only a name, a date, a place or an amount
// answers the sentence, as with "Who decides?" and unlike "What next?".
func (sn *sentence) asksForAParticular() bool {
	if sn.words < 2 || sn.tokens[0].kind != word || sn.tokens[len(sn.tokens)-1].text != "?" {
		return false
	}
	return sn.opensWith(askingPhrases())
}

// isTerseNote reports whether the sentence's general words are meant literally:
// nothing beside them is a sign of filler, of a promise or of a field left unfilled.
func (sn *sentence) isTerseNote() bool {
	vague := func(t token) bool {
		return strings.HasSuffix(t.text, "thing") || slices.Contains([]string{"some", "here", "will", "we'll", "i'll", "should"}, t.text)
	}
	return sn.count(literal) > 0 && sn.words >= 2 && sn.words <= 6 && sn.count(hedge) == 0 && !sn.standIn && !sn.isLabel() &&
		!slices.ContainsFunc(sn.tokens, vague)
}

func (sn *sentence) reclass(phrases *Index[struct{}], to class) bool {
	hits := phrases.find(sn.terms, nil)
	for _, hit := range hits {
		for i := hit.start; i < hit.end; i++ {
			if sn.classes[i] != function || to == broad {
				sn.classes[i] = to
			}
		}
	}
	return len(hits) > 0
}

func (sn *sentence) classify(i int, lowerCase bool) class {
	t := sn.tokens[i]
	single := t.kind != unspaced && utf8.RuneCountInString(t.text) == 1
	before := max(0, i-1)
	if before > 0 && sn.tokens[before].text == "#" {
		before--
	}
	if i > 0 && labelStems()[sn.stems[before]] && (single || numberWords()[t.text]) {
		return weak // the A of "Option A"
	}
	if t.kind != word {
		return specific
	}
	// A capital inside a sentence marks a name, even one that is also a word: Go, Make, R.
	if i > 0 && (lowerCase || slices.Contains([]string{"use", "try", "pick", "choose"}, sn.tokens[i-1].text)) && sn.tokens[i-1].kind != symbol && t.raw != t.text &&
		t.text != "i" && t.text != "x" && t.text != "ok" && !labelStems()[sn.stems[i]] && !strings.Contains(t.text, "'") {
		return specific
	}
	if activityWords()[t.text] {
		return literal
	}
	if functionWords()[t.text] || emptyWords()[t.text] {
		return function
	}
	if single || isMash(t.text) {
		return weak
	}
	if c, ok := stemClasses()["="+t.text]; ok {
		return c
	}
	if c, ok := stemClasses()[sn.stems[i]]; ok {
		return c
	}
	if base, ok := strings.CutSuffix(t.text, "ly"); ok && stemClasses()[stem(base)] == hedge {
		return hedge
	}
	if labelStems()[sn.stems[i]] {
		return weak
	}
	return specific
}

// isMash reports whether w is what fingers type to fill a box.
func isMash(w string) bool {
	if len(w) < 2 || !isASCII(w) {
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
		(numberWords()[sn.tokens[i].text] || strings.ContainsFunc(sn.tokens[i].text, unicode.IsDigit))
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
	for _, part := range Sentences(s) {
		sn := readSentence(part, nil)
		terms.Words += sn.words
		for i, t := range sn.tokens {
			if sn.classes[i] <= broad {
				terms.Stems[sn.stems[i]] = true
			}
			terms.Specific = terms.Specific || sn.classes[i] == specific
			if t.kind == word && len(t.text) > 2 && functionWords()[t.text] {
				grammar++
			}
			terms.Figure = terms.Figure || sn.isFigure(i) || t.text == "<" || t.text == ">"
			terms.Choice = terms.Choice || t.text == "or"
			terms.Negated = terms.Negated || negations()[t.text] || strings.HasSuffix(t.text, "n't")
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
	tokens := slices.DeleteFunc(tokenize(s), func(t token) bool { return t.kind == symbol })
	return len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t token) bool { return !functionWords()[t.text] })
}
