package gitrepo

import (
	"iter"
	"strings"
)

// A Step is a commit, and the files that differ from its first parent.
type Step struct {
	CommitInfo
	Changes []Change
}

// stepsAtOnce is how many commits one run of git compares. It bounds memory, and lets progress be shown.
const stepsAtOnce = 100

// FirstParents yields up to limit commits, from one backwards along first
// parents. It ends early at a commit whose parent a shallow clone lacks, and leaves that one out.
func (t *Tree) FirstParents(from Hash, limit int) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		next, err := t.db.info(from)
		for err == nil && limit > 0 {
			var steps []Step
			for ; err == nil && limit > 0 && len(steps) < stepsAtOnce; limit-- {
				step := Step{CommitInfo: next}
				if step.Parent() == "" {
					limit = 1 // the first commit is the last to come
				} else {
					next, err = t.db.info(step.Parent())
				}
				if err == nil {
					steps = append(steps, step)
				}
			}
			if err := t.db.fillChanges(steps); err != nil {
				yield(Step{}, err)
				return
			}
			for _, step := range steps {
				if !yield(step, nil) {
					return
				}
			}
		}
	}
}

func (db *objects) fillChanges(steps []Step) error {
	if HasGit() && len(steps) > 0 {
		return db.repo.askForChanges(steps)
	}
	for i, step := range steps {
		old, err := db.root(step.Parent())
		if err != nil {
			return err
		}
		now, err := db.root(step.Hash)
		if err != nil {
			return err
		}
		if err := db.compare("", old, now, &steps[i].Changes); err != nil {
			return err
		}
	}
	return nil
}

// askForChanges has git compare each commit with the parent given beside it, which it does many times faster than go-git.
func (r *Repo) askForChanges(steps []Step) error {
	var pairs strings.Builder
	for _, step := range steps {
		pairs.WriteString(strings.TrimSpace(string(step.Hash+" "+step.Parent())) + "\n")
	}
	out, err := r.run(call{args: []string{"diff-tree", "--stdin", "-r", "-z", "--root", "--always", "--no-renames", "--ignore-submodules=none"}, stdin: pairs.String()})
	// Each commit's hash is followed by ":MODE MODE HASH HASH STATUS" and a path for each file.
	parts, at := fields(out), -1
	for i := 0; i < len(parts); i++ {
		raw := strings.Fields(strings.TrimPrefix(parts[i], ":"))
		if len(raw) == 1 {
			at++
		} else if i+1 < len(parts) {
			i++
			steps[at].Changes = append(steps[at].Changes, Change{Path: parts[i], Old: hashOrNone(raw[2]), New: hashOrNone(raw[3]),
				WasLink: raw[0] == modeLink, Link: raw[1] == modeLink, WasSubmodule: raw[0] == modeSubmodule, Submodule: raw[1] == modeSubmodule})
		}
	}
	return err
}

func hashOrNone(s string) Hash {
	if strings.Trim(s, "0") == "" {
		return ""
	}
	return Hash(s)
}
