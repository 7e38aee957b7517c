package hook

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/testkit"
)

// runBinary returns what the real program printed on stdout. It must exit 0.
func runBinary(t *testing.T, dir string, stdin io.Reader, args ...string) string {
	t.Helper()
	cmd := exec.Command(testkit.Binary(t), append([]string{"hook"}, args...)...)
	cmd.Dir, cmd.Stdin = dir, stdin
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("hook %v: %v", args, err)
	}
	return string(out)
}

func (a testAgent) firingPrompt() string {
	return a.event("UserPromptSubmit", object{"prompt": "Resize the node group"})
}

func TestBadInputLetsTheAgentGoOn(t *testing.T) {
	a := newAgent(t)
	sound := a.firingPrompt()
	for _, stdin := range []string{"", " ", "{", "null", "[]", "7", "\xff\xfe\x00", "{}", sound[:len(sound)-1], strings.Repeat("[", 100_000),
		a.event("Unknown", object{"prompt": "node group"}), a.event("UserPromptSubmit", object{"prompt": 7}),
		a.event("UserPromptSubmit", object{"prompt": "node group" + strings.Repeat(" ", 16<<20)}),
		a.event("PreToolUse", object{"tool_name": "Bash", "tool_input": []int{1}}), a.event("PreToolUse", object{"tool_name": "ExitPlanMode"}),
		a.event("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": "no\x00such/../.git/x"}}),
		a.event("Stop", object{"cwd": "/no/such/folder"}), a.event("Stop", object{"cwd": testkit.Folder(t).Dir}),
	} {
		testkit.Equal(t, fmt.Sprintf("the reply to %.80q", stdin), runBinary(t, a.Dir, strings.NewReader(stdin), "claude"), "")
	}
	for _, args := range [][]string{{}, {"emacs"}, {"copilot"}, {"copilot", "never"}, {"claude", "a", "b"}, {"claude", "--no-such-flag"}, {"claude", "--repo", "nowhere"}} {
		testkit.Equal(t, fmt.Sprint("the reply with ", args), runBinary(t, a.Dir, strings.NewReader(sound), args...), "")
	}
	testkit.Contains(t, runBinary(t, a.Dir, strings.NewReader(sound), "claude"), "nodes")
}

func TestEventsAsWindowsSendsThem(t *testing.T) {
	a := newAgent(t)
	var wide bytes.Buffer
	testkit.Must(t, binary.Write(&wide, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+a.with("session_id", "wide").firingPrompt()))))
	for _, stdin := range []string{"\ufeff" + a.firingPrompt() + "\r\n", wide.String()} {
		testkit.Contains(t, runBinary(t, a.Dir, strings.NewReader(stdin), "claude"), "nodes")
	}
}

func TestStdinNeedNotClose(t *testing.T) {
	a := newAgent(t)
	stdin, client, err := os.Pipe()
	testkit.Must(t, err)
	defer client.Close()
	defer stdin.Close()
	_, err = client.WriteString(a.firingPrompt())
	testkit.Must(t, err)
	testkit.Contains(t, runBinary(t, a.Dir, stdin, "claude"), "nodes")
}

func TestAWorkingDirectoryThatIsGone(t *testing.T) {
	testkit.NeedsUnix(t)
	a := newAgent(t)
	cmd := exec.Command("sh", "-c", `mkdir gone && cd gone && rmdir ../gone && exec "$0" hook claude`, testkit.Binary(t))
	cmd.Dir, cmd.Stdin = a.Dir, strings.NewReader(a.firingPrompt())
	out, err := cmd.Output()
	testkit.Must(t, err)
	testkit.Contains(t, string(out), "nodes")
}

func TestAPanicAndAStallBecomeErrors(t *testing.T) {
	_, err := guarded(time.Minute, func() (func(), error) { panic("a bug") })
	testkit.Contains(t, fmt.Sprint(err), "a bug")
	never := make(chan func())
	defer close(never)
	_, err = guarded(time.Millisecond, func() (func(), error) { return <-never, nil })
	testkit.Contains(t, fmt.Sprint(err), "gave up")
}

func TestASlowGitHoldsUpOneEventOnly(t *testing.T) {
	testkit.NeedsUnix(t)
	a, programs := newAgent(t), testkit.Folder(t)
	testkit.Binary(t)
	// This git hangs for as long as the test's folder is there.
	programs.Script("git", `while [ -e "$0" ]; do sleep 0.1; done`)
	t.Setenv("PATH", programs.Dir+":"+os.Getenv("PATH"))
	testkit.Equal(t, "the reply", runBinary(t, a.Dir, strings.NewReader(a.event("SessionStart", nil)), "claude"), "")
	testkit.Contains(t, runBinary(t, a.Dir, strings.NewReader(a.firingPrompt()), "claude"), "nodes")
}

func TestWithoutACacheNothingIsHeld(t *testing.T) {
	a := newAgent(t, lessonFile("high"), commandLesson("terraform apply", "high"), lessonFile("medium"), commandLesson("git push", "medium"))
	testkit.Binary(t)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, a.Path("main.tf")) // not even root can make a folder in a file
	}
	a.Write("1.sql", drop)
	for _, event := range []string{a.event("SessionStart", nil), a.firingPrompt(), a.event("Stop", nil),
		a.event("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "terraform apply; git push"}}),
	} {
		testkit.Equal(t, "the reply to "+event, runBinary(t, a.Dir, strings.NewReader(event), "claude"), "")
	}
}

func TestABrokenLessonIsLeftOut(t *testing.T) {
	a := newAgent(t, lessonFile("broken"), "statement = \"A node group\nadds = ['(']\n", lessonFile("push"), commandLesson("git push", "medium"))
	a.Write(lessonFile("push"), "commands = [")
	a.start("startup")
	a.holds(a.run("git push"), "push") // as the base has it
	a.says(a.prompt("Resize the node group"), "nodes")
	a.says(a.edit("1.sql", drop), "drop")
	a.holds(a.stop(), "drop")
}

// listing names all below a folder, with sizes and times.
func listing(t *testing.T, dir string) string {
	var all strings.Builder
	testkit.Must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			info, _ := entry.Info()
			fmt.Fprintln(&all, name, info.Size(), info.ModTime())
		}
		return err
	}))
	return all.String()
}

func TestNoRepositoryAndNoStoreIsWrittenTo(t *testing.T) {
	team := newAgent(t)
	team.personal.Write(lessonFile("drop"), dropLesson)
	plain := testkit.NewRepo(t)
	plain.Commit("a.txt", "a\n")
	for _, a := range []testAgent{team, team.in(plain).with("session_id", "two")} {
		a.Write("1.sql", drop)
		before := listing(t, a.Dir) + listing(t, a.personal.Dir)
		a.says(a.send("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": "1.sql"}}), "drop")
		a.start("startup")
		a.prompt("Resize the node group")
		a.run("ls")
		a.stop()
		testkit.Equal(t, "the files", listing(t, a.Dir)+listing(t, a.personal.Dir), before)
	}
}

func TestTwentyEventsAtOnceSayALessonOnce(t *testing.T) {
	a := newAgent(t, lessonFile("push"), commandLesson("git push", "medium"))
	testkit.Binary(t)
	a.Write("1.sql", drop)
	for lesson, event := range map[string]string{
		"- nodes ": a.firingPrompt(),
		"- push ":  a.with("session_id", "command").event("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "git push"}}),
		"- drop ":  a.with("session_id", "edit").event("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": "1.sql"}}),
		"1.sql:1":  a.with("session_id", "stop").event("Stop", nil),
	} {
		replies := make([]string, 20)
		var all sync.WaitGroup
		for i := range replies {
			all.Go(func() { replies[i] = runBinary(t, a.Dir, strings.NewReader(event), "claude") })
		}
		all.Wait()
		testkit.Equal(t, "replies with "+lesson, strings.Count(strings.Join(replies, ""), lesson), 1)
	}
}

func TestCopilotRunningBothFilesHearsALessonOnce(t *testing.T) {
	a := newAgent(t)
	t.Setenv("COPILOT_CLI", "1")
	a.says(a.prompt("Resize the node group"), "nodes")
	own := fmt.Sprintf(`{"sessionId": "one", "cwd": %q, "prompt": "Resize the node group"}`, a.Dir)
	reply, err := replyTo(Request{Client: "copilot", Event: "userPromptSubmitted", Stdin: strings.NewReader(own)})
	testkit.Must(t, err)
	a.quiet(string(reply))
}

func TestASessionExpires(t *testing.T) {
	a := newAgent(t)
	a.says(a.prompt("Resize the node group"))
	s, err := openSession(agent.Event{SessionID: "one"})
	testkit.Must(t, err)
	a.with("session_id", "two").start("startup")
	testkit.Equal(t, "a new session is kept", exists(s.dir), true)
	long := time.Now().Add(-keepFor - time.Hour)
	testkit.Must(t, os.Chtimes(s.dir, long, long))
	a.with("session_id", "three").start("startup")
	testkit.Equal(t, "an old session is kept", exists(s.dir), false)
}

func FuzzEvent(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.jsonl")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			f.Add(line)
		}
	}
	settled := []agent.Moment{agent.Unknown, agent.SessionStart, agent.Compaction, agent.Prompt, agent.Plan, agent.Command, agent.AfterTool, agent.Edit, agent.Stop}
	f.Fuzz(func(t *testing.T, stdin string) {
		for _, c := range agent.Names() {
			if e, err := agent.ReadEvent(strings.NewReader(stdin), c, ""); !slices.Contains(settled, e.Moment) || err != nil && e.Moment != agent.Unknown {
				t.Errorf("moment %d with the error %v", e.Moment, err)
			}
		}
	})
}

func TestAFailureIsExplainedExceptToGemini(t *testing.T) {
	dir := testkit.Folder(t).Dir
	out, _ := testkit.Run(t, dir, nil, "hook", "claude")
	testkit.Contains(t, out, "stdin holds no event")
	out, _ = testkit.Run(t, dir, nil, "hook", "gemini")
	testkit.Equal(t, "what Gemini would take for a reply", out, "")
}
