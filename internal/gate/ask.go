package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// An Open question is a lesson on code that the change has not answered, with every place that still asks.
type Open struct {
	Firing
	AnswersFolder string // where its answer belongs, from the repository's top
}

// Files lists the files in which the lesson fired, from the repository's top.
func (f Firing) Files() []string {
	var names []string
	for _, place := range f.Places {
		names = append(names, place.Path)
	}
	return slices.Compact(names)
}

// fire returns the lessons on code that the change sets off. During a merge, those are the ones that it sets off against both parents.
func (g *gate) fire() ([]Firing, error) {
	matchers := append(g.after.Catalog.OnCode(), g.addedOrNone().OnCode()...)
	lessons := NewCodeLessons(matchers, g.settings(), g.change.After.FromTop("."))
	if len(matchers) > 0 {
		g.noticeMissingScope()
	}
	fired, notices, err := lessons.Fire(g.whole)
	g.after.Notices = append(g.after.Notices, notices...)
	if len(fired) > 0 && err == nil && g.start != g.base {
		fired, err = g.fireWithoutMerged(lessons, fired)
	}
	if g.merged == nil || err != nil {
		return fired, err
	}
	theirs, _, err := lessons.Fire(*g.merged)
	for i, ours := range fired {
		at := slices.IndexFunc(theirs, func(f Firing) bool { return f.Trap == ours.Trap })
		fired[i].Places = slice.Keep(ours.Places, func(place check.Place) bool {
			return at >= 0 && slices.ContainsFunc(theirs[at].Places, func(other check.Place) bool { return other.Path == place.Path && other.Text == place.Text })
		})
	}
	return slice.Keep(fired, func(f Firing) bool { return len(f.Places) > 0 }), err
}

// fireWithoutMerged fires again without the files that the base has just as the change
// leaves them, as it does once a branch's earlier commits were squashed into it.
func (g *gate) fireWithoutMerged(lessons *CodeLessons, fired []Firing) ([]Firing, error) {
	sinceBase, err := source.Compare(g.baseFiles.Top(), g.whole.After)
	rest := g.whole
	rest.Edits = slice.Keep(rest.Edits, func(e source.Edit) bool {
		_, differs := slices.BinarySearchFunc(sinceBase.Edits, e, func(a, b source.Edit) int { return strings.Compare(a.Name, b.Name) })
		return differs
	})
	if err == nil && len(rest.Edits) < len(g.whole.Edits) {
		fired, _, err = lessons.Fire(rest)
	}
	return fired, err
}

// noticeMissingScope names the folders of the scope that are not there. A slip or a rename would otherwise switch the lessons off unseen.
func (g *gate) noticeMissingScope() {
	for _, pattern := range scopePatterns(g.settings(), g.change.After.FromTop(".")) {
		name := path.Clean(strings.TrimLeft(pattern, "/"))
		_, err := g.whole.After.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `!*?[{\`) {
			g.after.Notices = append(g.after.Notices, fmt.Sprintf("the setting scope names %s, which is not there, so no lesson fires in it; "+
				"name the folder from the repository's top in multidim.toml", text.Quote(name)))
		}
	}
}

func (g *gate) addedOrNone() *catalog.Catalog {
	if g.after.Added == nil {
		return catalog.New(g.settings(), nil)
	}
	return g.after.Added
}

func asked(trap *catalog.Trap) frame.Trap { return frame.NewTrap(catalog.Firing{Trap: trap}) }

// ask puts the fired lessons to the change. inDocuments holds what each changed document says to each of them.
func (g *gate) ask(fired []Firing, inDocuments map[string][]check.Answer) (lessons []check.Lesson, files []check.File, open []Open) {
	answers, byPath := g.changedAnswers(), map[string]*check.File{}
	for i, firing := range fired {
		trap := asked(firing.Trap)
		offers := g.offersFor(trap, answers)
		for _, name := range slices.Sorted(maps.Keys(inDocuments)) {
			if answer := inDocuments[name][i]; answer.Why != rules.NoAnswer {
				offers = append(offers, offer{catalog.Answer{Text: answer.Text}, name, cmp.Or(answer.Why, g.whyNoAnswer(trap, answer.Text))})
			}
		}
		sound := slice.Keep(offers, func(o offer) bool { return o.why == "" })
		left := slice.Keep(firing.Places, func(place check.Place) bool {
			return !slices.ContainsFunc(sound, func(o offer) bool { return o.Covers(place.Path) })
		})
		if len(left) == 0 {
			lessons = append(lessons, g.lessonAt(trap, firing.Places, sound, true))
			continue
		}
		lessons = append(lessons, g.lessonAt(trap, left, sound, false))
		open = append(open, Open{Firing{firing.Trap, left}, g.change.After.FromTop(g.settings().AnswersOf(trap.ID))})
		place := left[0]
		if byPath[place.Path] == nil {
			byPath[place.Path] = new(g.codeFile(place.Path))
		}
		f := byPath[place.Path]
		f.Findings, f.Quotes[place.Line] = append(f.Findings, g.unanswered(trap, left, offers)...), place.Text
	}
	if len(open) > 0 {
		g.noticeStrays()
	}
	for _, f := range byPath {
		analysis.SortByLine(f.Findings)
		f.Verdict = analysis.VerdictOf(f.Findings)
		if len(f.Findings) > 0 {
			files = append(files, *f)
		}
	}
	return append(lessons, g.answeredCommands(fired, answers)...), files, open
}

// codeFile starts the entry of a result for a path from the repository's top.
func (g *gate) codeFile(name string) check.File {
	shown, _ := filepath.Rel(g.after.Dir, filepath.Join(g.repo.Root, name))
	return check.File{Path: filepath.ToSlash(shown), RepoPath: name, Template: check.ChangedCode, Quotes: map[int]string{}}
}

func (g *gate) lessonAt(trap frame.Trap, places []check.Place, answers []offer, answered bool) check.Lesson {
	trap.Line = places[0].Line
	lesson := check.NewLesson(trap, g.codeFile(places[0].Path))
	lesson.Places = places[:min(len(places), check.MaxPlaces)]
	lesson.PlacesOmitted = len(places) - len(lesson.Places)
	for _, o := range answers {
		if answered && lesson.State == check.Unanswered && o.Covers(places[0].Path) {
			lesson.SetAnswer(o.Text, g.after.Shown(o.in))
		} else {
			lesson.AddAnswer(o.Text, g.after.Shown(o.in))
		}
	}
	return lesson
}

// answeredCommands shows the reviewer the answers that were given for a command, which leaves no trace in the change.
func (g *gate) answeredCommands(fired []Firing, answers []AnswerFile) []check.Lesson {
	if len(answers) == 0 {
		return nil
	}
	var lessons []check.Lesson
	for _, f := range slices.Concat(g.after.Catalog.Files(), g.addedOrNone().Files()) {
		if f.Trap == nil || len(f.Trap.Commands) == 0 || slices.ContainsFunc(fired, func(firing Firing) bool { return firing.Trap == f.Trap }) {
			continue
		}
		trap := asked(f.Trap)
		if sound := slice.Keep(g.offersFor(trap, answers), func(o offer) bool { return o.why == "" }); len(sound) > 0 {
			sound[0].Files = nil
			lessons = append(lessons, g.lessonAt(trap, []check.Place{{Path: g.change.After.FromTop(sound[0].in), Line: 1}}, sound, true))
		}
	}
	return lessons
}

// unanswered returns the one finding of a lesson, on the first place that is left, unless the team has switched the code off.
func (g *gate) unanswered(trap frame.Trap, left []check.Place, offers []offer) []analysis.Finding {
	why, cause := rules.NoAnswer, "set off by "+describe(left[0])
	if i := slices.IndexFunc(offers, func(o offer) bool { return o.why != "" && o.Covers(left[0].Path) }); i >= 0 {
		why = fmt.Sprintf("%s, in %s", offers[i].why, text.OneLine(g.after.Shown(offers[i].in)))
	} else if len(offers) > 0 {
		why = "is answered for other files only"
	}
	if len(left) > 1 {
		cause += " and " + text.Count(len(left)-1, "more place")
	}
	trap.Line = left[0].Line
	f := rules.Unanswered(trap, why, cause)
	f.Fix = "run `" + AnswerCommand(trap.ID, g.change.After.FromTop(".")) + "` and commit the file that it writes; give the facts of this case, or \"Does not apply, because ...\""
	findings := g.settings().Rules.Apply([]analysis.Finding{f})
	for i := 0; g.CodeOnlyWarns && i < len(findings); i++ {
		findings[i].Verdict = analysis.Warning
	}
	return findings
}

func describe(place check.Place) string {
	switch {
	case place.Text == "" && place.Removed:
		return "deleting this file"
	case place.Text == "":
		return "changing this file"
	case place.Removed:
		return "removing this line"
	}
	return "this line"
}

// AnswerCommand is the command line that answers a lesson of the store in a folder, which is given
// from the repository's top. It works anywhere in the repository, since the change may lie anywhere.
func AnswerCommand(id, folder string) string {
	command := "multidim answer " + gitrepo.ShellWord(text.OneLine(id)) + ` "..."`
	if folder != "." {
		command += " --repo " + gitrepo.ShellWord(text.OneLine(folder))
	}
	return command
}
