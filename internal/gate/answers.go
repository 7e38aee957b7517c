package gate

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// An AnswerFile is a file in the folder of answers. It has a Problem if it is broken.
type AnswerFile struct {
	catalog.Answer
	Name    string // from the store's root
	Problem *catalog.Problem

	old bool // the change only edits it
}

// AnswerFiles reads every answer in a store's folder, by name.
func AnswerFiles(files *source.Tree, settings catalog.Settings) []AnswerFile {
	return readAnswerFiles(files, answerNames(files, settings))
}

func answerNames(files *source.Tree, settings catalog.Settings) []string {
	var names []string
	_ = fs.WalkDir(files, settings.AnswersFolder(), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && isAnswerName(name, settings) {
			names = append(names, name)
		}
		return nil // a folder that is not there holds no answers
	})
	return names
}

func isAnswerName(name string, settings catalog.Settings) bool {
	return source.Within(name, settings.AnswersFolder()) && strings.EqualFold(path.Ext(name), ".toml")
}

func readAnswerFiles(files *source.Tree, names []string) []AnswerFile {
	return parallel.Map(len(names), func(i int) AnswerFile {
		f := AnswerFile{Name: names[i]}
		data, err := disk.ReadAtMost(files, f.Name, catalog.MaxFileSize)
		if err != nil {
			f.Problem = &catalog.Problem{Path: f.Name, Line: 1, Message: disk.Reason(err), Fix: "make it a readable file of a few sentences"}
			return f
		}
		f.Answer, f.Problem = catalog.ParseAnswer(f.Name, data)
		return f
	})
}

// changedAnswers reads the answer files that the change adds or edits, and names the broken ones.
func (g *gate) changedAnswers() []AnswerFile {
	var names []string
	var old []bool
	for _, e := range g.change.Edits {
		if e.Is == source.File && isAnswerName(e.Name, g.settings()) {
			names, old = append(names, e.Name), append(old, e.Was != source.Absent)
		}
	}
	files := readAnswerFiles(g.change.After, names)
	for i, f := range files {
		files[i].old = old[i]
		if f.Problem != nil {
			g.after.Notices = append(g.after.Notices, fmt.Sprintf("this answer is broken, and does not count: %v; %s", f.Problem, f.Problem.Fix))
		}
	}
	return files
}

// noticeStrays names the files that the change adds among the answers, but where or how no lesson reads them.
func (g *gate) noticeStrays() {
	settings, traps := g.settings(), slices.Concat(g.after.Catalog.Files(), g.addedOrNone().Files())
	var strays []string
	for _, e := range g.change.Edits {
		if e.Was != source.Absent || !source.Within(e.Name, settings.AnswersFolder()) {
			continue
		}
		answers := func(f *catalog.File) bool { return f.Trap != nil && settings.IsAnswerTo(f.Trap.ID, e.Name) }
		if e.Is != source.File || !isAnswerName(e.Name, settings) || !slices.ContainsFunc(traps, answers) {
			strays = append(strays, g.after.Shown(e.Name))
		}
	}
	if len(strays) > 0 {
		g.after.Notices = append(g.after.Notices, fmt.Sprintf("no lesson reads %s; an answer is a .toml file in a folder that is named after its lesson's id",
			text.OneLine(text.List(strays, check.MaxPlaces))))
	}
}

// An offer is an answer that the change gives to one lesson on code, in a file or in a document.
type offer struct {
	catalog.Answer
	in  string // the name of its file
	why string // it does not count; "" if it does
}

const (
	isCopy = "is answered with a copy of an earlier answer"
	isEdit = "has no answer of its own, only an edit of an earlier one"
)

// offersFor returns what the files say to a trap, and whether each counts.
func (g *gate) offersFor(trap frame.Trap, files []AnswerFile) []offer {
	var offers []offer
	for _, f := range files {
		switch {
		case f.Problem != nil || !g.settings().IsAnswerTo(trap.ID, f.Name):
		case f.old:
			offers = append(offers, offer{catalog.Answer{Text: f.Text}, f.Name, isEdit})
		default:
			offers = append(offers, offer{f.Answer, f.Name, g.whyNoAnswer(trap, f.Text)})
		}
	}
	return offers
}

func (g *gate) whyNoAnswer(trap frame.Trap, answer string) string {
	why := rules.WhyNoAnswer(rules.Lesson{Statement: trap.Statement, Question: trap.Question, Filler: g.settings().Filler,
		Evidence: trap.Evidence, HasFile: g.after.HasFile}, answer)
	if why == "" && g.wasSaidBefore(trap, answer) {
		return isCopy
	}
	return why
}

// wasSaidBefore reports whether an answer stood in the base already: in a file of answers, or in a document.
// Those are read only once a change offers an answer, since that means reading every document.
func (g *gate) wasSaidBefore(trap frame.Trap, answer string) bool {
	if g.earlier == nil {
		g.earlier = g.readEarlierAnswers(trap)
	}
	return g.earlier[words.Key(answer)]
}

// readEarlierAnswers returns the ideas of all earlier answers in files, and of those in documents to this trap or any on code.
func (g *gate) readEarlierAnswers(trap frame.Trap) map[string]bool {
	earlier := map[string]bool{}
	files := AnswerFiles(g.change.Before, g.settings())
	if !source.SameFolder(g.baseFiles, g.change.Before, g.settings().AnswersFolder()) {
		files = append(files, AnswerFiles(g.baseFiles, g.settings())...)
	}
	for _, f := range files {
		earlier[words.Key(f.Text)] = true
	}
	traps := []frame.Trap{trap}
	for _, m := range g.after.Catalog.OnCode() {
		traps = append(traps, asked(m.Trap))
	}
	before := &check.Project{Rules: g.after.Rules, Files: g.change.Before}
	names, _ := before.Documents(nil) // what cannot be read there cannot have been copied either
	for _, a := range slices.Concat(parallel.Map(len(names), func(i int) []check.Answer { return before.AnswersIn(names[i], traps) })...) {
		earlier[words.Key(a.Text)] = true
	}
	return earlier
}
