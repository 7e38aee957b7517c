package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

// diverged returns a clone whose remote has a lesson that it lacks, after prepare was shared by both.
func diverged(t *testing.T, prepare ...string) (r, other, remote testkit.Repo) {
	remote = shared(t)
	other = testkit.Clone(t, remote.URL())
	other.Commit(prepare...)
	other.Git("push", "--quiet")
	r = testkit.Clone(t, remote.URL())
	learn(t, other, trap("theirs"))
	learn(t, other, keywords("theirs"))
	syncOf(t, other)
	return r, other, remote
}

func TestSyncPassesOtherFilesByHashAndMode(t *testing.T) {
	testkit.NeedsUnix(t)
	r, _, remote := diverged(t, "contexts/x/to-folder", "1", "contexts/x/to-file/a", "1", "contexts/x/chmod", "1")
	r.Git("rm", "--quiet", "-r", "contexts/x/to-folder", "contexts/x/to-file")
	r.Script("contexts/x/run.sh", "true")
	learn(t, r, keywords("ours"))
	testkit.Must(t, os.Chmod(r.Path("contexts/x/chmod"), 0o755))
	testkit.Must(t, os.Chmod(r.Path("contexts/db/context.toml"), 0o755))
	testkit.Must(t, os.Symlink("report.pdf", r.Path("contexts/x/link")))
	testkit.Must(t, os.Symlink("/nowhere", r.Path("contexts/x/link.toml")))
	testkit.Must(t, os.Mkdir(r.Path("contexts/x/module"), 0o777))
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+r.Head()+",contexts/x/module")
	large := strings.Repeat("x", 6<<20)
	r.Commit("contexts/x/report.pdf", large, "contexts/x/large.toml", large, "contexts/x/to-folder/a", "2", "contexts/x/to-file", "2", "contexts/x/empty", "")
	want := r.Git("ls-tree", "-r", "HEAD", "contexts/x")
	syncOf(t, r)
	testkit.Equal(t, "on the remote", remote.Git("ls-tree", "-r", "HEAD", "contexts/x"), want)
	testkit.Equal(t, "here", r.Head()+r.Status(), remote.Head())
	testkit.Equal(t, "lessons", knows(t, open(t, r)), "[base theirs ours] [theirs]")
	testkit.Contains(t, r.Git("ls-tree", "HEAD", "contexts/db/context.toml"), "100755")
	remote.Fsck()
}

func TestSyncRefusesWhatItCannotJoin(t *testing.T) {
	for want, change := range map[string]func(r, other testkit.Repo){
		"report.pdf: both sides changed it": func(r, other testkit.Repo) {
			same := strings.Repeat("x", 6<<20)
			r.Commit("contexts/report.pdf", same+"ours")
			other.Commit("contexts/report.pdf", same+"theirs")
		},
		`in "lessons" there`: func(r, other testkit.Repo) {
			learn(t, r, trap("ours"))
			renameFolder(other)
		},
	} {
		r, other, remote := diverged(t)
		change(r, other)
		other.Git("push", "--quiet")
		before := r.Head() + remote.Head()
		_, err := open(t, r).Sync(nil)
		refused(t, err, want)
		testkit.Equal(t, want, r.Head()+remote.Head()+r.Status(), before)
	}
}

func TestSyncPushesWhereGitWould(t *testing.T) {
	origin := shared(t)
	r, fork := testkit.Clone(t, origin.URL()), testkit.Clone(t, origin.URL(), "--bare")
	before := origin.Head()
	r.Git("remote", "add", "fork", fork.URL())
	r.Git("config", "remote.pushDefault", "fork")
	learn(t, r, trap("ours"))
	syncOf(t, r)
	testkit.Equal(t, "origin and fork", origin.Head()+fork.Head(), before+r.Head())
}

func renameFolder(r testkit.Repo) string {
	r.Git("mv", "contexts", "lessons")
	return r.Commit("multidim.toml", "format = 1\ncontexts = \"lessons\"\n")
}

func TestRevertingAMovePutsTheLessonsBack(t *testing.T) {
	moveStore := func(r testkit.Repo) string {
		testkit.Must(t, os.Mkdir(r.Path("team"), 0o777))
		r.Git("mv", "contexts", "multidim.toml", "team")
		return r.Commit()
	}
	for folder, move := range map[string]func(testkit.Repo) string{".": renameFolder, "team": moveStore} {
		r := testkit.NewStore(t)
		learn(t, r, trap("one"))
		learn(t, r, keywords("p"))
		commit := move(r)
		learn(t, r.Sub(folder), trap("since"))
		learn(t, r.Sub(folder), keywords("q"))
		written, err := open(t, r.Sub(folder)).Revert(t.Context(), commit, "")
		testkit.Must(t, err)
		testkit.Lacks(t, fmt.Sprint(written.Changes), "trap")
		testkit.Equal(t, "lessons", knows(t, open(t, r))+r.Status(), "[p q] [one since]")
		testkit.Equal(t, "files", r.Git("ls-files"), "contexts/db/context.toml\ncontexts/db/traps/one.toml\ncontexts/db/traps/since.toml\nmultidim.toml")
	}
}

func TestALessonFromBeforeARenameCanBeReverted(t *testing.T) {
	r := testkit.NewStore(t)
	one := learn(t, r, trap("one"))
	learn(t, r, trap("two"))
	renameFolder(r)
	_, err := open(t, r).Revert(t.Context(), one.Commit, "")
	testkit.Must(t, err)
	testkit.Equal(t, "files", r.Git("ls-files"), "lessons/db/traps/two.toml\nmultidim.toml")
}

func TestRevertLeavesToGitWhatItWouldDamage(t *testing.T) {
	testkit.NeedsUnix(t)
	const name = "contexts/db/traps/odd.toml"
	for kind, write := range map[string]func(testkit.Repo){
		"large":      func(r testkit.Repo) { r.Write(name, strings.Repeat("#", 6<<20)) },
		"link":       func(r testkit.Repo) { testkit.Must(t, os.Symlink("one.toml", r.Path(name))) },
		"executable": func(r testkit.Repo) { r.Script(name, testkit.Trap("Odd.", "x")) },
	} {
		r := testkit.NewStore(t)
		learn(t, r, trap("one"))
		write(r)
		r.Commit()
		r.Git("rm", "--quiet", name)
		head := r.Commit()
		_, err := open(t, r).Revert(t.Context(), head, "")
		refused(t, err, "git revert")
		testkit.Equal(t, kind, r.Head()+r.Status(), head)
	}
}

func TestAddBringsNoPartOfALargeFile(t *testing.T) {
	source, r := testkit.NewStore(t), testkit.NewStore(t)
	learn(t, source, trap("one"))
	source.Commit("contexts/db/traps/large.toml", testkit.Trap("Large.", "x")+strings.Repeat("#", 6<<20))
	head := r.Head()
	_, err := open(t, r).Add(store.AddOptions{URL: source.Dir})
	refused(t, err, "large.toml:1: the file is larger than 256 KiB", "nothing was changed")
	testkit.Equal(t, "afterwards", r.Head()+r.Status(), head)
}

func TestHistoryFindsWhatNoFileIsNamedAfter(t *testing.T) {
	r := testkit.NewStore(t)
	const file = "contexts/db/traps/file.toml"
	r.Commit(file, "trap_id = \"first\"\n"+testkit.Trap("One.", "x"))
	r.Commit(file, "trap_id = \"second\"\n"+testkit.Trap("One.", "x"))
	learn(t, r, catalog.Request{Context: "gone", Keywords: []string{"k"}})
	r.Git("rm", "--quiet", "-r", "contexts/gone")
	r.Commit()
	testkit.Must(t, os.Remove(r.Path(file)))
	for _, filter := range []store.Filter{{Lesson: "first", Limit: 9}, {Lesson: "second", Limit: 9}, {Context: "gone", Limit: 9}} {
		testkit.Contains(t, history(t, r, filter), filter.Lesson+filter.Context)
	}
}

func TestImportRefusesAFileOfCountlessValues(t *testing.T) {
	r := testkit.NewStore(t)
	list := "[" + strings.Repeat("0,", 99_999) + "0]"
	r.Write("store.json", `{"contexts":[],"x":[`+strings.Repeat(list+",", 11)+"0]}")
	_, err := open(t, r).Import(r.Path("store.json"))
	refused(t, err, "values in all")
}

func TestImportGivesEveryTrapAFileOfItsOwn(t *testing.T) {
	r := testkit.NewStore(t)
	r.Commit("contexts/db/traps/taken.toml", "trap_id = \"other\"\n"+testkit.Trap("Ours.", "x"))
	var traps []string
	for i, id := range []string{"taken", "same", "same", "same", "same"} {
		traps = append(traps, fmt.Sprintf(`{"trap_id":%q,"statement":"Job %d lost data.","mandatory_question":"When?","triggers":["x"]}`, id, i))
	}
	r.Write("store.json", `{"contexts":[{"name":"DB","traps":[`+strings.Join(traps, ",")+"]}]}")
	brought, err := open(t, r).Import(r.Path("store.json"))
	testkit.Must(t, err)
	testkit.Contains(t, fmt.Sprint(brought.Notices), "taken.toml already holds something else")
	testkit.Equal(t, "traps", knows(t, open(t, r)), "[] [same-db-2 same-db-3 same-db same other]")
}
