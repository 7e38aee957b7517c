package hook

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// onCommand says a low lesson, holds the command once for a medium one, and holds it until a high one is answered.
func (t *turn) onCommand() (reply, error) {
	layers, err := t.layersBeforeWork()
	if err != nil {
		return reply{}, err
	}
	line := strings.Join(strings.Fields(t.text), " ")
	var untilAnswered, once, mild []lesson
	for _, l := range layers {
		for _, f := range l.FireOnCommand(t.text) {
			fired := lesson{Trap: f.Trap, layer: l, cause: "the command " + text.Quote(f.Trigger)}
			switch {
			case l.takesAnswers() && t.isAnswered(fired):
			case f.Trap.Severity == catalog.Low:
				mild = append(mild, fired)
			case f.Trap.Severity == catalog.High && l.takesAnswers():
				if t.session.claim(t.session.said(), fired.key(), line) || fired.canBeAnswered() {
					untilAnswered = append(untilAnswered, fired)
				}
			case t.session.claim(t.session.said(), fired.key(), line):
				once = append(once, fired)
			}
		}
	}
	switch {
	case len(untilAnswered) > 0:
		return t.hold(commandHeldForAnswer, slices.Concat(untilAnswered, once), t.howToAnswer(untilAnswered)+" "+commandRemedy), nil
	case len(once) > 0:
		return t.hold(commandHeldOnce, once, ""), nil
	}
	return t.tell(aboutCommand, t.unsaid(mild)), nil
}

// canBeAnswered reports whether `multidim answer` would write an answer where isAnswered looks.
// If not, holding on would lock the agent out.
func (l lesson) canBeAnswered() bool {
	root, settings := l.layer.store.Root, l.layer.Settings
	// The gate must refuse an empty answer. It fails otherwise if it has no base, or does not know the lesson.
	_, err := gate.Answer(gate.Options{Options: check.Options{Dir: root, Repo: root}}, l.ID, "", time.Time{})
	if !errors.Is(err, gate.ErrRefused) || l.layer.movedAnswers() {
		return false
	}
	folder := filepath.Join(root, settings.AnswersOf(l.ID))
	for !exists(folder) && folder != root {
		folder = filepath.Dir(folder)
	}
	return canWriteIn(folder)
}

// movedAnswers reports whether the default branch, whose settings the gate goes by, keeps its answers in another folder.
func (l *layer) movedAnswers() bool {
	base, _ := l.repo.DefaultBase()
	top, err := source.Commit(l.repo, base)
	if err != nil {
		return false
	}
	defer top.Close()
	settings, err := catalog.LoadSettings(top.Folder(l.folder()))
	return err == nil && settings.AnswersFolder() != l.Settings.AnswersFolder()
}

// answerNames lists the files in the folder of answers, from the store's root.
func (l *layer) answerNames() []string {
	if !l.takesAnswers() {
		return nil
	}
	folders, _ := os.ReadDir(filepath.Join(l.store.Root, l.Settings.AnswersFolder()))
	var names []string
	for _, folder := range folders {
		from := path.Join(l.Settings.AnswersFolder(), folder.Name())
		files, _ := os.ReadDir(filepath.Join(l.store.Root, from))
		for _, f := range files {
			names = append(names, path.Join(from, f.Name()))
		}
	}
	return names
}

// isAnswered reports whether the agent has given a real answer to a lesson in this
// session. One that was there at the start, or came with a pull, is about another day.
func (t *turn) isAnswered(fired lesson) bool {
	l := fired.layer
	if t.session.claimed(answeredFolder, l.key(), fired.key()) { // the file may have stayed on another branch
		return true
	}
	s, _ := t.begin(l)
	files := source.Working(l.store.Root, l.repo)
	asked := rules.Lesson{Statement: fired.Statement, Question: fired.Question, Filler: l.Settings.Filler,
		Evidence: fired.Evidence, HasFile: check.EvidenceIn(files, l.Settings)}
	var names []string
	for _, f := range gate.AnswerFiles(files, l.Settings) {
		if f.Problem == nil && l.Settings.IsAnswerTo(fired.ID, f.Name) && !slices.Contains(s.Answers, f.Name) && rules.WhyNoAnswer(asked, f.Text) == "" {
			names = append(names, files.FromTop(f.Name))
		}
	}
	if len(names) == 0 {
		return false
	}
	own, err := t.sieve(l, s).ownWork(nil, names)
	if slices.ContainsFunc(names, func(name string) bool { return own.files[name] }) {
		t.session.claim(answeredFolder, l.key(), fired.key())
		return true
	}
	// During a merge nobody's work can be told apart, and the command may be the one that ends it.
	return err != nil || l.isMerging()
}
