package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// ErrRefused marks an answer that the gate would not count.
var ErrRefused = errors.New("the answer was refused")

// Answered is an answer that was written.
type Answered struct {
	Lesson   string   `json:"trap_id"`
	Path     string   `json:"path"` // from the working directory
	Question string   `json:"question"`
	Answer   string   `json:"answer"`
	Files    []string `json:"files"`
	Notices  []string `json:"notices"`
}

// maxAnswer is the size of the longest answer, in bytes. More belongs in a document that the answer names.
const maxAnswer = 16 << 10

// Answer writes the answer to a lesson into the working tree, for the files in
// which the current change sets it off. It neither stages nor commits. It judges
// the answer as the gate will, and refuses one that would not count.
func Answer(o Options, id, said string, now time.Time) (Answered, error) {
	o.Changed, o.Reminding = o.Base == "", true
	g, err := Open(o)
	if err != nil {
		return Answered{}, err
	}
	defer g.Close()
	if !g.TakesAnswers() {
		return Answered{}, hint.Errorf("there is no working tree with a store here to write an answer in").
			Fix("run it in a checkout that has a multidim.toml, or name that file's folder with --repo; a personal lesson needs no answer")
	}
	asked := cmp.Or(g.Catalog.LessonFile(id), g.stores.Changed.Catalog.LessonFile(id))
	if asked == nil {
		return Answered{}, g.Catalog.With(g.stores.Changed.Catalog.Files()).NoSuchLesson(id)
	}
	if err := g.compare(); err != nil {
		return Answered{}, err
	}
	l, ledger := asked.Lesson, g.ledger(g.change)
	a := answer.Answer{Text: strings.TrimSpace(strings.ReplaceAll(said, "\r\n", "\n")), Question: l.Question, Time: now}
	if err := refusal(ledger, l, a); err != nil {
		return Answered{}, err
	}
	fired, err := g.fire()
	if err != nil {
		return Answered{}, err
	}
	g.Notices = []string{} // those so far are about the change, and not about this answer
	switch f, fires := slice.Find(fired, func(f lesson.Firing) bool { return f.Lesson == l }); {
	case fires:
		a.Files = f.Files()
	case !l.Active:
		g.notice("this lesson is retired, and needs no answer")
	case l.OnCode():
		g.notice("the change does not set this lesson off yet, so the answer names no files and holds for any")
	case len(l.Commands) == 0:
		g.notice("this lesson is asked of documents, and a document must answer it in its own Lessons section")
	}
	if len(a.Bytes()) > value.MaxFileSize {
		a.Files = nil // too many to list
	}
	written, err := g.write(ledger, l, a)
	if ignored, _ := g.Repo.Ignored([]string{written}); err == nil && len(ignored) > 0 {
		g.notice("git ignores this file, so it counts only once you add it with `git add --force`")
	}
	return Answered{l.ID, g.ShownFromTop(written), a.Question, a.Text, append([]string{}, a.Files...), g.Notices}, err
}

// TakesAnswers reports whether an answer can be given here. That takes a team's store in a working tree.
func (g *Gate) TakesAnswers() bool { return g.HasStore && g.Repo != nil && g.Files.OnDisk() }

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
	const maxShown = 400 // characters
	remedy := fmt.Sprintf("answer \"%s\" with %s. %s", text.Clip(l.Question, maxShown), answer.WhatToSay, text.Clip(l.Guidance(), 2*maxShown))
	return hint.Errorf("%w: lesson %s %s", ErrRefused, text.OneLine(l.ID), why).Fix("%s", strings.TrimSpace(remedy))
}

// write makes the answer's file, unless the change has that very answer already. It returns the path from the top.
func (g *Gate) write(ledger *answer.Ledger, l *lesson.Lesson, a answer.Answer) (string, error) {
	for _, given := range ledger.Given.To(l) {
		if given.Why == "" && given.Text == a.Text && slices.Equal(given.Files, a.Files) {
			return given.Path, nil
		}
	}
	name := path.Join(g.settings().Answers.Of(l.ID), a.FileName())
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := g.Files.ReadLink(folder); err == nil {
			return "", hint.Errorf("%s is a link, so an answer below it would not count; nothing was written", text.OneLine(g.Shown(folder))).
				Fix("make it a real folder, or name one with the setting `answers` in multidim.toml")
		}
	}
	if err := disk.Create(g.Files.Dir, name, a.Bytes(), disk.Shared); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", hint.Errorf("cannot write %s: %s", text.OneLine(g.Shown(name)), disk.Reason(err)).
			Fix("check that the disk has room and that you may write there")
	}
	return g.Files.FromTop(name), nil
}
