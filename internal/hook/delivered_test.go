package hook

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/testkit"
)

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, errors.New("broken pipe") }

func TestWhatWasNotDeliveredIsSaidAgain(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	a.Write("a.sql", drop)
	stop := func() Request {
		return Request{Client: "claude", Stdin: strings.NewReader(a.event("Stop", nil)), Stdout: closedPipe{}}
	}
	_, err := respond(stop()) // it ran out of time, and its reply was dropped
	testkit.Must(t, err)
	testkit.Must(t, Run(stop()))
	a.holds(a.stop(), "a.sql")
	a.quiet(a.stop())
}

func TestLessonsThatDoNotFitInAMessageComeInTheNext(t *testing.T) {
	var files []string
	for i := range 5 {
		files = append(files, lessonFile(fmt.Sprint("l", i)), fmt.Sprintf("statement = 'Outage %d.'\nadds = ['wipe']\ncommands = ['wipe']", i))
	}
	a := newAgent(t, files...)
	a.start("startup")
	a.holds(a.run("wipe"), "l2", "2 more are not shown")
	a.holds(a.run("wipe"), "l3", "l4")
	a.quiet(a.run("wipe"))
	a.Write("a.sh", "wipe")
	a.holds(a.stop(), "l2", "2 more are not shown")
	a.holds(a.stop(), "l3", "l4")
	a.quiet(a.stop())
}

func TestEachMatchHoldsAStop(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	a.Write("a.sql", drop)
	a.holds(a.stop(), "email")
	a.Write("a.sql", "ALTER TABLE orders DROP COLUMN total;\n"+drop)
	held := a.stop()
	a.holds(held, "total")
	testkit.Lacks(t, held, "more place")
}

func TestAFileThatTheBranchHadTouchedIsAskedWhenTheAgentEditsIt(t *testing.T) {
	a := newAgent(t, lessonFile("auth"), "statement = 'A login broke.'\npaths = ['auth.go']", "auth.go", "a\n")
	a.Git("switch", "--quiet", "--create", "work")
	a.Commit("auth.go", "a // typo\n")
	a.start("startup")
	a.quiet(a.stop())
	a.says(a.edit("auth.go", "skipVerify\n"), "auth")
	a.holds(a.stop(), "auth")
	a.Write("auth.go", "skipVerify = true\n")
	a.quiet(a.stop())
}

func TestWorkThatWasPushedToMainIsAskedAndCanBeAnswered(t *testing.T) {
	origin := newAgent(t)
	origin.Git("config", "receive.denyCurrentBranch", "ignore")
	a := origin.in(testkit.Clone(t, origin.Dir))
	a.start("startup")
	a.Commit("a.sql", drop)
	a.Git("push", "--quiet")
	a.holds(a.stop(), "a.sql")
	a.answer("drop", realAnswer)
	testkit.Contains(t, a.Status(), ".answers/drop/")
}

func TestAWorktreeThatTheSessionMadeHoldsOnlyItsWork(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	time.Sleep(50 * time.Millisecond) // past the tick of the file system's clock
	made := a.in(testkit.Folder(t))
	a.Git("worktree", "add", "--quiet", "-b", "made", made.Dir)
	made.Commit("a.sql", drop)
	made.Write("main.tf", biggerNodes)
	made.quiet(made.send("PostToolUse", object{"tool_name": "Bash"}))
	made.holds(made.stop(), "a.sql", "main.tf")
}

func TestEveryStoreThatTheGateAsksIsTold(t *testing.T) {
	a := newAgent(t, "pay/multidim.toml", "", "pay/"+lessonFile("round"), "statement = 'Floats lost cents.'\nadds = ['float']",
		lessonFile("apply"), commandLesson("terraform apply", "medium"))
	a.Write("pay/theirs.py", "float")
	a.start("startup")
	a.says(a.edit("pay/a.sql", drop), "drop")
	a.quiet(a.edit("a.py", "float"))
	a.Write("pay/a.py", "x = float")
	held := a.stop()
	a.holds(held, "round", "pay/a.py")
	testkit.Lacks(t, held, "theirs", "more place")
	a.holds(a.in(a.Sub("pay")).run("terraform apply"), "apply")
}

func TestACommandIsHeldHoweverItIsWritten(t *testing.T) {
	a := newAgent(t, lessonFile("force"), commandLesson("git push --force", "high"))
	outside, seeds := a.in(testkit.Folder(t)), strings.Repeat("INSERT INTO t VALUES (1);\n", 6000)
	for _, line := range []string{
		"cat >a.sql <<E\n" + seeds + "E\ngit push --force", "git status; if ($?) { git push --force }",
		"cd x && git push --force && echo ${=y}", "for f (*.c) { sudo git push \"--force\" }",
	} {
		a.holds(a.run(line), "force")
	}
	outside.holds(outside.run("cd "+a.Dir+" && git push --force"), "--repo")
	outside.holds(outside.run("git -C "+a.Dir+" push --force"), "force")
	for _, tool := range []string{"Monitor", "run_in_terminal"} {
		a.holds(a.send("PreToolUse", object{"tool_name": tool, "tool_input": object{"command": "git push --force"}}), "force")
	}
	a.quiet(a.run("echo 'git push --force' ${=y}"))
}

func TestACommandThatCannotBeReadIsHeldOnce(t *testing.T) {
	for line, why := range map[string]string{strings.Repeat("(", 130_000): "nested too deeply", "echo " + strings.Repeat("x", 1<<20): "longer than 1 MiB"} {
		a := newAgent(t, lessonFile("force"), commandLesson("git push --force", "high"))
		a.holds(a.run(line), why)
		a.quiet(a.run(line))
		a.quiet(newAgent(t).run(line))
	}
}

func TestAnAnswerFreesOnlyItsOwnCommand(t *testing.T) {
	a := newAgent(t, lessonFile("live"), commandLesson("* *production*", "high"))
	a.start("startup")
	a.holds(a.run("psql production"), "--command 'psql production'")
	a.quiet(a.run(`multidim answer live "It reads 3 rows." --command 'psql production'`))
	time.Sleep(50 * time.Millisecond)
	a.answer("live", realAnswer)
	a.quiet(a.run("cd . && psql production"))
	a.holds(a.run("dropdb production"))
	held := a.run("psql postgres://app:correcthorse@db/production")
	a.holds(held, "--command hash:")
	testkit.Lacks(t, held, "correcthorse")
}

func TestABrokenLessonGoesByItsLastGoodVersion(t *testing.T) {
	a := newAgent(t, lessonFile("force"), commandLesson("git push --force", "high"))
	a.Commit(lessonFile("force"), commandLesson("git push --force", "high")+"ticket = 12", "multidim.toml", "fromat = 1")
	a.holds(a.run("git push --force"), "force")
}

func TestGitsOwnEncodingDoesNotSilenceAStop(t *testing.T) {
	a := newAgent(t)
	a.Git("config", "i18n.logOutputEncoding", "UTF-16")
	a.start("startup")
	a.Commit("a.sql", drop)
	a.holds(a.stop(), "a.sql")
}

func TestEditorsThatShareAClientsHooks(t *testing.T) {
	a := newAgent(t, lessonFile("force"), commandLesson("git push --force", "medium"))
	send := func(client, name string, event object) string {
		reply, err := replyTo(Request{Client: client, Event: name, Stdin: strings.NewReader(testkit.JSON(t, event))})
		testkit.Must(t, err)
		return string(reply)
	}
	inVSCode := func(name, sentAs, tool string, input object) string {
		return send("copilot", name, object{"session_id": "v", "cwd": a.Dir, "hook_event_name": sentAs, "tool_name": tool, "tool_input": input})
	}
	testkit.Contains(t, inVSCode("preToolUse", "PreToolUse", "run_in_terminal", object{"command": "git push --force"}),
		`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"`)
	roots := []string{testkit.Folder(t).Dir, a.Dir}
	send("cursor", "", object{"conversation_id": "c", "workspace_roots": roots, "hook_event_name": "sessionStart"})
	a.Write("a.sql", drop)
	testkit.Contains(t, inVSCode("postToolUse", "PostToolUse", "create_file", object{"filePath": a.Path("a.sql")}), `"hookEventName":"PostToolUse"`, "a.sql")
	testkit.Contains(t, send("cursor", "", object{"conversation_id": "c", "workspace_roots": roots, "hook_event_name": "stop"}), "followup_message")
}
