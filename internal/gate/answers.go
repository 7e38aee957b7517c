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
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/match"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/rules"
	"github.com/multidim-go/multidim/internal/source"
)

// An AnswerFile is a file in the folder of answers. It has a Problem if it is broken.
type AnswerFile struct {
	catalog.Answer
	Name    string // from the store's root
	Problem *catalog.Problem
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

// addedAnswers reads the answer files that the change adds, and names those that can answer nothing.
func (g *gate) addedAnswers() []AnswerFile {
	var names []string
	for _, e := range g.change.Edits {
		if e.Was == source.Absent && e.Is == source.File && isAnswerName(e.Name, g.settings()) {
			names = append(names, e.Name)
		}
	}
	added := readAnswerFiles(g.change.After, names)
	for _, f := range added {
		if f.Problem != nil {
			g.after.Notices = append(g.after.Notices, fmt.Sprintf("this answer is broken, and does not count: %v; %s", f.Problem, f.Problem.Fix))
		}
	}
	return added
}

// An offer is an answer that the change gives to one lesson on code, in a file or in a document.
type offer struct {
	catalog.Answer
	in  string // the name of its file
	why string // it does not count; "" if it does
}

const isCopy = "is answered with a copy of an earlier answer"

// offersFor returns what the added files say to a trap, and whether each counts.
func (g *gate) offersFor(trap frame.Trap, added []AnswerFile) []offer {
	var offers []offer
	for _, f := range added {
		if f.Problem == nil && g.settings().IsAnswerTo(trap.ID, f.Name) {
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
	return g.earlier[match.Key(answer)]
}

// readEarlierAnswers returns the ideas of all earlier answers in files, and of those in documents to this trap or any on code.
func (g *gate) readEarlierAnswers(trap frame.Trap) map[string]bool {
	earlier := map[string]bool{}
	files := AnswerFiles(g.change.Before, g.settings())
	if !source.SameFolder(g.baseFiles, g.change.Before, g.settings().AnswersFolder()) {
		files = append(files, AnswerFiles(g.baseFiles, g.settings())...)
	}
	for _, f := range files {
		earlier[match.Key(f.Text)] = true
	}
	traps := []frame.Trap{trap}
	for _, m := range g.after.Catalog.OnCode() {
		traps = append(traps, asked(m.Trap))
	}
	before := &check.Project{Rules: g.after.Rules, Files: g.change.Before}
	names, _ := before.Documents(nil) // what cannot be read there cannot have been copied either
	for _, a := range slices.Concat(parallel.Map(len(names), func(i int) []check.Answer { return before.AnswersIn(names[i], traps) })...) {
		earlier[match.Key(a.Text)] = true
	}
	return earlier
}
