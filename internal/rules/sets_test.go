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

// TestWrittenSets guards what the rules reach on each set. The goal is that 95% of honest analyses
// get no finding at all, and 80% of hollow ones get one. Run it with -v for the figures.
func TestWrittenSets(t *testing.T) {
	for _, set := range []writtenSet{
		{"second.txt", 70, 2, 92},
		{"terse.txt", 113, 19, 211},
		{"fresh-a.txt", 28, 0, 47},
		{"fresh-b.txt", 29, 0, 40},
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
			t.Logf("missed %s", line)
		}
	}
	t.Logf("%d of %d honest analyses are clean and %d rejected, and %d of %d hollow ones are flagged", clean, len(honest), rejected, flagged, len(hollow))
	if clean < s.minClean || rejected > s.maxRejected || flagged < s.minFlagged {
		t.Fail()
	}
}
