package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
)

// maxRecent is how many documents a template is learned from. A team's habits change, so they are its latest.
const maxRecent = 60

// recent returns the readable documents with the highest numbers or dates, or without those an even sample.
func recent(files []*file) []*file {
	files = slice.Keep(files, func(f *file) bool { return f.fault == "" && !f.stub })
	if len(files) <= maxRecent {
		return files
	}
	numbered := slice.Keep(files, isNumbered)
	if share(files, isNumbered) < nearlyAll {
		return slice.Spread(files, maxRecent)
	}
	slices.SortStableFunc(numbered, func(a, b *file) int {
		first, _ := a.numbering()
		second, _ := b.numbering()
		return cmp.Or(first.Number-second.Number, strings.Compare(records.NameOf(a.name), records.NameOf(b.name)))
	})
	return numbered[max(0, len(numbered)-maxRecent):]
}

// A usage is how a collection's documents use one heading.
type usage struct {
	document.Heading // as it is most often written
	role             role
	documents, of    int
	in               map[*file]bool
	under            map[string]int // how many documents have it below each other heading
	place            float64        // how far down it stands on average, from 0 to 1
	spellings        map[string]int
}

// maxHeadingWords is the length past which a heading is a question of a form, or a sentence.
const maxHeadingWords = 10

// usagesOf counts the files' headings, and returns them in the order in which they usually stand.
// A heading with a number, such as "Option 2", names no section.
func usagesOf(files []*file) []*usage {
	var all []*usage
	byKey := map[string]*usage{}
	for _, f := range files {
		for i, h := range f.headings {
			if h.Key == "" || strings.ContainsAny(h.Key, "0123456789") || strings.Count(h.Text, " ") >= maxHeadingWords {
				continue
			}
			u := byKey[h.Key]
			if u == nil {
				u = &usage{Heading: h, role: meaningOf(h).role, of: len(files), in: map[*file]bool{}, under: map[string]int{}, spellings: map[string]int{}}
				byKey[h.Key], all = u, append(all, u)
			}
			if !u.in[f] {
				u.count(f, h, float64(i)/float64(len(f.headings)))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *usage) int { return cmp.Compare(a.place, b.place) })
	return all
}

func (u *usage) count(f *file, h document.Heading, place float64) {
	u.in[f] = true
	u.documents++
	u.place += (place - u.place) / float64(u.documents)
	for _, parent := range h.Parents {
		u.under[parent]++
	}
	u.spellings[h.Text]++
	if u.spellings[h.Text] > u.spellings[u.Text] {
		u.Text = h.Text
	}
}

// isSubheading reports whether the heading mostly stands below one of these.
func (u *usage) isSubheading(of []*usage) bool {
	return slices.ContainsFunc(of, func(parent *usage) bool { return parent != u && u.under[parent.Key]*2 > u.documents })
}

// standsInFor reports whether the heading is another name for the other's section:
// it has the same role, and documents have one or the other.
func (u *usage) standsInFor(other *usage) bool {
	both := 0
	for f := range u.in {
		if other.in[f] {
			both++
		}
	}
	return u.role == other.role && u.role.isMain() && float64(both) <= fewFiles*float64(u.documents)
}
