package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/words"
)

// A Listed is a lesson, with where it lies and what sets it off.
type Listed struct {
	*lesson.Lesson
	Context string `json:"context"`
	Path    string `json:"path"` // from the store's folder
	InWords string `json:"in_words"`
}

// Found are the lessons that a search finds.
type Found struct {
	Lessons []Listed `json:"lessons"`
	Closest []Listed `json:"closest,omitempty"` // if none has all of the words: those that have the most
}

// Listed describes a file that holds a lesson.
func (c *Catalog) Listed(f *File) Listed {
	return Listed{f.Lesson, c.ContextOf(f).Name, f.Path, f.Lesson.InWords()}
}

// maxClosest is how many lessons are offered when none has all of the words.
const maxClosest = 5

// Find returns the lessons that hold some form of each of the words, by id. Retired ones come last.
func (c *Catalog) Find(query string) Found {
	wanted := words.Stems(query)
	if meaningful := slice.Keep(strings.Fields(query), func(word string) bool { return !substance.IsGrammar(word) }); len(meaningful) > 0 {
		wanted = words.Stems(strings.Join(meaningful, " "))
	}
	var all []Listed
	held := map[*lesson.Lesson]int{}
	for _, f := range slice.Keep(c.files, func(f *File) bool { return f.Lesson != nil }) {
		all = append(all, c.Listed(f))
		held[f.Lesson] = countHeld(wanted, append(f.Lesson.Texts(), c.ContextOf(f).Name))
	}
	last := map[bool]int{false: 1}
	slices.SortStableFunc(all, func(a, b Listed) int {
		return cmp.Or(held[b.Lesson]-held[a.Lesson], last[a.Active]-last[b.Active], strings.Compare(a.ID, b.ID))
	})
	found := Found{Lessons: append([]Listed{}, slice.Keep(all, func(l Listed) bool { return held[l.Lesson] == len(wanted) })...)}
	if len(found.Lessons) == 0 {
		found.Closest = slice.First(slice.Keep(all, func(l Listed) bool { return held[l.Lesson] > 0 }), maxClosest)
	}
	return found
}

// countHeld says how many of the stems some texts have, as words or as parts of names such as instance_types.
func countHeld(stems, texts []string) int {
	if len(stems) == 0 {
		return 0
	}
	joined := strings.Join(texts, " ")
	own := words.Stems(joined + " " + strings.NewReplacer("_", " ", ".", " ", `\b`, " ", `\s`, " ").Replace(joined))
	return len(slice.Keep(stems, func(stem string) bool { return slices.Contains(own, stem) }))
}
