package document

import (
	"slices"
	"strings"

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
	aside     = lazyRegexp(`\{#[^}]*\}|\([^()]*\)|\[[^\[\]]*\]|:[a-z0-9_+-]+:`)
	numbering = lazyRegexp(`^[^\pL\d]*(?:(?i:section|part|step|chapter) )?(?:\d+(?:\.\d+)*[.):]?|[IVX]+[.):]|[A-Za-z][.)])\s*(?:[-–—] )?`)
	conjoiner = lazyRegexp(`(?i)\s+(?:and|or)\s+|\s*[&/,+]\s*`)
	leadEnd   = lazyRegexp(`\s*[:：]\s*|\s+[-–—]\s+`)
)

func stemsOf(s string) []string {
	return slices.DeleteFunc(text.Stems(s), func(w string) bool { return w == "the" || w == "and" || w == "our" })
}

func readTitle(s string) title {
	s = text.Clip(s, 300)
	if bare := aside().ReplaceAllString(s, " "); len(text.Stems(bare)) > 0 {
		s = bare
	}
	s = numbering().ReplaceAllString(s, "")
	t := title{whole: stemsOf(s)}
	if cut := leadEnd().FindStringIndex(s); cut != nil && cut[1] < len(s) {
		t.lead, t.rest, s = stemsOf(s[:cut[0]]), s[cut[1]:], s[:cut[0]]
	}
	if parts := conjoiner().Split(s, 4); len(parts) > 1 {
		for _, part := range parts {
			t.parts = append(t.parts, stemsOf(part))
		}
	}
	return t
}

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
		if slices.Equal(t.whole[i:i+len(name)], name) {
			return partial
		}
	}
	return noFit
}

// runInLabel is a paragraph that starts like a heading: "**Context**", "Decision: …".
var runInLabel = lazyRegexp(`^(?:\*\*|__)([^*_\n]{2,60})(?:\*\*|__)\s*(?::|\n|$)|^(?:\*\*|__)([^*_\n]{2,60}):(?:\*\*|__)|^(\pL[\pL ]{1,40}):(?:\s|$)|^(\pL[\pL ]{1,40})$`)

func runInTitle(b *block) (title, bool) {
	if b.kind != paragraph || b.depth > 0 {
		return title{}, false
	}
	m := runInLabel().FindStringSubmatch(b.raw[:min(len(b.raw), 80)])
	if m == nil {
		return title{}, false
	}
	t := readTitle(strings.Join(m[1:], ""))
	t.rest = strings.TrimSpace(b.inline.plain(b.raw[len(m[0]):]))
	return t, true
}
