package document

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// fit is how well a heading answers to a name.
type fit int

const (
	noFit   fit = iota
	partial     // it holds the name: "General consequences"
	joined      // the name is one of its parts: "Drawbacks and alternatives"
	exact
)

// A title is a heading without its decoration.
type title struct {
	bare  string     // its text, up to a colon or a dash
	whole []string   // its stems
	parts [][]string // those of each side of an "and", a slash or a comma
	lead  []string   // those before a colon or a dash
	rest  string     // what follows that, which is content: "Decision: use Kafka"

	asides  [][]string // the stems of a second name: "Beslut (Decision)"
	english [][]string // those of what it is in English, if it is a usual heading of another language
}

var (
	aside     = text.LazyRegexp(`\{#[^}]*\}|\([^()]*\)|\[[^\[\]]*\]|:[a-z0-9_+-]+:`)
	numbering = text.LazyRegexp(`^[^\pL\p{Nd}]*(?:(?i:section|part|step|chapter) )?(?:\p{Nd}+(?:\.\p{Nd}+)*[.):]?|[IVX]+[.):]|[A-Za-z][.)])\s*(?:[-–—] )?`)
	leadEnd   = text.LazyRegexp(`\s*[:：]\s*|\s+[-–—]\s+`)
)

var (
	conjoiners   = strings.NewReplacer(" and ", "/", " or ", "/", "&", "/", ",", "/", "+", "/")
	numberedPart = map[string]bool{"section": true, "part": true, "step": true, "chapter": true}
)

func stemsOf(s string) []string {
	return slices.DeleteFunc(words.Stems(s), func(w string) bool { return w == "the" || w == "and" || w == "our" })
}

const (
	maxTitle      = 300 // characters of a heading that are read
	maxTitleWords = 12  // before any colon; a longer heading is a sentence, and its "and" joins no sections
	maxExtraWords = 4   // beside a section's name; with more, a heading only mentions it
)

// readTitle runs each pattern only where it can match: a long document has hundreds of headings.
func readTitle(s string) title {
	s = text.Clip(s, maxTitle)
	if !text.IsASCII(s) {
		s = wideSigns.Replace(s)
	}
	written := s
	if strings.ContainsAny(s, "{([:") {
		if bare := aside().ReplaceAllString(s, " "); strings.ContainsFunc(bare, unicode.IsLetter) {
			s = bare
		}
	}
	first, _, _ := strings.Cut(s, " ")
	if strings.ContainsFunc(first, isNoLetter) || first == "" || numberedPart[strings.ToLower(first)] {
		s = numbering().ReplaceAllString(s, "")
	}
	t := title{whole: stemsOf(s)}
	if strings.ContainsAny(s, ":：-–—") {
		if cut := leadEnd().FindStringIndex(s); cut != nil && cut[1] < len(s) {
			t.lead, t.rest, s = stemsOf(s[:cut[0]]), s[cut[1]:], s[:cut[0]]
		}
	}
	if parts := strings.Split(conjoiners.Replace(strings.ToLower(s)), "/"); len(parts) > 1 && strings.Count(s, " ") < maxTitleWords {
		for _, part := range parts {
			t.parts = append(t.parts, stemsOf(part))
		}
	}
	t.bare = s
	t.readOtherNames(written, s)
	return t
}

// paperwork are the nouns that make a heading of another thing: "Decision drivers" is no decision.
var paperwork = sync.OnceValue(func() []string {
	return words.Stems("driver maker criteria date log record owner history status tracker link id number")
})

// nameStems caches the stems of templates' headings, which every document is compared with.
var nameStems sync.Map

func namesOf(headings ...string) [][]string {
	names := make([][]string, len(headings))
	for i, h := range headings {
		stems, ok := nameStems.Load(h)
		if !ok {
			stems, _ = nameStems.LoadOrStore(h, stemsOf(h))
		}
		names[i] = stems.([]string)
	}
	return names
}

func (t *title) bestFit(names [][]string) (best fit) {
	for _, name := range names {
		if len(name) > 0 && slices.Contains(t.whole, name[0]) {
			best = max(best, t.fitTo(name))
		}
	}
	return best
}

// fitTo compares the title with a name's stems.
func (t *title) fitTo(name []string) fit {
	switch {
	case slices.Equal(t.whole, name):
		return exact
	case slices.Equal(t.lead, name), slices.ContainsFunc(t.parts, func(part []string) bool { return slices.Equal(part, name) }):
		return joined
	case len(t.whole) > len(name)+maxExtraWords:
		return noFit
	}
	for i := 0; i+len(name) <= len(t.whole); i++ {
		after := t.whole[i+len(name):]
		if slices.Equal(t.whole[i:i+len(name)], name) && (len(after) == 0 || !slices.Contains(paperwork(), after[0])) {
			return partial
		}
	}
	return noFit
}

// aftermathWords are those that a heading may have beside "links" or "validation" without naming a topic.
var aftermathWords = sync.OnceValue(func() []string {
	return words.Stems("confirmation validation links references related further other external useful additional of this decision or")
})

// isAftermath reports whether a subheading of the decision opens something else,
// such as its consequences or its sources. "Related links" does; "Payment links" does not.
func isAftermath(heading *markup.Block) bool {
	t := readTitle(heading.Text())
	words := t.whole
	if len(t.lead) > 0 {
		words = t.lead
	}
	namesTopic := slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(aftermathWords(), w) })
	return t.bestFit(namesOf("Consequences", "Pros and Cons", "More Information")) != noFit ||
		!namesTopic && t.bestFit(namesOf("Confirmation", "Validation", "Links", "References")) != noFit
}
