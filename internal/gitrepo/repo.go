// Package gitrepo is the only package that knows git. It shows a commit as an
// fs.FS, commits a few files without disturbing anything else, and walks history.
//
// go-git reads and writes the objects. The index, the refs and the network are
// left to the git program where there is one: go-git ignores git's locks, and
// its index encoder drops what it does not understand.
package gitrepo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/interrupt"
	"github.com/multidim-go/multidim/internal/text"
)

// ErrNoRepository is returned for a folder that lies in no repository.
var ErrNoRepository = errors.New("not in a git repository")

// ErrSHA256 is returned for a repository whose objects go-git cannot read.
var ErrSHA256 = errors.New("uses SHA-256 object names, which multidim cannot read")

// A Repo is a repository on disk. It holds no open files, so it cannot go stale.
type Repo struct {
	// Root is the top of the working tree, or the git directory of a bare repository.
	Root string
	Bare bool

	// MayFetch lets a partial clone fetch the objects that it lacks.
	MayFetch bool

	gitDir    string // of this worktree
	commonDir string // shared by all worktrees
	refsByGit bool   // only git can read its refs

	bareIsMeant bool               // it is bare, and was not planted in another repository's files
	sharing     func() fs.FileMode // see config.sharing; set by a session
}

// Open finds the repository that holds dir, which must be absolute and free of links.
func Open(dir string) (*Repo, error) {
	for at := dir; ; at = filepath.Dir(at) {
		r := &Repo{Root: at, gitDir: filepath.Join(at, ".git")}
		if link, err := os.ReadFile(r.gitDir); err == nil {
			target, _ := strings.CutPrefix(string(link), "gitdir:")
			r.gitDir = resolveFrom(at, target)
			if !isGitDir(r.gitDir) {
				return nil, hint.Errorf("%s points to %s, which is no git directory", filepath.Join(at, ".git"), r.gitDir).
					Fix("run `git worktree repair`, or clone again")
			}
		}
		if isGitDir(r.gitDir) {
			return r, r.readLayout()
		}
		if isGitDir(at) && filepath.Base(at) != ".git" {
			r.gitDir, r.Bare = at, true
			r.bareIsMeant = !inWorkingTree(at) || sameFile(at, os.Getenv("GIT_DIR"))
			return r, r.readLayout()
		}
		if !MayLookAbove(at) {
			return nil, ErrNoRepository
		}
	}
}

// IsTop reports whether dir is the top of a working tree or a bare repository, even of one that cannot be opened.
func IsTop(dir string) bool {
	link, _ := os.ReadFile(filepath.Join(dir, ".git"))
	return len(link) > 0 || isGitDir(filepath.Join(dir, ".git")) || isGitDir(dir) && filepath.Base(dir) != ".git"
}

// MayLookAbove reports whether a search for a repository goes on from dir to its
// parent. As for git, it enters no folder that GIT_CEILING_DIRECTORIES lists.
func MayLookAbove(dir string) bool {
	parent := filepath.Dir(dir)
	return parent != dir && !slices.ContainsFunc(filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")), func(ceiling string) bool {
		return filepath.IsAbs(ceiling) && sameFile(ceiling, parent)
	})
}

func inWorkingTree(dir string) bool {
	parent := filepath.Dir(dir)
	return parent != dir && filepath.Base(dir) != ".git" && (exists(parent, ".git") || inWorkingTree(parent))
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}

// objectsElsewhere reports whether GIT_OBJECT_DIRECTORY is set, as in a pre-receive
// hook, and is meant for this repository: the one that git would find from here.
func (r *Repo) objectsElsewhere() bool {
	if os.Getenv("GIT_OBJECT_DIRECTORY") == "" {
		return false
	}
	if named := os.Getenv("GIT_DIR"); named != "" {
		return sameFile(named, r.gitDir)
	}
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	found, err := Open(dir)
	return err == nil && found.gitDir == r.gitDir
}

func resolveFrom(dir, written string) string {
	written = filepath.FromSlash(strings.TrimSpace(written))
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func isGitDir(dir string) bool {
	return exists(dir, "HEAD") && (exists(dir, "objects") && exists(dir, "refs") || exists(dir, "commondir"))
}

var formatSetting = text.LazyRegexp(`(?im)^\s*(?:objectformat|refstorage)\s*=\s*"?([\w:]+)`)

// readLayout finds the common directory, and refuses a format that cannot be read.
func (r *Repo) readLayout() error {
	r.commonDir = resolveFrom(r.gitDir, readTrimmed(r.gitDir, "commondir"))
	config, _ := os.ReadFile(filepath.Join(r.commonDir, "config"))
	if !bytes.Contains(bytes.ToLower(config), []byte("[extensions]")) {
		return nil
	}
	for _, m := range formatSetting().FindAllSubmatch(config, -1) {
		switch strings.ToLower(string(m[1])) {
		case "sha1", "files":
		case "sha256":
			return hint.Errorf("the repository at %s %w", r.Root, ErrSHA256).
				Fix("use it in a repository made with `git init --object-format=sha1`")
		default: // reftable, or files that are kept elsewhere
			r.refsByGit = true
			if !HasGit() {
				return needGit("a repository that does not keep its refs as plain files")
			}
		}
	}
	return nil
}

// Init makes an empty repository in dir.
func Init(dir string) (*Repo, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// Made aside and moved into place, so that two first learns cannot see half of it.
	defer interrupt.Hold()()
	aside, remove, err := disk.Scratch(dir)
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := initIn(aside); err != nil {
		return nil, fmt.Errorf("making a repository in %s: %w", dir, err)
	}
	if err := os.Rename(filepath.Join(aside, ".git"), filepath.Join(dir, ".git")); err != nil && !isGitDir(filepath.Join(dir, ".git")) {
		return nil, err
	}
	return Open(dir)
}

// RemoveIfEmpty takes back an Init, unless the repository has got a commit since.
func (r *Repo) RemoveIfEmpty() {
	if head, err := r.Head(); err == nil && head.Commit == "" {
		_ = os.RemoveAll(r.gitDir) // what stays is an empty repository, which the next init uses
	}
}

func initIn(dir string) error {
	r := &Repo{Root: dir}
	if HasGit() {
		branch, _ := r.git("config", "--get", "init.defaultBranch")
		_, err := r.run(call{args: []string{"-c", "init.defaultBranch=" + cmp.Or(branch, "main"), "init", "--quiet"}, env: []string{"GIT_DEFAULT_HASH=sha1"}})
		return err
	}
	gitDir := filepath.Join(dir, ".git")
	return errors.Join(
		os.MkdirAll(filepath.Join(gitDir, "objects"), 0o777),
		os.MkdirAll(filepath.Join(gitDir, "refs", "heads"), 0o777),
		os.WriteFile(filepath.Join(gitDir, "config"), []byte("[core]\n\trepositoryformatversion = 0\n\tbare = false\n"), 0o666),
		os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o666))
}

// SharedDir returns the folder that all worktrees of the repository share.
func (r *Repo) SharedDir() string {
	real, _ := filepath.EvalSymlinks(r.commonDir)
	return cmp.Or(real, r.commonDir)
}

// SharesHistoryWith reports whether both are worktrees of one repository.
func (r *Repo) SharesHistoryWith(other *Repo) bool { return sameFile(r.commonDir, other.commonDir) }

// MadeAt returns when the worktree was added, or else the repository made or cloned. It is zero if that is not known.
func (r *Repo) MadeAt() time.Time {
	for _, neverRewritten := range []string{"commondir", "description"} {
		if info, err := os.Stat(filepath.Join(r.gitDir, neverRewritten)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow() bool { return exists(r.commonDir, "shallow") }

// Sparse reports whether the checkout leaves some committed files out.
func (r *Repo) Sparse() bool {
	if !exists(r.gitDir, "info", "sparse-checkout") {
		return false
	}
	config, err := r.config()
	return err == nil && config.isTrue("core.sparsecheckout")
}
