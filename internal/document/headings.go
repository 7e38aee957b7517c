package document

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/text"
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
	whole []string   // its stems
	parts [][]string // those of each side of an "and", a slash or a comma
	lead  []string   // those before a colon or a dash
	rest  string     // what follows that, which is content: "Decision: use Kafka"
}

var (
	aside     = text.LazyRegexp(`\{#[^}]*\}|\([^()]*\)|\[[^\[\]]*\]|:[a-z0-9_+-]+:`)
	numbering = text.LazyRegexp(`^[^\pL\d]*(?:(?i:section|part|step|chapter) )?(?:\d+(?:\.\d+)*[.):]?|[IVX]+[.):]|[A-Za-z][.)])\s*(?:[-–—] )?`)
	leadEnd   = text.LazyRegexp(`\s*[:：]\s*|\s+[-–—]\s+`)
)

var (
	conjoiners   = strings.NewReplacer(" and ", "/", " or ", "/", "&", "/", ",", "/", "+", "/")
	numberedPart = map[string]bool{"section": true, "part": true, "step": true, "chapter": true}
)

func stemsOf(s string) []string {
	return slices.DeleteFunc(match.Stems(s), func(w string) bool { return w == "the" || w == "and" || w == "our" })
}

// maxTitleWords is the most words before any colon that a section's heading may have.
const maxTitleWords = 12

// readTitle runs each pattern only where it can match: a long document has hundreds of headings.
func readTitle(s string) title {
	if s = text.Clip(s, 300); strings.ContainsAny(s, "{([:") {
		if bare := aside().ReplaceAllString(s, " "); strings.ContainsFunc(bare, unicode.IsLetter) {
			s = bare
		}
	}
	if first, _, _ := strings.Cut(s, " "); strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLetter(r) }) || first == "" || numberedPart[strings.ToLower(first)] {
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
	return t
}

// paperwork are the nouns that make a heading of another thing: "Decision drivers" is no decision.
var paperwork = sync.OnceValue(func() []string {
	return match.Stems("driver maker criteria date log record owner history status tracker link id number")
})

// fit compares the title with a name's stems.
func (t title) fit(name []string) fit {
	switch {
	case len(name) == 0:
		return noFit
	case slices.Equal(t.whole, name):
		return exact
	case slices.Equal(t.lead, name), slices.ContainsFunc(t.parts, func(part []string) bool { return slices.Equal(part, name) }):
		return joined
	case len(t.whole) > len(name)+4:
		return noFit
	}
	for i := 0; i+len(name) <= len(t.whole); i++ {
		if after := t.whole[i+len(name):]; slices.Equal(t.whole[i:i+len(name)], name) && (len(after) == 0 || !slices.Contains(paperwork(), after[0])) {
			return partial
		}
	}
	return noFit
}

var (
	// These mark the aftermath wherever they stand: "Consequences for billing".
	aftermathAnywhere = []string{"Consequences", "Pros and Cons", "More Information"}

	// These are everyday words too, and name a topic beside any other: "Payment links".
	aftermathAlone      = []string{"Confirmation", "Validation", "Links", "References"}
	aftermathQualifiers = sync.OnceValue(func() []string {
		return match.Stems("confirmation validation links references related further other external useful additional of this decision or")
	})
)

// isAftermath reports whether a subheading of the decision opens something
// other than the decision, such as its consequences or its sources.
func (t title) isAftermath() bool {
	words := t.whole
	if len(t.lead) > 0 {
		words = t.lead
	}
	namesTopic := slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(aftermathQualifiers(), w) })
	return bestFit(t, aftermathAnywhere) != noFit || !namesTopic && bestFit(t, aftermathAlone) != noFit
}

// runInTitle reads a paragraph that starts like a heading: "**Context**", "Decision: …".
func runInTitle(b *block) (title, bool) {
	if b.kind != paragraph || b.depth > 0 {
		return title{}, false
	}
	label, rest := b.raw, ""
	if bold := b.raw[:min(2, len(b.raw))]; bold == "**" || bold == "__" {
		var closed bool
		label, rest, closed = strings.Cut(b.raw[2:], bold)
		if after := strings.TrimLeft(rest, " "); !closed || after != "" && after[0] != ':' && after[0] != '\n' && !strings.HasSuffix(label, ":") {
			return title{}, false
		}
		rest = strings.TrimLeft(rest, " :")
	} else if end := strings.IndexFunc(b.raw, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }); end >= 0 {
		if label, rest = b.raw[:end], b.raw[end+1:]; b.raw[end] != ':' || rest != "" && rest[0] != ' ' && rest[0] != '\n' {
			return title{}, false
		}
	}
	if len(label) < 2 || len(label) > 60 {
		return title{}, false
	}
	t := readTitle(label)
	t.rest = rest // with its markup, until it proves to be a section's
	return t, true
}
