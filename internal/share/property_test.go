package share_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A model is a lesson as the test knows it. Its serial number is in its first pattern, which no edit touches.
type model struct {
	context, id, statement, owner, advice string
	adds                                  []string
	retired                               bool
}

func (m model) file() (string, string) {
	return path.Join("contexts", m.context, "traps", m.id+".toml"),
		fmt.Sprintf("statement = %q\nowner = %q\nadvice = %q\nadds = ['%s']\nactive = %t\n", m.statement, m.owner, m.advice, strings.Join(m.adds, "', '"), !m.retired)
}

type side map[string]model // by serial number

func (s side) catalog() *catalog.Catalog {
	var files []*catalog.File
	for _, m := range s {
		name, content := m.file()
		files = append(files, catalog.ParseFile("contexts", name, []byte(content)))
	}
	return catalog.New(catalog.DefaultSettings(), files)
}

func sideOf(c *catalog.Catalog) side {
	s := side{}
	for _, f := range c.Files() {
		l := f.Lesson
		s[l.Adds[0]] = model{c.ContextOf(f).Name, l.ID, l.Statement, l.Owner, l.Advice, l.Adds, !l.Active}
	}
	return s
}

type editor struct {
	*rand.Rand
	serial int
}

func (e *editor) fresh(format string) string {
	e.serial++
	return fmt.Sprintf(format, e.serial)
}

// edit changes up to three lessons, each in one way.
func (e *editor) edit(s side) {
	serials := slices.Sorted(maps.Keys(s))
	e.Shuffle(len(serials), func(i, j int) { serials[i], serials[j] = serials[j], serials[i] })
	for _, serial := range serials[:min(len(serials), e.IntN(4))] {
		m := s[serial]
		switch e.IntN(8) {
		case 0:
			m.id = e.fresh("id%d")
		case 1:
			m.context = []string{"db", "ops", "web"}[e.IntN(3)]
		case 2:
			m.statement = e.fresh("Outage %d lost orders.")
		case 3:
			m.owner = e.fresh("team%d")
		case 4:
			m.advice = e.fresh("Wait %d days.")
		case 5:
			m.adds = append(slices.Clone(m.adds), e.fresh("more%d"))
		case 6:
			m.retired = !m.retired
		case 7:
			delete(s, serial)
			continue
		}
		s[serial] = m
	}
	serial := e.fresh("serial%d")
	s[serial] = model{context: "db", id: e.fresh("id%d"), statement: e.fresh("Outage %d lost orders."), owner: "all", advice: "Wait.", adds: []string{serial}}
}

func apply(c *catalog.Catalog, files map[string][]byte) *catalog.Catalog {
	after := slices.DeleteFunc(slices.Clone(c.Files()), func(f *catalog.File) bool { _, isEdited := files[f.Path]; return isEdited })
	for name, data := range files {
		if data != nil {
			after = append(after, catalog.ParseFile("contexts", name, data))
		}
	}
	return catalog.New(c.Settings, after)
}

// expect returns a lesson with both sides' edits, and whether they disagree.
func expect(was, ours, theirs model) (merged model, conflicts bool) {
	pick := func(was, ours, theirs string) string {
		conflicts = conflicts || ours != was && theirs != was
		if ours == was {
			return theirs
		}
		return ours
	}
	merged = model{statement: pick(was.statement, ours.statement, theirs.statement), owner: pick(was.owner, ours.owner, theirs.owner),
		advice: pick(was.advice, ours.advice, theirs.advice), retired: ours.retired, adds: slices.Clone(ours.adds)}
	if theirs.retired != was.retired {
		merged.retired = theirs.retired
	}
	merged.adds = append(merged.adds, theirs.adds[len(was.adds):]...)
	return merged, conflicts
}

func meaning(m model) string { return fmt.Sprint(m.statement, m.owner, m.advice, m.adds, m.retired) }

// The merge never sees a history, so each version of the source stands for a rewritten one too.
func TestEveryUpdateArrivesOrWaitsAndNoEditIsLost(t *testing.T) {
	for seed := range uint64(testkit.Seeds(300)) {
		e, source, ours, taken := &editor{Rand: rand.New(rand.NewPCG(seed, 2))}, side{}, side{}, side{}
		var lock share.Lock
		for round := range 6 {
			at := fmt.Sprintf("seed %d, round %d: ", seed, round)
			e.edit(source)
			e.edit(ours)
			merge := share.Merge{Ours: ours.catalog(), Now: share.ItemsOf(source.catalog())}
			if round > 0 {
				merge.Was = lock.Sources[0].Items
			}
			want, conflicts := maps.Clone(ours), 0
			for serial, was := range taken {
				here, isHere := ours[serial]
				theirs, isThere := source[serial]
				merged, disagree := here, meaning(here) != meaning(was)
				if isHere && isThere {
					merged, disagree = expect(was, here, theirs)
				}
				if isHere && disagree {
					conflicts++
				}
				switch {
				case !isHere:
				case isThere:
					want[serial] = merged
				case disagree:
				default:
					delete(want, serial)
				}
			}
			for serial, theirs := range source {
				if _, isKnown := taken[serial]; !isKnown {
					want[serial] = theirs
				}
			}
			testkit.Equal(t, at+"it stops", len(merge.Run().Conflicts) > 0, conflicts > 0)

			merge.KeepLocal = true
			result := merge.Run()
			after := apply(merge.Ours, result.Files)
			testkit.Equal(t, at+"what is open", len(result.Pending)+len(after.Problems), 0)
			ours, taken = sideOf(after), maps.Clone(source)
			testkit.Equal(t, at+"lessons", fmt.Sprint(slices.Sorted(maps.Keys(ours))), fmt.Sprint(slices.Sorted(maps.Keys(want))))
			for serial := range want {
				testkit.Equal(t, at+serial, meaning(ours[serial]), meaning(want[serial]))
			}

			written := share.Lock{Sources: []share.Taken{{URL: "source", Items: result.Taken}}}.Bytes()
			var err error
			lock, err = share.ParseLock(written)
			testkit.Must(t, err)
			again := share.Merge{Ours: after, Was: lock.Sources[0].Items, Now: merge.Now}.Run()
			testkit.Equal(t, at+"a second merge", len(again.Files)+len(again.Conflicts), 0)
			testkit.Equal(t, at+"its lock", string(share.Lock{Sources: []share.Taken{{URL: "source", Items: again.Taken}}}.Bytes()), string(written))
		}
		if t.Failed() {
			return
		}
	}
}
