package history

import (
	"os"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/words"
)

// A replay cannot see a mistake that an agent mended before it committed, so a lesson that does its job every day would look
// dead. Hooks therefore count what they say. The counts lie in the user's cache folder, and never leave the machine.

// An Outcome is what became of a lesson in one session.
type Outcome string

const (
	Asked    Outcome = "asked"
	Mended   Outcome = "mended" // the code that set it off was gone at the stop
	Answered Outcome = "answered"
)

// Local counts the sessions on this machine that had each outcome.
type Local struct {
	Asked    int `json:"asked"`
	Mended   int `json:"mended"`
	Answered int `json:"answered"`
}

// countsFile names the log of one store, which all worktrees of its repository share.
func countsFile(repo *gitrepo.Repo, folder string) (dir, name string, err error) {
	dir, err = disk.Cache("counts")
	return dir, disk.NameFor(repo.SharedDir(), folder), err
}

// Count notes an outcome for a lesson of the store in a repository's folder. If that fails, only the count is lost.
func Count(repo *gitrepo.Repo, folder, id string, outcome Outcome) {
	if dir, name, err := countsFile(repo, folder); err == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = disk.Append(dir, name, []byte(string(outcome)+" "+words.FileName(id)+"\n"))
	}
}

// maxCounts is the size of the largest log that is read: a million sessions.
const maxCounts = 64 << 20

// localCounts returns a function that gives the counts of a lesson.
func localCounts(place store.Place) func(id string) Local {
	lines := map[string]int{}
	if dir, name, err := countsFile(place.Repo, place.Folder); err == nil {
		data, _ := disk.ReadAtMost(source.Working(dir, nil), name, maxCounts) // without a log, nothing was counted
		for line := range strings.Lines(string(data)) {
			lines[strings.TrimSpace(line)]++
		}
	}
	return func(id string) Local {
		of := func(outcome Outcome) int { return lines[string(outcome)+" "+words.FileName(id)] }
		return Local{of(Asked), of(Mended), of(Answered)}
	}
}
