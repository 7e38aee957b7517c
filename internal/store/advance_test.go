package store_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/testkit"
)

// behind returns a clone whose remote has since changed files in every way that git knows.
func behind(t *testing.T, cloneArgs ...string) (clone, ahead testkit.Repo) {
	remote := shared(t)
	ahead = testkit.Clone(t, remote.URL())
	ahead.Link("was-link", "edited")
	ahead.Commit("edited", "1\n", "gone", "1\n", "was-file", "1\n", "was-folder/a", "1\n", "run", "1\n", "far/away", "1\n", "mine", "1\n")
	ahead.Git("push", "--quiet")
	clone = testkit.Clone(t, remote.URL(), cloneArgs...)
	ahead.Git("rm", "--quiet", "-r", "gone", "was-file", "was-folder", "was-link")
	ahead.Link("link", "edited")
	ahead.Script("run", "true")
	ahead.Commit("edited", strings.Repeat("2\n", 20_000), "was-file/a", "2\n", "was-folder", "2\n", "was-link/a", "2\n", "far/away", "2\n", "new/deep/a", "2\n")
	ahead.Git("update-index", "--add", "--cacheinfo", "160000,"+ahead.Head()+",module")
	ahead.Git("commit", "--quiet", "--message", "Add a submodule")
	ahead.Git("push", "--quiet")
	return clone, ahead
}

// checkout describes every file and folder of a working tree.
func checkout(t *testing.T, r testkit.Repo) string {
	var b strings.Builder
	testkit.Must(t, fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		f, lookErr := disk.Look(r.Dir, name)
		fmt.Fprintf(&b, "%s %v %x\n", name, f.Mode, sha256.Sum256(f.Data))
		return errors.Join(err, lookErr)
	}))
	return b.String() + r.Head() + r.Status()
}

func TestSyncChecksOutWhatGitWould(t *testing.T) {
	for _, option := range []string{"--quiet", "--config=core.autocrlf=true", "--config=core.symlinks=false", "--sparse"} {
		t.Run(option, func(t *testing.T) {
			clone, _ := behind(t, option)
			clone.Write("mine", "staged\n", "untracked", "")
			clone.Git("add", "mine")
			clone.Script("shout", "tr 2 3")
			clone.Write(".git/info/attributes", "new/deep/a filter=shout\n")
			clone.Git("config", "filter.shout.smudge", "./shout")
			clone.Git("config", "filter.shout.clean", "tr 3 2")
			testkit.Must(t, os.MkdirAll(clone.Path("link/empty"), 0o777))
			twin := testkit.Folder(t)
			testkit.Must(t, exec.Command("cp", "-a", clone.Dir+"/.", twin.Dir).Run())
			twin.Git("pull", "--quiet", "--ff-only")
			syncOf(t, clone)
			testkit.Equal(t, "the checkout", checkout(t, clone), checkout(t, twin))
		})
	}
}

func TestSyncOverwritesNoIgnoredFile(t *testing.T) {
	for _, ignored := range []string{"new/deep/a", "new/deep", "new/deep/a/below", "was-folder/b"} {
		clone, _ := behind(t)
		clone.Write(".git/info/exclude", "/"+ignored+"\n", ignored, "mine")
		before := checkout(t, clone)
		_, err := open(t, clone).Sync(nil)
		folder, _, _ := strings.Cut(ignored, "/")
		refused(t, err, "cannot take the incoming changes", folder)
		testkit.Equal(t, "the checkout", checkout(t, clone), before)
	}
}

func TestASyncThatStopsIsUndone(t *testing.T) {
	for name, stop := range map[string]func(*testing.T) *exec.Cmd{
		"a full disk": func(t *testing.T) *exec.Cmd {
			return exec.Command("sh", "-c", `trap "" XFSZ; ulimit -f 16; exec "$0" sync`, testkit.Binary(t))
		},
		"a locked branch": func(t *testing.T) *exec.Cmd {
			return testkit.WithGitStep(t, "refs/heads/main [0-9a-f]", "exit 1", "sync")
		},
		"a kill": func(t *testing.T) *exec.Cmd {
			return testkit.WithGitStep(t, "refs/heads/main [0-9a-f]", "kill -9 $PPID; exit 1", "sync")
		},
	} {
		t.Run(name, func(t *testing.T) {
			clone, ahead := behind(t)
			before := checkout(t, clone)
			cmd := stop(t)
			cmd.Dir = clone.Dir
			if out, err := cmd.CombinedOutput(); err == nil {
				t.Fatalf("it did not stop: %s", out)
			}
			clone.WaitUntilIdle()
			open(t, clone).Prepare()
			testkit.Equal(t, "the checkout", checkout(t, clone), before)
			syncOf(t, clone)
			testkit.Equal(t, "after the next sync", clone.Head()+clone.Status(), ahead.Head())
		})
	}
}
