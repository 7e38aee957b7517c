package gitrepo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// People take a commit out of a remote by a forced push, often because it holds something that must not be
// there. Every clone still has that commit. This file tells it from a clone's own, so that no sync puts it back.

// A sighting is what this clone knows of a remote branch.
type sighting struct {
	URL     string // without credentials; "" if it is not known
	Commits []Hash // that the branch has been at
}

func (x *Exchange) url() string {
	return text.WithoutCredentials(cmp.Or(x.session.settings()["remote."+x.remote+".url"], x.remote))
}

func (x *Exchange) sightingFile() string {
	return "remote-" + blobHash([]byte(x.remote+"\n"+x.ref)).Short() + ".json"
}

// lastSighting asks git's remote-tracking branch and its reflog, as `git pull --rebase` does.
// Not every remote has one, so it also reads what the last sync noted.
func (x *Exchange) lastSighting() sighting {
	s := x.session
	var noted sighting
	_ = json.Unmarshal([]byte(readTrimmed(s.own(x.sightingFile()))), &noted) // there is none before the first sync
	tracking := "refs/remotes/" + x.remote + "/" + strings.TrimPrefix(x.ref, branches)
	if s.refOrNone(tracking) == "" {
		if !sameAddress(noted.URL, x.url()) {
			return sighting{} // another remote has taken its name
		}
		return noted
	}
	noted.Commits = append(noted.Commits, x.everAt(tracking)...)
	if x.remote == "origin" {
		noted.URL = cmp.Or(noted.URL, s.clonedFrom())
	}
	return noted
}

// everAt returns the commits that a remote-tracking branch has been at, as far as its reflog goes.
func (x *Exchange) everAt(tracking string) []Hash {
	moves, _ := x.revList("", "--walk-reflogs", tracking) // a repository need not keep a reflog
	// A clone logs nothing, so where the branch began shows only as what the oldest entry replaced.
	first, _ := x.revList("", "--max-count=1", fmt.Sprintf("%s@{%d}", tracking, len(moves)))
	return slices.Concat([]Hash{x.session.refOrNone(tracking)}, moves, first)
}

// clonedFrom returns the address that `git clone` wrote in the reflog, or "".
func (r *Repo) clonedFrom() string {
	first, _, _ := strings.Cut(readTrimmed(r.commonDir, "logs", "HEAD"), "\n")
	_, url, _ := strings.Cut(first, "\tclone: from ")
	return url
}

// sameAddress ignores the user, which git leaves out of a reflog, and the endings that name the same repository.
func sameAddress(a, b string) bool {
	tidy := func(url string) string {
		url = strings.TrimSuffix(strings.TrimRight(url, "/"), ".git")
		return addressStart().ReplaceAllString(strings.TrimRight(url, "/"), "")
	}
	return tidy(a) == tidy(b)
}

var addressStart = text.LazyRegexp(`^(\w+://)?([^/]*@)?`)

// NoteInStep records that the remote branch is now at commit. If it cannot, git's own record must do.
func (x *Exchange) NoteInStep(commit Hash) {
	data, _ := json.Marshal(sighting{x.url(), []Hash{commit}}) // strings always encode
	_ = disk.Replace(x.session.own(""), x.sightingFile(), data)
	x.session.share(x.session.own(x.sightingFile()))
}

// ownCommits returns the revisions for which git lists the commits that the remote
// has never had. If it has no such branch, as when a store moves, that is all of them.
func (x *Exchange) ownCommits(theirs Hash) string {
	if theirs == "" {
		return x.headWithout()
	}
	return x.headWithout(append([]Hash{theirs}, x.earlier.Commits...)...)
}

// headWithout returns the revisions, one a line, for the branch's commits that none of the others has.
func (x *Exchange) headWithout(others ...Hash) string {
	revisions := string(x.Head.Commit) + "\n"
	for _, other := range others {
		if IsHash(string(other)) {
			revisions += "^" + string(other) + "\n"
		}
	}
	return revisions
}

// A Purge is a forced push that took commits out of the remote, which the branch here still holds.
type Purge struct {
	Gone []Hash // those commits, newest first
	Own  []Hash // what was committed here and never sent, oldest first and without merges
}

// FindPurge returns the zero Purge if the remote has lost none of this branch's commits.
func (x *Exchange) FindPurge(theirs Hash) (Purge, error) {
	gone, err := x.lost([]Hash{theirs}, x.earlier.Commits)
	if err != nil || len(gone) == 0 {
		return Purge{}, err
	}
	if x.earlier.URL != "" && !sameAddress(x.earlier.URL, x.url()) {
		return Purge{}, hint.Errorf("%s has a new address, and lacks %s that the old one had; nothing was changed", x.Remote, text.Count(len(gone), "commit")).
			Fix("if they were purged, drop them with `git pull --rebase`; to send them, run `git pull --no-rebase --allow-unrelated-histories` and `git push`")
	}
	// Merges are not replayed, so an edit that was made in one would be lost.
	edited, err := x.touched(x.ownCommits(theirs), "--merges")
	if err != nil {
		return Purge{}, err
	} else if len(edited) > 0 {
		return Purge{}, hint.Errorf("a forced push took commits out of %s, and a merge here has edits of its own to %s; nothing was changed", x.Remote, text.OneLine(edited[0])).
			Fix("run `git pull --rebase`, make those edits again, and sync")
	}
	own, err := x.revList(x.ownCommits(theirs), "--reverse", "--topo-order", "--no-merges")
	return Purge{Gone: gone, Own: own}, err
}

// lost returns the branch's commits that the remote had at one of the earlier commits, and has at none of the present ones.
func (x *Exchange) lost(present, earlier []Hash) ([]Hash, error) {
	lacking, lackingErr := x.revList(x.headWithout(present...))
	own, ownErr := x.revList(x.headWithout(slices.Concat(present, earlier)...))
	return slice.Without(lacking, own), cmp.Or(lackingErr, ownErr)
}

// CheckNewBranch refuses to start a branch on the remote with commits that were purged from one of its others.
func (x *Exchange) CheckNewBranch() error {
	s, tracking := x.session, "refs/remotes/"+x.remote+"/"
	refs, err := s.git("for-each-ref", "--format=%(refname)", tracking)
	if err != nil || refs == "" {
		return err
	}
	var present, earlier []Hash
	for ref := range strings.FieldsSeq(refs) {
		earlier = append(earlier, x.everAt(ref)...)
	}
	if err := s.fetch(x.terminal, x.remote, []string{"+" + branches + "*:" + tracking + "*"}); err != nil {
		return err
	}
	for ref := range strings.FieldsSeq(refs) {
		present = append(present, s.refOrNone(ref))
	}
	gone, err := x.lost(present, earlier)
	if err != nil || len(gone) == 0 {
		return err
	}
	return hint.Errorf("this branch holds commit %s, which a forced push took out of %s; nothing was changed", gone[0].Short(), x.Remote).
		Fix("rebase the branch onto the one that it came from with `git rebase --fork-point`; to send it as it is, use `git push`")
}

// revList passes over a revision that git has pruned since it was seen.
func (x *Exchange) revList(revisions string, args ...string) (commits []Hash, err error) {
	out, err := x.session.run(call{args: slices.Concat([]string{"rev-list", "--ignore-missing", "--stdin"}, args, []string{"--"}), stdin: revisions})
	for commit := range strings.FieldsSeq(out) {
		commits = append(commits, Hash(commit))
	}
	return commits, err
}
