package gate

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// writeForCode adds the entries to the change's file that has the same words, or else makes as many files as they need.
func (g *Gate) writeForCode(l *lesson.Lesson, a answer.Answer) (paths []string, err error) {
	for _, same := range g.ownWithWords(l, a.Text) {
		name := g.nameOfAnswer(same)
		data, err := disk.ReadAtMost(g.Files, name, value.MaxFileSize)
		extended, fits := answer.Extend(data, a.Covers)
		if err == nil && fits && !slices.ContainsFunc(same.Covers, answer.Entry.IsCommand) {
			return []string{same.Path}, g.cannotWrite(name, disk.Edit(g.Files.Dir, name, data, extended))
		}
	}
	for _, part := range a.Split() {
		written, err := g.create(l, part)
		if err != nil {
			return nil, err
		}
		paths = append(paths, written)
	}
	return paths, nil
}

// writeForCommand gives each command a file of its own, since a hook goes by when the file was last written.
func (g *Gate) writeForCommand(l *lesson.Lesson, a answer.Answer) ([]string, error) {
	same, isRepeated := slice.Find(g.ownWithWords(l, a.Text), func(given answer.Answer) bool { return slices.Equal(given.Covers, a.Covers) })
	if !isRepeated {
		written, err := g.create(l, a)
		return []string{written}, err
	}
	name := g.nameOfAnswer(same)
	data, err := disk.ReadAtMost(g.Files, name, value.MaxFileSize)
	if err == nil {
		err = disk.Edit(g.Files.Dir, name, data, data)
	}
	return []string{same.Path}, g.cannotWrite(name, err)
}

// ownWithWords returns the answers in these words that the change adds.
func (g *Gate) ownWithWords(l *lesson.Lesson, said string) []answer.Answer {
	notices := g.Notices
	defer func() { g.Notices = notices }()
	return slice.Keep(g.ledger(g.change).Given.To(l), func(a answer.Answer) bool {
		return a.Text == said && a.Why == "" && !g.stores.Start.Files.Top().Holds(a.Path)
	})
}

// nameOfAnswer returns the name of an answer's file in the store's folder.
func (g *Gate) nameOfAnswer(a answer.Answer) string {
	return strings.TrimPrefix(a.Path, g.Folder()+"/")
}

// create makes an answer's file, and returns its path from the top.
func (g *Gate) create(l *lesson.Lesson, a answer.Answer) (string, error) {
	name := path.Join(g.settings().Answers.Of(l.ID), a.FileName())
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, err := g.Files.ReadLink(folder); err == nil {
			return "", hint.Errorf("%s is a link, so an answer below it would not count; nothing was written", text.OneLine(g.Shown(folder))).
				Fix("make it a real folder, or name one with the setting `answers` in multidim.toml")
		}
	}
	if err := disk.Create(g.Files.Dir, name, a.Bytes(), disk.Shared); !errors.Is(err, fs.ErrExist) {
		return g.Files.FromTop(name), g.cannotWrite(name, err)
	}
	return g.Files.FromTop(name), nil
}

func (g *Gate) cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return hint.Errorf("cannot write %s: %s", text.OneLine(g.Shown(name)), disk.Reason(err)).
		Fix("check that the disk has room and that you may write there")
}
