package history

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
)

// ReportOptions say what to report on.
type ReportOptions struct {
	Dir      string // the working directory
	Lesson   string // "" for every active lesson
	Commits  int
	Against  []string // other checkouts
	Terminal io.Writer
}

// A Report says which lessons earn their keep: what each would have asked, and what people answered.
type Report struct {
	CommitsSeen   int      `json:"commits_seen"`
	DocumentsSeen int      `json:"documents_seen"`
	Months        []string `json:"months"` // that the commits span, oldest first
	Lessons       []*Usage `json:"lessons"`
	Notices       []string `json:"notices"`
}

// Usage is the record of one lesson.
type Usage struct {
	ID        string       `json:"trap_id"`
	Statement string       `json:"statement"`
	Question  string       `json:"question"`
	Advice    string       `json:"advice,omitempty"`
	Source    string       `json:"source,omitempty"`
	Owner     string       `json:"owner"`
	Retired   bool         `json:"retired,omitempty"`
	Commits   []string     `json:"commits"`  // newest first
	ByMonth   []int        `json:"by_month"` // how many of them fall in each of the report's months
	Documents []string     `json:"documents"`
	Answers   []PastAnswer `json:"answers"` // those in files first, the newest first
	Local     Local        `json:"local"`
	Flags     []Flag       `json:"flags"`
	Mends     []Mend       `json:"mends"` // one for each flag

	Repositories []InRepository `json:"repositories,omitempty"` // the others that it was tried on

	Lesson  *lesson.Lesson `json:"-"`
	Firings []Commit       `json:"-"`
}

// A PastAnswer is an answer in the working tree.
type PastAnswer struct {
	answer.Answer      // its path is from the working directory
	NotApplicable bool `json:"not_applicable"`

	// Of the last commit to its file. An answer in a document has neither.
	Commit string `json:"commit,omitempty"`
	Author string `json:"author,omitempty"`
}

// pastAnswers returns the answers to each of the lessons.
func (r Replay) pastAnswers(project *check.Project, past *check.Past, lessons []*lesson.Lesson) [][]PastAnswer {
	written := sync.OnceValue(func() map[string]gitrepo.CommitInfo {
		return r.Place.LastWritten(r.From, path.Join(r.Place.Folder, string(r.Settings.Answers)))
	})
	return slice.Map(lessons, func(l *lesson.Lesson) []PastAnswer {
		return slice.Map(past.To(l), func(a answer.Answer) PastAnswer {
			commit := written()[a.Path]
			a.Path = project.ShownFromTop(a.Path)
			return PastAnswer{a, answer.DoesNotApply(a.Text), string(commit.Hash), commit.Author}
		})
	})
}

// IsSilent reports whether there is nothing to say of a lesson: it never fired, was never answered, and needs no mend.
func (u *Usage) IsSilent() bool {
	return len(u.Commits)+len(u.Documents)+len(u.Answers)+len(u.Flags)+len(u.Repositories) == 0 && u.Local == Local{}
}

// NewReport replays a store's lessons over first-parent history and the documents, and reads the answers.
func NewReport(s *store.Store, o ReportOptions) (*Report, error) {
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	replay := NewReplay(s, o.Dir, o.Terminal)
	if replay == nil {
		return nil, hint.Errorf("there is no git repository here, so there is no history to report on").Fix("run it in a checkout, or name one with --repo")
	}
	others, err := Against(o.Against, o.Dir, o.Terminal)
	if err != nil {
		return nil, err
	}
	for _, each := range append(others, replay) {
		each.Commits = o.Commits
	}
	lessons := snapshot.Lessons().From(lesson.Base)
	if f := snapshot.LessonFile(o.Lesson); f != nil {
		lessons = []*lesson.Lesson{f.Lesson}
	} else if o.Lesson != "" {
		return nil, snapshot.NoSuchLesson(o.Lesson)
	}
	own, err := observe(replay, lessons, lessons, o.Dir)
	if err != nil {
		return nil, err
	}
	r := &Report{DocumentsSeen: own.documents, Notices: append([]string{}, slices.Concat(snapshot.Notices, own.notices)...), Lessons: []*Usage{}}
	if s.Personal {
		r.Notices = append(r.Notices, "no multidim.toml was found here, so these are your personal lessons; name a team's store with --repo")
	}
	local := localCounts(replay.Place)
	for i, l := range lessons {
		r.Lessons = append(r.Lessons, &Usage{ID: l.ID, Statement: l.Statement, Question: l.Question, Advice: l.Advice, Source: l.Source, Owner: l.Owner,
			Retired: !l.Active, Documents: append([]string{}, own.asked[l]...), Answers: own.answers[i], Flags: []Flag{}, Mends: []Mend{},
			Local: local(l.ID), Lesson: l})
	}
	r.addCommits(own.replayed)
	all := []*observation{own}
	for _, other := range others {
		seen, err := r.addRepository(other, snapshot.Catalog, o.Dir)
		if err != nil {
			return nil, err
		}
		all = append(all, seen)
	}
	r.addFlags(all)
	slices.SortStableFunc(r.Lessons, func(a, b *Usage) int {
		flaggedFirst := min(len(b.Flags), 1) - min(len(a.Flags), 1)
		return cmp.Or(flaggedFirst, len(b.Commits)+len(b.Documents)-len(a.Commits)-len(a.Documents), strings.Compare(a.ID, b.ID))
	})
	return r, nil
}

// An observation is what some lessons have to do with one repository.
type observation struct {
	replayed  Replayed
	documents int
	asked     map[*lesson.Lesson][]string // of those documents
	answers   [][]PastAnswer              // for each lesson
	watching  map[*lesson.Lesson]bool     // those whose paths take a file
	hasCode   bool                        // the repository is more than a store
	notices   []string
}

// observe tries lessons on a repository, and reads the answers that it has to those in answered.
func observe(replay *Replay, lessons, answered []*lesson.Lesson, dir string) (*observation, error) {
	project, err := check.Open(check.Options{Store: replay.Store, Dir: dir})
	if err != nil {
		return nil, err
	}
	defer project.Files.Close()
	names, documentsErr := project.Documents(nil)
	replayed, replayErr := replay.Run(lessons...)
	if err := cmp.Or(replayErr, documentsErr); err != nil {
		return nil, err
	}
	past := project.Past(answered, names)
	seen := &observation{replayed: replayed, documents: len(names), asked: project.AskedOf(lessons, names), notices: append(past.Notices, replayed.Notices...)}
	seen.answers = replay.pastAnswers(project, past, answered)
	return seen, seen.findWatched(replay, project.Files.Top(), lessons)
}

// maxMonths is how far back the counts by month go: as much as one line can show.
const maxMonths = 24

func (r *Report) addCommits(replayed Replayed) {
	r.CommitsSeen, r.Months = replayed.Seen, []string{}
	monthOf := func(t time.Time) int { return t.UTC().Year()*12 + int(t.UTC().Month()) - 1 }
	first := max(monthOf(replayed.Oldest), monthOf(replayed.Newest)-maxMonths+1)
	for month := first; month <= monthOf(replayed.Newest) && replayed.Seen > 0; month++ {
		r.Months = append(r.Months, fmt.Sprintf("%04d-%02d", month/12, month%12+1))
	}
	for _, u := range r.Lessons {
		u.Firings, u.ByMonth = replayed.Fired[u.Lesson], make([]int, len(r.Months))
		u.Commits = slice.Map(u.Firings, func(c Commit) string { return c.Hash })
		for _, c := range u.Firings {
			if i := monthOf(c.Date) - first; i >= 0 {
				u.ByMonth[i]++
			}
		}
	}
}
