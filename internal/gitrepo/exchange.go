package gitrepo

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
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
	defer uninterrupted()()
	settings, configErr := s.readConfig()
	recoverErr := s.recover()
	head, err := s.Head()
	remote := settings.pushRemoteFor(head.Branch)
	if err == nil && remote == "" {
		err = hint.Errorf("the repository at %s has no remote to sync with", r.Root).Fix("run `git -C %s remote add origin URL`", ShellWord(r.Root))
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
	return &Exchange{Remote: text.OneLine(Redact(remote)), Head: head, session: s, remote: remote, ref: ref, terminal: terminal}, nil
}

// End releases the lock.
func (x *Exchange) End() { x.session.end() }

// Fetch returns the remote branch's commit, or "" if the remote has no such branch yet.
func (x *Exchange) Fetch() (Hash, error) {
	err := x.session.fetch(x.terminal, x.remote, "+"+x.ref+":"+fetched)
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer x.session.git("update-ref", "-d", fetched) //nolint:errcheck // a leftover does no harm
	return x.session.ref(fetched)
}

// Outgoing lists every path that the commits which the remote lacks have touched.
func (x *Exchange) Outgoing(theirs Hash) ([]string, error) {
	if x.Head.Commit == "" {
		return nil, nil
	}
	args := []string{"-c", "log.showRoot=true", "log", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-c", "-z", string(x.Head.Commit)}
	if theirs != "" {
		args = append(args, "^"+string(theirs))
	}
	out, err := x.session.run(call{args: append(args, "--")})
	names := strings.FieldsFunc(out, func(r rune) bool { return r == 0 || r == '\n' })
	slices.Sort(names)
	return slices.Compact(names), err
}

// Changed lists the paths, submodules included, in which the branch differs from base. An empty base has no files.
func (x *Exchange) Changed(base Hash) ([]string, error) {
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	out, err := x.session.run(call{args: []string{"diff-tree", "-r", "--name-only", "--ignore-submodules=none", "-z", cmp.Or(string(base), emptyTree), string(x.Head.Commit)}})
	return fields(out), err
}

// WriteBlob stores a file's content for Merge. Nil data gives "".
func (x *Exchange) WriteBlob(data []byte) (Hash, error) {
	db := x.session.objects()
	defer db.close()
	return db.writeBlob(data)
}

// Merge stores a merge commit: their files, with these in their place. No branch moves.
func (x *Exchange) Merge(theirs Hash, blobs map[string]Blob, message string, sign *bool) (Hash, error) {
	db := x.session.objects()
	defer db.close()
	root, err := db.root(theirs)
	if err != nil {
		return "", err
	}
	return x.session.writeCommit(db, root, blobs, []Hash{theirs, x.Head.Commit}, message, sign)
}

func inTheWay(err error) error {
	return hint.Errorf("the checkout cannot take the incoming changes: %w", err).Fix("commit or discard your edits to those files, and sync again")
}

// CanAdvance reports, without changing anything, why the checkout could not move to commit.
func (x *Exchange) CanAdvance(to Hash) error {
	s := x.session
	s.removeIndexCopy()
	defer s.removeIndexCopy()
	_ = copyKeepingTime(s.indexFile(), s.own("index")) // there is none before the first commit
	env := []string{"GIT_INDEX_FILE=" + s.own("index")}
	_, _ = s.run(call{args: []string{"update-index", "-q", "--refresh"}, env: env}) // fails on edited files, which the next step judges
	args := slices.DeleteFunc([]string{"read-tree", "--dry-run", "-m", "-u", string(x.Head.Commit), string(to)}, func(arg string) bool { return arg == "" })
	if _, err := s.run(call{args: args, env: env}); err != nil {
		return inTheWay(err)
	}
	return nil
}

// Advance moves the branch and the checkout forward to commit.
func (x *Exchange) Advance(to Hash) error {
	// The fetch and the push took time, in which the user may have left the branch.
	if head, _ := x.session.Head(); head.Branch != x.Head.Branch || x.session.Busy() != "" {
		return hint.Errorf("the checkout left branch %s during the sync", x.Head.Branch).Fix("return to it, and sync again")
	}
	args := []string{"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(to)}
	if _, err := x.session.run(call{args: args, env: x.session.settings().identity(), lock: x.session.lock}); err != nil {
		return inTheWay(err)
	}
	return nil
}

// Push moves the remote branch forward to commit.
func (x *Exchange) Push(commit Hash) error {
	args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}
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
	return hint.Errorf("%w", err).Fix("see that you may push to this branch; if it is protected, use `learn --branch` and a pull request. Nothing was changed")
}
