package gitrepo

import (
	"cmp"
	"strings"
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
	settings, _ := r.config()
	for _, ref := range defaultRefs(settings) {
		if commit, _ := r.ref(ref); commit != "" {
			return ref, commit
		}
	}
	return "", ""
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
