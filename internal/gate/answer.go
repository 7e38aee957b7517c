package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// ErrRefused marks an answer that the gate would not count.
var ErrRefused = errors.New("the answer was refused")

// A Reply is what someone says to a lesson.
type Reply struct {
	ID, Text string
	Command  string // that it is about, if it is not about the change's code
	Time     time.Time
}

// Answered is an answer that was written.
type Answered struct {
	Lesson    string   `json:"trap_id"`
	Path      string   `json:"path"`                 // from the working directory
	MorePaths []string `json:"more_paths,omitempty"` // if one file could not hold all that it covers
	Question  string   `json:"question"`
	Answer    string   `json:"answer"`
	Files     []string `json:"files"`
	Commands  []string `json:"commands,omitempty"`
	Notices   []string `json:"notices"`

	Kept   bool `json:"-"` // an answer in other words covers it all, and stays
	Sparse bool `json:"-"` // `git add` must be told to stage it all the same
}

// maxAnswer is the size of the longest answer, in bytes. More belongs in a document that the answer names.
const maxAnswer = 16 << 10

// Answer writes an answer into the working tree, for what the current change sets off and no other answer
// covers. It neither stages nor commits. It judges the answer as the gate will, and refuses one that would not count.
func Answer(o Options, r Reply) (Answered, error) {
	o.Changed, o.Purpose, o.Exactly = o.Base == "", Answering, o.Repo != ""
	g, err := openForLesson(o, r.ID)
	if err != nil {
		return Answered{}, err
	}
	defer g.Close()
	if !g.TakesAnswers() {
		return Answered{}, hint.Errorf("there is no working tree with a store here to write an answer in").
			Fix("run it in a checkout that has a multidim.toml, or name that file's folder with --repo; a personal lesson needs no answer")
	}
	asked := g.lessonFile(r.ID)
	if asked == nil {
		return Answered{}, g.Catalog.With(g.stores.Changed.Catalog.Files()).NoSuchLesson(r.ID)
	}
	l := asked.Lesson
	a := answer.Answer{Text: strings.TrimSpace(strings.ReplaceAll(r.Text, "\r\n", "\n")), Question: l.Question, Time: r.Time}
	if err := g.compare(); err != nil {
		return Answered{}, err
	}
	if err := cmp.Or(g.refuseForbidden(l, r.Command), refusal(g.ledger(g.change), l, a)); err != nil {
		return Answered{}, err
	}
	given := a.Text
	paths, err := g.answer(l, &a, r.Command)
	if err != nil {
		return Answered{}, err
	}
	if ignored, _ := g.Repo.Ignored(paths); len(ignored) > 0 {
		g.notice("git ignores this file, so it counts only once you add it with `git add --force`")
	}
	commands := slice.Map(slice.Keep(a.Covers, answer.Entry.IsCommand), func(e answer.Entry) string { return e.Command })
	return Answered{Lesson: l.ID, Path: g.ShownFromTop(paths[0]), MorePaths: slice.Map(paths[1:], g.ShownFromTop),
		Question: a.Question, Answer: a.Text, Files: append([]string{}, answer.FilesOf(a.Covers)...), Commands: commands,
		Notices: g.Notices, Kept: a.Text != given, Sparse: g.Repo.Sparse()}, nil
}

// TakesAnswers reports whether an answer can be given here. That takes a team's store in a working tree.
func (g *Gate) TakesAnswers() bool { return g.HasStore && g.Repo != nil && g.Files.OnDisk() }

// refuseForbidden lets an answer to a lesson that forbids through only if it is for files that could not be read.
func (g *Gate) refuseForbidden(l *lesson.Lesson, command string) error {
	if !l.Forbid || !l.Active {
		return nil
	}
	if code, _ := g.standingOf(l, Held{}); command == "" && code.State != "" && code.State != answer.Repeated {
		return nil
	}
	remedy := "change the code or the command. If the lesson is wrong, change it first, in a pull request of its own"
	if l.Advice != "" {
		remedy += ". Advice: " + text.Clip(l.Advice, maxShown)
	}
	return hint.Errorf("%w: lesson %s forbids this, and takes no answer", ErrRefused, text.OneLine(l.ID)).Fix("%s", remedy)
}

// maxShown is how many characters of a lesson's text a refusal repeats.
const maxShown = 400

func refusal(ledger *answer.Ledger, l *lesson.Lesson, a answer.Answer) error {
	if len(a.Text) > maxAnswer {
		return hint.Errorf("the answer is longer than 16 KiB").Fix("give the facts in a few sentences, and name the file that has the rest")
	}
	if what := text.SecretIn(a.Text); what != "" {
		return hint.Errorf("the answer holds %s, and git would keep it for good; nothing was written", what).Fix("take it out, and try again")
	}
	why := ledger.Fault(l, a)
	if why == "" {
		return nil
	}
	remedy := fmt.Sprintf("answer \"%s\" with %s. %s", text.Clip(l.Question, maxShown), answer.WhatToSay, text.Clip(l.Guidance(), 2*maxShown))
	return hint.Errorf("%w: lesson %s %s", ErrRefused, text.OneLine(l.ID), why).Fix("%s", strings.TrimSpace(remedy))
}

// answer gives a its entries, and writes it. It returns the paths of its files, from the top.
func (g *Gate) answer(l *lesson.Lesson, a *answer.Answer, command string) ([]string, error) {
	held := lastHeld(g.Files.Dir, l)
	var code answer.Standing
	var err error
	if command == "" {
		code, err = g.standingOf(l, held)
	}
	g.Notices = []string{} // those so far are about the change, and not about this answer
	same, isRepeated := slice.Find(code.Used, func(given answer.Answer) bool { return given.Text == a.Text })
	switch {
	case err != nil:
		return nil, err
	case len(code.Open) > 0:
		a.Covers = answer.EntriesFor(code.Open)
		return g.writeForCode(l, *a)
	case isRepeated:
		a.Covers = same.Covers
		return []string{same.Path}, nil
	case cmp.Or(command, held.Command) != "" && l.Active:
		return g.answerCommand(l, a, cmp.Or(command, held.Command))
	case len(code.Used) > 0:
		*a = code.Used[0]
		g.notice("that answer covers all that the change sets off, so nothing was written; to reword it, edit its file")
		return []string{a.Path}, nil
	}
	return nil, nothingToAnswer(l)
}

// standingOf says how the lessons of one id stand in the change. If the change is on the default branch
// already, it looks at the work for which a hook last held a stop.
func (g *Gate) standingOf(l *lesson.Lesson, held Held) (answer.Standing, error) {
	fired, err := g.fire()
	var places []lesson.Place
	for _, f := range slice.Keep(fired, func(f lesson.Firing) bool { return f.Lesson.ID == l.ID }) {
		places = append(places, f.Places...)
	}
	if len(places) > 0 {
		return g.ledger(g.change).Judge(lesson.Firing{Lesson: l, Places: lesson.InOrder(places)}), err
	}
	if err != nil || !g.options.Changed || !g.Since(held.Since) {
		return answer.Standing{}, err
	}
	if err := g.compare(); err != nil {
		return answer.Standing{}, err
	}
	return g.standingOf(l, Held{})
}

func (g *Gate) answerCommand(l *lesson.Lesson, a *answer.Answer, line string) ([]string, error) {
	script := pattern.ReadScript(line)
	for _, f := range lesson.NewSet(l).OnCommand(script) {
		a.Covers = answer.EntriesFor(slice.Keep(f.Places, func(p lesson.Place) bool { return p.Unread == "" }))
	}
	for _, call := range slice.Keep(script.Calls, pattern.Call.IsHash) {
		if entry := (answer.Entry{Command: call[0]}); !slices.Contains(a.Covers, entry) {
			a.Covers = append(a.Covers, entry)
		}
	}
	if len(a.Covers) == 0 {
		return nil, hint.Errorf("%w: that command does not set lesson %s off", ErrRefused, text.OneLine(l.ID)).
			Fix("give the command that was held, as the hook printed it; for code, leave the command out")
	}
	return g.writeForCommand(l, *a)
}

func nothingToAnswer(l *lesson.Lesson) error {
	var ways []string
	if l.OnCode() {
		ways = append(ways, "make the change first, or if it is on the default branch already, say where it began with --base")
	}
	if len(l.Commands) > 0 {
		ways = append(ways, "for a command, name it with --command")
	}
	if len(l.Triggers) > 0 {
		ways = append(ways, "a design document answers in its own Lessons section, and `multidim check --fix` adds the heading")
	}
	if !l.Active {
		ways = []string{"it is retired, and needs no answer"}
	}
	return hint.Errorf("%w: no code or command sets lesson %s off, and an answer covers only what it is given for", ErrRefused, text.OneLine(l.ID)).
		Fix("%s", strings.Join(ways, "; "))
}
