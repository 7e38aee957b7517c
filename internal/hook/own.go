package hook

import (
	"cmp"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
)

// judge runs the gate as `check --changed` does. With no remote the default branch
// moves with the agent's commits, so the base is no later than where the session began.
func (l *layer) judge(s start) (*gate.Result, error) {
	o := gate.Options{Options: check.Options{Dir: l.store.Root, Repo: l.store.Root}, Changed: true, Offline: true}
	if base, onRemote := l.repo.DefaultBase(); !onRemote && s.Commit != "" && base != s.Commit {
		earlier, _ := l.repo.MergeBase(base, s.Commit)
		o.Changed, o.Base = false, string(cmp.Or(earlier, s.Commit))
	}
	result, err := gate.Run(o)
	if err != nil { // a shallow clone or an orphan branch has no merge base
		o.Changed, o.Base = false, "HEAD"
		return gate.Run(o)
	}
	return result, nil
}

// documentsOf returns the judged documents and store files of a result.
func documentsOf(result *gate.Result) []check.File {
	return slice.Keep(result.Files, func(f check.File) bool { return f.Template != check.ChangedCode })
}

func findingMark(f analysis.Finding) string {
	return string(f.Code) + "\x00" + f.Section + "\x00" + cmp.Or(f.Anchor, f.Item)
}

// openWork is what the gate finds in the agent's own work.
type openWork struct {
	code      []gate.Firing   // unanswered
	documents []check.File    // each with findings
	rejecting map[string]bool // the lessons on code that reject the change, and do not just warn
}

// openWork judges the change, and leaves out other people's part in it.
func (v sieve) openWork() (openWork, error) {
	result, err := v.layer.judge(v.start)
	if err != nil {
		return openWork{}, err
	}
	open := openWork{rejecting: map[string]bool{}}
	var names []string
	for _, question := range result.Open {
		open.code = append(open.code, question.Firing)
		names = append(names, question.Files()...)
	}
	open.code = v.firings(open.code)
	for _, f := range result.Files {
		if f.Template == check.ChangedCode {
			for _, finding := range f.Findings {
				open.rejecting[finding.Item] = finding.Verdict == analysis.Reject
			}
			continue
		}
		f.Findings = fresh(v, f.RepoPath, f.Findings, findingMark)
		if len(f.Findings) > 0 {
			open.documents, names = append(open.documents, f), append(names, f.RepoPath)
		}
	}
	if len(open.code)+len(open.documents) == 0 {
		return open, nil
	}
	own, err := v.ownWork(open.code, names)
	for i := range open.code {
		open.code[i].Places = own.places(open.code[i])
	}
	open.code = slice.Keep(open.code, func(f gate.Firing) bool { return len(f.Places) > 0 })
	open.documents = slice.Keep(open.documents, func(f check.File) bool { return own.files[f.RepoPath] })
	return open, err
}

func matchersOf(fired []gate.Firing) []*catalog.Matcher {
	matchers := make([]*catalog.Matcher, len(fired))
	for i, f := range fired {
		matchers[i] = catalog.NewMatcher(f.Trap)
	}
	return matchers
}

// ownWork is what the agent's changes touch and set off.
type ownWork struct {
	files   map[string]bool
	lines   map[[2]string]bool // a file, and the mark of a line that fired there
	anew    map[string]bool    // the marks of those lines that were not noted
	lessons map[[2]string]bool // a file, and a lesson that such a line set off there
}

// ownWork looks at the commits that the session made, and at what is uncommitted in the named files.
func (v sieve) ownWork(open []gate.Firing, names []string) (ownWork, error) {
	l, own := v.layer, ownWork{map[string]bool{}, map[[2]string]bool{}, map[string]bool{}, map[[2]string]bool{}}
	head, err := l.headTree()
	if err != nil {
		return own, err
	}
	defer head.Close()
	var changes []source.Change
	if !l.isMerging() {
		changes = append(changes, source.CompareFiles(head, source.Working(l.repo.Root, l.repo), names))
	}
	if v.noted != nil {
		changes = append(changes, changesOf(l.repo.MadeSince(v.noted.Reflog), head)...)
	}
	lessons := gate.NewCodeLessons(matchersOf(open), l.Settings, l.folder())
	for _, change := range changes {
		fired, _, _ := lessons.Fire(change) // what cannot be read is nobody's
		own.add(change, fired, v.firings(fired))
	}
	return own, nil
}

// isMerging reports whether other people's work lies uncommitted, as during a merge or a rebase.
func (l *layer) isMerging() bool {
	busy := l.repo.Busy()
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

func (l *layer) headTree() (*source.Tree, error) {
	head, err := l.repo.Head()
	if err != nil {
		return nil, err
	}
	return source.Commit(l.repo, head.Commit)
}

func (own ownWork) add(change source.Change, fired, notNoted []gate.Firing) {
	for _, e := range change.Edits {
		own.files[e.Name] = true
	}
	for _, f := range fired {
		for _, place := range f.Places {
			own.lines[[2]string{place.Path, placeMark(f.Trap.ID, place)}] = true
		}
	}
	for _, f := range notNoted {
		for _, place := range f.Places {
			own.anew[placeMark(f.Trap.ID, place)] = place.Text != ""
			own.lessons[[2]string{place.Path, f.Trap.ID}] = true
		}
	}
}

// places returns those of a firing that are the agent's: its very lines, in whichever of
// its files they are now. Where it set the lesson off and no such line is left, it has edited them since.
func (own ownWork) places(f gate.Firing) []check.Place {
	isOwnLine := func(p check.Place) bool {
		mark := placeMark(f.Trap.ID, p)
		return own.lines[[2]string{p.Path, mark}] || own.files[p.Path] && own.anew[mark]
	}
	hasOwnLine := map[string]bool{}
	for _, p := range slice.Keep(f.Places, isOwnLine) {
		hasOwnLine[p.Path] = true
	}
	return slice.Keep(f.Places, func(p check.Place) bool {
		return isOwnLine(p) || !hasOwnLine[p.Path] && own.lessons[[2]string{p.Path, f.Trap.ID}]
	})
}
