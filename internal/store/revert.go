package store

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// Revert commits the undoing of what one commit did to the store, or with an id, to that lesson. What was learned since stays.
func (s *Store) Revert(ctx context.Context, rev, id string) (Written, error) {
	place, err := s.Place()
	if err != nil {
		return Written{}, err
	}
	commit, err := place.Resolve(rev)
	if err != nil {
		return Written{}, hint.Errorf("%w", err).Fix("the store's history lists its commits: `multidim log`, or multidim_history")
	}
	return s.commit(ctx, "", func(d *draft) error {
		if shared, err := place.MergeBase(commit, d.base.Commit); err != nil || shared != commit {
			return cmp.Or(err, hint.Errorf("commit %s is not part of this branch", commit.Short()).Fix("switch to a branch that has it"))
		}
		info, err := d.base.Tree.Show(commit)
		if err != nil {
			return err
		}
		d.subject = fmt.Sprintf("Revert %s: %s", commit.Short(), info.Subject)
		if id != "" {
			d.subject = fmt.Sprintf("Revert lesson %s of %s: %s", id, commit.Short(), info.Subject)
		}
		r := reverting{draft: d, commit: commit, id: id}
		if err := r.findLayouts(place, info.Parent()); err != nil {
			return err
		}
		return r.plan()
	})
}

// A layout is where one commit keeps the store.
type layout struct {
	tree     *gitrepo.Tree // of the whole repository
	folder   string        // the store's, from the repository's root
	contexts string        // from the store's folder
}

func layoutAt(tree *gitrepo.Tree, folder string) (layout, error) {
	store, err := tree.Folder(folder)
	if err != nil {
		return layout{}, err
	}
	settings, _ := catalog.LoadSettings(store)
	return layout{tree, folder, settings.Contexts}, nil
}

func (l layout) lessons() string { return path.Join(l.folder, l.contexts) }

// reverting is one revert being planned. Its files go by the names that they have now.
type reverting struct {
	*draft
	commit            gitrepo.Hash
	id                string // of the one lesson to undo, or ""
	before, made, now layout // in the commit's parent, the commit, and the branch
}

// in returns the version that a store file of today has in a layout.
func (r *reverting) in(l layout, name string) version {
	if below, ok := strings.CutPrefix(name, r.now.contexts+"/"); ok {
		return version{l.tree, path.Join(l.lessons(), below)}
	}
	return version{l.tree, path.Join(l.folder, name)}
}

func (r *reverting) findLayouts(place Place, parent gitrepo.Hash) error {
	before, beforeErr := r.base.Tree.At(parent)
	made, madeErr := r.base.Tree.At(r.commit)
	if err := cmp.Or(beforeErr, madeErr); err != nil {
		return err
	}
	folder, err := formerFolder(before, made, place.Folder)
	r.before, beforeErr = layoutAt(before, folder)
	r.made, madeErr = layoutAt(made, place.Folder)
	r.now = layout{r.base.Tree, place.Folder, r.catalog.Settings.Contexts}
	return cmp.Or(err, beforeErr, madeErr)
}

// formerFolder returns the folder from which a commit moved the store to folder, or else folder itself.
func formerFolder(before, made *gitrepo.Tree, folder string) (string, error) {
	had, hadErr := before.Blob(path.Join(folder, catalog.SettingsFile))
	has, hasErr := made.Blob(path.Join(folder, catalog.SettingsFile))
	if had.Hash != "" || has.Hash == "" {
		return folder, cmp.Or(hadErr, hasErr)
	}
	changes, err := before.Changes(made)
	for _, c := range changes {
		if path.Base(c.Path) == catalog.SettingsFile && c.New.Hash == "" && (had.Hash == "" || c.Old.Hash == has.Hash) {
			folder, had.Hash = path.Dir(c.Path), c.Old.Hash
		}
	}
	return folder, err
}

// changed lists the store files, settings included, that the commit changed. With all it adds every other.
func (r *reverting) changed(all bool) ([]string, error) {
	changes, err := changedFiles(version{r.before.tree, r.before.lessons()}, version{r.made.tree, r.made.lessons()}, r.now.contexts)
	names := slice.Map(changes, func(c gitrepo.Change) string { return c.Path })
	if r.id != "" {
		return slice.Keep(names, r.holdsLesson), err
	}
	for _, name := range []string{catalog.SettingsFile, catalog.LockFile} {
		old, oldErr := r.before.tree.Blob(path.Join(r.before.folder, name))
		now, nowErr := r.made.tree.Blob(path.Join(r.made.folder, name))
		if all && r.has(name) || old != now {
			names = append(names, name)
		}
		err = cmp.Or(err, oldErr, nowErr)
	}
	if all {
		for _, f := range r.catalog.Files() {
			names = append(names, f.Path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (r *reverting) has(name string) bool {
	blob, _ := r.now.tree.Blob(path.Join(r.now.folder, name))
	return blob.Hash != ""
}

// holdsLesson reports whether a file was the lesson that is meant before the commit or after it, under whichever id.
func (r *reverting) holdsLesson(name string) bool {
	ours := r.catalog.LessonFile(r.id)
	return slices.ContainsFunc([]layout{r.before, r.made}, func(l layout) bool {
		data, _ := l.tree.Content(r.in(l, name).path) // then it is no lesson
		f := catalog.ParseFile(r.now.contexts, name, data)
		return f.Lesson != nil && (words.SameName(f.Lesson.ID, r.id) || ours != nil && ours.Idea() == f.Idea())
	})
}

func (r *reverting) leaveToGit(what string) error {
	return hint.Errorf("commit %s cannot be undone here, since %s; nothing was written", r.commit.Short(), text.OneLine(what)).Fix("use `git revert`")
}

func (r *reverting) plan() error {
	moves := r.before.lessons() != r.now.lessons() && r.before.lessons() != r.made.lessons() || r.before.folder != r.now.folder
	moves = moves && r.id == ""
	names, err := r.changed(moves)
	if err != nil {
		return err
	} else if len(names) == 0 && r.id != "" {
		return hint.Errorf("commit %s did not change a lesson %s", r.commit.Short(), text.Quote(r.id)).Fix("`multidim log` lists the lessons that each commit changed")
	} else if len(names) == 0 {
		return hint.Errorf("commit %s did not change the store", r.commit.Short()).Fix("`multidim log` lists those that did; use `git revert` for other files")
	}
	var conflicts []string
	for _, name := range names {
		ours := r.in(r.now, name)
		m, err := mergeFile(r.now.contexts, name, r.in(r.made, name), ours, r.in(r.before, name))
		was, wasErr := ours.tree.Blob(ours.path)
		if err := cmp.Or(err, wasErr); err != nil {
			return err
		}
		// A commit keeps the mode of a file that stays where it is, and makes any other a plain one.
		if m.Hash != "" && m.data == nil || m.data != nil && m.IsExecutable() != (was.IsExecutable() && !moves) {
			return r.leaveToGit(name + " is a link, an executable or very large")
		}
		if name == catalog.LockFile {
			r.lock, _ = ours.tree.Content(ours.path) // it was just read
		}
		r.put(name, m.data)
		conflicts = append(conflicts, m.conflicts...)
	}
	r.edits = keepNames(r.catalog, r.edits)
	conflicts = append(conflicts, newProblems(r.catalog, r.edits)...)
	if len(conflicts) > 0 {
		return hint.Errorf("commit %s cannot be undone without losing a later change; nothing was written:\n%s", r.commit.Short(), strings.Join(conflicts, "\n")).
			Fix("revert the later commit first, or retire the lesson by its id")
	}
	if moves {
		return r.moveBack()
	}
	return nil
}

// moveBack sends every planned file to where the store lay before the commit, what was learned since included.
func (r *reverting) moveBack() error {
	r.movedTo = map[string]string{}
	for _, f := range r.edits {
		from, to := r.in(r.now, f.Path).path, r.in(r.before, f.Path).path
		older, olderErr := r.before.tree.Blob(from)
		occupant, occupantErr := r.now.tree.Blob(to)
		switch {
		case olderErr != nil || occupantErr != nil:
			return cmp.Or(olderErr, occupantErr)
		case from == to:
		case older.Hash != "":
			return r.leaveToGit(from + " was there before it")
		case occupant.Hash != "" && !occupant.Hash.Holds(f.Data):
			return r.leaveToGit(to + " now holds something else")
		default:
			r.movedTo[f.Path] = to
		}
	}
	return nil
}

// keepNames spares the name of a context whose folder goes by another, while it has lessons left.
func keepNames(c *catalog.Catalog, files []gitrepo.File) []gitrepo.File {
	removed := func(name string) bool {
		return slices.ContainsFunc(files, func(f gitrepo.File) bool { return f.Path == name && f.Data == nil })
	}
	for i, f := range files {
		old := c.File(f.Path)
		if f.Data != nil || old == nil || old.Layer == nil || old.Layer.Name == path.Base(path.Dir(f.Path)) {
			continue
		}
		if slices.ContainsFunc(c.ContextOf(old).Lessons, func(t *lesson.Lesson) bool { return !removed(c.LessonFile(t.ID).Path) }) {
			files[i].Data = []byte("name = " + value.TOMLString(old.Layer.Name) + "\n")
		}
	}
	return files
}
