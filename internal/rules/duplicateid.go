package rules

import "github.com/multidim-go/multidim/internal/analysis"

const duplicateID analysis.Code = "DUPLICATE_ID"

func init() {
	register(rule{
		code: duplicateID, run: findDuplicateIDs,
		when:    "An id is used twice.",
		fix:     "give each item an id of its own",
		failing: soundFact + "\n- F1: Billing holds 380 GB.",
		passing: soundFact + "\n- F2: Billing holds 380 GB.",
	})
}

func findDuplicateIDs(p *pass) {
	usedIn := map[string]string{}
	for _, s := range analysis.Sections {
		if !s.IsList() || s.Name == analysis.TrapAnswers {
			continue
		}
		members := p.members(s.Name)
		for _, v := range members {
			id := idOf(s, v)
			if section, used := usedIn[id]; used && len(members) <= analysis.MaxItems {
				p.report(duplicateID, s.Name, id, v, "the id %s is already used in %s", id, section)
			} else if id != "" {
				usedIn[id] = s.Name
			}
		}
	}
}
