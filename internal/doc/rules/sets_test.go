package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

var fieldNames = strings.Fields("subject fact hypothesis test alternative1 alternative2 dependency risk first second contradiction question criterion tension blind story synthesis")

func fromFields(t *testing.T, f []string) testkit.Sections {
	type o = map[string]any
	sections := testkit.Sections{}
	for name, section := range (o{
		"facts":               []o{{"fact_id": "F1", "statement": f[1]}},
		"hypotheses":          []o{{"hypothesis_id": "H1", "statement": f[2], "falsification_test": f[3]}},
		"alternatives":        []o{{"alternative_id": "A1", "statement": f[4]}, {"alternative_id": "A2", "statement": f[5]}},
		"hidden_dependencies": []o{{"dependency_id": "D1", "dependency": f[6]}},
		"second_order_risks":  []o{{"risk_id": "R1", "risk": f[7], "first_order_effect": f[8], "second_order_effect": f[9]}},
		"contradictions":      []o{{"contradiction_id": "C1", "contradiction": f[10]}},
		"open_questions":      []o{{"question_id": "Q1", "question": f[11]}},
		"decision_criteria":   []o{{"criterion_id": "K1", "criterion": f[12]}},
		"cross_talk":          o{"tensions": []string{f[13]}, "blind_spots": []string{f[14]}},
		"premortem":           o{"story": f[15]},
		"synthesis":           o{"statement": f[16], "references": []string{"H1"}},
	}) {
		sections = sections.Set(name, testkit.JSON(t, section))
	}
	return sections
}

// TestWrittenSets fails if the rules do worse on a set than they have done. Run it with -v for the figures.
func TestWrittenSets(t *testing.T) {
	for _, set := range []writtenSet{
		{name: "second.txt", minClean: 70, maxRejected: 2, minFlagged: 92},
		{name: "terse.txt", minClean: 113, maxRejected: 19, minFlagged: 211},
		{name: "fresh-a.txt", minClean: 28, maxRejected: 0, minFlagged: 47},
		{name: "fresh-b.txt", minClean: 29, maxRejected: 0, minFlagged: 40},
	} {
		t.Run(set.name, set.score)
	}
}

type writtenSet struct {
	name                              string
	minClean, maxRejected, minFlagged int
}

func (s writtenSet) score(t *testing.T) {
	_, set, _ := strings.Cut(string(testkit.Data(t, s.name)), "[honest]\n")
	honestLines, hollowLines, _ := strings.Cut(strings.TrimSpace(set), "\n\n[hollow]\n")
	honest, hollow := strings.Split(honestLines, "\n"), strings.Split(hollowLines, "\n")
	findings := func(fields []string) string {
		return describe(judge(t, nil, fields[0], "deep", fromFields(t, fields)))
	}
	clean, rejected, flagged := 0, 0, 0
	for _, line := range honest {
		fields := strings.Split(line, " | ")
		testkit.Equal(t, "fields of "+fields[0], len(fields), len(fieldNames))
		if found := findings(fields); found == "" {
			clean++
		} else {
			rejected += min(1, strings.Count(found, "REJECT"))
			t.Logf("false alarm on %s\n%s", fields[0], found)
		}
	}
	var missed []string
	for i, line := range hollow {
		fields := strings.Split(honest[i%len(honest)], " | ")
		before := findings(fields)
		for replacement := range strings.SplitSeq(line, " | ") {
			name, value, _ := strings.Cut(replacement, " = ")
			fields[slices.Index(fieldNames, name)] = value
		}
		if after := findings(fields); after != before && after != "" {
			flagged++
		} else {
			missed = append(missed, line)
		}
	}
	t.Logf("%d of %d honest analyses are clean and %d rejected, and %d of %d hollow ones are flagged", clean, len(honest), rejected, flagged, len(hollow))
	if clean < s.minClean || rejected > s.maxRejected {
		t.Errorf("at least %d must be clean and at most %d rejected: look for your rule's code among the false alarms above, and narrow the rule", s.minClean, s.maxRejected)
	}
	if flagged < s.minFlagged {
		t.Errorf("at least %d must be flagged; these were missed:\n%s", s.minFlagged, strings.Join(missed, "\n"))
	}
}
