//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/testkit"
)

func waitUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// stalling returns multidim with a git that, before one command, writes its
// process id to "reached" in the returned folder and waits for a file "go" there.
func stalling(t *testing.T, r testkit.Repo, gitCommand string, args ...string) (*exec.Cmd, testkit.Repo) {
	git, err := exec.LookPath("git")
	testkit.Must(t, err)
	shims := testkit.Folder(t)
	shims.Script("git", fmt.Sprintf(`d=$(dirname "$0")
case " $* " in *" %s "*) echo $$ >"$d/pid"; mv "$d/pid" "$d/reached"; while [ -e "$d/reached" ] && [ ! -e "$d/go" ]; do sleep 0.02; done;; esac
exec '%s' "$@"`, gitCommand, git))
	cmd := exec.Command(testkit.Binary(t), args...)
	cmd.Dir, cmd.Env = r.Dir, append(os.Environ(), "PATH="+shims.Dir+":"+os.Getenv("PATH"))
	return cmd, shims
}

func TestACommitEndsBeforeTheProcessDoes(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"multidim_learn","arguments":{"context":"ops","keywords":["k"]}}}`
	learn := []string{"learn", "--context=ops", "--keyword=k"}
	for name, c := range map[string]struct {
		args   []string
		signal syscall.Signal // 0 closes stdout instead
	}{
		"learn, hangup":        {learn, syscall.SIGHUP},
		"learn, quit":          {learn, syscall.SIGQUIT},
		"learn, closed stdout": {learn, 0},
		"serve, hangup":        {[]string{"serve"}, syscall.SIGHUP},
		"serve, closed stdout": {[]string{"serve"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := testkit.NewStore(t)
			cmd, shims := stalling(t, r, "update-index", c.args...)
			stdin, _ := cmd.StdinPipe()
			stdout, _ := cmd.StdoutPipe()
			testkit.Must(t, cmd.Start())
			_, _ = io.WriteString(stdin, call+"\n")
			waitUntil(t, "the commit is under way", func() bool { return shims.Has("reached") })
			if c.signal != 0 {
				testkit.Must(t, cmd.Process.Signal(c.signal))
			} else {
				testkit.Must(t, stdout.Close())
				_, _ = io.WriteString(stdin, `{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n")
			}
			time.Sleep(200 * time.Millisecond) // time enough to die
			shims.Write("go", "")
			_ = stdin.Close()
			_ = cmd.Wait()
			testkit.Equal(t, "a lock is left", r.Has(".git/index.lock"), false)
			testkit.Equal(t, "committed", r.Git("ls-tree", "-r", "--name-only", "HEAD", "contexts")+r.Status(), "contexts/ops/context.toml")
		})
	}
}

func TestAStalledPushCanBeInterrupted(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		r := testkit.NewStore(t)
		r.Git("remote", "add", "origin", testkit.NewRepo(t, "--bare").Dir)
		cmd, shims := stalling(t, r, "push", "sync")
		testkit.Must(t, cmd.Start())
		waitUntil(t, "the push stalls", func() bool { return shims.Has("reached") })
		testkit.Must(t, cmd.Process.Signal(signal))
		push, _ := strconv.Atoi(strings.TrimSpace(shims.Read("reached")))
		waitUntil(t, "the push has ended", func() bool { return syscall.Kill(push, 0) != nil })
		if cmd.Wait() == nil {
			t.Error("an interrupted sync succeeded")
		}
	}
}

func TestTheGateWorksInAPreReceiveHook(t *testing.T) {
	const record = "# Queues\n\n## Context\n\nJobs are lost on restart.\n\n## Decision\n\n%s\n\n## Consequences\n\nWrites double.\n"
	remote := testkit.Clone(t, testkit.NewStore(t).Dir, "--bare")
	remote.Script("hooks/pre-receive", fmt.Sprintf(`read old new ref; exec '%s' check --base $old --rev $new`, testkit.Binary(t)))
	r := testkit.Clone(t, remote.URL())
	r.Commit("docs/adr/0001-queues.md", fmt.Sprintf(record, "Keep jobs in PostgreSQL."))
	testkit.Contains(t, r.Git("push"), "1 changed document")
	r.Commit("docs/adr/0002-more.md", fmt.Sprintf(record, "TBD"))
	out, _ := r.Try("push")
	testkit.Contains(t, out, "docs/adr/0002-more.md", "REJECT", "pre-receive hook declined")
}

func TestSHA256StopsOnlyWhatNeedsObjects(t *testing.T) {
	repo := testkit.NewRepo(t, "--object-format=sha256")
	repo.Write("multidim.toml", "format = 1\n", "d.md", "# Queues\n\n## Context\n\nTBD\n\n## Decision\n\nTBD\n")
	c := checkout{repo, t}
	testkit.Contains(t, c.exits(1, "check", "d.md"), "PLACEHOLDER_TEXT")
	testkit.Contains(t, c.exits(2, "check", "--changed"), "SHA-256")
	testkit.Contains(t, c.exits(2, "learn", "--statement", "A push lost a day.", "--command", "git push"), "SHA-256")
}

func TestAGitThatIsTooOldIsNamed(t *testing.T) {
	testkit.NeedsUnix(t)
	real, err := exec.LookPath("git")
	testkit.Must(t, err)
	old, c, source := testkit.Folder(t), newCheckout(t), testkit.NewStore(t)
	old.Script("git", `case "$*" in *--no-write-fetch-head*) exit 129 ;; esac; exec "`+real+`" "$@"`)
	t.Setenv("PATH", old.Dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	testkit.Contains(t, c.exits(2, "add", source.Dir), "install git 2.29 or later")
}

// From 2.56 on, a git server deepens only what a fetch names.
func TestAShortBranchFetchesLittleOfALongHistory(t *testing.T) {
	origin := testkit.NewStore(t)
	for range 60 {
		origin.Git("commit", "--quiet", "--allow-empty", "--message=More")
	}
	origin.Git("switch", "--quiet", "--create", "feature")
	origin.Commit("a", "1")
	origin.Commit("a", "2")
	origin.Git("switch", "--quiet", "main")
	origin.Commit("b", "1")
	c := checkout{testkit.Clone(t, origin.URL(), "--depth=1", "--branch=feature"), t}
	c.exits(0, "check", "--base", "origin/main")
	testkit.Equal(t, "still shallow", c.Git("rev-parse", "--is-shallow-repository"), "true")
}
