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
	at := -1
	readRaw(out, func() { at++ }, func(c Change) { steps[at].Changes = append(steps[at].Changes, c) })
	return err
}

// readRaw reads git's raw format: a commit's hash, and then ":MODE MODE HASH HASH STATUS" and a path for each file.
func readRaw(out string, commit func(), file func(Change)) {
	blob := func(mode, hash string) Blob {
		if strings.Trim(hash, "0") == "" {
			return Blob{}
		}
		return Blob{Hash(hash), mode}
	}
	for parts := fields(out); len(parts) > 0; parts = parts[1:] {
		if raw := strings.Fields(strings.TrimLeft(parts[0], ":\n")); len(raw) == 1 {
			commit()
		} else if len(parts) > 1 {
			parts = parts[1:]
			file(Change{parts[0], blob(raw[0], raw[2]), blob(raw[1], raw[3])})
		}
	}
}
