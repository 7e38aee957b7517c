package scaffold_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	context      = "## Context\n\nJobs are lost on restart.\n\n"
	decision     = "## Decision\n\nKeep jobs in PostgreSQL.\n\n"
	consequences = "## Consequences\n\nEach job costs one more write.\n"
	nygard       = "# Queues\n\n" + context + decision + consequences
	cutoverPath  = "contexts/ops/traps/billing-cutover.toml"
)

var cutover = testkit.Trap("A cutover cost four hours.", "cutover")

// project is a store outside any repository, with these files.
func project(t *testing.T, namesAndContents ...string) testkit.Repo {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write(append([]string{"multidim.toml", "format = 1\n"}, namesAndContents...)...)
	return dir
}

func run(t *testing.T, o check.Options) *check.Result {
	t.Helper()
	result, err := check.Run(o)
	testkit.Must(t, err)
	return result
}

// brief writes a file's template and findings on one line.
func brief(f check.File) string {
	s := f.Template
	for _, finding := range f.Findings {
		s += fmt.Sprintf(" %c:%s@%s:%d", finding.Verdict[0], finding.Code, finding.Section, finding.Line)
	}
	return strings.TrimSpace(s)
}

func start(t *testing.T, dir testkit.Repo, template, title string) scaffold.Started {
	t.Helper()
	started, err := scaffold.New(check.Options{Dir: dir.Dir, Template: template}, scaffold.Draft{Title: title, Today: time.Date(2026, 5, 3, 0, 0, 0, 0, time.UTC)})
	testkit.Must(t, err)
	return started
}

func TestAFreshDocumentIsRejected(t *testing.T) {
	for _, template := range []string{"native", "madr", "nygard", "rfc", "kep"} {
		dir := project(t, cutoverPath, testkit.Trap("It ended a comment --> early.", "cutover"))
		started := start(t, dir, template, "A <b>cutover</b> for *billing*")
		f := run(t, check.Options{Dir: dir.Dir}).Files[0]
		testkit.Equal(t, "file", f.Path+" "+f.Template, "docs/decisions/0001-a-b-cutover-b-for-billing.md "+template)
		if len(f.Findings) < 4 || f.Questions != "" || !strings.Contains(brief(f), "R:TRAP_UNANSWERED") {
			t.Errorf("%s: %s", template, brief(f))
		}
		for _, finding := range f.Findings {
			if quote := f.Quotes[finding.Line].Text; !strings.HasPrefix(quote, "##") && !strings.HasPrefix(quote, "- ") {
				t.Errorf("%s: %s points to %q", template, finding.Code, quote)
			}
		}
		testkit.Contains(t, dir.Read(started.Path), `# A \<b>cutover\</b> for \*billing\*`)
		testkit.Equal(t, template+" has the axes", strings.Contains(dir.Read(started.Path), "<!--\nQuestions to think with"), template == "native")
	}
}

func TestNewFollowsTheFolder(t *testing.T) {
	dir := project(t, "doc/adr/007-queues.md", strings.Replace(nygard, "# ", "# 7. ", 1))
	started := start(t, dir, "", "Café caches")
	testkit.Equal(t, "numbered", started.Path+" "+started.Template, "doc/adr/008-cafe-caches.md nygard")
	testkit.Contains(t, dir.Read(started.Path), "# 8. Café caches\n")

	testkit.Equal(t, "dated", start(t, project(t, "adr/20240102-queues.md", nygard), "", "Caches").Path, "adr/20260503-caches.md")

	dir = project(t, "multidim.toml", "[[documents]]\npaths = [\"rfd\"]\nblank = \"rfd/blank.md\"", "rfd/blank.md", "Owner: you\n\n"+nygard, cutoverPath, cutover)
	started = start(t, dir, "", "A cutover")
	testkit.Contains(t, dir.Read(started.Path), "Owner: you\n\n# A cutover\n", "### billing-cutover")
	testkit.Equal(t, "from the blank", len(run(t, check.Options{Dir: dir.Dir}).Files[0].Findings), 4)
}
