package gitrepo

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/interrupt"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// ErrPushRace means that the remote moved between a fetch and a push.
var ErrPushRace = errors.New("someone else pushed first")

// An Exchange brings the checked-out branch and its remote one together. No
// other multidim commits while it lasts.
type Exchange struct {
	Remote string // its name or URL, without credentials
	Head   Head

	session  *session
	remote   string
	ref      string // on the remote
	terminal io.Writer
	earlier  sighting // of the remote branch, so far
}

// Exchange starts one. The caller must End it.
func (r *Repo) Exchange(terminal io.Writer) (*Exchange, error) {
	if !HasGit() {
		return nil, needGit("sync")
	}
	if err := r.Writable(); err != nil {
		return nil, err
	}
	s, err := r.begin(ownWait)
	if err != nil {
		return nil, err
	}
	defer interrupt.Hold()()
	settings, configErr := s.readConfig()
	recoverErr := s.recover()
	head, err := s.Head()
	remote := settings.pushRemoteFor(head.Branch)
	if err == nil && remote == "" {
		err = hint.Errorf("the repository at %s has no remote to sync with", r.Root).Fix("run `git -C %s remote add origin URL`", text.ShellWord(r.Root))
	}
	if err := cmp.Or(configErr, recoverErr, err); err != nil {
		s.end()
		return nil, err
	}
	ref := branches + head.Branch
	// A branch that was started from origin/main follows it, and must not be pushed onto it unasked.
	if settings["push.default"] == "upstream" && remote == settings.remoteFor(head.Branch) {
		ref = cmp.Or(settings["branch."+head.Branch+".merge"], ref)
	}
	x := &Exchange{Remote: text.OneLine(text.WithoutCredentials(remote)), Head: head, session: s, remote: remote, ref: ref, terminal: terminal}
	x.earlier = x.lastSighting()
	return x, nil
}

// End releases the lock.
func (x *Exchange) End() { x.session.end() }

// Fetch returns the remote branch's commit, or "" if the remote has no such branch yet.
func (x *Exchange) Fetch() (Hash, error) {
	dropRef := func() { _, _ = x.session.git("update-ref", "-d", fetched) } // a leftover does no harm
	defer interrupt.OnExit(dropRef)()
	defer dropRef()
	err := x.session.fetch(x.terminal, x.remote, []string{"+" + x.ref + ":" + fetched})
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	theirs, err := x.session.ref(fetched)
	x.earlier.Commits = append(x.earlier.Commits, theirs) // a purge may come before the push
	return theirs, err
}

// CheckSameBranch refuses to sync one branch while the remote keeps this store's other machines on another, as it does if
// their init.defaultBranch differ. isNew says that the remote lacks this branch.
func (x *Exchange) CheckSameBranch(isNew bool) error {
	out, err := x.session.run(call{args: []string{"ls-remote", "--heads", "--", x.remote}, network: true})
	isUsual := func(ref string) bool {
		return slices.Contains([]string{"main", "master", "trunk"}, strings.TrimPrefix(ref, branches))
	}
	heads := slice.Keep(strings.Fields(out), func(field string) bool { return strings.HasPrefix(field, branches) && field != x.ref })
	for _, ref := range heads {
		bothUsual := isUsual(ref) && isUsual(x.ref)
		if !bothUsual && (!isNew || len(heads) > 1) {
			continue
		}
		other := *x
		other.ref = ref
		theirs, fetchErr := other.Fetch()
		shared, baseErr := x.session.MergeBase(x.Head.Commit, theirs)
		if err := cmp.Or(fetchErr, baseErr); err != nil {
			return err
		}
		if name := strings.TrimPrefix(ref, branches); shared == "" && !x.session.Shallow() || bothUsual && isNew && shared != theirs {
			return hint.Errorf("%s keeps lessons on branch %s, and this clone is on %s, so the two would never meet; nothing was changed", x.Remote, text.OneLine(name), x.Head.Branch).
				Fix("run `git -C %s branch --move %s`, and sync again; then delete any other default branch there", text.ShellWord(x.session.Root), text.ShellWord(name))
		}
	}
	return err
}

// Outgoing lists every path that this clone's own commits have touched: those that the remote has never had.
func (x *Exchange) Outgoing(theirs Hash) ([]string, error) {
	if x.Head.Commit == "" {
		return nil, nil
	}
	return x.touched(x.ownCommits(theirs))
}

// touched lists the paths that the commits of some revisions have changed. A merge has changed those in which it differs from every parent.
func (x *Exchange) touched(revisions string, options ...string) ([]string, error) {
	args := []string{"-c", "log.showRoot=true", "log", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-c", "-z"}
	out, err := x.session.run(call{args: slices.Concat(args, options, []string{"--ignore-missing", "--stdin", "--"}), stdin: revisions})
	names := strings.FieldsFunc(out, func(r rune) bool { return r == 0 || r == '\n' })
	slices.Sort(names)
	return slices.Compact(names), err
}

// emptyTree stands for the commit before the first. git knows it in every repository.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

func treeOf(commit Hash) string { return cmp.Or(string(commit), emptyTree) }

// Changed lists what differs between two commits, submodules included. No commit has no files.
func (x *Exchange) Changed(from, to Hash) ([]Change, error) {
	old, err := x.session.Tree(from)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	now, err := old.At(to)
	if err != nil {
		return nil, err
	}
	return old.Changes(now)
}

// WriteBlob stores a file's content for Merge. Nil data gives "".
func (x *Exchange) WriteBlob(data []byte) (Hash, error) {
	db := x.session.objects()
	defer db.close()
	return db.writeBlob(data)
}

// Merge stores a merge commit: their files, with these in their place. No branch moves.
func (x *Exchange) Merge(theirs Hash, blobs map[string]Blob, message string, sign *bool) (Hash, error) {
	return x.commitOn([]Hash{theirs, x.Head.Commit}, blobs, draft{message: message, sign: sign})
}

// Redo stores a commit again, with its author and message: the files of parent, with these in their place.
func (x *Exchange) Redo(commit CommitInfo, parent Hash, blobs map[string]Blob, sign *bool) (Hash, error) {
	return x.commitOn([]Hash{parent}, blobs, draft{message: commit.Message, sign: sign, author: &commit.author})
}

func (x *Exchange) commitOn(parents []Hash, blobs map[string]Blob, d draft) (Hash, error) {
	db := x.session.objects()
	defer db.close()
	root, err := db.root(parents[0])
	if err != nil {
		return "", err
	}
	return x.session.writeCommit(db, root, blobs, parents, d)
}

// Push moves the remote branch forward to commit, which descends from theirs, if it is
// still exactly there. A plain push would also go through after a purge, and undo that.
func (x *Exchange) Push(theirs, commit Hash) error {
	args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--force-with-lease=" + x.ref + ":" + string(theirs)}
	if x.terminal != nil {
		args = append(args, "--progress")
	}
	out, err := x.session.run(call{args: append(args, "--", x.remote, string(commit)+":"+x.ref), network: true, terminal: x.terminal})
	if err == nil {
		return nil
	}
	for _, sign := range []string{"[rejected]", "failed to update ref", "cannot lock ref", "incorrect old value", "reference already exists"} {
		if strings.Contains(out+err.Error(), sign) {
			return ErrPushRace
		}
	}
	if strings.Contains(err.Error(), "hash algorithm") {
		return hint.Errorf("the remote %w", ErrSHA256).Fix("make it anew with `git init --bare --object-format=sha1`. Nothing was changed")
	}
	return hint.Errorf("%w", err).Fix("see that you may push to this branch; if it is protected, use `learn --branch` and a pull request. Nothing was changed")
}
