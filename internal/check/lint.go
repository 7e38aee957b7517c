package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// Linted is what a lint found. Its Checked is the number of documents that the triggers were tried on.
type Linted struct {
	Result
	Reach       []Reach `json:"trigger_reach,omitempty"`
	LessonCount int     `json:"-"`
}

// Reach is how many documents one trigger fires on.
type Reach struct {
	Lesson    string `json:"trap_id"`
	Trigger   string `json:"trigger"`
	Documents int    `json:"documents"`
}

// Lint checks the store itself, and measures how many documents each trigger reaches.
func Lint(s *store.Store, dir string) (*Linted, error) {
	snapshot, snapshotErr := s.Current()
	files, filesErr := s.Files()
	if err := cmp.Or(snapshotErr, filesErr); err != nil {
		return nil, err
	}
	defer files.Close()
	c := snapshot.Written
	rules, err := NewRules(c, files, "")
	p := &Project{Rules: rules, Files: files, Dir: store.Absolute(dir, dir)}
	var names []string
	if err == nil && !s.Personal {
		names, err = p.Documents(nil)
	}
	if err != nil {
		return nil, err
	}
	reach, warnings := p.reach(names), c.Warnings()
	for _, r := range reach {
		if lesson.NoisyOnDocuments(r.Documents, len(names)) {
			warnings = append(warnings, c.LessonFile(r.Lesson).ProblemAt("triggers",
				fmt.Sprintf("trigger %s matches %d of %d documents", text.Quote(r.Trigger), r.Documents, len(names)),
				`narrow it to a phrase, or to one word form with "=" before it; or set severity = "low"`))
		}
	}
	linted := &Linted{*NewResult(p.StoreFiles(StoreErrors(c, files, snapshot.SettingsErr), warnings), nil), reach, c.LessonCount()}
	linted.Checked = len(names)
	return linted, nil
}

// StoreErrors returns the faults of a store that fail a lint.
func StoreErrors(c *catalog.Catalog, files *source.Tree, settingsErr error) []*value.Problem {
	problems, watch := c.Errors(), c.Settings.In(files).Watch(files.FromTop("."))
	for _, f := range c.Active() {
		for _, fault := range f.Lesson.Idle(watch, files.Top().Dir) {
			problems = append(problems, f.ProblemAt(fault.Key, fault.Message, fault.Fix))
		}
	}
	if settingsErr == nil {
		rules, _ := NewRules(c, files, "") // only a named template can fail
		return append(problems, rules.MissingBlanks...)
	}
	problem, ok := errors.AsType[*value.Problem](settingsErr)
	if !ok {
		problem = value.NewProblem(catalog.SettingsFile, settingsErr.Error(), hint.Of(settingsErr))
	}
	return append(problems, problem)
}

// reach lists the triggers for which any document is asked a lesson, the broadest first.
func (p *Project) reach(names []string) []Reach {
	counts := map[Reach]int{}
	if !p.Lessons.IsEmpty() {
		for _, firing := range slices.Concat(p.Asked(p.Lessons, names)...) {
			for _, trigger := range firing.Places {
				counts[Reach{Lesson: firing.Lesson.ID, Trigger: trigger.Text}]++
			}
		}
	}
	var reach []Reach
	for r, n := range counts {
		reach = append(reach, Reach{r.Lesson, r.Trigger, n})
	}
	slices.SortFunc(reach, func(a, b Reach) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(a.Lesson, b.Lesson), cmp.Compare(a.Trigger, b.Trigger))
	})
	return reach
}
