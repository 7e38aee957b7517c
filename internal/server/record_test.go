package server_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAnAnalysisComesBackAsTheTeamsRecord(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit("docs/adr/0004-queues.md", "# 4. Keep the jobs in Redis\n\nStatus: Rejected\n\n## Context\n\nJobs are lost on restart.\n\n"+
		"## Decision\n\nKeep jobs in Redis.\n\n## Consequences\n\nOne more server to patch.\n")
	c := connect(t, repo.Dir)
	framed := c.call("analyze", args{"subject": "Should the jobs live in Redis?", "depth": "core", "format": "v2"})
	testkit.Contains(t, framed.all, `related decisions, to read first: docs/adr/0004-queues.md ("4. Keep the jobs in Redis", Rejected)`)

	analysis := args{
		"facts":        []args{{"fact_id": "F1", "statement": "The worker drops 40 jobs on each restart."}},
		"hypotheses":   []args{{"hypothesis_id": "H1", "statement": "A table of jobs survives every restart."}},
		"alternatives": []args{{"alternative_id": "A1", "statement": "Drain the worker before each deploy."}},
		"cross_talk":   args{"tensions": []string{"Durable jobs double the writes on the primary."}, "blind_spots": []string{"Nobody measured the nightly peak."}},
	}
	call := args{"frame": decode(t, framed.first), "analysis": analysis, "format": "record", "title": "Keep jobs in a table"}
	testkit.Lacks(t, c.call("validate", call).structured, `"record"`)

	analysis["synthesis"] = args{"statement": "Keep the jobs in a PostgreSQL table.", "references": []string{"F1"}}
	testkit.Contains(t, c.call("validate", call).structured, `"verdict":"ACCEPT"`, `"path":"docs/adr/0005-keep-jobs-in-a-table.md"`,
		`# 5. Keep jobs in a table\n\nStatus: Proposed\n\n## Context\n\nThe worker drops 40`, `"to_fill":["Consequences"]`)
	testkit.Equal(t, "written", repo.Status(), "")
	delete(call, "format")
	testkit.Lacks(t, c.call("validate", call).structured, `"record"`)
}

func TestAFaultyLessonIsRefusedAlone(t *testing.T) {
	repo := testkit.NewStore(t)
	c, head, faulty := connect(t, repo.Dir), repo.Head(), args{"statement": "A reboot lost the cache.", "paths": []string{"*.tf"}}
	faulty["severity"] = "critical"
	testkit.Contains(t, c.call("learn", args{"context": "ops", "traps": []any{faulty, 7}}).first,
		"Kept context ops", "2 refused", "Nothing was written", `traps[0].severity cannot be "critical"`, "traps[1] is a number")
	testkit.Equal(t, "commit", repo.Head(), head)
	testkit.Contains(t, c.call("learn", args{"context": "ops", "keywords": []string{"pager"}, "traps": []any{faulty}}).first, "1 keyword added", "1 refused")
	c.refused("learn", args{"context": "generic", "keywords": []string{"pager"}, "traps": []any{faulty}}, "cannot be added to generic", "critical")
	sound := args{"statement": "A cutover cost four hours.", "mandatory_question": "When was it rehearsed?", "triggers": []string{"cutover"}}
	testkit.Contains(t, c.call("learn", args{"context": "ops", "traps": []any{faulty, sound}}).first, "traps: 1 added, 0 updated, 1 refused")
}
