package lesson_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// read returns the lesson that has these keys and a statement, or the fault in them.
func read(id, keys string) (l *lesson.Lesson, fault *value.Problem) {
	fault = value.ReadFile(id+".toml", []byte("statement = \"It broke.\"\n"+keys), func(r *value.Reader) { l = lesson.Read(r, id) })
	return l, fault
}

func parse(t testing.TB, id, keys string) *lesson.Lesson {
	t.Helper()
	l, fault := read(id, keys)
	if fault != nil {
		t.Fatal(fault)
	}
	return l
}

// idsOf lists the lessons that fired. One that is only suggested is in brackets.
func idsOf(fired []lesson.Firing) string {
	var ids []string
	for _, f := range fired {
		ids = append(ids, fmt.Sprintf(map[bool]string{false: "%s", true: "(%s)"}[f.Suggested], f.Lesson.ID))
	}
	return strings.Join(ids, " ")
}

// changeOf returns the change from a commit of some files to a commit of others. Each list has names and contents in turn.
func changeOf(t *testing.T, before, after []string) source.Change {
	t.Helper()
	r := testkit.NewRepo(t)
	first := r.Commit(before...)
	r.Git("rm", "-r", "--quiet", "--ignore-unmatch", ".")
	second := r.Commit(after...)
	repo, err := gitrepo.Open(r.Dir)
	testkit.Must(t, err)
	old, err := source.Commit(repo, gitrepo.Hash(first))
	testkit.Must(t, err)
	t.Cleanup(old.Close)
	now, err := old.At(gitrepo.Hash(second))
	testkit.Must(t, err)
	change, err := source.Compare(old, now)
	testkit.Must(t, err)
	return change
}
