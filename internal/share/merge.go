package share

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A Merge brings into a store what the other side has changed between Was and Now.
type Merge struct {
	Ours     *catalog.Catalog
	Was, Now []Item

	// Takes says whether something new is wanted. What was taken before is followed wherever it goes. Nil takes all.
	Takes func(Item) bool

	KeepLocal bool     // where the two sides disagree, the update is declined
	Reset     []string // the ids of the lessons to take as they are there, whatever is here

	Others []Other

	// OnceHad reports whether the other side has ever had a lesson as it is here. It may be nil.
	OnceHad func(Item, *lesson.Lesson) bool

	// NoRecord says that lessons were taken before, and nobody knows which. Peers says that the other side is a clone of this store.
	NoRecord, Peers bool
}

// Other is another source of the store.
type Other struct {
	Taken
	Now []Item // all that it has, if it is being updated too
}

// A Result is what a merge would do. With conflicts, it must not be carried out.
type Result struct {
	Files     map[string][]byte // by path; nil removes one
	Taken     []Item            // the base of the next merge
	Conflicts []string
	Pending   []string // the updates that cannot come, and why; the next merge tries again
	Notices   []string
	WasReset  []string
}

type merging struct {
	Merge
	Result
	pathOf map[string]string // of each lesson, by its id, as the merge leaves it so far
	others map[string][]held // by idea
}

// held is a lesson as another source has it.
type held struct {
	url    string
	lesson *lesson.Lesson
}

// An update is one file in up to three versions.
type update struct {
	was, now *Item
	ours     *catalog.File
}

// Run works the merge out, and changes nothing.
func (m Merge) Run() Result {
	g := &merging{Merge: m, Result: Result{Files: map[string][]byte{}}, pathOf: map[string]string{}, others: map[string][]held{}}
	for _, f := range slice.Keep(m.Ours.Files(), func(f *catalog.File) bool { return f.Lesson != nil }) {
		g.pathOf[words.NameKey(f.Lesson.ID)] = f.Path
	}
	for _, other := range m.Others {
		taken := slice.Keep(other.Items, func(it Item) bool { return it.isShared() && !it.Declined })
		became := follow(slice.Map(taken, Item.mark), slice.Map(other.Now, Item.mark), always)
		for i, it := range taken {
			h := held{other.URL, it.file.Lesson}
			if became[i] >= 0 {
				h.lesson = other.Now[became[i]].file.Lesson
			}
			if became[i] >= 0 || other.Now == nil {
				g.others[it.file.Idea()] = append(g.others[it.file.Idea()], h)
			}
		}
	}
	for _, u := range m.updates() {
		g.apply(u)
	}
	return g.Result
}

// updates lines the three sides up. Removals come first and new files last, so that a name is free before it is needed.
func (m Merge) updates() []update {
	became := follow(slice.Map(m.Was, Item.mark), slice.Map(m.Now, Item.mark), func(old, _ int) bool { return !m.Was[old].Gone })
	here := findHere(m.Was, m.Ours, func(it Item, f *catalog.File) bool { return m.Peers || stillResembles(it, f) })
	var removed, kept []update
	isFollowed, isClaimed := make([]bool, len(m.Now)), map[*catalog.File]bool{}
	for i := range m.Was {
		isClaimed[here[i]] = true
		if became[i] < 0 {
			removed = append(removed, update{&m.Was[i], nil, here[i]})
		} else {
			kept, isFollowed[became[i]] = append(kept, update{&m.Was[i], &m.Now[became[i]], here[i]}), true
		}
	}
	var added []Item
	for i, it := range m.Now {
		if !isFollowed[i] && (m.Takes == nil || m.Takes(it)) {
			added = append(added, it)
		}
	}
	// A lesson of ours that they now have too is adopted.
	for i, same := range findHere(added, m.Ours, func(it Item, f *catalog.File) bool { return m.NoRecord && stillResembles(it, f) }) {
		if isClaimed[same] {
			same = nil
		}
		kept = append(kept, update{nil, &added[i], same})
	}
	return append(removed, kept...)
}

func (u update) item() *Item { return cmp.Or(u.now, u.was) }

func (g *merging) apply(u update) {
	isReset := u.item().isLesson() && slices.ContainsFunc(g.Reset, func(id string) bool {
		isMeant := words.SameName(id, u.item().file.Lesson.ID) || u.ours != nil && words.SameName(id, u.ours.Lesson.ID)
		if isMeant {
			g.WasReset = append(g.WasReset, id)
		}
		return isMeant
	})
	switch {
	case u.now == nil:
		g.remove(u, isReset)
	case isReset:
		g.write(u, u.now.data(), true)
	case u.was != nil && u.was.Text == u.now.Text && u.was.key() == u.now.key():
		g.take(u, u.ours)
	case u.ours == nil && u.was != nil:
		g.stayDeleted(u)
	case u.ours == nil:
		g.add(u)
	default:
		g.join(u)
	}
}

// data keeps the other side's own bytes, where they are at hand.
func (it *Item) data() []byte { return it.file.Data }

func (g *merging) remove(u update, isReset bool) {
	if u.ours == nil && u.was.isLesson() && !u.was.Declined && !isReset {
		gone := *u.was
		gone.Gone = true
		g.Taken = append(g.Taken, gone)
		return
	}
	if u.ours == nil || u.was.Gone || u.ours.Lesson != nil && len(g.others[u.ours.Idea()]) > 0 {
		return
	}
	left, conflicts := g.threeWay(u, u.was.data(), nil)
	if len(conflicts) > 0 && !isReset {
		g.disagree(u, conflicts)
		return
	}
	if len(strings.TrimSpace(string(left))) == 0 || isReset {
		left = nil
	}
	g.put(u.ours, u.ours.Path, left)
}

func (g *merging) stayDeleted(u update) {
	switch isEdited := u.was.Text != u.now.Text; {
	case isEdited && g.Peers && u.now.isLesson():
		g.disagree(u, []string{fmt.Sprintf("%s: one side removes lesson %s, and the other changed it", g.pathFor(u.now), text.Quote(u.now.file.Lesson.ID))})
		return
	case isEdited && g.Peers:
		left, conflicts := catalog.Merge(g.Ours.Settings.Contexts, g.pathFor(u.now), u.was.data(), []byte{}, u.now.data())
		g.Conflicts, g.Files[g.pathFor(u.now)] = append(g.Conflicts, conflicts...), left
	case isEdited && !u.was.Declined:
		g.notice("%s was deleted here, and stays deleted", g.pathFor(u.now))
	}
	g.take(u, nil)
}

// add leaves out the very same lesson that the team had from another source, and has deleted.
func (g *merging) add(u update) {
	if u.now.isLesson() && len(g.others[u.now.file.Idea()]) > 0 && g.rival(u.now.file, u.now.file) == "" {
		g.take(u, nil)
		return
	}
	g.write(u, u.now.data(), true)
}

// join merges their edits with ours.
func (g *merging) join(u update) {
	var base []byte
	switch {
	case u.was != nil:
		base = u.was.data()
	case u.ours.Lesson != nil && g.OnceHad != nil && differ(u.ours, u.now.file) && g.OnceHad(*u.now, u.ours.Lesson):
		base = u.ours.Data
	}
	merged, conflicts := g.threeWay(u, base, u.now.data())
	if base == nil && u.ours.Lesson != nil && !g.Peers && len(conflicts) == 0 && differ(u.ours, u.now.file) {
		if g.NoRecord || catalog.BothHaveOwnEntries(u.ours.Lesson, u.now.file.Lesson) {
			conflicts = []string{u.ours.Path + ": it differs from theirs, and no version that both had is known"}
		}
	}
	f, rival := g.parse(u.ours.Path, merged), g.rival(u.ours, u.now.file)
	if len(conflicts) == 0 && f.Problem != nil {
		conflicts = []string{"with both sides' edits, " + f.Problem.Error()}
	} else if len(conflicts) == 0 && rival != "" && differ(u.ours, u.now.file) {
		conflicts = []string{u.ours.Path + ": " + text.OneLine(rival) + " has this lesson too, and the two differ"}
	}
	switch {
	case len(conflicts) == 0:
		g.write(u, merged, u.was != nil && (g.Peers || sameText(u.ours.Data, base)))
	case base == nil && u.ours.Layer != nil && !g.Peers: // two stores may well describe one context in other words
		g.notice("kept as it is here: %s", strings.Join(conflicts, "; "))
		g.take(u, u.ours)
	case g.KeepLocal && base != nil && f.Lesson != nil && rival == "": // the keys that only they changed still come
		g.notice("kept as it is here: %s", strings.Join(conflicts, "; "))
		g.write(u, merged, false)
	default:
		g.disagree(u, conflicts)
	}
}

// rival returns another source that has the lesson in another version, or "".
func (g *merging) rival(ours, theirs *catalog.File) string {
	if ours.Lesson == nil {
		return ""
	}
	for _, h := range slices.Concat(g.others[ours.Idea()], g.others[theirs.Idea()]) {
		if differs, _ := catalog.CompareLessons(h.lesson, theirs.Lesson); differs {
			return h.url
		}
	}
	return ""
}

func (g *merging) threeWay(u update, base, theirs []byte) ([]byte, []string) {
	if base != nil && sameText(u.ours.Data, base) {
		return theirs, nil
	}
	return catalog.Merge(g.Ours.Settings.Contexts, u.ours.Path, base, u.ours.Data, theirs)
}

func sameText(a, b []byte) bool {
	first, _ := text.Decode(a)
	second, _ := text.Decode(b)
	return first.Text == second.Text
}

func differ(a, b *catalog.File) bool {
	differs, _ := catalog.CompareLessons(a.Lesson, b.Lesson)
	return differs
}

func (g *merging) disagree(u update, conflicts []string) {
	if !g.KeepLocal {
		g.Conflicts = append(g.Conflicts, conflicts...)
		g.keepBase(u)
		return
	}
	g.notice("kept as it is here: %s", strings.Join(conflicts, "; "))
	if u.now != nil {
		g.take(u, u.ours)
	}
}

func (g *merging) notice(format string, args ...any) {
	g.Notices = append(g.Notices, text.OneLine(fmt.Sprintf(format, args...)))
}

// take makes their version the base of the next merge. here is the file that it now is in this store, or nil.
func (g *merging) take(u update, here *catalog.File) {
	it := *u.now
	if here == nil && u.was != nil {
		it.Declined = u.was.Declined
	}
	if here != nil && here.Lesson != nil && here.Lesson.ID != it.file.Lesson.ID {
		it.Here = here.Lesson.ID
	}
	if here != nil && here.Lesson != nil && here.Idea() != it.file.Idea() {
		it.HereSays = here.Lesson.Statement
	}
	g.Taken = append(g.Taken, it)
}

func (g *merging) keepBase(u update) {
	if u.was != nil {
		g.Taken = append(g.Taken, *u.was)
	}
}
