package gitrepo

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
)

// remoteRefs returns the folder of refs that holds the branches of the remote that changes are merged at.
func (c config) remoteRefs() string { return "refs/remotes/" + cmp.Or(c.remoteFor(""), "origin") }

// defaultRefs lists the refs that may be the default branch, the likeliest first: those of the remote, then the local ones.
func defaultRefs(settings config) []string {
	remote := settings.remoteRefs() + "/"
	refs := []string{remote + "HEAD"}
	for _, prefix := range []string{remote, branches} {
		for _, name := range []string{cmp.Or(settings["init.defaultbranch"], "main"), "main", "master", "trunk", "develop"} {
			refs = append(refs, prefix+name)
		}
	}
	return refs
}

// defaultRef returns the ref of the branch that changes are merged into, and its commit; or "".
func (r *Repo) defaultRef() (string, Hash) {
	for _, ref := range defaultRefs(r.configFromFiles()) { // hooks ask this, so no git is started
		if commit, _ := r.ref(ref); commit != "" {
			return ref, commit
		}
	}
	return "", ""
}

// RefFiles lists the files of which one changes whenever HEAD or the default base does, if those are known.
func (r *Repo) RefFiles() (files []string, known bool) {
	settings := r.configFromFiles()
	head, _ := r.Head()
	remote := settings.remoteRefs() // the folder, for whichever branch its HEAD names
	names := append(defaultRefs(settings), remote, branches+head.Branch, "config", "packed-refs", "reftable/tables.list")
	files = slice.Map(names, func(name string) string { return filepath.Join(r.commonDir, name) })
	return append(files, filepath.Join(r.gitDir, "HEAD")), !r.refsByGit || exists(r.commonDir, "reftable", "tables.list")
}

// DefaultBase returns the tip of the branch that changes are merged into, as the remote has it if that is known; or "".
func (r *Repo) DefaultBase() (commit Hash, onRemote bool) {
	ref, commit := r.defaultRef()
	return commit, strings.HasPrefix(ref, "refs/remotes/")
}

// DefaultBranchMovesWithHead reports whether what is committed here reaches the default branch without a pull request.
func (r *Repo) DefaultBranchMovesWithHead() bool {
	ref, commit := r.defaultRef()
	if !strings.HasPrefix(ref, "refs/remotes/") {
		return true
	}
	head, _ := r.Head()
	if strings.HasSuffix(ref, "/HEAD") {
		return head.Branch != "" && commit == r.refOrNone(strings.TrimSuffix(ref, "HEAD")+head.Branch) && head.Branch == r.DefaultBranchName()
	}
	return strings.HasSuffix(ref, "/"+head.Branch)
}

// FindDefaultBranch returns a revision for the branch that changes are merged into. If the clone does not know it and MayFetch
// is set, the remote is asked. With mayBeStale, the remote is asked before a usual name is taken for it.
func (r *Repo) FindDefaultBranch(mayBeStale bool) (string, error) {
	ref, commit := r.defaultRef()
	if commit != "" && !mayBeStale {
		return string(commit), nil
	}
	unknown := hint.Errorf("no default branch was found").Fix("name it with --base, or set init.defaultBranch in this repository's git settings")
	if !r.MayFetch || !HasGit() {
		return string(commit), onlyIf(commit == "", unknown)
	}
	if remote := r.configFromFiles().remoteFor(""); remote != "" {
		branch, err := r.defaultBranchAt(remote)
		switch {
		case branch != "":
			return remote + "/" + branch, nil
		case err != nil && commit == "":
			return "", hint.Errorf("no default branch was found, and the remote cannot be asked: %w", err).Fix("name it with --base")
		}
	}
	if commit != "" {
		return strings.TrimPrefix(ref, "refs/remotes/"), nil
	}
	// Where there is only one branch, work is done on that.
	all, err := r.git("for-each-ref", "--format=%(refname)", branches, "refs/remotes/")
	return all, onlyIf(err != nil || all == "" || strings.Contains(all, "\n"), unknown)
}

func onlyIf(failed bool, err error) error {
	if failed {
		return err
	}
	return nil
}

// defaultBranchAt asks a remote. One that has no commit yet names no branch.
func (r *Repo) defaultBranchAt(remote string) (string, error) {
	out, err := r.run(call{args: []string{"ls-remote", "--symref", "--", remote, "HEAD"}, network: true})
	if rest, ok := strings.CutPrefix(out, "ref: "+branches); ok {
		branch, _, _ := strings.Cut(rest, "\t")
		return branch, err
	}
	return "", err
}

// DefaultBranchName returns the name of that branch, or else of the one that is checked out.
func (r *Repo) DefaultBranchName() string {
	ref, _ := r.defaultRef()
	if remote, ok := strings.CutSuffix(ref, "HEAD"); ok {
		target, _ := r.git("symbolic-ref", "--quiet", ref)
		return cmp.Or(strings.TrimPrefix(target, remote), "main")
	}
	head, _ := r.Head()
	remote := r.configFromFiles().remoteRefs() + "/"
	return cmp.Or(strings.TrimPrefix(strings.TrimPrefix(ref, branches), remote), head.Branch, "main")
}
