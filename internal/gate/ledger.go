package gate

import (
	"maps"
	"path"
	"slices"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// ledger returns the answers that a change to the store's folder gives in files. It names the broken ones.
func (g *Gate) ledger(change source.Change) *answer.Ledger {
	folder := g.settings().Answers
	edits := slice.Keep(change.Edits, func(e source.Edit) bool { return e.Is == source.File && folder.Holds(e.Name) })
	given, broken := folder.Read(g.Files, slice.Map(edits, func(e source.Edit) string { return e.Name }))
	g.Notices = append(g.Notices, answer.Broken(broken)...)
	edited := map[string]bool{}
	for _, e := range edits {
		edited[g.Files.FromTop(e.Name)] = e.Was != source.Absent
	}
	for _, answers := range given {
		for i, a := range answers {
			if edited[a.Path] {
				answers[i].Files, answers[i].Why = nil, "has no answer of its own, only an edit of an earlier one"
			}
		}
	}
	standard := answer.Standard{Filler: g.settings().Filler, HasFile: g.HasFile}
	return &answer.Ledger{Standard: standard, Given: given, Earlier: g.earlierAnswers, Shown: g.ShownFromTop}
}

// LedgerOf returns the change's answers to one lesson. It looks at no other file, and so need not wait for git.
func (g *Gate) LedgerOf(l *lesson.Lesson) *answer.Ledger {
	names := slice.Map(g.settings().Answers.List(g.Files, l), g.Files.FromTop)
	return g.ledger(source.CompareFiles(g.stores.Start.Files.Top(), g.Files.Top(), names).Folder(g.Folder()))
}

// earlierAnswers returns what stood in the base already, or where the change began: in a file of answers, or in a document.
func (g *Gate) earlierAnswers() (earlier []answer.Answer) {
	lessons := slice.Keep(g.Lessons.From(lesson.Base, lesson.Added), func(l *lesson.Lesson) bool { return l.OnCode() || len(l.Commands) > 0 })
	start := g.at(g.stores.Start.Files)
	past, folder := start.Past(lessons, start.AllDocuments()), g.settings().Answers
	for _, l := range lessons {
		earlier = append(earlier, past.To(l)...)
	}
	for _, files := range []*source.Tree{start.Files, g.stores.Base.Files} {
		filed, _ := folder.Read(files, folder.List(files))
		earlier = slices.Concat(append(slices.Collect(maps.Values(filed)), earlier)...)
	}
	return earlier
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
