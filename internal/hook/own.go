package hook

import (
	"cmp"
	"maps"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// openGate opens the site's gate on a change that holds all of the session's work. The caller closes it.
func (v sieve) openGate() (*gate.Gate, error) {
	g, err := openGate(v.site.root)
	if err == nil {
		g.Since(v.start.Commit)
	}
	return g, err
}

// openWork is what the gate finds open.
type openWork struct {
	code      []lesson.Firing         // with the places that no answer covers
	documents []check.File            // each with findings
	holding   map[*lesson.Lesson]bool // the lessons on code that hold a stop, and do not just warn
	answered  map[string]bool         // by id
}

// judge returns what is open in the whole change, whoever made it.
func (v sieve) judge() (open openWork, err error) {
	g, err := v.openGate()
	if err != nil {
		return open, err
	}
	defer g.Close()
	result, err := g.Judge()
	if err != nil {
		return open, err
	}
	open.holding, open.answered = map[*lesson.Lesson]bool{}, map[string]bool{}
	for _, q := range result.Code {
		if q.IsOpen() {
			q.Firing.Places = q.Open
		}
		if q.IsOpen() || q.Personal {
			open.code = append(open.code, q.Firing)
		}
		open.answered[q.ID] = open.answered[q.ID] || q.Answer != ""
		open.holding[q.Firing.Lesson] = analysis.VerdictOf(q.Findings) == analysis.Reject || q.Personal && q.Severity != lesson.Low
	}
	if v.site.TakesAnswers {
		open.documents = result.Documents
	}
	return open, nil
}

// openWork judges the change, and leaves out other people's part in it.
func (v sieve) openWork() (openWork, error) {
	open, err := v.judge()
	open.code = v.firings(open.code)
	var names []string
	for _, f := range open.code {
		names = append(names, f.Files()...)
	}
	isFresh := v.isFresh()
	for i, f := range open.documents {
		open.documents[i].Findings = slice.Keep(f.Findings, func(finding analysis.Finding) bool { return isFresh(f.RepoPath, findingMark(finding)) })
		if len(open.documents[i].Findings) > 0 {
			names = append(names, f.RepoPath)
		}
	}
	if len(names) == 0 {
		return openWork{answered: open.answered}, err
	}
	own, err := v.ownWork(names)
	open.code = own.firings(open.code)
	open.documents = slice.Keep(open.documents, func(f check.File) bool { return own.files[f.RepoPath] })
	return open, err
}

// ownWork is what the agent's changes touch and set off.
type ownWork struct {
	files   map[string]bool
	lines   map[[2]string]bool // a file, and the mark of a line that fired there
	anew    map[string]bool    // the marks of those lines that were not noted
	lessons map[[2]string]bool // a file, and a lesson that such a line set off there
}

// ownWork looks at the commits that the session made, and at what is uncommitted in the named files.
func (v sieve) ownWork(names []string) (ownWork, error) {
	s, own := v.site, ownWork{map[string]bool{}, map[[2]string]bool{}, map[string]bool{}, map[[2]string]bool{}}
	head, err := source.Head(s.repo)
	if err != nil {
		return own, err
	}
	defer head.Close()
	var changes []source.Change
	if !s.isMerging() {
		changes = append(changes, source.CompareFiles(head, source.Working(s.repo.Root, s.repo), names))
	}
	if v.noted != nil {
		changes = append(changes, changesOf(s.repo.MadeSince(v.noted.Reflog), head)...)
	}
	for _, change := range changes {
		fired, _ := s.lessons.OnChange(change) // what cannot be read is nobody's
		own.add(change, fired, v.firings(fired))
	}
	return own, nil
}

// isMerging reports whether other people's work lies uncommitted, as during a merge or a rebase.
func (s *site) isMerging() bool {
	busy := s.repo.Busy()
	return busy != "" && busy != "bisect"
}

func changesOf(commits []gitrepo.Made, head *source.Tree) []source.Change {
	var changes []source.Change
	for _, made := range commits {
		before, beforeErr := head.At(made.From)
		after, afterErr := head.At(made.To)
		if cmp.Or(beforeErr, afterErr) == nil {
			change, _ := source.Compare(before, after) // what cannot be read is nobody's
			changes = append(changes, change)
		}
	}
	return changes
}

func (own ownWork) add(change source.Change, fired, notNoted []lesson.Firing) {
	for _, e := range change.Edits {
		own.files[e.Name] = true
	}
	for _, f := range fired {
		for _, place := range f.Places {
			own.lines[[2]string{place.Path, placeMark(f.Lesson, place)}] = true
		}
	}
	for _, f := range notNoted {
		for _, place := range f.Places {
			own.anew[placeMark(f.Lesson, place)] = place.Text != ""
			own.lessons[[2]string{place.Path, f.Lesson.ID}] = true
		}
	}
}

// firings keeps the places that are the agent's: its very lines, in whichever of its files
// they are now. Where it set a lesson off and no such line is left, it has edited them since.
func (own ownWork) firings(fired []lesson.Firing) []lesson.Firing {
	isOwnLine := func(l *lesson.Lesson, p lesson.Place) bool {
		mark := placeMark(l, p)
		return own.lines[[2]string{p.Path, mark}] || own.files[p.Path] && own.anew[mark]
	}
	edited := maps.Clone(own.lessons)
	for _, f := range lesson.KeepPlaces(fired, isOwnLine) {
		for _, file := range f.Files() {
			delete(edited, [2]string{file, f.Lesson.ID})
		}
	}
	return lesson.KeepPlaces(fired, func(l *lesson.Lesson, p lesson.Place) bool { return isOwnLine(l, p) || edited[[2]string{p.Path, l.ID}] })
}
