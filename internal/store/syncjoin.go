package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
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
	lessons, isLesson := j.mergeLessons(base, ours, remote)
	blobs, conflicts := map[string]gitrepo.Blob{}, lessons.Conflicts
	names := slices.Collect(maps.Keys(lessons.Files))
	for _, change := range changed {
		if name, inStore := strings.CutPrefix(change.Path, j.Folder+"/"); (inStore || j.Folder == ".") && !isLesson(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var files []gitrepo.File
	for _, name := range slices.Compact(names) {
		there, err := remote.Blob(name)
		m := merged{Blob: gitrepo.Blob{Mode: cmp.Or(there.Mode, gitrepo.PlainFile)}, data: lessons.Files[name], byMeaning: true}
		if _, isMerged := lessons.Files[name]; !isMerged && err == nil {
			m, err = mergeFile(j.settings.Contexts, name, version{base, name}, version{remote, name}, version{ours, name})
		}
		if err == nil && m.byMeaning {
			m.Hash, err = j.x.WriteBlob(m.data)
		}
		if err != nil {
			return nil, err
		}
		if m.Hash != there.Hash || m.Hash != "" && m.Mode != there.Mode {
			blobs[j.path(name)] = m.Blob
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
	clashes := newProblems(before, files)
	if here, there := j.settings.Contexts, before.Settings.Contexts; here != there {
		clashes = append(clashes, fmt.Sprintf("the lessons lie in %s here and in %s there", text.Quote(here), text.Quote(there)))
	}
	return clashes
}

// mergeLessons merges the sound lessons and contexts as add does, so that they are followed through new names.
// isLesson tells their files from the rest, which merge by path.
func (j *joining) mergeLessons(base, ours, remote *gitrepo.Tree) (result share.Result, isLesson func(name string) bool) {
	var stores [3]*catalog.Catalog
	for i, tree := range []*gitrepo.Tree{base, ours, remote} {
		files, _ := catalog.ReadFiles(tree, j.settings.Contexts, nil) // what cannot be read merges by path
		stores[i] = catalog.New(j.settings, files)
	}
	isLesson = func(name string) bool {
		was, _ := base.Blob(name)
		now, _ := ours.Blob(name)
		isPlain := !now.IsExecutable() && !was.IsExecutable()
		return isPlain && catalog.Concerns(j.settings.Contexts, name, 0) && !slices.ContainsFunc(stores[:], func(c *catalog.Catalog) bool {
			return slices.ContainsFunc(c.Problems, func(p *value.Problem) bool { return p.Path == name })
		})
	}
	itemsOf := func(c *catalog.Catalog) []share.Item {
		return slice.Keep(share.ItemsOf(c), func(it share.Item) bool { return isLesson(it.File().Path) })
	}
	return share.Merge{Ours: stores[2], Was: itemsOf(stores[0]), Now: itemsOf(stores[1]), Peers: true}.Run(), isLesson
}
