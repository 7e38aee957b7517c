package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

const trapA, trapB = "contexts/db/traps/a.toml", "contexts/db/traps/b.toml"

// subscribed returns a store that took context db from two sources: lesson a from the first, and b from the second.
func subscribed(t *testing.T) (r, first, second testkit.Repo) {
	r, first, second = testkit.NewStore(t), testkit.NewStore(t), testkit.NewStore(t)
	for _, from := range []struct {
		source testkit.Repo
		id     string
	}{{first, "a"}, {second, "b"}} {
		learn(t, from.source, keywords("k"+from.id))
		learn(t, from.source, trap(from.id))
		_, err := open(t, r).Add(store.AddOptions{URL: from.source.Dir})
		testkit.Must(t, err)
	}
	return r, first, second
}

func update(t *testing.T, r testkit.Repo, o store.AddOptions) store.Added {
	t.Helper()
	updated, err := open(t, r).Add(o)
	testkit.Must(t, err)
	return updated
}

func edit(t *testing.T, r testkit.Repo, change lesson.Edit) {
	t.Helper()
	learn(t, r, catalog.Request{Context: "db", Lessons: []lesson.Edit{change}})
}

func TestEverySourceIsUpdatedInOneCommitAndMergedWithLocalEdits(t *testing.T) {
	r, first, second := subscribed(t)
	r.Commit(trapA, "# Ours.\n"+r.Read(trapA))
	edit(t, r, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Triggers: []string{"cutover", "failover"}}})
	edit(t, first, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Triggers: []string{"cutover", "switchover"}, Severity: lesson.High}})
	learn(t, first, keywords("newa"))
	learn(t, second, keywords("newb"))
	learn(t, second, trap("c"))
	second.Git("rm", "--quiet", trapB)
	second.Commit()
	head := r.Head()

	checked := update(t, r, store.AddOptions{Check: true})
	testkit.Equal(t, "after a check", r.Head()+r.Status(), head)
	testkit.Equal(t, "the second brings", fmt.Sprint(checked.MovedOn(), checked.Sources[1].Changes), "true [lesson b: removed context db: keyword 'newb' added lesson c: added]")

	updated := update(t, r, store.AddOptions{})
	testkit.Equal(t, "as checked", fmt.Sprint(updated.Changes), fmt.Sprint(checked.Changes))
	testkit.Equal(t, "one commit", r.Git("rev-parse", "HEAD~1")+r.Status(), head)
	testkit.Equal(t, "known", knows(t, open(t, r)), "[ka kb newa newb] [a c]")
	testkit.Contains(t, r.Read(trapA), "# Ours.", "failover", "switchover", `severity = "high"`)
	testkit.Contains(t, r.Read("multidim.toml"), first.Head(), second.Head())

	first.Commit("README.md", "Not a lesson.")
	again := update(t, r, store.AddOptions{})
	testkit.Equal(t, "again", fmt.Sprint(again.MovedOn(), again.Commit, again.Notices), "false[]")
}

func TestAConflictWithASourceChangesNothingUntilItIsSettled(t *testing.T) {
	r, first, second := subscribed(t)
	edit(t, r, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Question: "Ours, when?"}})
	edit(t, first, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Question: "Theirs, how long?"}})
	learn(t, second, trap("c"))
	head := r.Head()
	_, err := open(t, r).Add(store.AddOptions{})
	refused(t, err, "a.toml: mandatory_question is", first.Dir, "--keep-local")
	testkit.Equal(t, "after the conflict", r.Head()+r.Status(), head)
	checked := update(t, r, store.AddOptions{Check: true}).Sources[0]
	testkit.Equal(t, "a check", fmt.Sprint(checked.MovedOn, len(checked.Conflicts)), "true 1")

	testkit.Contains(t, fmt.Sprint(update(t, r, store.AddOptions{KeepLocal: true}).Notices), "kept as it is here")
	testkit.Equal(t, "the rest came", knows(t, open(t, r)), "[ka kb] [a b c]")
	edit(t, first, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Severity: lesson.Low}})
	update(t, r, store.AddOptions{})
	testkit.Contains(t, r.Read(trapA), "Ours, when?", `severity = "low"`)
}

func TestWhatWasDeletedHereStaysDeletedAndIsSaidOnce(t *testing.T) {
	r, first, _ := subscribed(t)
	r.Git("rm", "--quiet", trapA)
	r.Commit()
	edit(t, first, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Severity: lesson.High}})
	testkit.Contains(t, fmt.Sprint(update(t, r, store.AddOptions{}).Notices), "stays deleted")
	again := update(t, r, store.AddOptions{Check: true})
	testkit.Equal(t, "afterwards", fmt.Sprint(r.Has(trapA), again.MovedOn(), again.Notices), "false false []")
}

func TestTheSameLessonFromTwoSourcesComesOnce(t *testing.T) {
	r, first, second := subscribed(t)
	first.Commit("contexts/db/traps/one.toml", testkit.Trap("Backups were never restored.", "backup"))
	second.Commit("contexts/ops/traps/two.toml", testkit.Trap("Backups were never restored.", "backup"))
	update(t, r, store.AddOptions{})
	testkit.Equal(t, "the first, and the copy", fmt.Sprint(r.Has("contexts/db/traps/one.toml"), r.Has("contexts/ops/traps/two.toml")), "true false")
}

func TestAnEditMergesHoweverItsFileWasSaved(t *testing.T) {
	for how, saved := range testkit.AsSaved(strings.Replace(testkit.Trap("Lesson a.", "cutover"), "cutover", "failover", 1)) {
		r, source := testkit.NewStore(t), testkit.NewStore(t)
		source.Commit(trapA, testkit.Trap("Lesson a.", "cutover"))
		_, err := open(t, r).Add(store.AddOptions{URL: source.Dir})
		testkit.Must(t, err)
		r.Commit(trapA, saved)
		edit(t, source, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Severity: lesson.High}})
		update(t, r, store.AddOptions{})
		merged := trapIn(t, r, "a")
		testkit.Equal(t, how, fmt.Sprint(merged.Triggers, merged.Severity), "[failover]high")
	}
}

func TestASourceThatCannotBeReachedLeavesTheStoreAsItWas(t *testing.T) {
	r, first, second := subscribed(t)
	learn(t, first, trap("c"))
	testkit.Must(t, os.RemoveAll(second.Dir))
	head := r.Head()
	for _, check := range []bool{false, true} {
		_, err := open(t, r).Add(store.AddOptions{Check: check})
		refused(t, err, "source "+second.Dir, "nothing was changed")
	}
	testkit.Equal(t, "afterwards", r.Head()+r.Status(), head)
}

func TestASourceWrittenByHandIsFoundFromTheStoresFolder(t *testing.T) {
	r := testkit.NewStore(t)
	source := testkit.NewStore(t)
	learn(t, source, trap("a"))
	r.Git("clone", "--quiet", source.Dir, "ignored/lessons")
	r.Commit(".gitignore", "ignored\n", "multidim.toml", "format = 1\n\n[[sources]]\nurl = \"ignored/lessons\"\n")
	update(t, r, store.AddOptions{})
	testkit.Equal(t, "known", knows(t, open(t, r)), "[] [a]")
	testkit.Equal(t, "sources", strings.Count(r.Read("multidim.toml"), "[[sources]]"), 1)
}

func TestAnEditArrivesThoughItsFileWasBrokenAtTheLastAdd(t *testing.T) {
	r, source, _ := subscribed(t)
	edit(t, r, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Question: "Ours, when?"}})
	sound := source.Read(trapA)
	source.Commit(trapA, sound+"sevrity = 1\n")
	source.Commit(trapA, sound+"sevrity = 2\n", "contexts/db/traps/c.toml", testkit.Trap("Lesson c.", "x"))
	head := r.Head()
	_, err := open(t, r).Add(store.AddOptions{})
	refused(t, err, "a.toml:4: sevrity is not known", "nothing was changed")
	testkit.Equal(t, "after the refusal", r.Head()+r.Status(), head)
	source.Commit(trapA, sound+"owner = \"dba\"\n")
	update(t, r, store.AddOptions{})
	testkit.Contains(t, r.Read(trapA), "Ours, when?", "dba")
}

func TestEditsMeetWhicheverSideMovedTheTrap(t *testing.T) {
	const moved = "contexts/ops/traps/a.toml"
	move := func(r testkit.Repo) {
		r.Write(moved, r.Read(trapA))
		r.Git("rm", "--quiet", trapA)
		r.Commit()
	}
	for _, mover := range []string{"ours", "theirs"} {
		r, source, _ := subscribed(t)
		edit(t, r, lesson.Edit{Lesson: &lesson.Lesson{ID: "a", Question: "Ours, when?"}})
		move(map[string]testkit.Repo{"ours": r, "theirs": source}[mover])
		for _, severity := range []lesson.Severity{lesson.High, lesson.Low} {
			learn(t, source, catalog.Request{Context: map[string]string{"ours": "db", "theirs": "ops"}[mover], Lessons: []lesson.Edit{{Lesson: &lesson.Lesson{ID: "a", Severity: severity}}}})
			update(t, r, store.AddOptions{})
			merged := trapIn(t, r, "a")
			testkit.Equal(t, mover, merged.Question+string(merged.Severity), "Ours, when?"+string(severity))
		}
	}

	r, source, _ := subscribed(t)
	r.Git("rm", "--quiet", trapA)
	r.Commit()
	move(source)
	update(t, r, store.AddOptions{})
	testkit.Equal(t, "what was deleted here came back", r.Has(moved), false)
}
