package store

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// joining is the making of one commit that holds the lessons of both sides of a sync.
type joining struct {
	Place
	x        *gitrepo.Exchange
	ours     *gitrepo.Tree // the store's folder in HEAD
	settings catalog.Settings
	notices  []string
}

// join returns that commit. No branch moves.
func (j *joining) join(theirs gitrepo.Hash) (gitrepo.Hash, error) {
	head := j.x.Head.Commit
	if head == "" {
		return theirs, nil
	} else if theirs == "" {
		return head, j.x.CheckNewBranch()
	}
	shared, err := j.MergeBase(head, theirs)
	switch {
	case err != nil:
		return "", err
	case shared == head:
		return theirs, nil
	case shared == "" && j.Shallow():
		return "", hint.Errorf("this clone is too shallow to merge with %s", j.x.Remote).Fix("run `git fetch --unshallow`, and sync again")
	}
	purge, err := j.x.FindPurge(theirs)
	switch {
	case err != nil:
		return "", err
	case len(purge.Gone) > 0:
		return j.redoOwn(purge, theirs)
	case shared == theirs:
		return head, nil
	}
	blobs, err := j.carry(shared, head, theirs, "git pull --no-rebase")
	if err != nil {
		return "", err
	}
	return j.x.Merge(theirs, blobs, "Merge lessons learned side by side", j.settings.Sign)
}

// redoOwn makes this clone's own commits again on top of theirs. A merge would take the purged ones along.
func (j *joining) redoOwn(purge gitrepo.Purge, theirs gitrepo.Hash) (gitrepo.Hash, error) {
	j.notices = append(j.notices, fmt.Sprintf("a forced push took %s out of %s, and sync has dropped the same here; before, the branch was at %s",
		text.Count(len(purge.Gone), "commit"), j.x.Remote, j.x.Head.Commit.Short()))
	tip := theirs
	for _, commit := range purge.Own {
		info, err := j.ours.Show(commit)
		if err != nil {
			return "", err
		}
		blobs, err := j.carry(info.Parent(), commit, tip, "git pull --rebase")
		if err == nil && len(blobs) > 0 {
			tip, err = j.x.Redo(info, tip, blobs, j.settings.Sign)
		}
		if err != nil {
			return "", err
		}
	}
	return tip, nil
}

// carry returns the blobs that give the commit onto what changed in the store between from
// and to, merged by meaning. byHand is the git command with which a conflict can be settled.
func (j *joining) carry(from, to, onto gitrepo.Hash, byHand string) (map[string]gitrepo.Blob, error) {
	base, baseErr := j.beside(j.ours, from)
	ours, oursErr := j.beside(j.ours, to)
	remote, remoteErr := j.beside(j.ours, onto)
	changed, changedErr := j.x.Changed(from, to)
	if err := cmp.Or(baseErr, oursErr, remoteErr, changedErr); err != nil {
		return nil, err
	}
	blobs := map[string]gitrepo.Blob{}
	var files []gitrepo.File
	var conflicts []string
	for _, inRepo := range changed {
		name, inStore := strings.CutPrefix(inRepo, j.Folder+"/")
		if !inStore && j.Folder != "." {
			continue
		}
		m, err := mergeFile(j.settings.Contexts, name, version{base, name}, version{remote, name}, version{ours, name})
		if err == nil && m.byMeaning {
			m.Hash, err = j.x.WriteBlob(m.data)
		}
		there, thereErr := remote.Blob(name)
		if err := cmp.Or(err, thereErr); err != nil {
			return nil, err
		}
		if m.Hash != there.Hash || m.Hash != "" && m.Mode != there.Mode {
			blobs[inRepo] = m.Blob
		}
		files = append(files, gitrepo.File{Path: name, Data: m.data})
		conflicts = append(conflicts, m.conflicts...)
	}
	conflicts = append(conflicts, j.clashesWith(remote, files)...)
	if len(conflicts) > 0 {
		return nil, hint.Errorf("this store and %s disagree; nothing was changed:\n%s", j.x.Remote, strings.Join(conflicts, "\n")).
			Fix("make your side agree and sync again, or run `%s` and settle it by hand", byHand)
	}
	return blobs, nil
}

// clashesWith names what would be wrong with the remote's store as a whole, once it had these files.
func (j *joining) clashesWith(remote *gitrepo.Tree, files []gitrepo.File) []string {
	before, err := catalog.Load(remote)
	if err != nil {
		return nil
	}
	j.noticeTwins(before, files)
	clashes := newProblems(before, files)
	if here, there := j.settings.Contexts, before.Settings.Contexts; here != there {
		clashes = append(clashes, fmt.Sprintf("the lessons lie in %s here and in %s there", text.Quote(here), text.Quote(there)))
	}
	return clashes
}

// noticeTwins names the lessons that both sides learned under different ids. Both are kept, and only people can join them.
func (j *joining) noticeTwins(theirs *catalog.Catalog, files []gitrepo.File) {
	ideas := theirs.Ideas()
	for _, f := range files {
		ours := catalog.ParseFile(j.settings.Contexts, f.Path, f.Data).Lesson
		if ours == nil || !ours.Active || theirs.LessonFile(ours.ID) != nil {
			continue
		}
		if twin := ideas[words.Key(ours.Statement)]; twin != nil && twin.Lesson.Active {
			j.notices = append(j.notices, fmt.Sprintf("lessons %s and %s are the same lesson, which fails `multidim lint`; retire one of them",
				text.Quote(ours.ID), text.Quote(twin.Lesson.ID)))
		}
	}
}
