package gitrepo

import (
	"slices"
	"strconv"
	"strings"
)

// maxMoves is how many moves of HEAD are looked at: more than a week's work makes.
const maxMoves = 1000

// moves returns the newest entries of this worktree's reflog, newest first, each as commit, time and cause between tabs.
func (r *Repo) moves(limit int) []string {
	out, err := r.git("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H%x09%gd%x09%gs", "--max-count="+strconv.Itoa(limit), "HEAD", "--")
	if err != nil || out == "" {
		return nil // there is no commit yet, no reflog or no git
	}
	return strings.Split(out, "\n")
}

// ReflogMark names the present moment in this worktree's reflog, for MadeSince.
func (r *Repo) ReflogMark() string { return markOf(strings.Join(r.moves(1), "")) }

// markOf is a hash, since a mark is kept in a cache, and a commit's subject may hold anything.
func markOf(move string) string { return string(blobHash([]byte(move))) }

// A Made is work that was committed in this worktree: what differs between two commits. From is "" for a first commit.
type Made struct{ From, To Hash }

// MadeSince returns what was committed, amended or reverted in this worktree since the mark, newest
// first. What came by checkout, pull, merge, rebase, cherry-pick or reset was not made here.
func (r *Repo) MadeSince(mark string) []Made {
	moves := r.moves(maxMoves)
	end := slices.IndexFunc(moves, func(move string) bool { return markOf(move) == mark })
	if end < 0 {
		end = len(moves)
	}
	var made []Made
	for i, move := range moves[:end] {
		commit, _, _ := strings.Cut(move, "\t")
		switch cause := causeOf(move); {
		case cause == "commit (initial)":
			made = append(made, Made{To: Hash(commit)})
		case slices.Contains([]string{"commit", "commit (amend)", "revert"}, cause) && i+1 < len(moves) && !isInRebase(moves[i+1:]):
			before, _, _ := strings.Cut(moves[i+1], "\t")
			made = append(made, Made{Hash(before), Hash(commit)})
		}
	}
	return made
}

// causeOf returns what moved HEAD, such as "commit (amend)" or "pull --rebase (start)".
func causeOf(move string) string {
	_, rest, _ := strings.Cut(move, "\t")
	_, message, _ := strings.Cut(rest, "\t")
	cause, _, _ := strings.Cut(message, ":")
	return cause
}

// isInRebase reports whether these moves, newest first, leave a rebase under way. A `git commit` there settles
// a conflict, and holds the work of whoever wrote the rebased commit. A rebase that is quit leaves no trace, so a checkout ends one too.
func isInRebase(moves []string) bool {
	for _, move := range moves {
		switch cause := causeOf(move); {
		case strings.HasSuffix(cause, "(start)"):
			return true
		case strings.HasSuffix(cause, "(finish)"), strings.HasSuffix(cause, "(abort)"), cause == "checkout":
			return false
		}
	}
	return false
}
