package cli_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/cli"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type outcome struct {
	status         int
	stdout, stderr string
}

// run calls a command in this process, with streams of its own.
func run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := cli.Main("v1.2.3", args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestAMistakeGoesToStderrWithItsRemedy(t *testing.T) {
	t.Chdir(testkit.NewStore(t).Dir)
	for line, remedy := range map[string]string{
		"chek":                    `"check"`,
		"check --fxi":             "did you mean --fix?",
		"check --format yaml":     "text, json, sarif, github",
		"check --base=":           "give a branch or a commit",
		"revert":                  "multidim revert COMMIT",
		"lint extra":              "put quotes around text with spaces",
		"learn --severity grave":  "--severity",
		"learn --statement Oops.": "--trigger",
	} {
		got := run("", strings.Fields(line)...)
		testkit.Equal(t, line, outcome{got.status, got.stdout, ""}, outcome{2, "", ""})
		testkit.Contains(t, got.stderr, remedy)
	}
}

func TestFailOnDecidesTheExitStatus(t *testing.T) {
	r := testkit.NewStore(t)
	r.Write("adr/1.md", "Status: draft\n\n# Queues\n\n## Context\n\nJobs are lost.\n\n## Decision\n\nUse PostgreSQL.\n\n## Consequences\n\nTBD\n")
	t.Chdir(r.Dir)
	testkit.Equal(t, "rejected", run("", "check").status, 1)
	testkit.Equal(t, "never", run("", "check", "--fail-on", "never").status, 0)
	r.Write("multidim.toml", "[[documents]]\npaths = [\"adr\"]\nlenient_statuses = [\"draft\"]\n")
	testkit.Equal(t, "a warning", run("", "check").status, 0)
	testkit.Equal(t, "a warning that fails", run("", "check", "--fail-on", "WARNING").status, 1)
}

func TestFlagsAndAFileMakeTheSameLesson(t *testing.T) {
	byFlags, byFile := testkit.NewStore(t), testkit.NewStore(t)
	run("", "learn", "--repo", byFlags.Dir, "--id", "a", "--trigger", "dns,ttl", "--trigger", "zone", "--statement", "DNS failed, twice.", "--question", "Which TTL?")
	run(`{"context": "generic", "traps": [{"trap_id": "a", "triggers": ["dns", "ttl", "zone"], "statement": "DNS failed, twice.", "mandatory_question": "Which TTL?"}]}`,
		"learn", "--repo", byFile.Dir, "--file", "-")
	const name = "contexts/generic/traps/a.toml"
	testkit.Equal(t, "the file", byFlags.Read(name), byFile.Read(name))
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	t.Chdir(testkit.NewStore(t).Dir)
	var stderr strings.Builder
	testkit.Equal(t, "status", cli.Main("", []string{"contexts"}, nil, fullDisk{}, &stderr), 2)
	testkit.Contains(t, stderr.String(), "cannot write the result")
}
