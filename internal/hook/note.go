package hook

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// This file tells the agent's work from other people's. The agent's is what is
// uncommitted, or was committed in this worktree during the session, less what
// fired already when the session began. So nothing that a pull, a rebase or a
// checkout brings is ever the agent's.

// A start is where a session began, in one site.
type start struct {
	Root   string
	Top    string // of the worktree
	Commit gitrepo.Hash
	Time   time.Time
	Late   bool // the first event was an edit, which the note therefore holds too
	Served bool // the client started here, so its MCP server writes answers to this worktree
}

// A note is other people's work, as the session found it. It holds only hashes, so no code is kept in the cache.
type note struct {
	Reflog      string          // where the session's commits begin
	Fired       map[string]int  // how often each mark was there, in each file
	Uncommitted map[string]bool // the versions of the files that differed from HEAD; a lesson that comes later may fire on those
}

func (n *note) add(file, mark string) { n.Fired[disk.NameFor(file, mark)]++ }

// maxVersions is how many uncommitted files are read for a note. More than that is a build's output.
const maxVersions = 1000

// versionOf tells apart the contents of a file of the worktree. All that cannot be read are the same.
func (s *site) versionOf(file string) string {
	data, _ := disk.ReadAtMost(source.Working(s.repo.Root, s.repo), file, document.MaxSize)
	return disk.NameFor(file, string(data))
}

// placeMark goes by a line's text, since its number moves, or by a whole file's content.
func placeMark(l *lesson.Lesson, place lesson.Place) string {
	return disk.NameFor(l.ID, strconv.FormatBool(place.Removed), place.Digest.String())
}

func findingMark(f analysis.Finding) string {
	return disk.NameFor(string(f.Code), f.Section, cmp.Or(f.Anchor, f.Item))
}

// begin returns where the session began in a site. The first event there notes it.
func (t *turn) begin(s *site) (start, error) {
	began := start{Root: s.root, Time: time.Now(), Late: t.Moment == agent.Edit,
		Served: t.Moment == agent.SessionStart || t.Moment == agent.Compaction}
	if s.repo == nil || t.session.load(startsFolder, s.root, &began) {
		return began, nil
	}
	if !s.judgesWork() {
		return began, nil
	}
	head, _ := s.repo.Head()
	began.Top, began.Commit = s.repo.Root, head.Commit
	already, isTaken := t.noteFromElsewhere(s, &began)
	// The start is saved first: if git is too slow for the note, only this one event waits for it.
	first, err := t.session.save(startsFolder, s.root, began)
	if !first {
		return began, err
	}
	t.session.expireOthers()
	if !isTaken {
		already.Reflog = s.repo.ReflogMark()
	}
	// A stop comes after all the work, which a full note would excuse.
	if !isTaken && t.Moment != agent.Stop && already.take(sieve{site: s, start: began}) != nil {
		return began, nil //nolint:nilerr // without a note, only the files that the agent's tools edit are asked about
	}
	_, err = t.session.save(notesFolder, s.root, already)
	return began, err
}

// noteFromElsewhere returns an empty note, unless the session knows already what the worktree was like before
// its work: because it has noted another store there, or because it made that worktree itself.
func (t *turn) noteFromElsewhere(s *site, began *start) (n *note, isTaken bool) {
	n = &note{Fired: map[string]int{}, Uncommitted: map[string]bool{}}
	for _, other := range recordsIn[start](t.session, startsFolder) {
		if other.Top == s.repo.Root && !began.Served && t.session.load(notesFolder, other.Root, n) {
			began.Commit, began.Time, began.Late = other.Commit, other.Time, other.Late
			return n, true
		}
		if other.Top != s.repo.Root && s.repo.MadeAt().After(other.Time) {
			began.Time, isTaken = other.Time, true
		}
	}
	return n, isTaken
}

// take looks at the worktree before the agent has worked in it.
func (n *note) take(v sieve) error {
	listing := sync.OnceValues(v.site.repo.Uncommitted)
	go func() { _, _ = listing() }() // git lists them while the gate runs
	found, judgeErr := v.judge()
	for _, f := range found.code {
		for _, place := range f.Places {
			n.add(place.Path, placeMark(f.Lesson, place))
		}
	}
	for _, f := range found.documents {
		for _, finding := range f.Findings {
			n.add(f.RepoPath, findingMark(finding))
		}
	}
	uncommitted, listErr := listing()
	for _, file := range slice.First(slices.Sorted(maps.Keys(uncommitted)), maxVersions) {
		n.Uncommitted[v.site.versionOf(file)] = true
	}
	return cmp.Or(judgeErr, listErr)
}

// A sieve tells what the session brought to a site from what was there when it began.
type sieve struct {
	site    *site
	session *session
	noted   *note // nil if there was no time to take one
	start   start
}

// sieve is for a site in which the session has begun.
func (t *turn) sieve(s *site) sieve {
	v := sieve{site: s, session: t.session}
	t.session.load(startsFolder, s.root, &v.start)
	t.session.load(notesFolder, s.root, &v.noted)
	return v
}

// isFresh returns a test for what was not noted. Ask it once about each line or
// finding: one that was there once and is now there twice is fresh the second time.
func (v sieve) isFresh() func(file, mark string) bool {
	seen, untouched := map[string]int{}, map[string]bool{}
	return func(file, mark string) bool {
		if (v.noted == nil || v.start.Late) && v.session.claimed(editedFolder, filepath.Join(v.site.repo.Root, file)) {
			return true
		}
		if _, known := untouched[file]; !known {
			untouched[file] = v.noted == nil || len(v.noted.Uncommitted) > 0 && v.noted.Uncommitted[v.site.versionOf(file)]
		}
		key := disk.NameFor(file, mark)
		seen[key]++
		return !untouched[file] && seen[key] > v.noted.Fired[key]
	}
}

// firings returns the firings with only their fresh places.
func (v sieve) firings(fired []lesson.Firing) []lesson.Firing {
	isFresh := v.isFresh()
	return lesson.KeepPlaces(fired, func(l *lesson.Lesson, p lesson.Place) bool { return isFresh(p.Path, placeMark(l, p)) })
}
