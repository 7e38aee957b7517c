package gitrepo

import (
	"slices"
	"strings"
)

// Uncommitted returns the paths that `git add --all` and a commit might change.
// A path's value is false if that commit would drop it, whatever lies on disk.
// Without the git program it returns every path that is tracked or could be.
func (r *Repo) Uncommitted() (map[string]bool, error) {
	paths := map[string]bool{}
	if !HasGit() {
		names, err := r.Files(".")
		for _, name := range names {
			paths[name] = true
		}
		return paths, err
	}
	out, err := r.run(call{args: []string{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"}})
	if err != nil {
		return nil, r.checkoutUnreadable(err)
	}
	for _, line := range fields(out) {
		state, name := line[:2], strings.TrimSuffix(line[3:], "/")
		paths[name] = paths[name] || state != "D "
	}
	return paths, nil
}

// Merging returns the commit that an unfinished merge brings in, or "".
func (r *Repo) Merging() Hash {
	first, _, _ := strings.Cut(readTrimmed(r.gitDir, "MERGE_HEAD"), "\n")
	return Hash(first)
}

// Ignored returns those of the paths that `git add --all` would leave out if they were new.
func (r *Repo) Ignored(names []string) ([]string, error) {
	if !HasGit() {
		isIgnored := r.ignoreRules()
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isIgnored(name, false) }), nil
	}
	out, err := r.run(call{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: "./" + strings.Join(names, "\x00./") + "\x00"})
	if exitStatus(err) == 1 {
		return nil, nil
	}
	return fields(out), err
}
