package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Query narrows a listing.
type Query struct {
	Context string
	Words   string // all of them must occur in the context or the lesson
	Cursor  string
	Budget  int // about how many bytes a page may take; 0 for no limit
}

// A Listing is one page of what a catalog knows.
type Listing struct {
	Contexts     []Context `json:"contexts"`
	NextCursor   string    `json:"next_cursor,omitempty"`
	ContextsLeft int       `json:"contexts_left,omitempty"`
	LessonsLeft  int       `json:"traps_left,omitempty"`
}

// List returns the contexts and lessons that q asks for, built-in contexts first.
func (c *Catalog) List(q Query) (Listing, error) {
	own := len(c.Contexts) - len(builtInOrder)
	contexts := slices.Concat(c.Contexts[own:], c.Contexts[:own])
	if strings.TrimSpace(q.Context) != "" {
		context, err := c.Context(q.Context)
		if err != nil {
			return Listing{}, err
		}
		contexts = []*Context{context}
	}
	var fromContext, fromLesson int
	if _, err := fmt.Sscanf(q.Cursor, "%d.%d", &fromContext, &fromLesson); q.Cursor != "" && (err != nil || fromContext < 0 || fromLesson < 0) {
		return Listing{}, hint.Errorf("cursor %s is not one that a listing gave", text.Quote(q.Cursor)).
			Fix("pass next_cursor as it came, or leave it out")
	}
	listing, words := Listing{Contexts: []Context{}}, words.Stems(q.Words)
	room := cmp.Or(q.Budget, math.MaxInt)
	for i := fromContext; i < len(contexts); i++ {
		shown, ok := contexts[i].matching(words)
		if !ok {
			continue
		}
		lessons, next := shown.Lessons, 0
		if i == fromContext {
			next = min(fromLesson, len(lessons))
		}
		shown.Lessons, shown.Axes = []*lesson.Lesson{}, withLists(shown.Axes)
		// A page takes one context, and a context one lesson, however large they are.
		onPage := listing.NextCursor == "" && (len(listing.Contexts) == 0 || sizeOf(shown) < room)
		if onPage {
			room -= sizeOf(shown)
			for ; next < len(lessons) && (len(shown.Lessons) == 0 || room > 0); next++ {
				shown.Lessons = append(shown.Lessons, lessons[next])
				room -= sizeOf(lessons[next])
			}
			listing.Contexts = append(listing.Contexts, shown)
		} else {
			listing.ContextsLeft++
		}
		listing.LessonsLeft += len(lessons) - next
		if listing.NextCursor == "" && (!onPage || next < len(lessons)) {
			listing.NextCursor = fmt.Sprintf("%d.%d", i, next)
		}
	}
	return listing, nil
}

// matching returns the context whole if it holds the words, or else with the lessons that do.
func (c *Context) matching(wanted []string) (Context, bool) {
	holds := func(texts []string) bool { return countHeld(wanted, texts) == len(wanted) }
	shown := *c
	if len(wanted) == 0 || holds(append([]string{c.Name, c.Description}, c.Keywords...)) {
		return shown, true
	}
	shown.Axes = nil
	shown.Lessons = slices.DeleteFunc(slices.Clone(c.Lessons), func(t *lesson.Lesson) bool {
		return !holds(t.Texts())
	})
	return shown, len(shown.Lessons) > 0
}

// sizeOf returns how many bytes a context or a lesson takes in a reply.
func sizeOf(v any) int {
	written, _ := json.Marshal(v)
	return len(written)
}
