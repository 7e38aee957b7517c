package rules

import "github.com/multidim-go/multidim/internal/analysis"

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
				p.report(analysis.DuplicateID, s.Name, id, v, "the id %s is already used in %s", id, section)
			} else if id != "" {
				usedIn[id] = s.Name
			}
		}
	}
}
