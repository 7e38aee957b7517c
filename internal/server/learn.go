package server

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var learnTool = tool{
	name:   "multidim_learn",
	title:  "Commit a lesson",
	effect: replaces,
	description: "Call this after a mistake that cost something and could recur, or when the user asks you to remember a lesson. " +
		"It makes one git commit, and then work that sets the lesson off must answer it, so keep it narrow: a line pattern is fairer than a trigger. " +
		"Fields that you leave out keep their values. Never include a secret.",
	schema: `{"type":"object","required":["context"],"properties":{
"context":{"type":"string","description":"The domain to file it under: one from multidim_contexts, or a new name such as databases."},
"description":{"type":"string","description":"What the context is for."},
"keywords":{"type":"array","items":{"type":"string"},"description":"More words that send a subject to this context. A lesson needs none."},
"axes":{"type":"array","description":"The context's directions to look from, merged by name.","items":{"type":"object","required":["name"],"properties":{
 "name":{"type":"string","description":"A word or two."},
 "question":{"type":"string","description":"One whose answer could change a decision."},
 "sublenses":{"type":"array","items":{"type":"string"},"description":"About three narrower questions."}}}},
"traps":{"type":"array","description":"Lessons. A new one needs statement and one of paths, a line pattern, commands, or triggers with mandatory_question. A list replaces the lesson's own.",
 "items":{"type":"object","properties":{` + keySchemas() + `}}},
"dry_run":{"type":"boolean","description":"Say which past commits and documents it would question, and write nothing."},
"personal":{"type":"boolean","description":"Use the user's own store: a reminder in every repository, never a check."},
"reason":{"type":"string","description":"Why the lesson changes, for the commit."},
"branch":{"type":"string","description":"Commit to this branch, for a pull request, and leave the checkout alone."}}}`,
	read: func(s *Server, args *value.Reader) work {
		o, request := learn.ReadOptions(args), catalog.ReadPiecemeal(args)
		o.Dir = s.Dir
		return func(ctx context.Context) (reply, error) {
			target, err := s.storeFor(o.Personal)
			if err != nil {
				return reply{}, err
			}
			learned, err := learn.Run(ctx, target, request, o)
			if err != nil {
				return reply{}, err
			}
			learned.Written = boundedWrite(learned.Written)
			notices := learned.Notices
			learned.Notices = []string{}                         // the reply puts them back, with the store's
			written := counts(learned) + render.Learned(learned) // before the trials are cut
			for i, trial := range learned.Trials {
				learned.Trials[i].Commits, learned.Trials[i].Documents = fitting(trial.Commits, replyBudget/4), fitting(trial.Documents, replyBudget/4)
				learned.Trials[i].Matches = fitting(trial.Matches, replyBudget/4)
			}
			learned.Trials, learned.Effects = fitting(learned.Trials, replyBudget), fitting(learned.Effects, replyBudget/2)
			return reply{written, learned, notices}, nil
		}
	},
}

// keySchemas describes each key of a lesson, as the members of a JSON object.
func keySchemas() string {
	type schema struct {
		Type        string   `json:"type"`
		Items       *schema  `json:"items,omitempty"`
		Enum        []string `json:"enum,omitempty"`
		Description string   `json:"description,omitempty"`
	}
	return strings.Join(slice.Map(lesson.Keys, func(key lesson.Key) string {
		s := schema{Type: "string", Enum: key.Choices}
		switch key.Field(&lesson.Lesson{}).(type) {
		case *[]string:
			s = schema{Type: "array", Items: new(s)}
		case *bool:
			s.Type = "boolean"
		}
		s.Description = strings.ReplaceAll(key.Doc, "`", "")
		written, _ := json.Marshal(s) // it holds only strings
		return fmt.Sprintf("%q:%s", key.Name, written)
	}), ",")
}

// counts opens the reply as the Python server does, since its clients may read that line.
func counts(l learn.Learned) string {
	verb := "Enriched"
	switch {
	case l.DryRun:
		return ""
	case l.ContextCreated:
		verb = "Created"
	case l.Commit == "":
		verb = "Kept"
	}
	return fmt.Sprintf("%s context %s: %s added; axes: %d added, %d updated; traps: %d added, %d updated, %d refused.\n", verb, text.OneLine(l.Context),
		text.Count(l.KeywordsAdded, "keyword"), l.AxesAdded, l.AxesUpdated, l.LessonsAdded, l.LessonsUpdated, len(l.Refused))
}
