package gate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/testkit"
)

const (
	dropPath   = "contexts/db/traps/drop.toml"
	dropLesson = "statement = \"Dropping a table lost the invoices.\"\npaths = [\"*.sql\", \"!examples\"]\n"
	drop       = "DROP TABLE a;\n"
	other      = "SELECT 1;\n"
)

func removes(names ...string) step {
	return func(r testkit.Repo) { r.Git(append([]string{"rm", "--quiet"}, names...)...) }
}

func utf16(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }

// TestWhenALessonFires tries each change on four lessons, one for each key, and lists where each fires.
func TestWhenALessonFires(t *testing.T) {
	many := func(content string) step {
		return func(r testkit.Repo) {
			for i := range 40 {
				r.Write(fmt.Sprintf("m%02d.sql", i), fmt.Sprintln("SELECT", i)+content)
			}
		}
	}
	huge := strings.Repeat(other, 500_000)
	for _, c := range []struct {
		name         string
		base, change step
		want         string
	}{
		{"a line is added", writes("a.sql", other), writes("a.sql", other+drop), "adds a.sql:2, paths a.sql:1, touches a.sql:2"},
		{"a second copy is added", writes("a.sql", drop+other), writes("a.sql", drop+other+drop), "adds a.sql:3, paths a.sql:1, touches a.sql:3"},
		{"a file is added", writes(), writes("x/a.sql", drop), "adds x/a.sql:1, paths x/a.sql:1, touches x/a.sql:1"},
		{"a line is removed", writes("a.sql", other+drop+other), writes("a.sql", other+other), "paths a.sql:1, removes a.sql:2, touches a.sql:2"},
		{"a file is deleted", writes("a.sql", other+drop), removes("a.sql"), "paths a.sql:1, removes a.sql:2, touches a.sql:2"},
		{"a line is edited", writes("a.sql", drop), writes("a.sql", other+"DROP TABLE b;\n"), "paths a.sql:1, touches a.sql:2"},
		{"a line is moved", writes("a.sql", drop+other), writes("a.sql", other+drop), "paths a.sql:1"},
		{"a line is indented and spaced", writes("a.sql", drop), writes("a.sql", "\tDROP TABLE  a ;"), "paths a.sql:1"},
		{"another line is edited", writes("a.sql", drop+other), writes("a.sql", drop), "paths a.sql:1"},
		{"a file is moved", writes("a.sql", drop), moves("a.sql", "b.sql"), "paths a.sql:1"},
		{"a file is split", writes("a.sql", drop+other), writes("a.sql", other, "b.sql", drop), "paths a.sql:1"},
		{"a file is joined to another", writes("a.sql", other, "b.sql", drop), steps(removes("b.sql"), writes("a.sql", other+drop)), "paths a.sql:1"},
		{"a line goes from one old file to another", writes("a.sql", drop+other, "b.sql", other), writes("a.sql", other, "b.sql", other+drop),
			"paths a.sql:1"},
		{"a file is moved beside a new one", writes("z.sql", drop), steps(moves("z.sql", "b.sql"), writes("c.sql", other+drop, "a.sql", other)), "adds c.sql:2, paths a.sql:1, touches c.sql:2"},
		{"a file comes in from outside the paths", writes("examples/a.sql", drop), moves("examples/a.sql", "a.sql"), "adds a.sql:1, paths a.sql:1, touches a.sql:1"},
		{"one edit does not cancel another file's", writes("a.sql", "DROP TABLE b;\n", "b.sql", other), writes("a.sql", other, "b.sql", drop),
			"adds b.sql:1, paths a.sql:1, removes a.sql:1, touches a.sql:1"},
		{"outside the paths", writes(), writes("a.txt", drop, "x/examples/a.sql", drop, "x/vendor/a.sql", drop), ""},
		{"outside the scope", writes("multidim.toml", `scope = ["db"]`), writes("a.sql", drop, "x/db/a.sql", drop, "db/a.sql", other), "paths db/a.sql:1"},
		{"nothing is ignored", writes("multidim.toml", "ignore = []"), writes("vendor/a.sql", other), "paths vendor/a.sql:1"},
		{"only the mode changes", writes("a.sql", drop), func(r testkit.Repo) { _ = os.Chmod(r.Path("a.sql"), 0o755) }, ""},

		{"CRLF", writes("a.sql", other), writes("a.sql", "SELECT 1;\r\nDROP TABLE a;\r\n"), "adds a.sql:2, paths a.sql:1, touches a.sql:2"},
		{"UTF-16", writes(), writes("a.sql", utf16(other+drop)), "adds a.sql:2, paths a.sql:1, touches a.sql:2"},
		{"saved again as UTF-16", writes("a.sql", drop), writes("a.sql", utf16(drop)), "paths a.sql:1"},
		{"binary", writes(), writes("a.sql", "\x00\x00\x00\x01"+drop), "paths a.sql:1"},
		{"a stray zero byte", writes("a.sql", other), writes("a.sql", other+drop+"\x00"), "adds a.sql:2, paths a.sql:1, touches a.sql:2"},
		{"a zero byte that git does not see", writes(), writes("a.sql", drop+strings.Repeat(other, 900)+"\x00"), "adds a.sql:1, paths a.sql:1, touches a.sql:1"},
		{"control characters", writes(), writes("a.sql", drop+strings.Repeat("\x01", 200)), "adds a.sql:1, paths a.sql:1, touches a.sql:1"},
		{"a file takes a submodule's place", nested("a.sql", "x", ""), steps(func(r testkit.Repo) { _ = os.RemoveAll(r.Path("a.sql")) }, writes("a.sql", drop)),
			"adds a.sql:1, paths a.sql:1, touches a.sql:1"},
		{"huge", writes(), writes("a.sql", huge+drop), "adds a.sql:500001, paths a.sql:1, touches a.sql:500001"},
		{"huge, among many", many(""), steps(many(drop), writes("a.sql", huge+drop)), "adds a.sql:500001, paths a.sql:1, touches a.sql:500001"},
		{"a link", writes("a.txt", drop), links("a.sql", "a.txt"), "paths a.sql:1"},
		{"odd names", writes(), steps(links("x", "y"), writes("-é \"\n\xff*.sql", drop)), "adds -é \"\n\xff*.sql:1, paths -é \"\n\xff*.sql:1, touches -é \"\n\xff*.sql:1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := testkit.NewRepo(t)
			r.Write("multidim.toml", "", "contexts/db/traps/paths.toml", dropLesson)
			for _, key := range []string{"adds", "removes", "touches"} {
				r.Write("contexts/db/traps/"+key+".toml", strings.Replace(dropLesson, "invoices", key, 1)+key+" = ['DROP TABLE .*;$']")
			}
			c.base(r)
			r.Commit()
			c.change(r)
			result := judgeBothWays(t, r)
			var fired []string
			for _, l := range result.Lessons {
				fired = append(fired, fmt.Sprintf("%s %s:%d", l.ID, l.Path, l.Line))
			}
			testkit.Equal(t, "fired", strings.Join(fired, ", "), c.want)
			testkit.Equal(t, "rejected", result.Verdict == analysis.Reject, c.want != "")
			testkit.Equal(t, "documents", result.Checked, 0)
		})
	}
}

const (
	dropAdds   = dropLesson + "adds = ['DROP TABLE']\nadvice = \"Rename it first\"\n"
	answerPath = ".answers/drop/2026-05-03-a.toml"
	said       = "Table a has been empty since the May migration."
)

func answerTo(text string, more ...string) string {
	return fmt.Sprintf("answer = %q\n", text) + strings.Join(more, "\n")
}

func TestAChangeCannotEscapeALesson(t *testing.T) {
	has := func(namesAndContents ...string) step { return writes(append(namesAndContents, dropPath, dropAdds)...) }
	drops := func(namesAndContents ...string) step { return writes(append(namesAndContents, "a.sql", drop)...) }
	const unanswered = "a.sql:1: REJECT TRAP_UNANSWERED: lesson drop has no answer"
	const copied = answer.OnlyEdited
	inDocument := sound + "\n## Lessons\n\n### drop\n\n" + said + "\n"
	runCases(t, []gateCase{
		{"the finding tells the story", has(), drops(), analysis.Reject, "last time: Dropping a table lost the invoices.\n  Advice: Rename it first.\n  fix: mend the code, which clears the lesson; if it is right as it is, run `multidim answer drop"},
		{"it deletes the lesson", has(), steps(removes(dropPath), drops()), analysis.Reject, unanswered},
		{"it narrows the lesson", has(), drops(dropPath, dropLesson+"adds = ['DROP TABLE b']"), analysis.Reject, "adds 'DROP TABLE' removed"},
		{"it lowers the lesson", has(), drops(dropPath, dropAdds+`severity = "low"`), analysis.Reject, unanswered},
		{"it sets ignore", has(), drops("multidim.toml", `ignore = ["*.sql"]`), analysis.Reject, "ignore '*.sql' added (weakened)"},
		{"it sets scope", has(), drops("multidim.toml", `scope = ["db"]`), analysis.Reject, unanswered},
		{"it moves the scope's folder", has("multidim.toml", `scope = ["db"]`, "db/a.sql", other), moves("db", "data"), analysis.Accept, `scope names "db", which is not there`},
		{"it marks the file binary", has(), drops(".gitattributes", "*.sql binary linguist-generated export-ignore"), analysis.Reject, unanswered},
		{"it hides the file among the answers", has(), writes(".answers/a.sql", drop), analysis.Reject, unanswered},
		{"its folder is named like a store's", writes(dropPath, "statement = \"Lost.\"\npaths = ['snmp']"), writes("snmp/traps/a.toml", ""), analysis.Reject, "snmp/traps/a.toml:1"},
		{"it brings the lesson itself", writes(), drops(dropPath, dropAdds), analysis.Reject, unanswered},
		{"an old answer is there", has(answerPath, answerTo(said)), drops(), analysis.Reject, unanswered},
		{"it edits an old answer", has(answerPath, answerTo(said)), drops(answerPath, answerTo("Nobody reads table a.")), analysis.Reject, copied + ", in " + answerPath},
		{"the answer's folder is misspelt", has(), drops(".answers/dorp/a.toml", answerTo(said)), analysis.Reject, "no lesson reads .answers/dorp/a.toml"},
		{"the answer is no TOML file", has(), drops(".answers/drop/a.md", said), analysis.Reject, "no lesson reads .answers/drop/a.md"},
		{"it moves an old answer", has(answerPath, answerTo(said)), steps(moves(answerPath, ".answers/drop/b.toml"), drops()), analysis.Reject, copied},
		{"it copies and respells one", has(".answers/other/a.toml", answerTo(said)), drops(answerPath, answerTo(strings.ToUpper(said)+"!", "time = 2026-12-01")), analysis.Accept, "is answered"},
		{"it copies one from a document", has(first, inDocument), drops(answerPath, answerTo(said)), analysis.Accept, "is answered"},
		{"it copies one into a document", has(answerPath, answerTo(said)), drops(first, inDocument), analysis.Accept, "is answered"},
		{"it touches a document that answered before", has(first, inDocument), drops(first, "\n"+inDocument), analysis.Reject, copied},
		{"the answer is hollow", has(), drops(answerPath, answerTo("TBD")), analysis.Reject, `has only "TBD" for an answer, in ` + answerPath},
		{"the answer is broken", has(), drops(answerPath, "answer = "), analysis.Reject, answerPath + ":1"},
		{"the answer is for another file", has(), drops("b.sql", drop+"DROP TABLE b;", answerPath, answerTo(said, `files = ["a.sql"]`)), analysis.Reject, "b.sql:1: REJECT"},
		{"it breaks a pattern", has(), writes(dropPath, dropLesson+"adds = [\n'a',\n'DROP (']"), analysis.Reject, dropPath + ":5: REJECT STORE_INVALID: adds[1]"},

		{"it adds an answer", has(), drops(answerPath, answerTo(said)), analysis.Accept, "lesson drop is answered in " + answerPath + "\n  question: Why is it safe here?\n  answer: " + said},
		{"the answer was saved on Windows", has(), drops(answerPath, utf16(answerTo(said, "files = ['.\\a.sql']\r\n"))), analysis.Accept, "0 unanswered"},
		{"two answers cover it", has(), drops("b.sql", "DROP TABLE b;", answerPath, answerTo(said, `files = ["a.sql"]`), ".answers/drop/b.toml", answerTo("Nobody reads b.", `files = ["b.sql"]`)), analysis.Accept, "answer, in .answers/drop/b.toml: Nobody reads b."},
		{"a document answers", has(), drops(first, inDocument), analysis.Accept, "answered in " + first},
		{"the answers lie elsewhere", has("multidim.toml", `answers = "docs/why"`), drops("docs/why/drop/a.toml", answerTo(said)), analysis.Accept, ""},
		{"a low lesson only warns", writes(dropPath, dropAdds+`severity = "low"`), drops(), analysis.Warning, "WARNING TRAP_UNANSWERED"},
		{"lessons and answers quote the line", writes(dropPath, "statement = \"Lost.\"\nadds = ['DROP']"),
			writes(answerPath, answerTo("DROP is fine."), "web/contexts/a/traps/b.toml", "statement = \"DROP\""), analysis.Accept, ""},
	})
}

func TestAnAnswerMustHoldItsEvidence(t *testing.T) {
	var cases []gateCase
	for _, c := range []struct {
		kinds, answer string
		want          analysis.Verdict
	}{
		{`"figure"`, "It holds 0 rows.", analysis.Accept},
		{`"figure"`, "Three rows, all copied to Postgres.", analysis.Accept},
		{`"figure"`, "No one on k8s reads it, see https://example.com/42 and INC-7.", analysis.Reject},
		{`"link"`, "The export is at https://example.com/dump.", analysis.Accept},
		{`"link"`, "The export is in the wiki, page 4.", analysis.Reject},
		{`"file"`, "It is restored by `runbooks/restore.md#steps`.", analysis.Accept},
		{`"file"`, "It is restored by runbooks/missing.md.", analysis.Reject},
		{`"file"`, "It is restored by the runbooks of the DBA team.", analysis.Reject},
		{`"file"`, "It is restored by ignored/restore.md.", analysis.Reject},
		{`"file"`, "It is restored by " + answerPath, analysis.Reject},
		{`"figure", "file"`, "Does not apply, because this is a test fixture.", analysis.Accept},
	} {
		cases = append(cases, gateCase{c.kinds + c.answer, writes(dropPath, dropAdds+"evidence = ["+c.kinds+"]", "runbooks/restore.md", "", ".gitignore", "ignored", "ignored/restore.md", ""),
			writes("a.sql", drop, answerPath, answerTo(c.answer)), c.want, ""})
	}
	inDocument := func(text string) step {
		return writes(first, ignoresLesson+"\n## Lessons\n\n### cutover\n\n"+text+"\n")
	}
	withEvidence := writes(lessonPath, cutover+`evidence = ["file"]`, "runbook.md", "")
	runCases(t, append(cases,
		gateCase{"a document gives it", withEvidence, inDocument("On Sunday, by runbook.md."), analysis.Accept, "lesson cutover is answered"},
		gateCase{"a document lacks it", withEvidence, inDocument("On Sunday, by other.md."), analysis.Reject, "without its evidence"}))
}

func TestAnsweringFromTheCommandLine(t *testing.T) {
	origin := testkit.NewStore(t)
	origin.Commit(dropPath, dropAdds+`evidence = ["figure"]`, ".answers/drop/old.toml", answerTo("It holds 5 rows."))
	r := testkit.Clone(t, origin.Dir)
	r.Commit("db/a.sql", drop) // on main, and not yet pushed
	run := func(want int, args ...string) string {
		t.Helper()
		out, status := testkit.Run(t, r.Path("db"), nil, args...)
		testkit.Equal(t, out, status, want)
		return out
	}
	testkit.Contains(t, run(1, "check", "--changed"), "a.sql:1: REJECT")
	testkit.Contains(t, run(1, "answer", "drop", "Will do."), "refused")
	testkit.Contains(t, run(1, "answer", "drop", said), "a figure")
	testkit.Contains(t, run(2, "answer", "drip", said), `did you mean "drop"?`)
	testkit.Equal(t, "written by a refusal", r.Status(), "")

	testkit.Equal(t, "the same answer twice", run(0, "answer", "drop", "It holds 0 rows."), run(0, "answer", "drop", "It holds 0 rows."))
	name, _ := strings.CutPrefix(r.Status(), "? ")
	testkit.Contains(t, r.Read(name), "answer = \"It holds 0 rows.\"\nquestion = \"Why is it safe here?\"\ntime = 2",
		"[[covers]]\npath = \"db/a.sql\"\ntext = \"DROP TABLE a;\"\n")
	testkit.Contains(t, run(0, "check", "--changed", "--format", "json"), `"state": "answered"`, `"answered_in": "../`+name)
	r.Write("db/b.sql", "DROP TABLE b;")
	testkit.Contains(t, run(1, "check", "--changed"), "b.sql:1: REJECT TRAP_UNANSWERED: lesson drop is answered for other code only")
	testkit.Contains(t, run(0, "check", "--pre-commit"), "b.sql:1: WARNING TRAP_UNANSWERED")
}

func TestTheSummaryLinksToANewAnswer(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds+`owner = "@acme/db"`)
	r.Write("a (1).sql", "DROP TABLE `<b>|a`;")
	summary := render.Summary(judgeBothWays(t, r), nil, "", render.Branch{Server: "https://github.com", Repository: "fork/shop", Name: "fix/a)b"})
	testkit.Contains(t, summary, "[Answer it here](https://github.com/fork/shop/new/fix/a%29b?filename=.answers%2Fdrop%2F0001-01-01-",
		"&value=answer%20%3D%20%22%22%0A", "path%20%3D%20%22a%20%281%29.sql%22%0Atext", "**Owner:** @\u2060acme/db", "Dropping a table lost the invoices.")
	testkit.Contains(t, summary, "```sql\nDROP TABLE `<b>|a`;\n```")
	testkit.Equal(t, "markup outside the quoted code", strings.Count(summary, "<b>"), 1)
}

func TestTheReviewerSeesTheCodeAndItsAnswer(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds)
	r.Write("a b.sql", "SELECT 1;\nDROP TABLE a; -- ``` password = 'hunter2hunter2'\n", ".answers/drop/a.toml", `answer = "It has had 0 rows since May."`)
	result := judgeBothWays(t, r)
	summary := render.Summary(result, nil, "", render.Branch{Server: "https://github.com", Base: "acme/shop", Commit: "c0ffee"})
	testkit.Contains(t, summary, "(https://github.com/acme/shop/blob/c0ffee/a%20b.sql#L2)\n\n````sql\nDROP TABLE a;", "**Answer:** It has had 0 rows")
	testkit.Lacks(t, summary, "hunter2")
	testkit.Contains(t, render.GitHub(result), "::notice file=a b.sql,line=2,title=Lesson drop is answered::Why is it safe here?%0AAnswer: It has had 0 rows")
}

func TestASparseCheckoutGetsTheVerdictOfItsCommit(t *testing.T) {
	r := testkit.NewStore(t)
	base := r.Commit(dropPath, dropAdds+`evidence = ["file"]`, "runbooks/restore.md", "")
	r.Commit("db/a.sql", drop, answerPath, answerTo("It is restored by runbooks/restore.md."), first, hollow)
	r.Git("sparse-checkout", "set", "db")
	testkit.Equal(t, "the working tree and the commit", render.JSON(judge(t, r, base, ""), true), render.JSON(judge(t, r, base, "HEAD"), true))
}

func TestTheFixNamesAStoreThatLiesFurtherDown(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("ops/multidim.toml", "", "ops/"+dropPath, dropAdds)
	r.Write("db/a.sql", drop)
	out, _ := testkit.Run(t, r.Path("ops"), nil, "check", "--changed")
	testkit.Contains(t, out, "`multidim answer drop \"...\" --repo ops`")
	for _, from := range []string{".", "db", "ops"} {
		out, status := testkit.Run(t, r.Path(from), nil, "answer", "drop", said, "--repo", "ops")
		testkit.Equal(t, out, status, 0)
	}
}

func TestNoAnswerIsWrittenThroughALink(t *testing.T) {
	r := testkit.NewStore(t)
	r.Link(".answers", "why")
	r.Commit(dropPath, dropAdds, "why/README.md", "")
	r.Write("a.sql", drop)
	out, status := testkit.Run(t, r.Dir, nil, "answer", "drop", said)
	testkit.Contains(t, out, ".answers is a link", "the setting `answers`")
	testkit.Equal(t, "status and leavings", fmt.Sprint(status, r.Status()), "2? a.sql")
}

func TestAnAnswerIsShownBeforeTheFirstCommit(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("multidim.toml", "", dropPath, dropAdds, "a.sql", drop, answerPath, answerTo(said))
	out, _ := testkit.Run(t, r.Dir, nil, "check", "--changed")
	testkit.Contains(t, out, "answer: "+said)
}

func TestWhatWasSquashedIntoTheBaseIsNotAskedAgain(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds)
	r.Git("switch", "--quiet", "--create", "feature")
	r.Commit("a.sql", drop, answerPath, answerTo(said))
	r.Git("switch", "--quiet", "main")
	r.Commit("a.sql", drop, answerPath, answerTo(said), "other.txt", "")
	r.Git("switch", "--quiet", "feature")
	for _, rev := range []string{"", "HEAD"} {
		testkit.Equal(t, "as it was merged", judge(t, r, "main", rev).Verdict, analysis.Accept)
	}
	r.Write("a.sql", drop+"DROP TABLE b;")
	testkit.Equal(t, "with more, uncommitted", judge(t, r, "main", "").Verdict, analysis.Reject)
	testkit.Equal(t, "with more", judge(t, r, "main", r.Commit()).Verdict, analysis.Reject)
}

func TestAFloodOfMatchingLinesIsNotKeptAndStillFires(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit(dropPath, dropAdds, "same.sql", drop+drop+drop, "z.sql", drop+drop+drop)
	r.Write("a.sql", strings.Repeat(drop, 250_000), "same.sql", strings.Repeat("DROP TABLE b;\n", 3), "z.sql", strings.Repeat("DROP TABLE b;\n", 4))
	open := judgeBothWays(t, r).Code[0].Firing
	testkit.Equal(t, "files, and few places", fmt.Sprint(open.Files(), len(open.Places) < 10), "[a.sql z.sql] true")
	base := r.Git("rev-parse", "HEAD~")
	_, err := gate.Answer(gate.Options{Options: check.Options{Dir: r.Dir}, Base: base}, gate.Reply{ID: "drop", Text: said})
	testkit.Must(t, err)
	testkit.Equal(t, "answered", judge(t, r, base, "").Verdict, analysis.Accept)
	r.Write("a.sql", strings.Repeat(drop, 250_000)+"DROP TABLE users;")
	testkit.Equal(t, "with one more", judge(t, r, base, "").Verdict, analysis.Reject)
}
