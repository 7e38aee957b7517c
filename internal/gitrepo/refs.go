package gitrepo

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	branches        = "refs/heads/"
	hashLength      = 40 // in hex digits
	shortLength     = 10 // enough to be unique in the largest repositories
	maxSymbolicRefs = 5  // in a chain, as for git
)

// A Hash names an object, in hex. The empty one is no object.
type Hash string

// Short is the hash as people write it.
func (h Hash) Short() string { return string(h[:min(len(h), shortLength)]) }

func (h Hash) binary() plumbing.Hash { return plumbing.NewHash(string(h)) }

// IsHash reports whether s is a whole hash.
func IsHash(s string) bool {
	_, err := hex.DecodeString(s)
	return err == nil && len(s) == hashLength
}

// Head is what is checked out.
type Head struct {
	Branch string // "" if detached
	Commit Hash   // "" before the first commit
}

// Head reads HEAD. It is cheap enough to ask before every reply.
func (r *Repo) Head() (Head, error) {
	if r.refsByGit {
		ref, _ := r.git("symbolic-ref", "--quiet", "HEAD")
		return Head{strings.TrimPrefix(ref, branches), r.refOrNone("HEAD")}, nil
	}
	data, err := os.ReadFile(filepath.Join(r.gitDir, "HEAD"))
	if err != nil {
		return Head{}, fmt.Errorf("reading HEAD: %w", err)
	}
	ref, symbolic := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: ")
	if !symbolic {
		return Head{Commit: Hash(ref)}, nil
	}
	commit, err := r.ref(ref)
	return Head{strings.TrimPrefix(ref, branches), commit}, err
}

// ref returns what a full ref name points to, or "" if there is no such ref.
func (r *Repo) ref(name string) (Hash, error) {
	if r.refsByGit {
		commit, _ := r.git("rev-parse", "--quiet", "--verify", name)
		return Hash(commit), nil
	}
	for range maxSymbolicRefs {
		data, err := os.ReadFile(filepath.Join(r.commonDir, filepath.FromSlash(name)))
		if err != nil {
			return r.packedRef(name), nil //nolint:nilerr // a ref without a file of its own is packed, or absent
		}
		target, symbolic := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: ")
		name = target
		if !symbolic {
			break
		}
	}
	if !IsHash(name) {
		return "", hint.Errorf("a ref of the repository at %s is broken", r.Root).Fix("run `git fsck` to see which")
	}
	return Hash(name), nil
}

// refOrNone returns what the first of these refs that exists and is sound points to, or "".
func (r *Repo) refOrNone(names ...string) Hash {
	for _, name := range names {
		if commit, _ := r.ref(name); commit != "" {
			return commit
		}
	}
	return ""
}

func (r *Repo) packedRef(name string) Hash {
	packed, _ := os.ReadFile(filepath.Join(r.commonDir, "packed-refs"))
	if at := bytes.Index(packed, []byte(" "+name+"\n")); at >= hashLength {
		return Hash(packed[at-hashLength : at])
	}
	return ""
}

// Resolve returns the commit that a revision names.
func (r *Repo) Resolve(rev string) (Hash, error) {
	if head, _ := r.Head(); head.Commit != "" && (rev == "HEAD" || rev == string(head.Commit)) {
		return head.Commit, nil
	}
	if HasGit() {
		commit, err := r.git("rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
		if err == nil && IsHash(commit) {
			return Hash(commit), nil
		} else if err != nil && (strings.Contains(err.Error(), "ownership") || strings.Contains(err.Error(), "safe.bareRepository")) {
			return "", err
		}
	} else if commit := r.resolveWithoutGit(rev); commit != "" {
		return commit, nil
	}
	return "", hint.Errorf("%s names no commit in this repository", text.Quote(rev)).Fix("give a branch, a tag or a commit's hash; `git log` shows them")
}

// resolveWithoutGit knows branches, hashes and their first parents.
func (r *Repo) resolveWithoutGit(rev string) Hash {
	if at := strings.LastIndexAny(rev, "~^"); at > 0 {
		steps, err := strconv.Atoi(rev[at+1:])
		if at == len(rev)-1 {
			steps = 1
		} else if err != nil || rev[at] == '^' && steps != 1 {
			return ""
		}
		commit, _ := r.Resolve(rev[:at])
		for ; steps > 0 && commit != ""; steps-- {
			info, _ := r.Show(commit)
			commit = info.Parent()
		}
		return commit
	}
	if plumbing.NewBranchReferenceName(rev).Validate() != nil {
		return ""
	}
	if commit := r.refOrNone(branches+rev, "refs/remotes/"+rev, "refs/tags/"+rev); commit != "" {
		return commit
	}
	prefix, err := hex.DecodeString(rev[:len(rev)&^1])
	if err != nil || len(rev) < 4 {
		return ""
	}
	db := r.objects()
	defer db.close()
	hashes, _ := db.storage.HashesWithPrefix(prefix)
	for _, h := range hashes {
		if _, err := db.info(Hash(h.String())); err == nil && strings.HasPrefix(h.String(), strings.ToLower(rev)) {
			return Hash(h.String())
		}
	}
	return ""
}

// checkedOutAt returns the folder of a worktree that has the branch checked out, or "".
func (r *Repo) checkedOutAt(branch string) string {
	if HasGit() {
		out, _ := r.git("worktree", "list", "--porcelain")
		for worktree := range strings.SplitSeq(out, "\n\n") {
			if strings.Contains(worktree+"\n", "\nbranch "+branches+branch+"\n") {
				dir, _, _ := strings.Cut(strings.TrimPrefix(worktree, "worktree "), "\n")
				return dir
			}
		}
		return ""
	}
	for _, dir := range r.gitDirs() {
		if readTrimmed(dir, "HEAD") == "ref: "+branches+branch {
			return dir
		}
	}
	return ""
}

// gitDirs returns the git directory of every worktree.
func (r *Repo) gitDirs() []string {
	linked, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees"))
	dirs := []string{r.commonDir}
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(r.commonDir, "worktrees", entry.Name()))
	}
	return dirs
}

// readTrimmed returns one of git's small files, or "" if it is absent.
func readTrimmed(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(data))
}

// checkNotRewritten refuses a branch that any worktree is rebasing or bisecting.
// A rebase that started from the commit `known` will keep it, and passes.
func (r *Repo) checkNotRewritten(branch string, known Hash) error {
	for _, dir := range r.gitDirs() {
		operation := ""
		if known == "" && readTrimmed(dir, "BISECT_START") == branch {
			operation = "bisect"
		}
		for _, state := range []string{"rebase-merge", "rebase-apply"} {
			moved := strings.Fields(readTrimmed(dir, state, "head-name") + " " + readTrimmed(dir, state, "update-refs"))
			if slices.Contains(moved, branches+branch) && (known == "" || readTrimmed(dir, state, "orig-head") != string(known)) {
				operation = "rebase"
			}
		}
		if operation != "" {
			worktree := filepath.Dir(cmp.Or(readTrimmed(dir, "gitdir"), dir))
			return hint.Errorf("a %s of branch %s is in progress in %s", operation, branch, worktree).Fix("finish or abort it first, or name another branch with --branch")
		}
	}
	return nil
}
