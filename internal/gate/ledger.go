package gate

import (
	"maps"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// ledger returns what a change to the store's folder adds to the files of answers. It names the broken ones.
func (g *Gate) ledger(change source.Change) *answer.Ledger {
	folder, before := g.settings().Answers, map[string]bool{}
	var written, replaced []string
	for _, e := range slice.Keep(change.Edits, func(e source.Edit) bool { return folder.Holds(e.Name) }) {
		if e.Is == source.File {
			written = append(written, e.Name)
		}
		if e.Was == source.File {
			replaced, before[g.Files.FromTop(e.Name)] = append(replaced, e.Name), true
		}
	}
	given, broken := folder.Read(g.Files, written)
	g.Notices = append(g.Notices, answer.Broken(broken)...)
	if len(written) > 0 && len(replaced) > 0 {
		earlier, _ := folder.Read(change.Before, replaced)
		keepWhatIsNew(given, earlier, before)
	}
	standard := answer.Standard{Filler: g.settings().Filler, HasFile: g.HasFile}
	return &answer.Ledger{Standard: standard, Given: given, Shown: g.ShownFromTop}
}

// keepWhatIsNew takes from each answer what it had before the change, under its own name or another.
func keepWhatIsNew(given, earlier answer.Filed, wasThere map[string]bool) {
	byPath, isGiven := map[string]answer.Answer{}, map[string]bool{}
	var olds, news []alike.Version
	for _, a := range all(given) {
		isGiven[a.Path] = true
		if !wasThere[a.Path] {
			news = append(news, alike.Version{Name: a.Path, Short: path.Base(a.Path), Bag: wordingOf(a.Text)})
		}
	}
	for _, a := range all(earlier) {
		byPath[a.Path] = a
		if !isGiven[a.Path] {
			olds = append(olds, alike.Version{Name: a.Path, Short: path.Base(a.Path), Bag: wordingOf(a.Text)})
		}
	}
	movedFrom := alike.Pair(olds, news)
	for _, answers := range given {
		for i, a := range answers {
			if wasThere[a.Path] {
				answers[i] = a.Since(byPath[a.Path])
			} else if movedFrom[a.Path] != "" {
				answers[i] = a.Since(byPath[movedFrom[a.Path]])
			}
		}
	}
}

func all(filed answer.Filed) (answers []answer.Answer) {
	for _, key := range slices.Sorted(maps.Keys(filed)) {
		answers = append(answers, filed[key]...)
	}
	return answers
}

// LedgerOf returns the change's answers to one lesson, from the files that are wanted.
// It looks at no other file, and so need not wait for git.
func (g *Gate) LedgerOf(l *lesson.Lesson, wanted func(path string) bool) *answer.Ledger {
	names := slice.Keep(slice.Map(g.settings().Answers.List(g.Files, l), g.Files.FromTop), wanted)
	return g.ledger(source.CompareFiles(g.stores.Start.Files.Top(), g.Files.Top(), names).Folder(g.Folder()))
}

// noticeStrays names the files that the change adds among the answers, but where or how no lesson reads them.
func (g *Gate) noticeStrays() {
	folder, known := g.settings().Answers, map[string]bool{}
	for _, f := range slices.Concat(g.Catalog.Files(), g.stores.Changed.Catalog.Files()) {
		if f.Lesson != nil {
			known[words.NameKey(folder.Of(f.Lesson.ID))] = true
		}
	}
	var strays []string
	for _, e := range g.change.Edits {
		isRead := e.Is == source.File && folder.Holds(e.Name) && known[words.NameKey(path.Dir(e.Name))]
		if e.Was == source.Absent && source.Within(e.Name, string(folder)) && !isRead {
			strays = append(strays, g.Shown(e.Name))
		}
	}
	if len(strays) > 0 {
		const maxNamed = 10
		g.notice("no lesson reads %s; an answer is a .toml file in a folder that is named after its lesson's id",
			text.OneLine(text.List(strays, maxNamed)))
	}
}
