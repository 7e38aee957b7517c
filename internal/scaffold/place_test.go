package scaffold_test

import (
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestNewTakesTheNextNameInTheRightFolder(t *testing.T) {
	for _, c := range []struct{ why, paths, from, files, want string }{
		{why: "a number in an archive is taken", files: "adr/01-a.md adr/superseded/02-b.md", want: "adr/03-use-redis.md"},
		{why: "also in one that is left out", paths: "adr/*.md", files: "adr/01-a.md adr/old/2024/02-b.md", want: "adr/03-use-redis.md"},
		{why: "a topic counts on", files: "adr/01-a.md adr/02-b.md adr/web/03-c.md", want: "adr/04-use-redis.md"},
		{why: "or counts for itself", files: "adr/01-a.md adr/02-b.md adr/web/01-c.md adr/web/05-d.md", want: "adr/03-use-redis.md"},
		{why: "topics share one series", files: "adr/db/01-a.md adr/db/02-b.md adr/web/03-c.md", want: "adr/db/04-use-redis.md"},
		{why: "so do stages", files: "adr/accepted/01-a.md adr/rejected/02-b.md adr/rejected/03-c.md", want: "adr/04-use-redis.md"},
		{why: "and years", files: "adr/2024/01-a.md adr/2024/02-b.md adr/2025/03-c.md", want: "adr/2026/04-use-redis.md"},
		{why: "an archive is not written to", files: "adr/03-a.md adr/_Archived/01-b.md adr/_Archived/02-c.md", want: "adr/04-use-redis.md"},
		{why: "whatever it is called", files: "adr/03-a.md adr/ersetzt/01-b.md adr/ersetzt/02-c.md", want: "adr/04-use-redis.md"},
		{why: "numbers after the titles", files: "adr/queues-001.md adr/web-fonts-002.md", want: "adr/use-redis-003.md"},
		{why: "even from inside", from: "adr/deprecated", files: "adr/deprecated/01-a.md", want: "../02-use-redis.md"},
		{why: "other files set no number", files: "adr/01-a.md adr/s3-layout.svg adr/07-b.png adr/2024-01-02-c.txt", want: "adr/02-use-redis.md"},
		{why: "nor do stray documents", files: "adr/0001-a.md adr/0002-b.md adr/s3-c.md adr/2025-roadmap.md adr/9999-d.md adr/2024-01-02-minutes.md", want: "adr/0003-use-redis.md"},
		{why: "a title may start with a number", files: "adr/queues.md adr/fonts.md adr/12-factor.md", want: "adr/use-redis.md"},
		{why: "a prefix of several parts", files: "adr/ADR-DB-001-a.md adr/ADR-DB-002-b.md adr/ADR-UI-009-c.md", want: "adr/ADR-DB-003-use-redis.md"},
		{why: "a long prefix", files: "adr/architecture_009_job_queue.md", want: "adr/architecture_010_use_redis.md"},
		{why: "no zeros", files: "adr/adr9-a.md adr/adr10-b.md", want: "adr/adr11-use-redis.md"},
		{why: "no title", files: "adr/ADR-001.md", want: "adr/ADR-002.md"},
		{why: "a year and a number", files: "adr/2026-001-a.md adr/2026-002-b.md", want: "adr/2026-003-use-redis.md"},
		{why: "dates", files: "adr/2024_01_02_a.md", want: "adr/2026_05_03_use-redis.md"},
		{why: "a dot after the date", files: "adr/2024-01-02.a.md", want: "adr/2026-05-03.use-redis.md"},
		{why: "the extension", files: "adr/01-a.mdx", want: "adr/02-use-redis.mdx"},
		{why: "reStructuredText", paths: "adr/*.rst", files: "adr/01-a.rst", want: "adr/02-use-redis.rst"},
		{why: "AsciiDoc, as the settings say", paths: "adr/*.adoc", want: "adr/0001-use-redis.adoc"},
		{why: "the package", from: "web", files: "api/docs/adr/01-a.md api/docs/adr/02-b.md web/docs/adr/01-c.md", want: "docs/adr/02-use-redis.md"},
		{why: "from its code", from: "web/src", files: "docs/adr/01-a.md docs/adr/02-b.md web/adr/01-c.md web/src/a.go", want: "../adr/02-use-redis.md"},
		{why: "never another package", from: "p/web", files: "p/api/docs/adr/01-a.md p/api/docs/adr/02-b.md docs/adr/01-c.md p/web/a.go", want: "../../docs/adr/02-use-redis.md"},
		{why: "a folder for each", paths: "keps/*/README.md", files: "keps/07-a/README.md", want: "keps/08-use-redis/README.md"},
		{why: "from inside one", paths: "keps/*/README.md", from: "keps/07-a", files: "keps/07-a/README.md", want: "../08-use-redis/README.md"},
		{why: "spec-kit", paths: "specs/*/{spec,plan}.md", files: "specs/001-a/plan.md specs/001-a/spec.md", want: "specs/002-use-redis/spec.md"},
		{why: "Kiro", paths: ".kiro/specs/*/{requirements,design}.md", files: ".kiro/specs/a/design.md .kiro/specs/a/requirements.md", want: ".kiro/specs/use-redis/requirements.md"},
		{why: "OpenSpec", paths: "openspec/**/{proposal,spec}.md", files: "openspec/changes/archive/2025-01-02-a/proposal.md openspec/specs/b/spec.md openspec/specs/c/spec.md", want: "openspec/changes/use-redis/proposal.md"},
		{why: "its first change", paths: "openspec/changes/*/proposal.md", want: "openspec/changes/use-redis/proposal.md"},
	} {
		t.Run(c.why, func(t *testing.T) {
			dir := project(t)
			if c.paths != "" {
				dir.Write("multidim.toml", "[[documents]]\npaths = [\""+c.paths+"\"]\n")
			}
			for _, name := range strings.Fields(c.files) {
				dir.Write(name, nygard)
			}
			dir.Git("init", "-q")
			testkit.Equal(t, "path", startIn(t, dir.Path(c.from)).Path, c.want)
		})
	}
}

func startIn(t *testing.T, folder string) scaffold.Started {
	t.Helper()
	started, err := scaffold.New(check.Options{Dir: folder}, scaffold.Draft{Title: "Use Redis", Today: time.Date(2026, 5, 3, 0, 0, 0, 0, time.UTC)})
	testkit.Must(t, err)
	return started
}

func TestNewFollowsADRDir(t *testing.T) {
	for _, content := range []string{"log\n", "\ufeff./log/\r\n"} {
		dir := project(t, ".adr-dir", content, "log/0001-a.md", nygard, "log/README.md", "# Log", "docs/adr/1-b.md", nygard, "docs/adr/2-c.md", nygard)
		started := startIn(t, dir.Dir)
		testkit.Equal(t, content, started.Path+" "+started.Template, "log/0002-use-redis.md nygard")
	}
	testkit.Equal(t, "log4brains", startIn(t, project(t, ".log4brains.yml", "project:\n  adrFolder: ./log").Dir).Path, "log/0001-use-redis.md")
	dir := project(t, ".adr-dir", "log", "web/.adr-dir", "notes", "web/src/a.go", "")
	testkit.Equal(t, "the nearest", startIn(t, dir.Path("web/src")).Path, "../notes/0001-use-redis.md")
	testkit.Equal(t, "one that leads out", startIn(t, project(t, ".adr-dir", "../log").Dir).Path, "docs/decisions/0001-use-redis.md")
}

func TestNewFillsTheGapsOfABlank(t *testing.T) {
	for opening, want := range map[string][]string{
		"# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS":                       {"# 1. Use Redis\n", "Date: 2026-05-03\n", "## Status\n\nProposed\n"},
		"# ADR-{{number}}: {{title}}\n\n- Date: {{ date }}\n- Status: {{status}}":    {"# ADR-1: Use Redis\n", "- Date: 2026-05-03\n- Status: Proposed\n"},
		"---\ndate: {YYYY-MM-DD when last updated}\n---\n# T\n\n**Created**: [DATE]": {"date: 2026-05-03\n", "**Created**: 2026-05-03\n"},
		"# T\n\n**DATE:** DATE\n\nUPDATE the MANDATE.\n\n## STATUS\n\nSTATUS":        {"**DATE:** 2026-05-03\n\nUPDATE the MANDATE.\n\n## STATUS\n\nProposed\n"},
		"# T\n\nDate: %DATE%, <% tp.date.now() %>\n\nStatus: __STATUS__":             {"Date: 2026-05-03, 2026-05-03\n\nStatus: Proposed\n"},
		"# T\n\n| STATUS | DATE |\n|--|--|\n| STATUS | DATE |":                       {"| STATUS | DATE |\n|--|--|\n| Proposed | 2026-05-03 |"},
	} {
		dir := project(t, "multidim.toml", "[[documents]]\npaths = [\"adr\"]\nblank = \"blank.md\"", "blank.md", opening+"\n\n"+context+decision+consequences)
		testkit.Contains(t, dir.Read(startIn(t, dir.Dir).Path), want...)
	}
}

func TestNewWritesTheTemplateThatWillJudgeIt(t *testing.T) {
	const ours = `[templates.ours]
sections.synthesis = { headings = ["Plan"], required = true }
sections.costs = { headings = ["Costs"], expected = true }
sections.notes = { headings = ["Notes"] }
`
	for _, c := range []struct{ paths, settings, template, want string }{
		{"adr", "template = \"ours\"\n" + ours, "ours", "## Costs\n"},
		{"adr/*.rst", "template = \"ours\"\n" + ours, "ours", "Costs\n=====\n"},
		{"adr/*.adoc", `template = "free"`, "free", "== Decision\n"},
		{"adr/*.mdx", `template = "nygard"`, "nygard", "{/* "},
		{"openspec/changes/*/proposal.md", "", "openspec", "## What Changes\n"},
		{"specs/*/spec.md", "", "spec-kit", "## Requirements\n"},
		{".kiro/specs/*/requirements.md", "", "kiro-requirements", "## Introduction\n"},
	} {
		dir := project(t, "multidim.toml", "[[documents]]\npaths = [\""+c.paths+"\"]\n"+c.settings)
		dir.Git("init", "-q")
		written := dir.Read(startIn(t, dir.Dir).Path)
		testkit.Contains(t, written, c.want)
		testkit.Equal(t, "an optional section", strings.Contains(written, "Notes"), false)
		f := run(t, check.Options{Dir: dir.Dir}).Files[0]
		testkit.Equal(t, c.paths, f.Template+" "+string(f.Verdict), c.template+" REJECT")
	}
}
