package check_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/testkit"
)

// findingsOn judges a store that holds these files, and returns the findings' codes.
func findingsOn(t *testing.T, namesAndContents ...string) (codes string) {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write(append([]string{"multidim.toml", "format = 1\n"}, namesAndContents...)...)
	result, err := check.Run(check.Options{Dir: dir.Dir})
	testkit.Must(t, err)
	testkit.Equal(t, "documents", result.Checked, 1)
	for _, finding := range result.Files[0].Findings {
		codes += string(finding.Verdict[:1]) + ":" + string(finding.Code)
	}
	return codes
}

const jobsAreLost, keepJobs = "# Queues\n\n## Context\n\nThe worker drops 40 jobs on each restart.\n\n", "## Decision Outcome\n\nKeep the jobs in PostgreSQL.\n"

func TestOptionsMayHaveTheLevelOfTheirSection(t *testing.T) {
	const first, second = "\n\nEach job costs two more writes.\n\n", "\n\nThere is one more server to patch.\n\n"
	for options, passes := range map[string]bool{
		"## PostgreSQL" + first + "## Redis" + second + keepJobs:                                      true,
		"We tried two.\n\n## Option 1: PostgreSQL" + first + "## Option 2: Redis" + second + keepJobs: true,
		"## PostgreSQL" + first + keepJobs:                                                            false,
		keepJobs + "\n## Links" + first + "## Notes" + second:                                         false,
		"TBD\n\n## PostgreSQL" + first + "## Redis" + second + keepJobs:                               false,
	} {
		codes := findingsOn(t, "multidim.toml", "[[documents]]\npaths = ['a.md']\ntemplate = 'madr'", "a.md", jobsAreLost+"## Considered Options\n\n"+options)
		testkit.Equal(t, options+codes, codes == "", passes)
	}
}

func TestAStatusInTheArgumentIsNotTheRecords(t *testing.T) {
	const settings, bullet = "[[documents]]\npaths = ['a.md']\ntemplate = 'nygard'\nlenient_statuses = ['draft']", "- status: draft\n\n"
	testkit.Equal(t, "in Context", findingsOn(t, "multidim.toml", settings, "a.md", jobsAreLost+bullet+keepJobs), "R:SECTION_MISSING")
	testkit.Equal(t, "above it", findingsOn(t, "multidim.toml", settings, "a.md", bullet+jobsAreLost+keepJobs), "W:SECTION_MISSING")
}

func TestTheFolderOfAnADRToolIsJudgedByDefault(t *testing.T) {
	testkit.Contains(t, findingsOn(t, ".adr-dir", "notes/choices\n", "notes/choices/0001-queues.md", "# Queues\n\n## Context\n\n## Decision\n"), "R:")
}

func TestAsciiDocLosesNoTextThatIsShown(t *testing.T) {
	for _, decision := range []string{
		"[format=\"csv\"]\n|===\nRun it on zookeeper,three hosts\n|===",
		"[format=tsv]\n|===\nRun it on zookeeper\tthree hosts\n|===",
		"[separator=;]\n|===\n;Run it on zookeeper ;three hosts\n|===",
		"ifndef::x[Run it on zookeeper.]",
		"We keep the queue.\nifdef::x[Run it on zookeeper.]",
	} {
		testkit.Equal(t, decision, findingsOn(t, "contexts/ops/traps/quorum.toml", testkit.Trap("Losing it stopped billing.", "zookeeper"), "adr/1.adoc",
			"= Queues\n\n== Context\n\nOne host loses 40 jobs a week.\n\n== Decision\n\n"+decision+"\n\n== Consequences\n\nThree more hosts to patch.\n"), "R:TRAP_UNANSWERED")
	}
}
