// Package substance tells content from filler and from stand-ins such as TBD.
// It knows English only, takes any other language for content, and does no I/O.
package substance

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
)

// A StandIn is a way of filling a field without saying anything. Its value
// completes the sentence "the field is …".
type StandIn string

const (
	Punctuation  StandIn = "only punctuation"
	TemplateText StandIn = "template text"
	Gibberish    StandIn = "dummy text"
	Deferral     StandIn = "a promise to write it later"
	Pointer      StandIn = "a pointer elsewhere"
	Label        StandIn = "a label"
	BareWord     StandIn = "a stand-in"
)

// Result is what a text amounts to.
type Result struct {
	StandIn StandIn  // set if the whole text is one
	Content int      // sentences that say something
	Filler  []string // sentences that only seem to
	Vague   []string // of the content, the sentences that are filler but for a word

	// How sure a verdict of hollow is. "Make" is a stand-in and a build tool; "TBD" is only one of them.
	Blank  bool // it holds a word such as TBD or None, or a lone letter
	Stock  bool // it holds a stock phrase
	Unsure bool // it is one sentence of general words, with little else against it: "No lost orders"
}

// Hollow reports whether the text says nothing at all.
func (s Result) Hollow() bool { return s.Content == 0 }

// MostlyFiller reports whether over half of the sentences are filler.
func (s Result) MostlyFiller() bool { return len(s.Filler) > s.Content }

// A Classifier reads texts written about one subject.
type Classifier struct {
	extraFiller *match.Index[struct{}]
	subject     Terms
}

// NewClassifier returns a classifier that knows a team's own filler phrases. Naming the
// subject does not turn filler into content, so it needs to know it.
func NewClassifier(subject string, extraFiller []string) Classifier {
	s := Classifier{subject: TermsOf(subject)}
	if len(extraFiller) > 0 {
		s.extraFiller = indexOf(extraFiller)
	}
	return s
}

// Classify sorts the sentences of s into content and filler. Length plays no part.
func (sc Classifier) Classify(s string) Result {
	var sub Result
	standIn, idle := Punctuation, ""
	s, gaps := withoutGaps(s)
	parts := text.Sentences(withoutNotes(s))
	for _, part := range parts {
		sn := readSentence(part, sc.extraFiller)
		sub.Unsure = len(parts) == 1 && !gaps && sn.isUnsure() && !promise().MatchString(part)
		sub.Blank = sub.Blank || sn.standIn || len(part) == 1 && text.Lower(part) == part
		sub.Stock = sub.Stock || sn.stock
		switch kind := sn.standInKind(part); {
		case sn.words == 0:
		case kind != "":
			standIn = kind
		case sc.isFiller(&sn):
			sub.Filler = append(sub.Filler, part)
		case sn.count(specific)+sn.count(broad) > 0 || sn.isTerseNote():
			if sub.Content++; sc.isVague(&sn) {
				sub.Vague = append(sub.Vague, part)
			}
		case sn.words <= 2:
			standIn = BareWord
		default:
			idle = part // "That is fine." harms nothing beside content
		}
	}
	switch {
	case sub.Content > 0:
	case gaps:
		sub.StandIn, sub.Filler = TemplateText, nil
	case len(sub.Filler) > 0:
	case idle != "" && standIn == Punctuation:
		sub.Filler = []string{idle}
	default:
		sub.StandIn = standIn
	}
	return sub
}

// specifics counts a sentence's specific words: its own, and those that the subject gave it.
func (sc Classifier) specifics(sn *sentence) (own, ofSubject int, figure bool) {
	for i, c := range sn.classes {
		switch {
		case c != specific:
		case sn.isFigure(i):
			figure = true
		case sc.subject.Stems[sn.Stems[i]]:
			ofSubject++
		default:
			own++
		}
	}
	return own, ofSubject, figure
}

// abstracts counts the sentence's own specific words that would fit any subject.
func (sc Classifier) abstracts(sn *sentence) int {
	n := 0
	for i, t := range sn.Tokens {
		named := i > 0 && (t.Raw != t.Text || sn.Tokens[i-1].Text == "`")
		if sn.classes[i] == specific && !named && abstractStems()[sn.Stems[i]] && !sc.subject.Stems[sn.Stems[i]] {
			n++
		}
	}
	return n
}

// isVague catches the filler that is made of abstract words, or holds a word
// which no list has. It is less sure than isFiller.
func (sc Classifier) isVague(sn *sentence) bool {
	own, ofSubject, figure := sc.specifics(sn)
	if !figure && sn.words >= 4 && own > 0 && own == sc.abstracts(sn) {
		return sn.count(hedge) > 0 || ofSubject == 0 && sn.words >= 6
	}
	hedges := sn.count(hedge)
	return !figure && sn.words >= 5 && (own == 0 && hedges > 0 || own == 1 && hedges > 1 || own == 2 && hedges > 2)
}

func (sc Classifier) isFiller(sn *sentence) bool {
	own, ofSubject, figure := sc.specifics(sn)
	hedges := sn.count(hedge)
	switch {
	case figure:
		return false
	case own > 0:
		// No list holds every empty word: one stray does not redeem a pile of them.
		return own == 1 && hedges >= 3
	case ofSubject > 0:
		return sn.stock || hedges >= 2
	case sn.count(broad) > 0:
		return sn.stock || hedges >= 2 || hedges == 1 && sn.words >= 4 && sn.count(broad) <= 2
	}
	return sn.stock || hedges > 0 && sn.words >= 4
}

var link = text.LazyRegexp(`https?://\S+|\b[A-Z]{2,}-\d+\b`)

func (sn *sentence) standInKind(s string) StandIn {
	switch telling := sn.count(specific) + sn.count(broad); {
	case sn.words == 0:
		return ""
	case sn.isGibberish():
		return Gibberish
	case sn.isUnfilled(s):
		return TemplateText
	case sn.words <= maxDeferralWords && (sn.opensWith(deferralPhrases()) || promise().MatchString(s)):
		return Deferral
	case strings.HasPrefix(s, "http") && text.Blank(link().ReplaceAllString(s, "")), sn.opensWith(pointerPhrases()) && onlyPlaces(s):
		return Pointer
	case telling > 0 || sn.stock:
		return ""
	case sn.standIn && sn.words <= 8:
		return BareWord
	case sn.words <= 3 && sn.isLabel():
		return Label
	}
	return ""
}

func (sn *sentence) opensWith(phrases *match.Index[struct{}]) bool {
	first := 0
	for sn.Tokens[first].Kind == match.Symbol {
		first++
	}
	end := min(len(sn.Tokens), first+8)
	hits := phrases.FindIn(match.Phrase{Tokens: sn.Tokens[first:end], Stems: sn.Stems[first:end]})
	return len(hits) > 0 && hits[0].Start == 0
}

// onlyPlaces reports whether s names nothing but where to look.
func onlyPlaces(s string) bool {
	sn := readSentence(link().ReplaceAllString(s, " "), nil)
	sn.reclass(pointerPhrases(), weak)
	for i, c := range sn.classes {
		if c == specific && !placeStems()[sn.Stems[i]] && (!sn.isFigure(i) || len(sn.Stems[i]) > 3) {
			return false
		}
	}
	return true
}

// isUnsure reports whether little but the generality of its words speaks against the sentence.
func (sn *sentence) isUnsure() bool {
	if sn.words < 2 || sn.stock || sn.count(specific) > 0 || sn.holds(verdictStems()) ||
		sn.isGibberish() || sn.opensWith(deferralPhrases()) || sn.opensWith(pointerPhrases()) {
		return false
	}
	topics := sn.count(broad) + sn.count(literal)
	if hedges := sn.count(hedge); hedges > 0 {
		return hedges == 1 && topics > 0 && !sn.standIn
	}
	return topics > 0 || !sn.standIn && (sn.words >= 4 || sn.count(weak) > 0 && !sn.isLabel())
}

func (sn *sentence) holds(stems map[string]bool) bool {
	return slices.ContainsFunc(sn.Stems, func(s string) bool { return stems[s] })
}

func (sn *sentence) isLabel() bool { return sn.holds(labelStems()) }

func (sn *sentence) isGibberish() bool {
	distinct, lorem := map[string]bool{}, 0
	for _, t := range sn.Tokens {
		if t.Kind != match.Symbol && len(distinct) < 4 {
			distinct[t.Text] = true
		}
		if loremWords()[t.Text] {
			lorem++
		}
	}
	return len(distinct) <= 3 && sn.words >= 3*len(distinct) || lorem >= 2 && lorem*2 > sn.words
}
