package gitrepo_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/testkit"
)

// With DIE_AT set, the test binary is a process that commits two files and is
// signalled at that step.
func TestMain(m *testing.M) {
	at, isVictim := os.LookupEnv("DIE_AT")
	if !isVictim {
		os.Exit(testkit.Main(m))
	}
	gitrepo.AtEachStep(func(name string) {
		self, _ := os.FindProcess(os.Getpid())
		if name == at {
			_ = self.Kill()
			time.Sleep(time.Minute)
		} else if "interrupt at "+name == at {
			_ = self.Signal(os.Interrupt)
			time.Sleep(100 * time.Millisecond)
		}
	})
	if _, err := commit(os.Args[1], gitrepo.CommitOptions{}, "contexts/a/victim.toml", "v = 1\n", "contexts/old.toml", "a = 2\n"); err != nil {
		fmt.Println(err)
		os.Exit(2)
	}
}

func victim(r testkit.Repo, env ...string) (acknowledged bool) {
	cmd := exec.Command(os.Args[0], r.Dir)
	cmd.Env = append(append(os.Environ(), "DIE_AT="), env...)
	return cmd.Run() == nil
}

// afterCrash proves that the next commit works unaided, and that the victim's is whole or absent.
func afterCrash(t *testing.T, r testkit.Repo, before string, landed bool) {
	t.Helper()
	mustCommit(t, r, "contexts/next.toml", "n = 1\n")
	testkit.Equal(t, "git status", r.Status(), before)
	r.Fsck()
	r.Git("commit", "--quiet", "--message", "Mine")
	want := "contexts/next.toml\ncontexts/old.toml\na = 1"
	if landed {
		want = "contexts/a/victim.toml\ncontexts/next.toml\ncontexts/old.toml\na = 2"
	}
	testkit.Equal(t, "HEAD", r.Git("ls-tree", "-r", "--name-only", "HEAD", "contexts")+"\n"+r.Git("show", "HEAD:contexts/old.toml"), want)
	testkit.Equal(t, "the victim's folder", r.Has("contexts/a"), landed)
}

func TestKilledAtEachStep(t *testing.T) {
	for step, landed := range map[string]bool{"locked": false, "objects": false, "noted": false, "file": false, "index": false, "installed": false, "ref": true} {
		for _, path := range []string{os.Getenv("PATH"), ""} {
			t.Run(fmt.Sprintf("%s/git=%t", step, path != ""), func(t *testing.T) {
				r := project(t)
				atWork(r)
				before := r.Status()
				if victim(r, "DIE_AT="+step, "PATH="+path) || !r.Has(".git/index.lock") {
					t.Fatal("the process did not die holding the lock")
				}
				afterCrash(t, r, before, landed)
			})
		}
	}
}

func TestGitKilledAtEachStep(t *testing.T) {
	testkit.NeedsUnix(t)
	git, _ := exec.LookPath("git")
	const (
		child, both = "kill -9 $$", "kill -9 $PPID $$"
		lockRefs    = `for a; do new=$old; old=$a; done; : >.git/HEAD.lock; echo "$new" >.git/refs/heads/main.lock; `
		finish      = `"$REAL_GIT" "$@"; `
	)
	for _, c := range []struct {
		command, script      string
		landed, acknowledged bool
	}{
		{"config", child, false, false},
		{"ls-files", child, false, false},
		{"check-ignore", child, false, false},
		{"update-index", `: >"$GIT_INDEX_FILE.lock"; ` + child, false, false},
		{"update-index", `: >"$GIT_INDEX_FILE.lock"; ` + both, false, false},
		{"update-ref", lockRefs + child, false, false},
		{"update-ref", lockRefs + both, false, false},
		{"update-ref", finish + child, true, true},
		{"update-ref", finish + both, true, false},
		// The orphan keeps our lock, so the next commit waits for it.
		{"update-ref", `kill -9 $PPID; sleep 0.3; exec "$REAL_GIT" "$@"`, true, false},
	} {
		t.Run(c.command, func(t *testing.T) {
			r, shims := project(t), testkit.Folder(t)
			atWork(r)
			before := r.Status()
			shims.Script("git", fmt.Sprintf(`case " $* " in *" %s "*) %s;; esac; exec "$REAL_GIT" "$@"`, c.command, c.script))
			testkit.Equal(t, "acknowledged", victim(r, "REAL_GIT="+git, "PATH="+shims.Dir+":"+os.Getenv("PATH")), c.acknowledged)
			afterCrash(t, r, before, c.landed)
		})
	}
}

func TestRecoveryAfterTheUserClearedTheLock(t *testing.T) {
	for step, landed := range map[string]bool{"index": false, "installed": false, "ref": true} {
		r := project(t)
		atWork(r)
		before := r.Status()
		victim(r, "DIE_AT="+step)
		testkit.Must(t, os.Remove(r.Path(".git/index.lock")))
		r.Git("add", "src/untracked.txt")
		recoverIn(t, r)
		testkit.Contains(t, r.Git("diff", "--cached", "--name-only"), "src/untracked.txt")
		r.Git("rm", "--quiet", "--cached", "src/untracked.txt")
		afterCrash(t, r, before, landed)
	}
}

func TestAnInterruptWaitsForTheCommit(t *testing.T) {
	testkit.NeedsUnix(t)
	r := project(t)
	victim(r, "DIE_AT=interrupt at file")
	testkit.Equal(t, "left behind", fmt.Sprint(r.Status(), r.Has(".git/index.lock"), r.Has("contexts/a/victim.toml")), "false true")
}

func TestRecoveryKeepsAnEditMadeSinceTheCrash(t *testing.T) {
	r := project(t)
	victim(r, "DIE_AT=installed")
	r.Write("contexts/old.toml", "mine\n")
	recoverIn(t, r)
	testkit.Equal(t, "status", strings.TrimSpace(r.Git("status", "--short"))+" "+r.Read("contexts/old.toml"), "M contexts/old.toml mine\n")
}

func TestRecoveryRemovesAHalfWrittenFile(t *testing.T) {
	r := project(t)
	victim(r, "DIE_AT=noted")
	r.Write("contexts/a/"+disk.TempPrefix+"abcdefgh", "v =", "contexts/"+disk.TempPrefix, "a =")
	recoverIn(t, r)
	testkit.Equal(t, "left behind", fmt.Sprint(r.Status(), r.Has("contexts/a")), "false")
}

func recoverIn(t *testing.T, r testkit.Repo) (restored []string) {
	t.Helper()
	repo, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
	restored, err = repo.Recover()
	testkit.Must(t, err)
	return restored
}
