package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/interrupt"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A File is what a path should hold, from the repository's root. Nil data removes it.
type File struct {
	Path string
	Data []byte
}

// An Edit is one commit to be made.
type Edit struct {
	Message string
	Files   []File // those that are already so are left out of the commit
}

// CommitOptions say where and how to commit.
type CommitOptions struct {
	Branch string // "" is the one checked out
	Sign   *bool  // nil follows commit.gpgsign
}

// A Base is what an edit will be committed on.
type Base struct {
	Commit     Hash
	Tree       *Tree
	CheckedOut bool // the working tree belongs to it
}

// Committed is the result of a commit.
type Committed struct {
	Commit      Hash // "" if there was nothing to change
	Branch      string
	Paths       []string
	PushCommand string // for a branch that is not checked out
}

// step is called between the steps of a commit. Tests die in it.
var step = func(name string) {}

// maxAttempts is how often a commit starts over because the branch moved. Each is a race lost to another program.
const maxAttempts = 20

var errMoved = errors.New("the branch moved")

// Commit makes one commit that holds the planned files and nothing else. plan
// runs under the lock, and again if the branch moves meanwhile. On an error the
// checkout, the index and the branch are as they were. Cancelling ctx is such
// an error, until the commit begins to be published; from then on it is finished.
func (r *Repo) Commit(ctx context.Context, o CommitOptions, plan func(Base) (Edit, error)) (Committed, error) {
	if r.Bare {
		return Committed{}, r.Writable()
	}
	s, err := r.begin(ownWait)
	if err != nil {
		return Committed{}, err
	}
	defer s.end()
	defer interrupt.Hold()()
	for range maxAttempts {
		if err := s.recover(); err != nil {
			return Committed{}, err
		}
		if done, err := s.attempt(ctx, o, plan); !errors.Is(err, errMoved) {
			return done, err
		}
	}
	return Committed{}, hint.Errorf("the branch in %s keeps moving", r.Root).Fix("try again when the other writer has finished")
}

// A commit is one attempt at making one.
type commit struct {
	*session
	options CommitOptions
	db      *objects
	base    Base
	branch  string
	tip     Hash // where the branch must still be; "" for a new one
}

func (s *session) attempt(ctx context.Context, o CommitOptions, plan func(Base) (Edit, error)) (Committed, error) {
	c := &commit{session: s, options: o, db: s.objects()}
	defer c.db.close()
	if err := c.findBase(); err != nil {
		return Committed{}, err
	}
	if c.base.CheckedOut {
		// From here on the user's git cannot commit, so the base stays the base.
		defer s.unlockIndex()
		if _, err := s.lockCheckout(); err != nil {
			return Committed{}, err
		}
		step("locked")
		if err := c.findBase(); err != nil {
			return Committed{}, err
		} else if !c.base.CheckedOut {
			return Committed{}, errMoved
		}
	}
	edit, err := plan(c.base)
	if err != nil {
		return Committed{}, err
	}
	done := Committed{Branch: c.branch}
	note, err := c.prepare(edit.Files)
	if err != nil || len(note.Files) == 0 {
		return done, err
	}
	blobs := map[string]Blob{}
	for _, f := range note.Files {
		if _, err := c.db.writeBlob(f.blob); err != nil {
			return Committed{}, err
		}
		blobs[f.Path] = f.New
	}
	done.Paths = pathsOf(note.Files)
	parents := slice.Without([]Hash{c.base.Commit}, []Hash{""})
	note.Commit, err = s.writeCommit(c.db, c.base.Tree.root, blobs, parents, draft{message: edit.Message, sign: o.Sign})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return Committed{}, err
	}
	step("objects")
	done.Commit = note.Commit
	if !c.base.CheckedOut {
		note.Files = nil
		done.PushCommand = fmt.Sprintf("git push -u %s %s", text.ShellWord(cmp.Or(s.settings().pushRemoteFor(c.branch), "origin")), text.ShellWord(c.branch))
	}
	subject, _, _ := strings.Cut(edit.Message, "\n")
	return done, c.publish(note, "multidim: "+subject, func() error { return s.updateIndexCopy(note.Files, true) })
}

// findBase settles the branch and the commit to build on, or refuses.
func (c *commit) findBase() error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	c.branch, c.tip, c.base = head.Branch, head.Commit, Base{Commit: head.Commit, CheckedOut: true}
	if name := c.options.Branch; name == "" || name == head.Branch {
		err = c.Writable()
	} else {
		err = c.findBranch(name, head)
	}
	if err := cmp.Or(err, c.checkNotRewritten(c.branch, "")); err != nil {
		return err
	}
	c.base.Tree, err = (&Tree{db: c.db}).At(c.base.Commit)
	return err
}

func (c *commit) findBranch(name string, head Head) error {
	if plumbing.NewBranchReferenceName(name).Validate() != nil || name == "HEAD" || strings.HasPrefix(name, "-") {
		return hint.Errorf("%s cannot be the name of a branch", text.Quote(name)).Fix("use a name such as lessons/billing-cutover")
	}
	if dir := c.checkedOutAt(name); dir != "" {
		return hint.Errorf("branch %s is checked out in %s", name, dir).Fix("learn there, or name another branch")
	}
	tip, err := c.ref(branches + name)
	c.branch, c.tip, c.base = name, tip, Base{Commit: c.StartOf(name, head)}
	return err
}

// StartOf returns the commit that a write to a branch builds on; "" is the one that is checked out. A branch that only the remote has is
// continued, or the push would be refused. A new one starts from the default branch, the remote's if it is known, so that nothing unpushed rides along.
func (r *Repo) StartOf(branch string, head Head) Hash {
	if branch == "" || branch == head.Branch {
		return head.Commit
	}
	settings, _ := r.config()
	return cmp.Or(r.refOrNone(append([]string{branches + branch, "refs/remotes/origin/" + branch}, defaultRefs(settings)...)...), head.Commit)
}

// CanCommit says why a commit to that path would be refused as things stand, or returns nil.
func (r *Repo) CanCommit(name string) error {
	c := &commit{session: &session{Repo: r, readConfig: sync.OnceValues(r.config)}, db: r.objects()}
	defer c.db.close()
	if err := c.findBase(); err != nil {
		return err
	}
	_, err := c.prepare([]File{{name, []byte{}}})
	return err
}
