package history_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/testkit"
)

func reportOn(t *testing.T, r testkit.Repo, args ...string) (history.Report, map[string]*history.Usage) {
	t.Helper()
	out, status := testkit.Run(t, r.Dir, nil, append([]string{"report", "--format", "json"}, args...)...)
	testkit.Equal(t, out, status, 0)
	var report history.Report
	testkit.Must(t, json.Unmarshal([]byte(out), &report))
	byID := map[string]*history.Usage{}
	for _, u := range report.Lessons {
		byID[u.ID] = u
	}
	return report, byID
}

func lessonFile(id, keys string) []string {
	return []string{"contexts/db/traps/" + id + ".toml", "statement = \"Lost " + id + ".\"\n" + keys}
}

func TestAReportListsTheCommitsThatTheGateQuestions(t *testing.T) {
	r, random := testkit.NewStore(t), rand.New(rand.NewPCG(1, 1))
	commits := []string{r.Commit(slices.Concat(lessonFile("adds", "adds = ['DROP']"), lessonFile("removes", "removes = ['DROP']"),
		lessonFile("touches", "touches = ['DROP']\npaths = ['*.sql']"), lessonFile("paths", "paths = ['a.*']"))...)}
	for range 25 {
		name := []string{"a.sql", "b.sql", "c.txt", "vendor/d.sql"}[random.IntN(4)]
		content := ""
		for range random.IntN(4) {
			content += []string{"DROP a\n", " DROP a\n", "DROP b\n", "SELECT\n"}[random.IntN(4)]
		}
		if _, err := r.Try("mv", "b.sql", fmt.Sprint(len(commits), ".sql")); err != nil || random.IntN(2) == 0 {
			r.Write(name, content)
		}
		commits = append(commits, r.Commit())
	}
	questioned := map[string][]string{}
	for _, commit := range slices.Backward(commits) {
		result, err := gate.Run(gate.Options{Options: check.Options{Dir: r.Dir, Rev: commit}, Base: commit + "~1"})
		testkit.Must(t, err)
		for _, l := range result.Lessons {
			questioned[l.ID] = append(questioned[l.ID], commit)
		}
	}
	report, lessons := reportOn(t, r)
	testkit.Equal(t, "commits seen, and lessons that fired", fmt.Sprint(report.CommitsSeen, len(questioned)), "27 4")
	for id, want := range questioned {
		testkit.Equal(t, id, fmt.Sprint(lessons[id].Commits), fmt.Sprint(want))
	}
	report, _ = reportOn(t, r, "adds", "--commits", "3")
	testkit.Equal(t, "one lesson on three commits", fmt.Sprint(len(report.Lessons), report.CommitsSeen), "1 3")
}

func TestFlagsAndTheirMends(t *testing.T) {
	testkit.NeedsUnix(t)
	r := testkit.NewRepo(t)
	t.Setenv("GIT_AUTHOR_DATE", "2026-01-10T12:00:00Z")
	r.Commit(slices.Concat([]string{"multidim.toml", "", "kept.tf", "", "docs/adr/1.md", "# Queues\n\n## Lessons\n\n### waved\n\nTwo rows, both <b>copied</b>.\n"},
		lessonFile("noisy", "paths = ['*.go']\nowner = '@acme/db'"), lessonFile("dead", "paths = ['*.cobol']"),
		lessonFile("quiet", "paths = ['*.tf']\nadds = ['DROP']"), lessonFile("waved", "paths = ['*.sql']"))...)
	for i, month := range []string{"01", "03", "03", "03", "03"} {
		t.Setenv("GIT_AUTHOR_DATE", "2026-"+month+"-20T12:00:00Z")
		r.Commit("a.go", fmt.Sprint(i))
	}
	const setAside = "answer = \"Does not apply, because it is a fixture.\"\nfiles = [\"it's [a].sql\"]\n"
	r.Write(".answers/waved/a.toml", setAside, ".answers/waved/b.toml", "\ufeff"+setAside, ".answers/waved/broken.toml", "\nanswer = ")
	report, lessons := reportOn(t, r)
	for id, want := range map[string]string{"noisy": "[noisy]", "dead": "[dead]", "waved": "[waved_off]", "quiet": "[]"} {
		testkit.Equal(t, id, fmt.Sprint(lessons[id].Flags), want)
	}
	testkit.Equal(t, "by month", fmt.Sprint(report.Months, lessons["noisy"].ByMonth), "[2026-01 2026-02 2026-03] [1 0 4]")
	testkit.Equal(t, "the document's answer", lessons["waved"].Answers[2].Path, "docs/adr/1.md")
	testkit.Contains(t, fmt.Sprint(report.Notices), ".answers/waved/broken.toml:2")
	text, _ := testkit.Run(t, r.Dir, nil, "report")
	testkit.Contains(t, text, "▂·█ 5 commits", "owner: @acme/db", `3 answers (2 "does not apply")`, "multidim learn --id dead --retire")
	markdown, _ := testkit.Run(t, r.Dir, nil, "report", "--format", "markdown")
	testkit.Contains(t, markdown, "| ▂·█ | 5 |", "`waved_off`")
	testkit.Lacks(t, markdown, "@acme")

	for _, u := range report.Lessons[:3] {
		mend := exec.Command("sh", "-c", strings.Replace(u.Mends[0].Command, "multidim", testkit.Binary(t), 1))
		mend.Dir = r.Dir
		testkit.Must(t, mend.Run())
	}
	r.Commit("it's [a].sql", "")
	_, lessons = reportOn(t, r)
	testkit.Equal(t, "after the mends", fmt.Sprint(lessons["dead"], lessons["waved"].Commits), "<nil> []")
}

func TestAShallowCloneSaysHowLittleItSaw(t *testing.T) {
	r, _, _, _ := testkit.Incidents(t)
	report, _ := reportOn(t, testkit.Clone(t, r.URL(), "--depth=1"))
	testkit.Contains(t, fmt.Sprint(report.CommitsSeen, report.Notices), "0 [only 0 commits could be replayed: this clone is shallow")
}

func TestMendingADeadLessonKeepsItsCommands(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("main.go", "package main\n")
	r.Commit(lessonFile("drop", "paths = ['*.sql']\nadds = ['DROP']\ncommands = ['dropdb']\nfires_on = ['DROP a']")...)
	_, lessons := reportOn(t, r)
	out, status := testkit.Run(t, r.Dir, nil, strings.Fields(lessons["drop"].Mends[0].Command)[1:]...)
	testkit.Equal(t, out, status, 0)
	_, lessons = reportOn(t, r)
	testkit.Equal(t, "lessons, and flags", fmt.Sprint(len(lessons), lessons["drop"].Flags), "1 []")
}

func TestAReportOnPersonalLessonsSaysSo(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("ops/multidim.toml", "")
	report, _ := reportOn(t, r)
	testkit.Contains(t, fmt.Sprint(report.Notices), "personal lessons", "--repo")
}

func TestAReportGivesTheAdviceAndTheSource(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(lessonFile("drop", "adds = ['DROP']\nadvice = 'Rename it first'\nsource = 'INC-77'")...)
	for _, format := range []string{"text", "json", "markdown"} {
		out, _ := testkit.Run(t, r.Dir, nil, "report", "--format", format)
		testkit.Contains(t, out, "Rename it first", "INC-77")
	}
}

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }
