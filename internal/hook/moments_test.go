package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/testkit"
)

const biggerNodes = "instance_types = [\"m7\"]\n"

func TestALessonIsSaidOnceToEachAgentAndAgainAfterCompaction(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	a.quiet(a.prompt("Rename a helper"))
	a.says(a.prompt("Resize the node groups"), "nodes (medium)", "replaced all 60 nodes", "How many nodes", "Add a second node group")
	a.quiet(a.prompt("Resize the node groups"))
	a.quiet(a.edit("main.tf", biggerNodes))
	a.start("resume")
	a.quiet(a.prompt("Resize the node groups"))
	a.says(a.with("agent_id", "explorer").edit("main.tf", biggerNodes), "nodes")
	a.says(a.with("session_id", "two").prompt("Resize the node groups"), "nodes")
	a.start("compact")
	a.says(a.edit("main.tf", biggerNodes), "nodes")
	a.quiet(a.with("agent_id", "explorer").edit("main.tf", biggerNodes))
}

func TestAPromptOfOurOwnTextIsQuiet(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	a.Write("main.tf", biggerNodes)
	reason := strings.TrimPrefix(a.stop(), "hold: ")
	testkit.Contains(t, reason, "node group")
	other := a.with("session_id", "two")
	for _, prompt := range []string{reason, "Stop hook feedback:\n" + reason, "<hook_context>a node group</hook_context>\n\nGo on"} {
		other.quiet(other.prompt(prompt))
	}
	other.says(other.prompt(reason+"\n\nThen add a node group"), "nodes")
}

func TestAMessageIsShortAndTheGravestComeFirst(t *testing.T) {
	var files []string
	for i, severity := range []string{"low", "medium", "high", "low", "high"} {
		long := strings.Repeat("Ünïcode \\u001b[31m words\\n\\n", 500)
		files = append(files, lessonFile(fmt.Sprint("l", i)), fmt.Sprintf(
			"statement = \"%d %s\"\nmandatory_question = \"%[2]s\"\nadvice = \"%[2]s\"\ntriggers = [\"billing\"]\npaths = [\"*.go\"]\nseverity = %q\n", i, long, severity))
	}
	a := newAgent(t, files...)
	a.start("startup")
	first := a.prompt("billing")
	testkit.Equal(t, "the first three", shapeOf(fmt.Appendf(nil, "%q", strings.TrimPrefix(first, "say: "))), "l2+l4+l1")
	second := a.edit("a.go", "package a\n")
	a.says(second, "- l0 ", "- l3 ", "multidim answer")
	for _, reply := range []string{first, second, a.stop()} {
		_, message, _ := strings.Cut(reply, ": ")
		if n := utf8.RuneCountInString(message); n > maxMessage || n < maxMessage/2 {
			t.Errorf("%d characters in: %s", n, message)
		}
		testkit.Lacks(t, message, "\x1b", "\n\n")
	}
}

func TestAPlanIsSentBackOnce(t *testing.T) {
	a := newAgent(t, lessonFile("billing"), testkit.Trap("Billing was charged twice.", "billing"))
	const plan = "# Plan\n\n1. Replace the node group.\n2. Run the tests.\n"
	a.quiet(a.plan("# Plan\n\nRename a helper.\n"))
	a.quiet(a.plan(plan + "\n## Lessons\n\n### nodes\n\n" + realAnswer + "\n"))
	a.holds(a.plan(plan+"\n## Lessons\n\n### nodes\n\nTBD\n"), "How many nodes", "## Lessons")
	a.says(a.plan(plan+"3. Pause billing.\n"), "billing")
	a.quiet(a.plan(plan))
	other := a.with("session_id", "two")
	other.holds(other.plan("Replace the node group, without a heading."), "nodes")
}

func TestCommandsBySeverity(t *testing.T) {
	a := newAgent(t, lessonFile("low"), commandLesson("npm install", "low"), lessonFile("medium"), commandLesson("git push --force", "medium"),
		lessonFile("high"), commandLesson("terraform apply", "high"))
	a.start("startup")
	a.quiet(a.run(`echo "git push --force"`))
	a.says(a.run("npm install"), "low (low)")
	a.quiet(a.run("npm install left-pad"))

	a.holds(a.run("git push --force"), "goes through if it is run again")
	a.quiet(a.run("git  push --force"))
	a.holds(a.run("git push --force origin main"))
	a.holds(a.with("agent_id", "worker").run("git push --force"))

	a.holds(a.run("cd infra && sudo terraform apply"), "`multidim answer high")
	a.holds(a.run("cd infra && sudo terraform apply"))
	a.Write(".answers/high/hollow.toml", "answer = \"Yes.\"\n")
	a.holds(a.run("terraform apply"))
	a.answer("high", realAnswer)
	a.quiet(a.run("terraform apply"))
	a.Commit()
	a.start("compact")
	a.quiet(a.with("agent_id", "worker").run("terraform apply"))
	a.holds(a.with("session_id", "tomorrow").run("terraform apply"))
	a.Git("switch", "--quiet", "--detach", "HEAD~")
	a.quiet(a.run("terraform apply"))
}

func TestAnAnswerThatArrivesDoesNotFreeACommand(t *testing.T) {
	origin := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	a := origin.in(testkit.Clone(t, origin.Dir))
	a.start("startup")
	origin.answer("high", realAnswer, "terraform apply")
	origin.Commit()
	a.Git("pull", "--quiet")
	a.holds(a.run("terraform apply"))
}

func TestAHighCommandIsHeldOnceWhereNoAnswerCanBeWritten(t *testing.T) {
	a := newAgent(t).in(testkit.Folder(t))
	a.Write("multidim.toml", "format = 1\n", lessonFile("high"), commandLesson("terraform apply", "high"))
	a.holds(a.run("terraform apply"))
	a.quiet(a.run("terraform apply"))
	a.quiet(a.stop())

	blocked := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	blocked.Write(".answers", "no folder")
	blocked.holds(blocked.run("terraform apply"))
	blocked.quiet(blocked.run("terraform apply"))
}

func TestAHighCommandCanBeAnsweredWhereverItIsHeld(t *testing.T) {
	orphan := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	orphan.Git("checkout", "--quiet", "--orphan", "pages")
	orphan.Commit("page.txt", "")
	moved := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	moved.Write("multidim.toml", "format = 1\nanswers = \"elsewhere\"\n")
	for _, a := range []testAgent{orphan, moved} {
		a.holds(a.run("terraform apply"))
		a.holds(a.run("terraform apply"))
		a.answer("high", "The plan replaces 2 tags and no resource.")
		a.quiet(a.run("terraform apply"))
	}
}

func TestInANestedRepositoryTheAnswerNamesTheStore(t *testing.T) {
	a := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	a.Git("init", "--quiet", "module")
	a.quiet(a.in(a.Sub("module")).with("session_id", "began inside").run("terraform apply"))
	a.start("startup")
	a.holds(a.in(a.Sub("module")).run("terraform apply"), `"..." --repo`)
}

func TestADroppedLessonIsNamedOnceAndNothingIsWritten(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	stale := a.Read(".git/index")
	out, status := testkit.Run(t, a.Dir, nil, "learn", "--id=purge", "--statement=A purge lost 900 orders.", "--adds=PURGE")
	testkit.Equal(t, out, status, 0)
	a.quiet(a.run("ls"))
	a.Write(".git/index", stale)
	a.says(a.run("ls"), "contexts/generic/traps/purge.toml", "multidim status")
	a.quiet(a.run("ls"))
	testkit.Equal(t, "the index", a.Read(".git/index"), stale)
}

func TestASecretInAnEditIsNotRepeated(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	reply := a.edit("a.sql", "ALTER TABLE users DROP COLUMN fax; -- postgres://app:correcthorse@db/app\n")
	a.says(reply, "postgres://app:***@db/app")
}

func TestAnEditSaysWhatTheGateWillAsk(t *testing.T) {
	a := newAgent(t, ".gitignore", "scratch/\n", "old.sql", drop, "kept.sql", drop)
	a.start("startup")
	a.quiet(a.edit("notes.txt", drop))
	a.quiet(a.edit("scratch/try.sql", drop))
	a.quiet(a.edit("vendor/theirs.sql", drop))
	a.quiet(a.edit("kept.sql", "-- a comment\n"+drop))
	a.Git("rm", "--quiet", "old.sql")
	a.quiet(a.edit("moved.sql", drop))
	a.says(a.edit("main.tf", biggerNodes), "main.tf:1 `instance_types = [\"m7\"]`", "Advice: Add a second", "`multidim answer nodes")
	a.answer("nodes", realAnswer)
	a.start("compact")
	a.quiet(a.edit("main.tf", "instance_types=[ \"m7\" ]\n"))
	a.quiet(a.stop())
	a.says(a.edit("main.tf", "instance_types = [\"m8\"]\n"), "m8")
}

func TestARelativePathStartsAtTheEventsFolder(t *testing.T) {
	a := newAgent(t, "db/keep", "")
	a.Write("db/1.sql", drop)
	a.says(a.in(a.Sub("db")).send("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": "../db/1.sql"}}), "by 1.sql:1")
}

func TestTheStoreIsTheOneAboveTheFile(t *testing.T) {
	a := newAgent(t)
	outside := a.in(testkit.NewRepo(t))
	outside.start("startup")
	a.Write("1.sql", drop)
	outside.says(outside.send("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": a.Path("1.sql")}}), "drop", `"..." --repo`)
	outside.holds(outside.stop(), "drop")
}

func TestAStoreInAFolderIsFoundThroughTheServersEntry(t *testing.T) {
	a := newAgent(t).in(testkit.NewRepo(t))
	a.Commit("lessons/multidim.toml", "format = 1\n", "lessons/"+lessonFile("drop"), dropLesson, "lessons/"+lessonFile("nodes"), nodeLesson,
		"lessons/"+lessonFile("apply"), commandLesson("terraform apply", "high"))
	_, err := adopt.Init(adopt.Options{Dir: a.Dir, Folder: "lessons", Agents: []string{"claude"}})
	testkit.Must(t, err)
	a.start("startup")
	a.says(a.prompt("Resize the node group"), "nodes")
	a.holds(a.run("terraform apply"), `"..." --repo`, "multidim_answer")
	a.says(a.edit("db/1.sql", drop), "db/1.sql:1")
	a.holds(a.stop(), "db/1.sql:1", "multidim check --repo")
}

// The client's server stays in the worktree where it started, and would write the answer there.
func TestInAnotherWorktreeTheToolIsGivenTheFolder(t *testing.T) {
	a := newAgent(t, lessonFile("apply"), commandLesson("terraform apply", "high"))
	a.start("startup")
	a.holds(a.run("terraform apply"), "multidim_answer")
	second := a.in(testkit.Folder(t))
	a.Git("worktree", "add", "--quiet", "-b", "second", second.Dir)
	held := second.run("terraform apply")
	second.holds(held, "`multidim answer apply \"...\" --command 'terraform apply'`", "with that command and the folder "+second.Dir)
}

const hollowRecord = "# Queues\n\n## Context\n\nTBD\n\n## Decision\n\nWe add a node group.\n\n## Consequences\n\nWrites double.\n"

func TestAStopIsHeldOnceForEachNewRejection(t *testing.T) {
	a := newAgent(t, lessonFile("mild"), "statement = \"A note went stale.\"\npaths = [\"*.txt\"]\nseverity = \"low\"\n")
	a.start("startup")
	a.Write("notes.txt", "only warns\n")
	a.quiet(a.stop())
	a.Write("1.sql", drop)
	a.holds(a.stop(), "drop", "1.sql:1")
	a.start("compact")
	a.quiet(a.stop())
	a.Write("2.sql", drop)
	a.holds(a.stop(), "2.sql:1")
	a.says(a.edit("docs/adr/0001-queues.md", hollowRecord), "nodes", "Lessons section")
	a.holds(a.stop(), "docs/adr/0001-queues.md has 2 rejections", "TRAP_UNANSWERED")
	a.quiet(a.stop())
}

func TestStopsAreNotHeldWithoutEnd(t *testing.T) {
	a := newAgent(t)
	a.start("startup")
	for i := range maxRounds + 1 {
		a.Write(fmt.Sprint(i, ".sql"), drop)
		testkit.Equal(t, fmt.Sprint("round ", i), a.with("stop_hook_active", i > 0).stop() != "", i < maxRounds)
	}
	a.Write("next.sql", drop)
	a.holds(a.stop())
}

func TestPersonalLessons(t *testing.T) {
	team := newAgent(t)
	team.personal.Write("multidim.toml", "format = 1\n", lessonFile("npm"), commandLesson("npm install", "high"),
		lessonFile("billing"), testkit.Trap("Billing was charged twice.", "billing"),
		lessonFile("print"), "statement = \"A print reached production.\"\nadds = ['console\\.log']\nseverity = \"high\"\n")
	plain := testkit.NewRepo(t)
	plain.Commit("a.js", "")
	for name, r := range map[string]testkit.Repo{"team": team.Repo, "no store": plain, "no commit": testkit.NewRepo(t), "no repository": testkit.Folder(t)} {
		a := team.in(r).with("session_id", name)
		a.Write("old.js", "console.log(1)\n")
		a.start("startup")
		a.says(a.prompt("Fix billing"), "billing (medium; personal")
		a.quiet(a.plan("# Fix billing\n"))
		a.holds(a.run("npm install"), "npm (high; personal")
		a.quiet(a.run("npm install"))
		a.Write("old.js", "console.log(1)\nreturn\n")
		a.quiet(a.send("PostToolUse", object{"tool_name": "Edit", "tool_input": object{"file_path": "old.js", "new_string": "return"}}))
		said := a.edit("a.js", "console.log(2)\n")
		a.says(said, "print (high; personal", "a.js:1")
		testkit.Lacks(t, said, "multidim answer")
		if name != "no repository" { // where nobody can tell what the session changed
			held := a.stop()
			a.holds(held, "the user's own lessons", "a.js:1")
			testkit.Lacks(t, held, "old.js", "pull request")
		}
		a.quiet(a.stop())
	}
	testkit.Equal(t, "the personal store became a repository", team.personal.Has(".git"), false)
}

func TestTheCacheKeepsNoCommitsSubject(t *testing.T) {
	a := newAgent(t)
	a.Git("commit", "--quiet", "--allow-empty", "--message", "Use correcthorse")
	a.start("startup")
	cache, err := os.UserCacheDir()
	testkit.Must(t, err)
	notes, _ := filepath.Glob(filepath.Join(cache, "multidim", sessionsCache, "*", notesFolder, "*"))
	data, err := os.ReadFile(notes[0])
	testkit.Must(t, err)
	testkit.Lacks(t, string(data), "correcthorse")
}

func TestAnAnswerThatWasThereAtTheStartFreesNoCommand(t *testing.T) {
	a := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"))
	a.answer("high", realAnswer, "terraform apply")
	time.Sleep(50 * time.Millisecond) // past the tick of the file system's clock
	a.start("startup")
	a.holds(a.run("terraform apply"))
	a.holds(a.run("terraform apply"))
	time.Sleep(50 * time.Millisecond)
	a.answer("high", realAnswer) // given again, in this session
	a.quiet(a.run("terraform apply"))
}
