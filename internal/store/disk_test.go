package store_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// A limit on file size fails writes as a full disk does. Each limit stops the
// learn at a later step: the first file, the lesson, the index.
func TestAFullDiskLeavesTheStoreWhole(t *testing.T) {
	testkit.NeedsUnix(t)
	for _, blocks := range []int{0, 2, 32} {
		r := testkit.NewStore(t)
		for i := range 600 {
			r.Write(fmt.Sprintf("src/file%d", i), "")
		}
		head := r.Commit()
		cmd := exec.Command("sh", "-c", fmt.Sprintf(`trap "" XFSZ; ulimit -f %d; exec "$@"`, blocks), "sh", testkit.Binary(t),
			"learn", "--statement="+strings.Repeat("It failed. ", 400), "--question=Why?", "--trigger=x")
		cmd.Dir = r.Dir
		out, _ := cmd.CombinedOutput()
		testkit.Contains(t, fmt.Sprintf("%d %s", cmd.ProcessState.ExitCode(), out), "2 multidim: ", "hint: ", "nothing was changed")
		testkit.Equal(t, "state", fmt.Sprint(r.Head(), r.Status(), r.Has(".git/index.lock"), r.Has("contexts")), head+"false false")
		r.Fsck()
		testkit.Contains(t, r.Git("count-objects", "--verbose"), "\ngarbage: 0")
		learn(t, r, trap("one"))
	}
}

func TestAReadOnlyFolderLeavesTheStoreWhole(t *testing.T) {
	testkit.NeedsUnix(t)
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	for _, folder := range []string{".", ".git"} {
		r := testkit.NewStore(t)
		head := r.Head()
		testkit.Must(t, os.Chmod(r.Path(folder), 0o555))
		_, err := open(t, r).Learn(t.Context(), trap("one"), "")
		testkit.Must(t, os.Chmod(r.Path(folder), 0o755))
		refused(t, err, "cannot write")
		testkit.Equal(t, "state", r.Head()+r.Status(), head)
	}
}
