package learn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// This file proves a lesson on the fix that it comes from.

// What fixed_by may say in place of a commit. Neither is stored.
const (
	Uncommitted = "uncommitted" // the working tree's change
	noFix       = "none"        // forget the commit
)

// A fix is a change that mended a bug. For the working tree's, the commit is the zero one.
type fix struct {
	gitrepo.CommitInfo
	source.Change
	close func()
}

func (f *fix) name() string { return cmp.Or(string(f.Hash), Uncommitted) }

// FixInWords names what a lesson's fixed_by does, within a sentence.
func FixInWords(fixedBy string) string {
	if fixedBy == Uncommitted {
		return "the uncommitted fix"
	}
	return gitrepo.Hash(fixedBy).Short()
}

// openFix reads the change that a revision made. A merge is taken as all that it brought to its first parent.
func (p past) openFix(rev string) (*fix, error) {
	if p.Replay == nil {
		return nil, hint.Errorf("fixed_by names a fix, and there is no repository here to find it in").Fix("learn from inside that repository, or leave it out")
	} else if rev == Uncommitted {
		return p.openUncommitted()
	}
	commit, err := p.Place.Resolve(rev)
	if err != nil {
		remedy := `check the hash, or fetch the commit; "uncommitted" names the working tree's change`
		if p.Place.Shallow() {
			remedy = "this clone is shallow; " + unshallow
		}
		return nil, hint.Errorf("fixed_by is %s, which names no commit in this clone; nothing was written", text.Quote(rev)).Fix("%s", remedy)
	}
	made, closeIt, err := p.changeOf(commit)
	if err == nil && made.Parent() == "" {
		closeIt()
		err = hint.Errorf("commit %s is the first one, so it mended nothing; nothing was written", commit.Short()).Fix("name the commit that mended the bug")
	}
	return &fix{made.CommitInfo, made.Change, closeIt}, err
}

func (p past) openUncommitted() (*fix, error) {
	head, err := source.Head(p.Place.Repo)
	if err != nil {
		return nil, err
	}
	change, err := source.Compare(head, source.Working(p.Place.Root, p.Place.Repo))
	if err == nil && (len(change.Edits) == 0 || p.From == "") {
		err = hint.Errorf("nothing that is committed has an uncommitted fix; nothing was written").Fix("if the fix is committed, name that commit, as in HEAD")
	}
	if err != nil {
		head.Close()
	}
	return &fix{Change: change, close: head.Close}, err
}

// fixes are those that a learn names, by what their lessons then have as fixed_by.
type fixes map[string]*fix

func (all fixes) close() {
	for _, f := range all {
		f.close()
	}
}

// resolveFixes opens each fixed_by that a learn gives, and replaces it with its full hash. A new lesson that has no statement gets the commit's subject.
func (p past) resolveFixes(edits []lesson.Edit, known *catalog.Catalog) (fixes, error) {
	all := fixes{}
	for i, edit := range edits {
		if edit.FixedBy == noFix {
			edit.FixedBy, edits[i].Sets = "", append(edit.Sets, "fixed_by")
		}
		if edit.FixedBy == "" {
			continue
		}
		isNew := cmp.Or(known.LessonFile(edit.ID), known.LessonSaying(edit.Statement)) == nil
		if isNew && !edit.OnCode() {
			return all, errNoPattern(edit.FixedBy)
		}
		f, err := p.openFix(edit.FixedBy)
		if err != nil {
			return all, err
		}
		if same := all[f.name()]; same != nil {
			same.close()
		}
		all[f.name()], edit.FixedBy = f, f.name()
		if isNew && edit.Statement == "" {
			edit.Statement = f.Subject
		}
		if isNew && edit.Statement == "" {
			return all, hint.Errorf("%w", lesson.Incomplete{"statement"}).Fix("an uncommitted fix has no subject to take, so say what broke")
		}
	}
	return all, nil
}

func errNoPattern(rev string) error {
	return hint.Errorf("the lesson has no pattern to prove on the fix, and multidim does not guess one; nothing was written").
		Fix("give it adds, removes or paths; `multidim learn --fixed-by %s --brief` prints the fix, and a guide to wording them", text.ShellWord(text.OneLine(rev)))
}

// A Proof says how a lesson fares on its fix.
type Proof struct {
	FixedBy      string         `json:"fixed_by"`
	CaughtUpWith string         `json:"caught_up_with,omitempty"` // the earlier commit that it fires on, if the fix only added what that one lacked
	BothWays     bool           `json:"fires_on_fix,omitempty"`   // as a lesson of touches or of paths alone must
	Places       []lesson.Place `json:"places"`                   // the first few

	// Cleared is a sample of the matches in today's code that `unless` drops. One that is too loose hides bugs, and still passes the proof.
	Cleared      []lesson.Place `json:"cleared,omitempty"`
	ClearedCount int            `json:"cleared_count,omitempty"`
}

// addFixes tries each lesson on the fix that the learn gives it. It tries a stored fix again if the learn changes what sets its lesson off.
func (proved *proofs) addFixes(p past, files []*catalog.File, given fixes, known *catalog.Catalog) error {
	proved.onFix = map[string]*Proof{}
	for _, file := range slice.Keep(files, func(f *catalog.File) bool { return f.Lesson != nil && f.Lesson.FixedBy != "" }) {
		tried, f := file.Lesson, given[file.Lesson.FixedBy]
		isAgain := f == nil
		if old := known.LessonFile(tried.ID); isAgain && (!tried.Active || old == nil || old.Lesson.FiresOnWhat() == tried.FiresOnWhat()) {
			continue
		}
		if isAgain {
			stored, err := p.openFix(tried.FixedBy)
			if err != nil {
				proved.notices = append(proved.notices, fmt.Sprintf("lesson %s was not proved again, since this clone lacks its fix %s", text.Quote(tried.ID), FixInWords(tried.FixedBy)))
				continue
			}
			defer stored.close()
			f = stored
		}
		proof, err := p.prove(tried, f)
		if err != nil && isAgain {
			return hint.Errorf("%w", err).Fix("%s. If the code has moved on since that fix, set fixed_by to %s: --fixed-by %[2]s", hint.Of(err), noFix)
		} else if err != nil {
			return err
		}
		proved.onFix[tried.ID], proved.notices = proof, append(proved.notices, p.noticesOn(tried, proof, f, known)...)
	}
	return nil
}

// placesIn returns where a lesson matches in a change. A file that could not be read proves nothing.
func (p past) placesIn(l *lesson.Lesson, change source.Change) (matched, unread []lesson.Place, err error) {
	fired, err := p.Set(l).OnChange(change)
	for _, f := range fired {
		matched = slice.Keep(f.Places, func(place lesson.Place) bool { return place.Unread == "" })
		unread = slice.Without(f.Places, matched)
	}
	return matched, unread, err
}

func (p past) prove(l *lesson.Lesson, f *fix) (*Proof, error) {
	if !l.OnCode() {
		return nil, errNoPattern(f.name())
	}
	undone, unread, undoneErr := p.placesIn(l, f.Undone())
	onFix, _, fixErr := p.placesIn(l, f.Change)
	if err := cmp.Or(undoneErr, fixErr); err != nil {
		return nil, err
	}
	proof := &Proof{FixedBy: f.name(), Places: slice.First(undone, maxQuoted), BothWays: len(onFix) > 0}
	id, shown := text.Quote(l.ID), FixInWords(f.name())
	switch {
	case len(undone) == 0 && len(unread) > 0:
		return nil, hint.Errorf("lesson %s cannot be proved on %s, since %s; nothing was written", id, text.OneLine(unread[0].Path), unread[0].Unread).
			Fix("leave fixed_by out, and give the mistake as a fires_on example")
	case len(undone) == 0 && !p.findCaughtUp(l, f, proof):
		return nil, hint.Errorf("lesson %s does not fire when %s is undone, so it would not stop the same bug; nothing was written", id, shown).
			Fix("%s", p.whyNotUndone(l, f, onFix))
	case proof.BothWays && (len(l.Without) > 0 || l.ReadsLines() && len(l.Touches) == 0):
		return nil, hint.Errorf("lesson %s also fires on %s itself, so it cannot tell the bug from its mend; nothing was written", id, shown).
			Fix("it matches %s. Put what makes that code right under unless, or narrow the pattern", quotePlaces(onFix))
	}
	return proof, nil
}

// findCaughtUp looks for the last commit before the fix that lacked what the fix brings, for a lesson on something missing from a change.
func (p past) findCaughtUp(l *lesson.Lesson, f *fix, proof *Proof) bool {
	bringsIt := func(e source.Edit) bool { return len(l.Without) == 0 || pattern.NewPaths(l.Without).Takes(e.Name) }
	if !l.NeedsWholeChange() || !slices.ContainsFunc(f.Edits, bringsIt) {
		return false
	}
	before := *p.Replay
	before.From = cmp.Or(f.Parent(), p.From)
	replayed, _ := before.Run(l) // what cannot be read proves nothing
	for _, c := range slice.First(replayed.Fired[l], 1) {
		proof.CaughtUpWith, proof.Places = c.Hash, []lesson.Place{c.Place}
	}
	return proof.CaughtUpWith != ""
}

func (p past) whyNotUndone(l *lesson.Lesson, f *fix, onFix []lesson.Place) string {
	switch {
	case len(onFix) > 0:
		return "it fires on the fix instead, at " + quotePlaces(onFix) + ". Describe the bug under adds, and the mend under unless. " +
			"If this commit caused the bug, give it as caused_by"
	case len(l.Without) > 0:
		return "the fix must change a file of `without`, and some commit before it must change one of `paths` alone"
	}
	return p.whyMissed(l, f.Undone(), "undoing the fix")
}

// noticesOn says what is weak about a proof, and names the older lessons that fire on the same lines.
func (p past) noticesOn(l *lesson.Lesson, proof *Proof, f *fix, known *catalog.Catalog) (notices []string) {
	if proof.BothWays {
		notices = append(notices, fmt.Sprintf("lesson %s fires on the fix too, as one with touches or with paths alone always does; "+
			"with adds and unless it could tell the bug from its mend", text.Quote(l.ID)))
	}
	if known.LessonFile(l.ID) != nil {
		return notices
	}
	older, _ := p.Set(known.Lessons().From(lesson.Base)...).OnChange(f.Undone()) // it has just been read
	isProved := func(other *lesson.Lesson, place lesson.Place) bool {
		return other.ReadsLines() == l.ReadsLines() && slices.ContainsFunc(proof.Places, func(own lesson.Place) bool { return own.Path == place.Path && own.Digest == place.Digest })
	}
	for _, same := range slice.First(lesson.KeepPlaces(older, isProved), shownOfCommit) {
		id := text.ShellWord(text.OneLine(same.Lesson.ID))
		notices = append(notices, fmt.Sprintf("lesson %s already fires on the same code; if they are one lesson, keep that one, and update it with `multidim learn --id %s`", text.Quote(same.Lesson.ID), id))
	}
	return notices
}

// withoutUncommitted returns the edits as they are stored. An uncommitted fix has no hash to keep.
func withoutUncommitted(edits []lesson.Edit) []lesson.Edit {
	return slice.Map(edits, func(edit lesson.Edit) lesson.Edit {
		if edit.FixedBy == Uncommitted {
			edit.Lesson = edit.Clone()
			edit.FixedBy, edit.Sets = "", append(edit.Sets, "fixed_by")
		}
		return edit
	})
}
