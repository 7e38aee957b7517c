package history

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/answer"
	"github.com/multidim-go/multidim/internal/check"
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
	Flags     []Flag       `json:"flags"`
	Mends     []Mend       `json:"mends"` // one for each flag

	Lesson  *lesson.Lesson `json:"-"`
	Firings []Commit       `json:"-"`
}

// A PastAnswer is an answer in the working tree.
type PastAnswer struct {
	answer.Answer      // its path is from the working directory
	NotApplicable bool `json:"not_applicable"`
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
	replay.Commits = o.Commits
	lessons := snapshot.Lessons().From(lesson.Base)
	if f := snapshot.LessonFile(o.Lesson); f != nil {
		lessons = []*lesson.Lesson{f.Lesson}
	} else if o.Lesson != "" {
		return nil, snapshot.NoSuchLesson(o.Lesson)
	}
	project, err := check.Open(check.Options{Store: replay.Store, Dir: o.Dir})
	if err != nil {
		return nil, err
	}
	defer project.Files.Close()
	names, documentsErr := project.Documents(nil)
	replayed, replayErr := replay.Run(lessons...)
	if err := cmp.Or(replayErr, documentsErr); err != nil {
		return nil, err
	}
	past, asked := project.Past(lessons, names), project.AskedOf(lessons, names)
	r := &Report{DocumentsSeen: len(names), Notices: append([]string{}, slices.Concat(snapshot.Notices, past.Notices, replayed.Notices)...)}
	if s.Personal {
		r.Notices = append(r.Notices, "no multidim.toml was found here, so these are your personal lessons; name a team's store with --repo")
	}
	r.Lessons = slice.Map(lessons, func(l *lesson.Lesson) *Usage {
		answers := slice.Map(past.To(l), func(a answer.Answer) PastAnswer {
			a.Path = project.ShownFromTop(a.Path)
			return PastAnswer{a, answer.DoesNotApply(a.Text)}
		})
		return &Usage{ID: l.ID, Statement: l.Statement, Question: l.Question, Advice: l.Advice, Source: l.Source, Owner: l.Owner,
			Retired: !l.Active, Documents: append([]string{}, asked[l]...), Answers: answers, Flags: []Flag{}, Mends: []Mend{}, Lesson: l}
	})
	r.addCommits(replayed)
	err = r.addFlags(replay, project)
	slices.SortStableFunc(r.Lessons, func(a, b *Usage) int {
		flaggedFirst := min(len(b.Flags), 1) - min(len(a.Flags), 1)
		return cmp.Or(flaggedFirst, len(b.Commits)+len(b.Documents)-len(a.Commits)-len(a.Documents), strings.Compare(a.ID, b.ID))
	})
	return r, err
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
