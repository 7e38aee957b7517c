package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
)

// WithGitStep returns a run of the binary in which a shell script comes before each git command whose arguments match a
// shell pattern. In the script, $PPID is the binary.
func WithGitStep(t testing.TB, pattern, script string, args ...string) *exec.Cmd {
	t.Helper()
	NeedsUnix(t)
	shims := Folder(t)
	shims.Script("git", fmt.Sprintf(`case "$*" in *%s*) %s;; esac; exec '%s' "$@"`, strings.ReplaceAll(pattern, " ", `\ `), script, gitProgram))
	cmd := exec.Command(Binary(t), args...)
	cmd.Env = append(os.Environ(), "PATH="+shims.Dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

// WaitUntilIdle returns once no multidim, and no git that a killed one started, holds the repository's lock.
func (r Repo) WaitUntilIdle() {
	r.t.Helper()
	lock, err := os.Open(r.Path(".git/multidim/lock"))
	Must(r.t, err)
	defer lock.Close()
	if idle, err := disk.Retry(time.Minute, func() (bool, error) { return disk.TryLock(lock) }); !idle {
		r.t.Fatalf("the lock is still held: %v", err)
	}
	disk.Unlock(lock)
}

// WaitFor returns once a file exists.
func (r Repo) WaitFor(name string) {
	r.t.Helper()
	if exists, _ := disk.Retry(time.Minute, func() (bool, error) { return r.Has(name), nil }); !exists {
		r.t.Fatalf("%s never came", name)
	}
}
