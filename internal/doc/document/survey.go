package document

import (
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/slice"
)

// A Heading is one heading of a design document, as needed to compare it with those of others.
type Heading struct {
	Text    string   // without its number, its decoration, and what follows a colon
	Key     string   // equal for headings that open the same section
	Names   []string // the keys of all that it answers to: its parts, its second name, and those in English
	Parents []string // the keys of the headings that it lies under
}

// HeadingKey returns the key of a heading that is written without decoration.
func HeadingKey(heading string) string { return strings.Join(stemsOf(heading), " ") }

// Headings returns a design document's headings in order, without its title.
func (d *Document) Headings() []Heading {
	if d.page == nil {
		return nil
	}
	spans := slice.Keep(d.page.headings, func(sp span) bool { return sp.level != runInLevel })
	// A first heading at the level of the next ones may be a section. If it is the title, no other document has it.
	if len(spans) > 0 && spans[0].head == d.page.title && spans[0].end == len(d.page.Blocks) {
		spans = spans[1:]
	}
	var headings []Heading
	for i, sp := range spans {
		h := Heading{Text: strings.TrimFunc(sp.bare, isDecoration)}
		h.Key = HeadingKey(h.Text)
		for _, name := range slices.Concat([][]string{sp.whole, sp.lead}, sp.english, sp.parts, sp.asides) {
			h.Names = append(h.Names, strings.Join(name, " "))
		}
		for above := i - 1; above >= 0; above-- {
			if spans[above].level < sp.level {
				h.Parents = append(slices.Clone(headings[above].Parents), headings[above].Key)
				break
			} else if spans[above].level == sp.level {
				h.Parents = headings[above].Parents
				break
			}
		}
		headings = append(headings, h)
	}
	return headings
}

func isDecoration(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '?' && !unicode.Is(unicode.Mc, r)
}
