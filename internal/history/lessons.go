package history

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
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
	Lessons        []Applicable `json:"lessons"`
	LessonsOmitted int          `json:"lessons_omitted,omitempty"` // by a reply that must be short
	Related        []Decision   `json:"related"`
	Notices        []string     `json:"notices"`
}

// Applicable is a lesson that applies, as a check's result has it, with what someone needs to act on it.
type Applicable struct {
	answer.Standing
	Why         []string `json:"why"` // what sets it off, or would
	HowToAnswer string   `json:"how_to_answer,omitempty"`

	inFiles bool // files set it off, and not only words or a command
}

// Lessons returns the team's lessons that apply to some work, then the personal ones, and the
// related decisions. s is the store in use, which may be the personal one. It writes nothing.
func Lessons(s, personal *store.Store, w Work) (Applying, error) {
	w.Paths, w.Commands = slice.Keep(w.Paths, isFilled), slice.Keep(w.Commands, isFilled)
	if len(w.Task) > maxTask || len(strings.Join(w.Commands, "")) > maxTask {
		return Applying{}, hint.Errorf("the task or the command is longer than 64 KiB").Fix("say in a few sentences what you are about to do")
	}
	o := gate.Options{Options: check.Options{Dir: w.Dir, Store: s}, Changed: true, Purpose: gate.Reminding, Personal: personal}
	if !s.Personal {
		o.Repo = s.Root
	}
	g, err := gate.Open(o)
	if err != nil {
		return Applying{}, err
	}
	defer g.Close()
	all, err := applying(g, w)
	if g.Repo == nil || err != nil {
		return all, err
	}
	above := catalog.StoresAbove(g.Files)
	below, err := g.StoresBelow()
	for _, folder := range slices.Concat(above, below) {
		o.Repo, o.Store, o.Personal, o.Exactly = filepath.Join(g.Repo.Root, folder), nil, nil, true
		other, err := gate.Open(o)
		if err != nil {
			return all, err
		}
		more, err := applying(other, w)
		other.Close()
		if err != nil {
			return all, err
		}
		// A store below another is asked only about its own files.
		all.Lessons = append(all.Lessons, slice.Keep(more.Lessons, func(l Applicable) bool {
			return l.inFiles || !g.HasStore || slices.Contains(above, folder)
		})...)
		all.Notices = append(all.Notices, slice.Without(more.Notices, all.Notices)...)
	}
	return all, err
}

func applying(g *gate.Gate, w Work) (Applying, error) {
	switch {
	case isFilled(w.Task) || len(w.Paths)+len(w.Commands) > 0:
		return ahead(g, w), nil
	case g.Repo == nil:
		const notice = "there is no repository here, and so no current change; give a task, a path or a command"
		return newApplying(nil, nil, append(g.Notices, notice)), nil
	}
	return current(g)
}

func isFilled(s string) bool { return !text.Blank(s) }

// newApplying leaves no list nil, which JSON would show as null.
func newApplying(lessons []Applicable, related []Decision, notices []string) Applying {
	return Applying{Lessons: append([]Applicable{}, lessons...), Related: append([]Decision{}, related...), Notices: append([]string{}, notices...)}
}

// ahead answers for work that is still to be done.
func ahead(g *gate.Gate, w Work) Applying {
	var documents []string
	if isFilled(w.Task) && (g.HasStore || g.Repo != nil) { // elsewhere the folder may be a whole home
		documents = g.AllDocuments()
	}
	var fired []lesson.Firing
	why := map[*lesson.Lesson][]string{}
	add := func(firings []lesson.Firing, say func(lesson.Firing) string) {
		for _, f := range firings {
			if why[f.Lesson] == nil {
				fired = append(fired, f)
			}
			why[f.Lesson] = slices.Compact(append(why[f.Lesson], say(f)))
		}
	}
	add(g.Lessons.OnProse(lesson.Subject(w.Task)), quoting("the task mentions "))
	for _, command := range w.Commands {
		add(g.Lessons.OnCommand(pattern.ReadScript(command)), commandRuns)
	}
	inFiles := g.Lessons.OnPaths(g.Files.Top(), filesToEdit(g.Project, w.Paths))
	add(inFiles, wouldFire)
	lesson.Sort(fired)

	// The past is the base's, so that the change's own answer is never taken for an earlier one.
	lessons, notices := withLastAnswers(g.InBase(), fired, documents)
	for i, f := range fired {
		lessons[i].Why, lessons[i].HowToAnswer = why[f.Lesson], howToAnswerAhead(f, g.Folder())
		lessons[i].inFiles = slices.ContainsFunc(inFiles, func(other lesson.Firing) bool { return other.Lesson == f.Lesson })
	}
	return newApplying(lessons, Related(g.Project, documents, w.Task), append(g.Notices, notices...))
}

// withLastAnswers returns the lessons of work that is not done yet, the first few with what p said to them last.
func withLastAnswers(p *check.Project, fired []lesson.Firing, documents []string) (lessons []Applicable, notices []string) {
	asked := slice.First(slice.Keep(fired, lesson.Firing.NeedsAnswer), frame.MaxTraps)
	past := p.Past(slice.Map(asked, func(f lesson.Firing) *lesson.Lesson { return f.Lesson }), documents)
	for i, f := range fired {
		f.Places = []lesson.Place{{}} // it is nowhere yet
		lessons = append(lessons, Applicable{Standing: answer.NewStanding(f)})
		lessons[i].State, lessons[i].Forbid = "", f.Lesson.Forbid
		if f.Lesson.Forbid && len(f.Lesson.Triggers) == 0 {
			lessons[i].Question = ""
		} else if f.NeedsAnswer() {
			lessons[i].LastAnswer = past.Last(f.Lesson)
		}
	}
	return lessons, past.Notices
}

// ForNewDocument returns the lessons that a document is started with, each with its last answer, and the
// decisions that are close to its title. The document must not be in the project yet. The one that it is made from is left out.
func ForNewDocument(p *check.Project, title string, asked []lesson.Firing, madeFrom string) Applying {
	documents := slice.Without(p.AllDocuments(), []string{madeFrom})
	lessons, notices := withLastAnswers(p, asked, documents)
	for i, f := range asked {
		lessons[i].Why = []string{quoting("the title mentions ")(f)}
	}
	return newApplying(lessons, Related(p, documents, title), notices)
}

// current answers for the change that the pull request would hold. What the author must still do comes first.
func current(g *gate.Gate) (Applying, error) {
	result, err := g.Judge()
	if err != nil {
		return Applying{}, err
	}
	lessons := slice.Map(result.Lessons, func(s answer.Standing) Applicable {
		return Applicable{s, []string{firedAt(s)}, howToAnswerNow(s, g.Folder()), true}
	})
	urgency := []answer.State{answer.Repeated, answer.Unanswered, answer.Answered, answer.NotApplicable, answer.Suggested}
	slices.SortStableFunc(lessons, func(a, b Applicable) int { return slices.Index(urgency, a.State) - slices.Index(urgency, b.State) })
	changed := slice.Keep(result.Documents, func(f check.File) bool { return f.Template != check.StoreFile })
	return newApplying(lessons, relatedToDocuments(g.Project, slice.Map(changed, func(f check.File) string { return g.NameOf(f.Path) })), result.Notices), nil
}

// relatedToDocuments returns the decisions that are close to the titles of the first few changed documents.
func relatedToDocuments(p *check.Project, changed []string) (related []Decision) {
	if len(changed) == 0 {
		return nil
	}
	earlier := slice.Without(p.AllDocuments(), changed)
	for _, name := range slice.First(changed, maxRelated) {
		data, _ := p.Read(name)
		if doc, _ := p.Parse(name, data); doc != nil && len(related) < maxRelated {
			related = append(related, slice.Without(Related(p, earlier, doc.Claim.Request.Subject), related)...)
		}
	}
	return slice.First(related, maxRelated)
}
