package history_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func decision(title, status, body string) string {
	return fmt.Sprintf("# %s\n\n## Status\n\n%s\n\n## Context\n\nThe service needs it by May.\n\n## Decision\n\n%s\n\n## Consequences\n\nWe use it for a year.\n", title, status, body)
}

func lessonsFor(t *testing.T, r testkit.Repo, w history.Work) history.Applying {
	t.Helper()
	s, err := store.Find("", r.Dir)
	testkit.Must(t, err)
	w.Dir = r.Dir
	applying, err := history.Lessons(s, nil, w)
	testkit.Must(t, err)
	return applying
}

func relatedTo(t *testing.T, r testkit.Repo, task string) string {
	t.Helper()
	var all []string
	for _, d := range lessonsFor(t, r, history.Work{Task: task}).Related {
		all = append(all, d.Title+" ("+d.Status+")")
	}
	return strings.Join(all, "; ")
}

func TestRelatedDecisions(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("docs/adr/1.md", decision("Dedicated ingress controllers", "Rejected", "Each would need a load balancer."),
		"docs/adr/2.md", decision("Choice of database", "Accepted", "We weighed MongoDB, and took PostgreSQL: MongoDB would need a second backup."),
		"docs/adr/3.md", decision("Log format", "Superseded by 9", "One JSON object a line. Colours are off."),
		"docs/adr/4.md", decision("数据库迁移方案", "Accepted", "分三步迁移。"),
		"docs/adr/5.md", decision("Кэширование ответов", "Accepted", "Кэшируем на час."),
		"docs/adr/6.md", "\x00\x01 ingress controllers",
		"notes/ingress.md", decision("Ingress controllers", "Draft", "This is no record."))
	for task, want := range map[string]string{
		"Give each team a dedicated ingress controller, so that one cannot take down the others": "Dedicated ingress controllers (Rejected)",
		"Use MongoDB":               "Choice of database (Accepted)",
		"Formatting logs as logfmt": "Log format (Superseded by 9)",
		"迁移数据库":                     "数据库迁移方案 (Accepted)",
		"Отключить кэширование ответов":   "Кэширование ответов (Accepted)",
		"Change the colour of the button": "",
		"Use a service":                   "",
		"What about this?":                "",
	} {
		testkit.Equal(t, task, relatedTo(t, r, task), want)
	}
}

func TestNoMoreThanThreeAreRelatedAndTheClosestIsFirst(t *testing.T) {
	r := testkit.NewStore(t)
	for i := range 40 {
		r.Write(fmt.Sprintf("docs/adr/%d.md", i), decision(fmt.Sprint("Queue for tenant ", i), "Accepted", "It gets a queue."))
	}
	r.Write("docs/adr/05.md", decision("Retry the queue of a tenant", "Rejected", "A retry would charge twice."))
	testkit.Equal(t, "related", len(lessonsFor(t, r, history.Work{Task: "Queue for a tenant"}).Related), 3)
	testkit.Equal(t, "the first", lessonsFor(t, r, history.Work{Task: "Retry a tenant's queue"}).Related[0].Path, "docs/adr/05.md")
}

func TestADecisionIsFoundHoweverItWasSaved(t *testing.T) {
	for how, saved := range testkit.AsSaved(decision("Dedicated ingress controllers", "Rejected", "Each would need a load balancer.")) {
		r := testkit.NewStore(t)
		r.Write("docs/adr/1.md", saved)
		testkit.Equal(t, how, relatedTo(t, r, "A dedicated ingress controller"), "Dedicated ingress controllers (Rejected)")
	}
}

func TestWhichLessonsWatchAPath(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("multidim.toml", `scope = ["db"]`, "db/old.sql", "",
		"contexts/db/traps/any.toml", "statement = \"One.\"\npaths = [\"*.sql\", \"!examples\"]\n",
		"contexts/db/traps/drop.toml", "statement = \"Two.\"\nadds = ['DROP']\nremoves = ['INDEX']\nseverity = \"high\"\n",
		"contexts/db/traps/retired.toml", "statement = \"Three.\"\npaths = [\"*.sql\"]\nactive = false\n")
	const byLines = "it is set off by adding DROP, or removing INDEX"
	for path, want := range map[string]string{
		"db/new/a.sql":       "in db/new/a.sql, " + byLines + "; any change to db/new/a.sql sets it off",
		"./db/":              "in db/old.sql, " + byLines + "; any change to db/old.sql sets it off",
		"db/examples/a.sql":  "in db/examples/a.sql, " + byLines,
		"db/vendor/a.sql":    "",
		"web/a.sql":          "",
		"../elsewhere/a.sql": `"../elsewhere/a.sql" lies outside ` + r.Dir + ", so no lesson was tried on it",
	} {
		applying := lessonsFor(t, r, history.Work{Paths: []string{path}})
		said := applying.Notices
		for _, l := range applying.Lessons {
			said = append(said, l.Why...)
		}
		testkit.Equal(t, path, strings.Join(said, "; "), want)
	}
}
