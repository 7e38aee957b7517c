package hook

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// onEdit says the lessons that the edited files now set off.
func (t *turn) onEdit() (agent.Reply, error) {
	byRoot := map[string][]string{}
	for _, written := range t.Files {
		path := store.Absolute(written, t.Dir)
		root := t.rootFor(filepath.Dir(path))
		byRoot[root] = append(byRoot[root], path)
	}
	var fired []told
	var failure error
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		sites, err := t.openSites([]string{root}, (*site).others)
		failure = cmp.Or(failure, err)
		for _, s := range sites {
			lessons, err := t.firedByEdit(s, byRoot[root])
			fired, failure = append(fired, lessons...), cmp.Or(failure, err)
		}
	}
	said := t.unsaid(fired)
	if len(said) == 0 {
		return agent.Reply{}, failure
	}
	return agent.Reply{Text: compose(aboutEdit, entriesOf(said), t.howToClear(said))}, nil
}

func namesIn(dir string, paths []string) (names []string) {
	for _, path := range paths {
		if name, inside := nameIn(dir, path); inside {
			names = append(names, name)
		}
	}
	return names
}

// firedByEdit first looks at the edited files alone, which is cheap. Only if it
// then has something to say does it ask the gate, which sees the whole change and its answers.
func (t *turn) firedByEdit(s *site, paths []string) ([]told, error) {
	if s.lessons.IsEmpty() && !s.TakesAnswers {
		return nil, nil
	}
	names := namesIn(s.top(), paths)
	if s.repo == nil {
		// There is no earlier version to compare with, so it goes by what the edit put into the file.
		fired, err := s.lessons.OnChange(source.CompareFiles(nil, source.Working(s.root, nil), names))
		return t.inFiles(s, lesson.KeepPlaces(fired, func(_ *lesson.Lesson, p lesson.Place) bool { return t.wrote(p.OwnLine()) }), names), err
	}
	for _, name := range names {
		t.session.claim(editedFolder, filepath.Join(s.repo.Root, name))
	}
	working := source.Working(s.repo.Root, s.repo)
	editsDocument := s.TakesAnswers && slices.ContainsFunc(namesIn(s.root, paths), records.SelectionOf(s.Settings, os.DirFS(s.root)).Takes)
	if _, err := t.begin(s); err != nil || !editsDocument && !s.lessons.MayFireIn(working, names) {
		return nil, err
	}
	head, err := source.Head(s.repo)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	fired, err := s.lessons.OnChange(source.CompareFiles(head, working, names))
	fired = slice.Keep(fired, func(f lesson.Firing) bool {
		return !f.Lesson.NeedsWholeChange() && !t.session.claimed(t.session.said(), keyOf(f.Lesson))
	})
	if err != nil || len(fired) == 0 && !editsDocument || s.isMerging() {
		return nil, err
	}
	v := t.sieve(s)
	if v.noted == nil { // where there was no time for a note, there is none for the gate
		ignored, _ := s.repo.Ignored(names)
		return t.inFiles(s, v.firings(fired), slice.Without(names, ignored)), nil
	}
	open, err := v.openWork()
	lessons := t.inFiles(s, open.code, names)
	for _, f := range slice.Keep(open.documents, func(f check.File) bool { return slices.Contains(names, f.RepoPath) }) {
		for _, asked := range slice.Keep(f.Lessons, func(asked answer.Standing) bool { return findingOn(f, asked) != nil }) {
			lessons = append(lessons, told{Firing: asked.Firing, site: s, cause: t.shown(s, f.RepoPath) + inDocumentRemedy, inProse: true})
		}
	}
	return lessons, err
}

// findingOn returns the finding that says a document has not answered a lesson, or nil.
func findingOn(f check.File, asked answer.Standing) *analysis.Finding {
	for _, finding := range f.Findings {
		if finding.Code == analysis.TrapUnanswered && finding.Item == asked.ID && !asked.Personal {
			return &finding
		}
	}
	return nil
}

// inFiles returns the lessons that fired in the named files.
func (t *turn) inFiles(s *site, fired []lesson.Firing, names []string) []told {
	fired = lesson.KeepPlaces(fired, func(l *lesson.Lesson, p lesson.Place) bool {
		return slices.Contains(names, p.Path) && !l.NeedsWholeChange() // the next edit may clear it, so that waits for the stop
	})
	return slice.Map(fired, func(f lesson.Firing) told { return t.onCode(s, f) })
}

// wrote reports whether the edit wrote the line, or a piece of it. An edit of a whole file has no text, and wrote them all.
func (t *turn) wrote(line string) bool {
	written := text.MaskCode(t.Text) // as the line is
	return strings.Contains(written, strings.TrimSpace(line)) || strings.Contains(line, strings.TrimSpace(written))
}
