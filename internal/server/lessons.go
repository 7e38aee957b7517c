package server

import (
	"context"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/value"
)

var lessonsTool = tool{
	name:  "multidim_lessons",
	title: "Get the lessons that apply",
	description: "Call this before you start a task, edit a file or run a risky command. It is cheap: only the lessons that apply, and related past decisions. " +
		"With no arguments: those that the current change sets off, and whether each is answered.",
	schema: `{"type":"object","properties":{
"task":{"type":"string","description":"What you are about to do, in a sentence."},
"paths":{"type":"array","items":{"type":"string"},"description":"Files or folders that you will edit."},
"command":{"type":"string","description":"A shell command that you will run."}}}`,
	read: func(s *Server, args *value.Reader) work {
		work := history.Work{Dir: s.Dir, Task: args.String("task"), Paths: args.Strings("paths"), Commands: []string{args.String("command")}}
		return func(context.Context) (reply, error) {
			applying, err := history.Lessons(s.Store, s.personal, work)
			if err != nil {
				return reply{}, err
			}
			shown := fitting(applying.Lessons, replyBudget)
			applying.Lessons, applying.LessonsOmitted = shown, len(applying.Lessons)-len(shown)
			notices := applying.Notices
			applying.Notices = []string{} // the reply puts them back, with the store's
			return reply{render.Applying(applying), applying, notices}, nil
		}
	},
}
