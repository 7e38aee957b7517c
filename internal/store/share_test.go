package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func syncOf(t *testing.T, r testkit.Repo) store.Synced {
	t.Helper()
	synced, err := open(t, r).Sync(nil)
	testkit.Must(t, err)
	return synced
}

func shared(t *testing.T) testkit.Repo {
	seed := testkit.NewStore(t)
	learn(t, seed, keywords("base"))
	return testkit.Clone(t, seed.Dir, "--bare")
}

func TestTwoClonesMergeWithoutConflict(t *testing.T) {
	origin := testkit.NewStore(t)
	a, b := testkit.Clone(t, origin.Dir), testkit.Clone(t, origin.Dir)
	both := trap("")
	learn(t, a, trap("a"))
	learn(t, a, both)
	learn(t, b, both)
	learn(t, b, trap("b"))
	a.Git("pull", "--quiet", "--no-rebase", "--no-edit", b.Dir, "main")
	testkit.Equal(t, "traps", trapsInHead(a), 3)
	testkit.Equal(t, "history, without the merge", strings.Count(history(t, a, store.Filter{Lesson: "b", Limit: 9}), "added"), 1)
}

func TestClonesConvergeThroughSync(t *testing.T) {
	for name, url := range map[string]func(testkit.Repo) string{"file": testkit.Repo.URL, "http": func(r testkit.Repo) string { return r.Serve("s3cret") }} {
		t.Run(name, func(t *testing.T) {
			remote := url(shared(t))
			a, b := testkit.Clone(t, remote), testkit.Clone(t, remote)
			learn(t, a, keywords("a"))
			learn(t, a, trap("a"))
			learn(t, b, keywords("b"))
			learn(t, b, trap("b"))
			b.Write("notes.txt", "untracked")
			syncOf(t, a)
			synced := syncOf(t, b)
			testkit.Equal(t, "exchanged", fmt.Sprint(synced.Received, synced.Sent), "[context db: keyword 'a' added lesson a: added] [context db: keyword 'b' added lesson b: added]")
			syncOf(t, a)
			testkit.Equal(t, "heads", a.Head(), b.Head())
			testkit.Equal(t, "both", knows(t, open(t, a))+b.Status(), "[base a b] [a b]? notes.txt")
			testkit.Equal(t, "git's view", a.Git("rev-parse", "origin/main")+b.Git("rev-parse", "origin/main"), a.Head()+a.Head())
			a.Fsck()
		})
	}
}

func TestSyncRetriesAPushThatLostARace(t *testing.T) {
	testkit.NeedsUnix(t)
	remote := shared(t)
	a, b := testkit.Clone(t, remote.URL()), testkit.Clone(t, remote.URL())
	learn(t, a, trap("a"))
	learn(t, b, trap("b"))
	b.Script(".git/hooks/pre-push", `rm "$0"; unset GIT_DIR; git -C '`+a.Dir+`' push --quiet`)
	syncOf(t, b)
	testkit.Equal(t, "on the remote", knows(t, open(t, remote)), "[base] [a b]")
}

func TestTwoStoresThatStartedApartConverge(t *testing.T) {
	remote := testkit.NewRepo(t, "--bare")
	for _, id := range []string{"a", "b"} {
		r := testkit.NewRepo(t)
		r.Commit("multidim.toml", "format = 1 # "+id+"\n")
		learn(t, r, trap(id))
		r.Git("remote", "add", "origin", remote.URL())
		syncOf(t, r)
	}
	testkit.Equal(t, "on the remote", knows(t, open(t, remote)), "[] [a b]")
}

func TestAFailedSyncLeavesEverythingAsItWas(t *testing.T) {
	for want, prepare := range map[string]func(r, remote testkit.Repo){
		"never pushes other files": func(r, _ testkit.Repo) {
			r.Commit("draft.txt", "private")
			r.Git("rm", "--quiet", "draft.txt")
			r.Commit()
		},
		`description is "Theirs." on one side and "Ours." on the other`: func(r, _ testkit.Repo) { learn(t, r, catalog.Request{Context: "db", Description: "Ours."}) },
		"cannot take the incoming changes":                              func(r, _ testkit.Repo) { r.Write("contexts/db/context.toml", "# mine") },
		"has no remote":                                                 func(r, _ testkit.Repo) { r.Git("remote", "remove", "origin") },
		"works with your credentials": func(r, remote testkit.Repo) {
			r.Git("remote", "set-url", "origin", strings.Replace(remote.Serve("right"), "right", "s3cret", 1))
		},
	} {
		remote := shared(t)
		r, other := testkit.Clone(t, remote.URL()), testkit.Clone(t, remote.URL())
		learn(t, other, catalog.Request{Context: "db", Description: "Theirs."})
		syncOf(t, other)
		learn(t, r, trap("ours"))
		prepare(r, remote)
		before := r.Head() + r.Status() + remote.Head()
		_, err := open(t, r).Sync(nil)
		refused(t, err, want)
		testkit.Lacks(t, hint.Text(err), "s3cret")
		testkit.Equal(t, want, r.Head()+r.Status()+remote.Head(), before)
	}
}

func TestAddUpdatesAndLeavesLocalEditsAlone(t *testing.T) {
	source, r := testkit.NewStore(t), testkit.NewRepo(t)
	r.Commit("multidim.toml", "# Ours.\nformat = 1\ncontexts = \"lessons\"\n")
	for _, lesson := range []catalog.Request{keywords("p"), trap("edited"), trap("updated"), trap("dropped"), trap("clash"), {Context: "web", Keywords: []string{"css"}}} {
		learn(t, source, lesson)
	}
	learn(t, r, keywords("ours"))
	r.Commit("lessons/ops/traps/clash.toml", testkit.Trap("Ours.", "x"))
	url := source.Sub(".git").Serve("s3cret")
	add := func(contexts ...string) store.Added {
		var progress strings.Builder
		brought, err := open(t, r).Add(store.AddOptions{URL: url, Contexts: contexts, KeepLocal: len(contexts) == 0, Terminal: &progress})
		testkit.Must(t, err)
		testkit.Contains(t, progress.String(), "100%")
		testkit.Lacks(t, progress.String()+fmt.Sprint(brought)+r.Git("log", "--patch")+r.Read(".git/config"), "s3cret")
		return brought
	}
	head := r.Head()
	testkit.Contains(t, fmt.Sprint(add("DB").Notices), "lessons/ops/traps/clash.toml has the same id")
	testkit.Equal(t, "one commit", r.Git("rev-parse", "HEAD~1"), head)
	testkit.Equal(t, "brought", knows(t, open(t, r))+fmt.Sprint(r.Has("lessons/web")), "[ours p] [dropped edited updated]false")
	testkit.Contains(t, r.Read("multidim.toml"), "# Ours.", "[[sources]]", source.Head(), `contexts = ["db"]`)
	testkit.Equal(t, "again", add("db").Commit, "")

	r.Commit("lessons/db/traps/edited.toml", strings.Replace(r.Read("lessons/db/traps/edited.toml"), "Lesson edited.", "Ours now.", 1))
	source.Git("rm", "--quiet", "contexts/db/traps/dropped.toml")
	source.Commit("contexts/db/traps/edited.toml", testkit.Trap("Theirs.", "x"), "contexts/db/traps/updated.toml", testkit.Trap("Better.", "x"))
	testkit.Contains(t, fmt.Sprint(add().Notices), "kept as it is here: lessons/db/traps/edited.toml")
	testkit.Contains(t, r.Read("lessons/db/traps/edited.toml")+r.Read("lessons/db/traps/updated.toml"), "Ours now.", "Better.")
	testkit.Equal(t, "updated", knows(t, open(t, r))+r.Status(), "[ours p] [edited updated]")

	head = r.Head()
	for want, args := range map[string][]string{`did you mean "web"?`: {url, "webb"}, "ls-remote": {r.Path("nowhere")}, "git fetch": {"--upload-pack=false"}} {
		_, err := open(t, r).Add(store.AddOptions{URL: args[0], Contexts: args[1:]})
		refused(t, err, want)
	}
	testkit.Equal(t, "after failures", r.Head()+r.Status(), head)
}

func TestSyncJoinsALessonThatBothSidesLearnedUnderTwoIDs(t *testing.T) {
	remote := shared(t)
	a, b, twin := testkit.Clone(t, remote.URL()), testkit.Clone(t, remote.URL()), trap("a")
	twin.Lessons[0].ID = "b"
	learn(t, a, trap("a"))
	learn(t, b, twin)
	syncOf(t, a)
	syncOf(t, b)
	syncOf(t, a)
	testkit.Equal(t, "on both sides", knows(t, open(t, a))+knows(t, open(t, b)), "[base] [a][base] [a]")
}
