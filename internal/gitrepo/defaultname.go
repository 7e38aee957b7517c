package gitrepo

import (
	"cmp"
	"strings"
)

// DefaultBranchName returns the branch that changes are merged into: the one that
// origin names, else one with a usual name, else the one that is checked out.
func (r *Repo) DefaultBranchName() string {
	const origin = "refs/remotes/origin/"
	if target, err := r.git("symbolic-ref", "--quiet", origin+"HEAD"); err == nil {
		return strings.TrimPrefix(target, origin)
	}
	for _, prefix := range []string{origin, branches} {
		for _, name := range []string{"main", "master", "trunk"} {
			if commit, _ := r.ref(prefix + name); commit != "" {
				return name
			}
		}
	}
	head, _ := r.Head()
	return cmp.Or(head.Branch, "main")
}
