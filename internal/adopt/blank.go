package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

var (
	placeOfTemplates = text.LazyRegexp(`(?i)^[^/]*template\.\w+$|(?:^|/)(?:templates|vorlagen|modèles|plantillas|[^/]*-template)/`)
	nameWord         = text.LazyRegexp(`\pL+`)
	formOfAForge     = text.LazyRegexp(`(?i)(?:issue|request)_template`)
)

// mayBeBlank reports whether a file may be an unfilled template. Its headings decide whose it is.
func mayBeBlank(name string) bool {
	if formOfAForge().MatchString(name) {
		return false
	}
	if records.IsTemplate(name) {
		return true
	}
	// Elsewhere the word is a topic, unless it ends a name in the top folder, or names a folder of templates.
	return !strings.ContainsAny(path.Base(name), "123456789") && placeOfTemplates().MatchString(name)
}

// The points that a blank gets on top of its headings' likeness, which is at most 1.
const (
	pointsForHome   = 0.5 // it lies among the records
	pointsForSyntax = 0.25
	pointsPerWord   = -0.25 // in its name: "testing-template" is for a part of what "template" is for
)

// blanksFor returns the unfilled templates that a collection's documents were made from, the main one
// first. One that lies elsewhere must have most of the headings that half of the documents have.
func blanksFor(c *collection, headings []*usage, blanks []*file) []*file {
	var usual []string
	for _, u := range headings {
		if u.documents*2 >= u.of {
			usual = append(usual, u.Key)
		}
	}
	points := map[*file]float64{}
	blanks = slice.Keep(blanks, func(blank *file) bool {
		keys := keysOf(blank)
		shared := len(slice.Keep(usual, func(key string) bool { return keys[key] }))
		atHome := source.Within(path.Dir(blank.name), c.home) && c.home != "." || path.Dir(blank.name) == c.home
		points[blank] = float64(shared+1)/float64(len(usual)+len(keys)-shared+1) + pointsPerWord*float64(len(nameWord().FindAllString(path.Base(blank.name), -1)))
		if atHome {
			points[blank] += pointsForHome
		}
		if len(c.files) > 0 && strings.EqualFold(path.Ext(blank.name), path.Ext(c.files[0].name)) {
			points[blank] += pointsForSyntax
		}
		isLike := shared >= minRoles && shared*2 > len(usual)
		isTheirs := atHome && records.IsTemplate(blank.name) && len(keys) > 0 && (shared > 0 || len(usual) == 0)
		return isLike || isTheirs || blank.name == c.Blank
	})
	slices.SortStableFunc(blanks, func(a, b *file) int { return cmp.Compare(points[b], points[a]) })
	return blanks
}

func keysOf(f *file) map[string]bool {
	keys := map[string]bool{}
	for _, h := range f.headings {
		keys[h.Key] = true
	}
	return keys
}
