package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A trigger is broad if it reaches this many documents, and more than a tenth of all.
const broadFrom = 5

// Lint checks the store itself, and measures how many documents each trigger
// reaches. In its result, Checked is the number of those documents.
func Lint(s *store.Store, dir string) (*Result, error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	p := newProject(s, dir)
	_, err = p.loadWorking()
	defer p.close()
	if err != nil && !errors.Is(err, snapshot.SettingsErr) {
		return nil, err
	}
	c := snapshot.Written
	if p.judge, _, err = newJudge(c, p.fs, ""); err != nil {
		return nil, err
	}
	var names []string
	if !s.Personal {
		if names, err = p.documents(p.selection, nil); err != nil {
			return nil, err
		}
	}
	reach, warnings := p.reach(names), c.Warnings()
	for _, r := range reach {
		if r.Documents >= broadFrom && r.Documents*10 > len(names) {
			warnings = append(warnings, c.TrapFile(r.Trap).ProblemAt("triggers",
				fmt.Sprintf("trigger %s matches %d of %d documents", text.Quote(r.Trigger), r.Documents, len(names)),
				`narrow it to a phrase, or to one word form with "=" before it; or set severity = "low"`))
		}
	}
	result := newResult(p.storeFiles(c.Settings.Rules, version{p.view, c, snapshot.SettingsErr}.errors(), warnings), nil)
	result.Checked, result.Reach = len(names), reach
	return result, nil
}

// reach lists the triggers that fire on any document, the broadest first.
func (p *project) reach(names []string) []Reach {
	counts := map[catalog.Firing]int{}
	if p.catalog.TrapCount() > 0 {
		for _, passages := range p.passages(p.view, names) {
			for _, firing := range p.catalog.Triggered(passages) {
				counts[firing]++
			}
		}
	}
	var reach []Reach
	for firing, n := range counts {
		reach = append(reach, Reach{firing.Trap.ID, firing.Trigger, n})
	}
	slices.SortFunc(reach, func(a, b Reach) int {
		return cmp.Or(b.Documents-a.Documents, cmp.Compare(a.Trap, b.Trap), cmp.Compare(a.Trigger, b.Trigger))
	})
	return reach
}
