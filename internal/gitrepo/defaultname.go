package gitrepo

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
)

// defaultRefs lists the refs that may be the default branch, the likeliest first: those of the remote, then the local ones.
func defaultRefs(settings config) []string {
	remote := "refs/remotes/" + cmp.Or(settings.remoteFor(""), "origin") + "/"
	refs := []string{remote + "HEAD"}
	for _, prefix := range []string{remote, branches} {
		for _, name := range []string{cmp.Or(settings["init.defaultbranch"], "main"), "main", "master", "trunk"} {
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

// RefFiles lists the files of which one changes whenever HEAD or the default base does.
func (r *Repo) RefFiles() []string {
	settings := r.configFromFiles()
	head, _ := r.Head()
	remote := "refs/remotes/" + cmp.Or(settings.remoteFor(""), "origin") // the folder, for whichever branch its HEAD names
	names := append(defaultRefs(settings), remote, branches+head.Branch, "config", "packed-refs", "reftable/tables.list")
	files := slice.Map(names, func(name string) string { return filepath.Join(r.commonDir, name) })
	return append(files, filepath.Join(r.gitDir, "HEAD"))
}

// DefaultBase returns the tip of the branch that changes are merged into, as the remote has it if that is known; or "".
func (r *Repo) DefaultBase() (commit Hash, onRemote bool) {
	ref, commit := r.defaultRef()
	return commit, strings.HasPrefix(ref, "refs/remotes/")
}

// DefaultBranchName returns the name of that branch, or else of the one that is checked out.
func (r *Repo) DefaultBranchName() string {
	ref, _ := r.defaultRef()
	if remote, ok := strings.CutSuffix(ref, "HEAD"); ok {
		target, _ := r.git("symbolic-ref", "--quiet", ref)
		return cmp.Or(strings.TrimPrefix(target, remote), "main")
	}
	head, _ := r.Head()
	return cmp.Or(ref[strings.LastIndex(ref, "/")+1:], head.Branch, "main")
}
