package recall

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// ReportOptions say what to report on.
type ReportOptions struct {
	Dir      string // the working directory
	Trap     string // "" for every active lesson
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

	Trap    *catalog.Trap `json:"-"`
	Firings []Commit      `json:"-"`
}

// A PastAnswer is an answer in the working tree.
type PastAnswer struct {
	Text          string    `json:"text"`
	Path          string    `json:"path"` // from the working directory
	NotApplicable bool      `json:"not_applicable"`
	Time          time.Time `json:"time,omitzero"`
	Files         []string  `json:"files,omitempty"`
}

// NewReport replays a store's lessons over first-parent history and the documents, and reads the answers.
func NewReport(s *store.Store, o ReportOptions) (*Report, error) {
	snapshot, err := s.Current()
	if err != nil {
		return nil, err
	}
	past := pastOf(s, LearnOptions{Dir: o.Dir, Terminal: o.Terminal})
	if past.store == nil {
		return nil, hint.Errorf("there is no git repository here, so there is no history to report on").Fix("run it in a checkout, or name one with --repo")
	}
	files, err := reportedFiles(snapshot.Catalog, o.Trap)
	if err != nil {
		return nil, err
	}
	project, err := check.Open(check.Options{Store: past.store, Dir: o.Dir})
	if err != nil {
		return nil, err
	}
	defer project.Files.Close()
	r := &Report{Months: []string{}, Lessons: []*Usage{}, Notices: slices.Clone(snapshot.Notices)}
	for _, f := range files {
		r.Lessons = append(r.Lessons, &Usage{ID: f.Trap.ID, Statement: f.Trap.Statement, Question: f.Trap.Question,
			Advice: f.Trap.Advice, Source: f.Trap.Source, Owner: f.Trap.Owner, Retired: !f.Trap.Active,
			Commits: []string{}, Documents: []string{}, Answers: []PastAnswer{}, Flags: []Flag{}, Mends: []Mend{}, Trap: f.Trap})
	}
	if s.Personal {
		r.Notices = append(r.Notices, "no multidim.toml was found here, so these are your personal lessons; name a team's store with --repo")
	}
	past.Commits = o.Commits
	r.addAnswerFiles(project)
	if err := cmp.Or(r.addCommits(past.Replay), r.addDocuments(project, catalog.New(past.Settings, files))); err != nil {
		return nil, err
	}
	err = r.addFlags(past.Replay, project)
	r.Notices = append([]string{}, r.Notices...)
	slices.SortStableFunc(r.Lessons, func(a, b *Usage) int {
		return cmp.Or(min(len(b.Flags), 1)-min(len(a.Flags), 1), len(b.Commits)+len(b.Documents)-len(a.Commits)-len(a.Documents), strings.Compare(a.ID, b.ID))
	})
	return r, err
}

func reportedFiles(c *catalog.Catalog, id string) ([]*catalog.File, error) {
	if id == "" {
		return slice.Keep(c.Files(), func(f *catalog.File) bool { return f.Trap != nil && f.Trap.Active && c.TrapFile(f.Trap.ID) == f }), nil
	}
	if f := c.TrapFile(id); f != nil {
		return []*catalog.File{f}, nil
	}
	return nil, hint.Errorf("no trap has the id %s", text.Quote(id)).Fix("%s", c.SuggestTrap(id))
}

// maxMonths is how far back the counts by month go: as much as one line can show.
const maxMonths = 24

func (r *Report) addCommits(replay Replay) error {
	var matchers []*catalog.Matcher
	for _, u := range r.Lessons {
		if u.Trap.OnCode() {
			matchers = append(matchers, catalog.NewMatcher(u.Trap))
		}
	}
	history, err := replay.Run(matchers)
	r.CommitsSeen, r.Notices = history.Seen, append(r.Notices, history.Notices...)
	monthOf := func(t time.Time) int { return t.UTC().Year()*12 + int(t.UTC().Month()) - 1 }
	first := max(monthOf(history.Oldest), monthOf(history.Newest)-maxMonths+1)
	for month := first; month <= monthOf(history.Newest) && history.Seen > 0; month++ {
		r.Months = append(r.Months, fmt.Sprintf("%04d-%02d", month/12, month%12+1))
	}
	for _, u := range r.Lessons {
		u.Firings, u.ByMonth = history.Fired[u.Trap], make([]int, len(r.Months))
		for _, c := range u.Firings {
			u.Commits = append(u.Commits, c.Hash)
			if i := monthOf(c.Date) - first; i >= 0 {
				u.ByMonth[i]++
			}
		}
	}
	return err
}

func (r *Report) addAnswerFiles(project *check.Project) {
	settings, byFolder := project.Catalog.Settings, map[string]*Usage{}
	for _, u := range r.Lessons {
		byFolder[strings.ToLower(settings.AnswersOf(u.ID))] = u
	}
	for _, f := range slices.Backward(gate.AnswerFiles(project.Files, settings)) {
		if f.Problem != nil {
			r.Notices = append(r.Notices, fmt.Sprintf("this answer is broken, and was left out: %v; %s", f.Problem, f.Problem.Fix))
		} else if u := byFolder[strings.ToLower(path.Dir(f.Name))]; u != nil && f.Text != "" {
			u.Answers = append(u.Answers, PastAnswer{f.Text, project.Shown(f.Name), rules.DoesNotApply(f.Text), f.Time, f.Files})
		}
	}
	for _, u := range r.Lessons {
		slices.SortStableFunc(u.Answers, func(a, b PastAnswer) int { return b.Time.Compare(a.Time) })
	}
}

// addDocuments notes which documents each lesson is asked of, and what any document answers to it.
func (r *Report) addDocuments(project *check.Project, lessons *catalog.Catalog) error {
	names, err := project.Documents(nil)
	r.DocumentsSeen = len(names)
	var documents Documents
	if slices.ContainsFunc(r.Lessons, func(u *Usage) bool { return len(u.Trap.Triggers) > 0 }) {
		documents = TryOnDocuments(lessons, project, names)
	}
	byID, traps := map[string]*Usage{}, make([]frame.Trap, len(r.Lessons))
	for i, u := range r.Lessons {
		u.Documents = append(u.Documents, documents.Asked[u.Trap]...)
		byID[u.ID], traps[i] = u, frame.NewTrap(catalog.Firing{Trap: u.Trap})
	}
	for i, answers := range parallel.Map(len(names), func(i int) []check.Answer { return project.AnswersIn(names[i], traps) }) {
		for _, a := range answers {
			u := byID[a.Trap.ID]
			u.Answers = append(u.Answers, PastAnswer{Text: a.Text, Path: project.Shown(names[i]), NotApplicable: rules.DoesNotApply(a.Text)})
		}
	}
	return err
}
