package gitrepo

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// CommitInfo is what a commit says about itself.
type CommitInfo struct {
	Hash    Hash
	Parents []Hash
	Author  string
	When    time.Time
	Subject string
	Message string

	tree   Hash
	author object.Signature
}

// Parent returns the first parent, or "".
func (c CommitInfo) Parent() Hash {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Show reads a commit. Its parents are those it was made with, even where a shallow clone lacks them.
func (r *Repo) Show(commit Hash) (CommitInfo, error) {
	db := r.objects()
	defer db.close()
	return db.info(commit)
}

// Show is Repo.Show on the objects that the tree has open.
func (t *Tree) Show(commit Hash) (CommitInfo, error) { return t.db.info(commit) }

// IsAbsent reports whether err is about an object that a shallow or partial clone lacks.
func IsAbsent(err error) bool { return errors.Is(err, errAbsent) }

func (db *objects) info(h Hash) (CommitInfo, error) {
	data, err := db.read(plumbing.CommitObject, h, maxObject)
	var c object.Commit
	if err := cmp.Or(err, c.Decode(memoryObject(plumbing.CommitObject, data))); err != nil {
		return CommitInfo{}, err
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	info := CommitInfo{Hash: h, Author: c.Author.Name, When: c.Author.When, Subject: subject,
		tree: Hash(c.TreeHash.String()), author: c.Author, Message: c.Message}
	for _, parent := range c.ParentHashes {
		info.Parents = append(info.Parents, Hash(parent.String()))
	}
	return info, nil
}

// batchGrowth keeps a long search to a few runs of git, each of which walks from the start again.
const batchGrowth = 8

// Log yields the commits that changed any of the paths, newest first. It asks
// for about batch of them at a time.
func (r *Repo) Log(from Hash, paths []string, batch int) iter.Seq2[Hash, error] {
	return func(yield func(Hash, error) bool) {
		if from == "" {
			return
		}
		if !HasGit() {
			r.logWithoutGit(from, paths, yield)
			return
		}
		for skip := 0; ; skip, batch = skip+batch, batch*batchGrowth {
			out, err := r.git(append([]string{"--literal-pathspecs", "rev-list", "--skip=" + strconv.Itoa(skip),
				"--max-count=" + strconv.Itoa(batch), string(from), "--"}, paths...)...)
			if err != nil {
				yield("", err)
				return
			}
			hashes := strings.Fields(out)
			for _, h := range hashes {
				if !yield(Hash(h), nil) {
					return
				}
			}
			if len(hashes) < batch {
				return
			}
		}
	}
}

// MessagesSince returns the messages that hold a text, oldest first: of the commits that to has and from lacks, if the clone has from.
func (r *Repo) MessagesSince(from, to Hash, holding string) []string {
	revisions := string(to) + "\n"
	if IsHash(string(from)) {
		revisions += "^" + string(from) + "\n"
	}
	args := []string{"log", "--reverse", "--no-show-signature", "--format=%B", "-z", "--fixed-strings", "--grep=" + holding, "--ignore-missing", "--stdin"}
	out, _ := r.run(call{args: args, stdin: revisions}) // a message is only an extra
	return fields(out)
}

// LastWritten returns the hash and the author of the last commit to each file below dir. It leaves out the files
// that are older than a shallow clone, and is empty without git.
func (r *Repo) LastWritten(from Hash, dir string) map[string]CommitInfo {
	out, _ := r.run(call{args: []string{"--literal-pathspecs", "-c", "log.follow=false", "-c", "log.showRoot=" + strconv.FormatBool(!r.Shallow()),
		"log", "--format=/%H%an", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=AM", "-z", string(from), "--", dir}})
	written := map[string]CommitInfo{}
	var commit CommitInfo
	for _, field := range fields(out) {
		name := strings.TrimPrefix(field, "\n")
		if header, ok := strings.CutPrefix(name, "/"); ok { // as no path starts
			commit = CommitInfo{Hash: Hash(header[:len(from)]), Author: header[len(from):]}
		} else if _, isKnown := written[name]; !isKnown {
			written[name] = commit
		}
	}
	return written
}

// Replaced lists every version of a file below dir that a commit changed or removed. It needs git.
func (r *Repo) Replaced(from Hash, dir string) ([]Change, error) {
	// git's cache of unpacked trees is cut down: it would grow to 96 MiB, and each is needed only briefly.
	out, err := r.run(call{args: []string{"--literal-pathspecs", "-c", "core.deltaBaseCacheLimit=8m", "-c", "log.follow=false", "-c", "log.diffMerges=separate",
		"log", "--format=", "--raw", "-m", "--full-history", "--sparse", "--no-abbrev", "--no-renames", "--no-show-signature", "--diff-filter=DMT", "-z", string(from), "--", dir}})
	var changes []Change
	readRaw(out, func() {}, func(c Change) { changes = append(changes, c) })
	return changes, err
}

// logWithoutGit follows first parents, and compares the paths' hashes.
func (r *Repo) logWithoutGit(from Hash, paths []string, yield func(Hash, error) bool) {
	db := r.objects()
	defer db.close()
	state := func(commit Hash) (ids []string) {
		root, _ := db.root(commit)
		for _, name := range paths {
			e, _ := db.find(root, name)
			ids = append(ids, e.id)
		}
		return ids
	}
	for at, now := from, state(from); at != ""; {
		info, err := db.info(at)
		if err != nil {
			return // the end of a shallow clone
		}
		before := state(info.Parent())
		if !slices.Equal(before, now) && !yield(at, nil) {
			return
		}
		at, now = info.Parent(), before
	}
}

// MergeBase returns the newest commit that both descend from, or "" if the clone holds none.
func (r *Repo) MergeBase(a, b Hash) (Hash, error) {
	if a == b || a == "" || b == "" {
		return min(a, b), nil
	}
	if HasGit() {
		base, err := r.git("merge-base", string(a), string(b))
		if exitStatus(err) != 1 {
			return Hash(base), err
		}
	}
	// A shallow clone hides from git the parents that its commits still name.
	db := r.objects()
	defer db.close()
	ofA := map[Hash]bool{}
	for h := range db.ancestors(a) {
		ofA[h] = true
	}
	for h := range db.ancestors(b) {
		if _, err := db.info(h); ofA[h] && err == nil {
			return h, nil
		}
	}
	return "", nil
}

// ancestors yields a commit and those before it, nearest first.
func (db *objects) ancestors(from Hash) iter.Seq[Hash] {
	return func(yield func(Hash) bool) {
		seen := map[Hash]bool{from: true}
		for queue := []Hash{from}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			info, _ := db.info(queue[0])
			for _, parent := range info.Parents {
				if !seen[parent] {
					seen[parent], queue = true, append(queue, parent)
				}
			}
		}
	}
}
