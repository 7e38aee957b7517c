// Package substance tells content from filler and from stand-ins such as TBD.
// It knows English only, takes any other language for content, and does no I/O.
package substance

import (
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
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

// A Result is what a text amounts to.
type Result struct {
	StandIn StandIn  // set if the whole text is one
	Content int      // sentences that say something
	Filler  []string // sentences that only seem to
	Vague   []string // of the content, the sentences that are filler but for a word

	// Either proves that a text is hollow. With neither, it may be a plain name, such as Make.
	Blank bool // it holds a word such as TBD or None, or a lone letter
	Stock bool // it holds a stock phrase
}

// Hollow reports whether the text says nothing at all.
func (s Result) Hollow() bool { return s.Content == 0 }

// MostlyFiller reports whether over half of the sentences are filler.
func (s Result) MostlyFiller() bool { return len(s.Filler) > s.Content }

// A Classifier reads texts written about one subject. The zero value has none.
type Classifier struct {
	teamFiller *words.Index[struct{}]
	subject    Terms
}

// NewClassifier returns a classifier that also knows a team's own filler phrases.
// It needs the subject because naming that does not turn filler into content.
func NewClassifier(subject string, teamFiller []string) Classifier {
	c := Classifier{subject: TermsOf(subject)}
	if len(teamFiller) > 0 {
		c.teamFiller = indexOf(teamFiller)
	}
	return c
}

// The lengths at which general words change their meaning.
const (
	maxBareWords   = 2 // up to here they are a stand-in, not a sentence
	maxLabelWords  = 3 // a label is a noun with a word or two to number it
	minFillerWords = 4 // from here, one hedge among them is filler
	minVagueWords  = 5 // a shorter sentence is a note, which may be general
	maxTerseWords  = 6 // up to here they may be meant literally
)

// Classify sorts the sentences of s into content and filler.
func (c Classifier) Classify(s string) Result {
	var r Result
	standIn, idle := Punctuation, ""
	s, gaps := withoutGaps(s)
	for _, part := range text.Sentences(withoutNotes(s)) {
		sn := readSentence(part, c.teamFiller)
		r.Blank = r.Blank || sn.standIn || len(part) == 1 && text.Lower(part) == part
		r.Stock = r.Stock || sn.stock
		switch kind, t := sn.standInKind(part), c.tallyOf(&sn); {
		case sn.words == 0:
		case kind != "":
			standIn = kind
		case t.isFiller():
			r.Filler = append(r.Filler, part)
		case sn.tells() || sn.isTerseNote():
			r.Content++
			if t.isVague() {
				r.Vague = append(r.Vague, part)
			}
		case sn.words <= maxBareWords:
			standIn = BareWord
		default:
			idle = part // it says nothing, but harms nothing beside content
		}
	}
	switch {
	case r.Content > 0:
	case gaps:
		r.StandIn, r.Filler = TemplateText, nil
	case len(r.Filler) > 0:
	case idle != "" && standIn == Punctuation:
		r.Filler = []string{idle}
	default:
		r.StandIn = standIn
	}
	return r
}

// A tally counts what speaks for a sentence, and what against it.
type tally struct {
	words, hedges int
	own           int // specific words that the subject did not give it
	borrowed      int // topics, and the subject's words
	figure, stock bool
}

func (c Classifier) tallyOf(sn *sentence) tally {
	t := tally{words: sn.words, hedges: sn.count(hedge), borrowed: sn.count(broad), stock: sn.stock}
	for i, class := range sn.classes {
		switch {
		case class != specific:
		case sn.isFigure(i):
			t.figure = true
		case c.subject.Stems[sn.Stems[i]]:
			t.borrowed++
		default:
			t.own++
		}
	}
	return t
}

// How many hedges make filler of a sentence that has something else too.
const (
	hedgesOverBorrowed = 2 // one hedge beside a topic is ordinary caution
	hedgesOverStray    = 3 // beside one specific word, which may be a hedge that no list has
)

func (t tally) isFiller() bool {
	switch {
	case t.figure:
		return false
	case t.own > 0:
		return t.own == 1 && t.hedges >= hedgesOverStray
	case t.borrowed > 0:
		return t.stock || t.hedges >= hedgesOverBorrowed
	}
	return t.stock || t.hedges > 0 && t.words >= minFillerWords
}

// maxVagueSpecifics is the most specific words that hedges can outweigh. Three state a fact, however hedged.
const maxVagueSpecifics = 2

// isVague reports whether hedges outnumber the specific words. It is less sure than isFiller.
func (t tally) isVague() bool {
	return !t.figure && t.words >= minVagueWords && t.own <= maxVagueSpecifics && t.hedges > t.own
}

// tells reports whether the sentence has a specific word or a topic.
func (sn *sentence) tells() bool { return sn.count(specific)+sn.count(broad) > 0 }

// isTerseNote reports whether the sentence's general words are meant literally:
// nothing beside them is a sign of filler, of a promise or of a field left unfilled.
func (sn *sentence) isTerseNote() bool {
	evasive := func(t words.Token) bool {
		return strings.HasSuffix(t.Text, "thing") || slices.Contains([]string{"some", "here", "will", "we'll", "i'll", "should"}, t.Text)
	}
	return sn.count(literal) > 0 && sn.words > 1 && sn.words <= maxTerseWords && sn.count(hedge) == 0 && !sn.standIn && !sn.isLabel() &&
		!slices.ContainsFunc(sn.Tokens, evasive)
}

var link = text.LazyRegexp(`https?://\S+|\b[A-Z]{2,}-\d+\b`)

// standInKind returns what sort of stand-in the sentence, written as s, is, or "".
func (sn *sentence) standInKind(s string) StandIn {
	switch {
	case sn.words == 0:
		return ""
	case sn.isGibberish():
		return Gibberish
	case sn.isUnfilled(s):
		return TemplateText
	case sn.isDeferral(s):
		return Deferral
	case strings.HasPrefix(s, "http") && text.Blank(link().ReplaceAllString(s, "")), sn.opensWith(pointerPhrases()) && onlyPlaces(s):
		return Pointer
	case sn.tells() || sn.stock:
		return ""
	case sn.standIn && sn.words <= maxNoteWords:
		return BareWord
	case sn.words <= maxLabelWords && sn.isLabel():
		return Label
	}
	return ""
}

func (sn *sentence) opensWith(phrases *words.Index[struct{}]) bool {
	first := 0
	for sn.Tokens[first].Kind == words.Symbol {
		first++
	}
	end := min(len(sn.Tokens), first+maxNoteWords)
	hits := phrases.FindIn(words.Phrase{Tokens: sn.Tokens[first:end], Stems: sn.Stems[first:end]})
	return len(hits) > 0 && hits[0].Start == 0
}

// maxPlaceDigits is the length of the longest number of a page or a section.
const maxPlaceDigits = 3

// namedSection matches a part of a document with its name, whose words say nothing here.
var namedSection = text.LazyRegexp(`(?i)\bthe (?:\S+ ){1,3}(?:section|chapter|paragraph)\b|\b(?:section|chapter|under|heading) ["“][^"”]*["”]`)

// onlyPlaces reports whether s names nothing but where to look.
func onlyPlaces(s string) bool {
	sn := readSentence(namedSection().ReplaceAllString(link().ReplaceAllString(s, " "), " "), nil)
	sn.reclass(pointerPhrases(), weak)
	for i, c := range sn.classes {
		if c == specific && !placeStems()[sn.Stems[i]] && (!sn.isFigure(i) || len(sn.Stems[i]) > maxPlaceDigits) {
			return false
		}
	}
	return true
}

func (sn *sentence) isLabel() bool {
	return slices.ContainsFunc(sn.Stems, func(s string) bool { return labelStems()[s] })
}

// A sentence is a stutter if it is a few words, said several times over.
const maxStutterWords, minStutters = 3, 3

// isGibberish reports whether the sentence is a stutter, or mostly dummy text.
func (sn *sentence) isGibberish() bool {
	distinct, lorem := map[string]bool{}, 0
	for _, t := range sn.Tokens {
		if t.Kind != words.Symbol && len(distinct) <= maxStutterWords {
			distinct[t.Text] = true
		}
		if loremWords()[t.Text] {
			lorem++
		}
	}
	return len(distinct) <= maxStutterWords && sn.words >= minStutters*len(distinct) || lorem > 1 && lorem*2 > sn.words
}
