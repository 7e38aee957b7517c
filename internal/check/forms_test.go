package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/testkit"
)

// inForm writes the three sections of a record in a form that takes a heading and its text.
func inForm(form, last string) string {
	return fmt.Sprintf(form+form+form, "Context", "Jobs are lost on every restart.", "Decision", "Keep the jobs in PostgreSQL.", "Consequences", last)
}

const oneMoreWrite = "Each job costs one more write."

// codesIn returns the findings on a store's only record, each with its section.
func codesIn(t *testing.T, name, content string) string {
	t.Helper()
	dir := testkit.Folder(t)
	dir.Write("multidim.toml", "format = 1", "adr/"+name, content)
	result, err := check.Run(check.Options{Dir: dir.Dir})
	testkit.Must(t, err)
	var codes []string
	for _, file := range result.Files {
		for _, f := range file.Findings {
			codes = append(codes, fmt.Sprint(f.Code, "@", f.Section))
		}
	}
	return strings.Join(codes, " ")
}

func TestSectionsInOtherForms(t *testing.T) {
	for form, name := range map[string]string{
		"%s: %s\n":                            "1.md",
		"**%s:** %s  \n":                      "1.qmd",
		"<b>%s:</b> %s<br>":                   "1.md",
		"%s：%s\n\n":                           "1.md",
		"%s\n: %s\n\n":                        "1.md",
		"*%s*\n\n%s\n\n":                      "1.rst",
		"<b>%s</b>\n\n%s\n\n":                 "1.md",
		"====== %s\n\n.In short\n%s\n\n":      "1.adoc",
		"== %s\n\n======= In short\n\n%s\n\n": "1.adoc",

		"###### %s\n\n!!! note \"In short\"\n    %s\n\n":                         "1.md",
		"<details><summary>%s</summary>\n\n### In short\n\n%s\n\n</details>\n\n": "1.md",
	} {
		testkit.Equal(t, form, codesIn(t, name, inForm(form, oneMoreWrite)), "")
		testkit.Equal(t, form, codesIn(t, name, inForm(form, "TBD")), "PLACEHOLDER_TEXT@consequences")
	}
	table := strings.Replace(inForm("| %s | %s |\n", oneMoreWrite), "\n", "\n|-|-|\n", 1)
	testkit.Equal(t, "a table's header as its first section", codesIn(t, "1.md", table), "")
}

func TestACaptionYieldsToAHeadingOfItsName(t *testing.T) {
	captioned := func(last string) string {
		return strings.Replace(inForm("== %s\n\n%s\n\n", last), "Jobs are", ".Consequences\nJobs are", 1)
	}
	testkit.Equal(t, "it takes nothing from its section", codesIn(t, "1.adoc", captioned(oneMoreWrite)), "")
	testkit.Equal(t, "and fills no other", codesIn(t, "1.adoc", captioned("TBD")), "PLACEHOLDER_TEXT@consequences")
}

func TestFramesAroundNothingAreNoContent(t *testing.T) {
	for nothing, name := range map[string]string{
		"*Positive*\n\n-\n\n*Negative*\n\n-":                     "1.md",
		"Positive\n: TBD\n\nNegative\n: TBD":                     "1.md",
		"| | |\n|-|-|\n| Positive | |\n| Negative | TBD |":       "1.md",
		"::: {.content-hidden}\nSay who is paged at night.\n:::": "1.md",
		"```{comment}\nSay who is paged at night.\n```":          "1.md",
		"**Risks we accept, and who owns them:**\n\n*":           "1.md",
		"> :warning: **TBD**":                                    "1.md",
		"Positive\n  TBD\n\nNegative\n  TBD":                     "1.rst",
	} {
		testkit.Contains(t, codesIn(t, name, inForm("%s\n------------\n\n%s\n\n", nothing)), "@consequences")
	}
	testkit.Equal(t, "a filled row", codesIn(t, "1.md", inForm("## %s\n\n%s\n\n", "| | |\n|-|-|\n| Negative | "+oneMoreWrite+" |")), "")
}

func TestOptionsWithinOneParagraph(t *testing.T) {
	for _, options := range []string{
		"<p>A table in PostgreSQL<br/>Streams in Redis</p>",
		"**PostgreSQL.** It costs two more writes for each job, and no server.\n**Redis.** It is one more server to patch, but writes are far cheaper.",
	} {
		testkit.Equal(t, options, codesIn(t, "1.md", "# Queues\n\n"+context+"## Considered Options\n\n"+options+"\n\n"+decision), "")
	}
}

func TestAnAnalysisFileIsAskedTheLessonsOfItsConclusion(t *testing.T) {
	dir := testkit.Folder(t)
	dir.Write("multidim.toml", "", "contexts/db/traps/keys.toml", testkit.Trap("A foreign key locked orders.", "foreign key")+"severity = 'high'\n")
	for answers, want := range map[string]bool{"[]": true, `[{"trap_id": "keys", "answer": "lock_timeout is 2 s."}]`: false} {
		dir.Write("a.analysis.json", `{"frame": {"subject": "Where should jobs live?", "depth": "core"}, "analysis": {"trap_answers": `+answers+
			`, "synthesis": {"statement": "In a table with a foreign key to orders."}}}`)
		result, err := check.Run(check.Options{Dir: dir.Dir})
		testkit.Must(t, err)
		testkit.Equal(t, answers, result.Lessons[0].IsUnanswered(), want)
	}
}
