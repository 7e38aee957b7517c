package server

import (
	"cmp"
	"context"
	"strings"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

const usualCommits, maxCommits = 20, 200 // more than maxCommits would not fit in a reply

var historyTool = tool{
	name:        "multidim_history",
	title:       "Show how the lessons changed",
	description: "Call this to learn who added or changed a lesson, when and how, or to find the commit for multidim_revert. It lists commits by meaning, newest first, those made by hand too.",
	schema: `{"type":"object","properties":{
"trap_id":{"type":"string","description":"Only the commits that changed this lesson."},
"context":{"type":"string","description":"Only the commits that changed this context or its lessons."},
"limit":{"type":"integer","minimum":1,"description":"How many commits to list. Default 20."}}}`,
	read: func(s *Server, args *value.Reader) work {
		filter := store.Filter{Lesson: strings.TrimSpace(args.String("trap_id")), Context: strings.TrimSpace(args.String("context")), Limit: min(cmp.Or(args.Int("limit"), usualCommits), maxCommits)}
		return func(context.Context) (reply, error) {
			entries, err := s.Store.History(filter)
			if err != nil {
				return reply{}, err
			}
			for i, e := range entries {
				entries[i].Changes = fitting(e.Changes, replyBudget/4)
				entries[i].ChangesLeft = len(e.Changes) - len(entries[i].Changes)
			}
			shown := fitting(entries, replyBudget)
			r := reply{text: render.History(store.Log{Commits: shown}), data: store.Log{Commits: shown}}
			if len(shown) < len(entries) {
				r.notices = []string{"older commits did not fit in this reply; narrow it with trap_id or context"}
			}
			return r, nil
		}
	},
}
