package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// ErrRefused marks an answer that the gate would not count.
var ErrRefused = errors.New("the answer was refused")

// Answered is an answer that was written.
type Answered struct {
	Trap     string   `json:"trap_id"`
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
func Answer(o Options, id, answer string, now time.Time) (Answered, error) {
	o.Changed, o.Offline = o.Base == "", true
	g, err := open(o)
	if err != nil {
		return Answered{}, err
	}
	defer g.baseFiles.Close()
	trap, err := g.trapToAnswer(id)
	if err != nil {
		return Answered{}, err
	}
	a := catalog.Answer{Text: strings.TrimSpace(strings.ReplaceAll(answer, "\r\n", "\n")), Question: asked(trap).Question, Time: now}
	if err := g.refuse(trap, a.Text); err != nil {
		return Answered{}, err
	}
	fired, err := g.fire()
	if err != nil {
		return Answered{}, err
	}
	result := Answered{Trap: trap.ID, Question: a.Question, Answer: a.Text, Notices: []string{}}
	i := slices.IndexFunc(fired, func(f Firing) bool { return f.Trap == trap })
	switch {
	case i >= 0:
		a.Files = fired[i].Files()
	case !trap.Active:
		result.Notices = append(result.Notices, "this lesson is retired, and needs no answer")
	case trap.OnCode():
		result.Notices = append(result.Notices, "the change does not set this lesson off yet, so the answer names no files and holds for any")
	case len(trap.Commands) == 0:
		result.Notices = append(result.Notices, "this lesson is asked of documents, and a document must answer it in its own Lessons section")
	}
	if len(a.Bytes()) > catalog.MaxFileSize {
		a.Files = nil // too many to list
	}
	name, err := g.write(trap, a)
	result.Path, result.Files = g.after.Shown(name), append([]string{}, a.Files...)
	if ignored, _ := g.repo.Ignored([]string{g.change.After.FromTop(name)}); len(ignored) > 0 {
		result.Notices = append(result.Notices, "git ignores this file, so it counts only once you add it with `git add --force`")
	}
	return result, err
}

// trapToAnswer finds a lesson as the gate will ask it.
func (g *gate) trapToAnswer(id string) (*catalog.Trap, error) {
	if !g.change.After.OnDisk() || !g.hasStore {
		return nil, hint.Errorf("there is no working tree with a store here to write an answer in").
			Fix("run it in a checkout that has a multidim.toml, or name that file's folder with --repo; a personal lesson needs no answer")
	}
	for _, c := range []*catalog.Catalog{g.after.Catalog, g.addedOrNone()} {
		if f := c.TrapFile(id); f != nil {
			return f.Trap, nil
		}
	}
	return nil, hint.Errorf("no lesson of this repository has the id %s", text.Quote(id)).
		Fix("%s", g.after.Catalog.With(g.addedOrNone().Files()).SuggestTrap(id))
}

func (g *gate) refuse(trap *catalog.Trap, answer string) error {
	if len(answer) > maxAnswer {
		return hint.Errorf("the answer is longer than 16 KiB").Fix("give the facts in a few sentences, and name the file that has the rest")
	}
	if what := text.SecretIn(answer); what != "" {
		return hint.Errorf("the answer holds %s, and git would keep it for good; nothing was written", what).Fix("take it out, and try again")
	}
	why := g.whyNoAnswer(asked(trap), answer)
	if why == "" {
		return nil
	}
	remedy := fmt.Sprintf("answer \"%s\" with the facts of this change, or write \"Does not apply, because ...\"", text.Clip(trap.Question, maxLineKept))
	return hint.Errorf("%w: lesson %s %s", ErrRefused, text.OneLine(trap.ID), why).
		Fix("%s", strings.TrimSpace(remedy+". "+text.Clip(asked(trap).Guidance(), 2*maxLineKept)))
}

// write makes the answer's file, unless the change has that very answer already.
func (g *gate) write(trap *catalog.Trap, a catalog.Answer) (string, error) {
	for _, o := range g.offersFor(asked(trap), g.changedAnswers()) {
		if o.why == "" && o.Text == a.Text && slices.Equal(o.Files, a.Files) {
			return o.in, nil
		}
	}
	name := path.Join(g.settings().AnswersOf(trap.ID), a.FileName())
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		_, err := g.change.After.ReadLink(folder)
		if err == nil {
			return "", hint.Errorf("%s is a link, so an answer below it would not count; nothing was written", text.OneLine(g.after.Shown(folder))).
				Fix("make it a real folder, or name one with the setting `answers` in multidim.toml")
		}
	}
	if err := disk.Create(g.change.After.Dir, name, a.Bytes(), disk.Shared); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", hint.Errorf("cannot write %s: %s", text.OneLine(g.after.Shown(name)), disk.Reason(err)).Fix("check that the disk has room and that you may write there")
	}
	return name, nil
}
