package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Work is what someone is about to do. With nothing but Dir, it is the current change.
type Work struct {
	Dir      string // the working directory
	Task     string
	Paths    []string // files or folders that are to be edited
	Commands []string
}

// maxTask is the size of the longest task or command, in bytes: a whole plan fits.
const maxTask = 64 << 10

// Applying is what a team, and the user, know that bears on some work.
type Applying struct {
	Lessons        []Lesson   `json:"lessons"`
	LessonsOmitted int        `json:"lessons_omitted,omitempty"` // by a reply that must be short
	Related        []Decision `json:"related"`
	Notices        []string   `json:"notices"`
}

// A Lesson is one that applies. Its fields have the names that they have in a check's result.
type Lesson struct {
	Trap     string           `json:"trap_id"`
	Severity catalog.Severity `json:"severity"`
	Personal bool             `json:"personal,omitempty"`
	State    check.State      `json:"state,omitempty"` // in the current change
	Why      []string         `json:"why"`             // what sets it off, or would
	Incident string           `json:"last_time"`
	Question string           `json:"question"`
	Advice   string           `json:"advice,omitempty"`
	Source   string           `json:"source,omitempty"`
	Evidence []string         `json:"evidence,omitempty"`
	Owner    string           `json:"owner,omitempty"`

	Path       string        `json:"path,omitempty"` // in the current change: of what set it off, from the working directory
	Line       int           `json:"line,omitempty"`
	Places     []check.Place `json:"places,omitempty"`
	Answer     string        `json:"answer,omitempty"`
	AnsweredIn string        `json:"answered_in,omitempty"`

	LastAnswer  *analysis.LastAnswer `json:"last_answer,omitempty"`
	HowToAnswer string               `json:"how_to_answer,omitempty"`

	trap *catalog.Trap // nil if only the base of the current change has it
}

// fromCheck takes over a lesson as a check gives it.
func fromCheck(l check.Lesson, trap *catalog.Trap, why string) Lesson {
	lesson := Lesson{Trap: l.Trap, Severity: l.Severity, State: l.State, Why: []string{why}, Incident: l.Incident, Question: l.Question,
		Advice: l.Advice, Evidence: l.Evidence, Owner: l.Owner, Path: l.Path, Line: l.Line, Places: l.Places,
		Answer: l.Answer, AnsweredIn: l.AnsweredIn, LastAnswer: l.LastAnswer, trap: trap}
	if trap != nil {
		lesson.Source = text.Clip(trap.Source, maxTitle)
	}
	return lesson
}

func newLesson(trap *catalog.Trap, why string) Lesson {
	lesson := fromCheck(check.NewLesson(asFrameTrap(trap), check.File{}), trap, why)
	lesson.State = ""
	return lesson
}

func asFrameTrap(trap *catalog.Trap) frame.Trap { return frame.NewTrap(catalog.Firing{Trap: trap}) }

// An asking is one call of Lessons.
type asking struct {
	Work
	team     *store.Store
	project  *check.Project   // the team's folder, as it is on disk
	repo     *gitrepo.Repo    // that holds it, or nil
	personal *catalog.Catalog // less what the team knows too
	optedIn  bool             // the team has a store
}

// Lessons returns the team's lessons that apply to some work, then the personal ones, and the
// related decisions. s is the store in use, which may be the personal one. It writes nothing.
func Lessons(s, personal *store.Store, w Work) (Applying, error) {
	w.Dir, w.Commands = store.Absolute(w.Dir, w.Dir), slice.Keep(w.Commands, isFilled)
	w.Paths = slice.Keep(w.Paths, isFilled)
	if len(w.Task) > maxTask || len(strings.Join(w.Commands, "")) > maxTask {
		return Applying{}, hint.Errorf("the task or the command is longer than 64 KiB").Fix("say in a few sentences what you are about to do")
	}
	a, err := openAsking(s, personal, w)
	if err != nil {
		return Applying{}, err
	}
	defer a.project.Files.Close()
	find := a.ahead
	if text.Blank(w.Task) && len(w.Paths)+len(w.Commands) == 0 {
		find = a.current
	}
	lessons, related, err := find()
	return Applying{Lessons: append([]Lesson{}, lessons...), Related: append([]Decision{}, related...), Notices: append([]string{}, a.project.Notices...)}, err
}

func isFilled(s string) bool { return !text.Blank(s) }

// openAsking reads both stores. Unlike a check, it goes on past a broken file, and names it.
func openAsking(s, personal *store.Store, w Work) (a *asking, err error) {
	a = &asking{Work: w, team: s, optedIn: true}
	if s.Personal {
		a.team, a.optedIn, err = store.NewSearch("", w.Dir).OnDisk()
		if err != nil {
			return nil, err
		}
	}
	snapshot, err := a.team.Current()
	if err != nil {
		return nil, err
	}
	known, notices := snapshot.Catalog, slices.Clone(snapshot.Notices)
	if !a.optedIn {
		known, notices = check.SoundOnly(snapshot.Written), nil
	}
	own, ownNotices := personalBeside(a.team, known, personal)
	files, err := a.team.Files()
	if err != nil {
		return nil, err
	}
	rules, err := check.NewRules(known, files, "")
	place, _ := a.team.Place() // none is needed
	a.personal, a.repo = own, place.Repo
	a.project = &check.Project{Rules: rules, Files: files, Dir: w.Dir, Notices: append(notices, ownNotices...)}
	return a, err
}

// ahead answers for work that is still to be done.
func (a *asking) ahead() (lessons []Lesson, related []Decision, err error) {
	var documents []string
	if !text.Blank(a.Task) && (a.optedIn || a.repo != nil) { // elsewhere the folder may be a whole home
		documents = gate.AllDocuments(a.project)()
		related = Related(a.project, documents, a.Task)
	}
	files := a.filesToEdit()
	settings := a.project.Catalog.Settings
	lessons = a.setOff(a.project.Catalog, settings, files)
	for i, l := range lessons {
		lessons[i].HowToAnswer = a.howToAnswerAhead(l.trap)
	}
	a.addLastAnswers(lessons, documents)
	settings.Scope = nil // which narrows only the team's lessons
	return append(lessons, markPersonal(a.setOff(a.personal, settings, files))...), related, nil
}

// setOff returns the lessons of one store that the work sets off or may, each once, the gravest first.
func (a *asking) setOff(c *catalog.Catalog, settings catalog.Settings, files []string) (lessons []Lesson) {
	at := map[*catalog.Trap]int{}
	add := func(trap *catalog.Trap, why string) {
		if i, ok := at[trap]; !ok {
			at[trap], lessons = len(lessons), append(lessons, newLesson(trap, why))
		} else if !slices.Contains(lessons[i].Why, why) {
			lessons[i].Why = append(lessons[i].Why, why)
		}
	}
	asked, _ := frame.Request{Subject: a.Task}.Fire(c)
	for _, f := range asked {
		add(f.Trap, "the task mentions "+text.Quote(f.Trigger))
	}
	for _, command := range a.Commands {
		for _, f := range c.FireOnCommand(command) {
			add(f.Trap, "the command runs "+text.Quote(f.Trigger))
		}
	}
	if len(files) > 0 {
		watched := slice.Keep(files, gate.NewCodeLessons(nil, settings, a.project.Files.FromTop(".")).Watches)
		for _, m := range c.OnCode() {
			if taken := slice.Keep(watched, m.Paths.Takes); len(taken) > 0 {
				add(m.Trap, wouldFire(m.Trap, taken))
			}
		}
	}
	slices.SortFunc(lessons, func(a, b Lesson) int { return catalog.GravestFirst(a.trap, b.trap) })
	return lessons
}

// addLastAnswers looks in the default branch, so that the change's own answer is never taken for an earlier one.
func (a *asking) addLastAnswers(lessons []Lesson, documents []string) {
	if len(lessons) == 0 {
		return
	}
	before := *a.project
	if a.repo != nil {
		head, _ := a.repo.Head()
		base, _ := a.repo.DefaultBase()
		top, err := source.Commit(a.repo, cmp.Or(base, head.Commit))
		if err != nil {
			return // a reminder is never worth failing for
		}
		defer top.Close()
		before.Files = top.Folder(a.project.Files.FromTop("."))
	}
	traps := make([]frame.Trap, min(len(lessons), frame.MaxTraps))
	for i := range traps {
		traps[i] = asFrameTrap(lessons[i].trap)
	}
	last, notices := gate.LastAnswers(&before, traps, documents)
	for i, l := range lessons {
		lessons[i].LastAnswer = last[l.Trap]
	}
	a.project.Notices = append(a.project.Notices, notices...)
}

// ForNewDocument returns the lessons that a document is started with, each with its last answer, and the
// decisions that are close to its title. The document must not be in the project yet.
func ForNewDocument(p *check.Project, title string, traps []frame.Trap) Applying {
	documents := gate.AllDocuments(p)()
	last, notices := gate.LastAnswers(p, traps, documents)
	applying := Applying{Lessons: []Lesson{}, Related: Related(p, documents, title), Notices: append([]string{}, notices...)}
	for _, trap := range traps {
		lesson := newLesson(p.Catalog.TrapFile(trap.ID).Trap, "the title mentions "+text.Quote(trap.Trigger))
		lesson.LastAnswer = last[trap.ID]
		applying.Lessons = append(applying.Lessons, lesson)
	}
	return applying
}
