package server

import (
	"context"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/recall"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/value"
)

var learnTool = tool{
	name:   "multidim_learn",
	title:  "Commit a lesson",
	effect: replaces,
	description: "Call this after a mistake that cost something and could recur, or when the user asks you to remember a lesson. " +
		"It makes one git commit, and then work that sets the trap off must answer it, so keep it narrow: a line pattern is fairer than a trigger. " +
		"Fields that you leave out keep their values. Never include a secret.",
	schema: `{"type":"object","required":["context"],"properties":{
"context":{"type":"string","description":"The domain to file it under: one from multidim_contexts, or a new name such as databases."},
"description":{"type":"string","description":"What the context is for."},
"keywords":{"type":"array","items":{"type":"string"},"description":"More words that send a subject to this context. A trap needs none."},
"axes":{"type":"array","description":"The context's directions to look from, merged by name.","items":{"type":"object","required":["name"],"properties":{
 "name":{"type":"string","description":"A word or two."},
 "question":{"type":"string","description":"One whose answer could change a decision."},
 "sublenses":{"type":"array","items":{"type":"string"},"description":"About three narrower questions."}}}},
"traps":{"type":"array","description":"Lessons. A new one needs statement and one of paths, a line pattern, commands, or triggers with mandatory_question. A list replaces the trap's own.","items":{"type":"object","properties":{
 "statement":{"type":"string","description":"What happened and what it cost, in one sentence."},
 "mandatory_question":{"type":"string","description":"What would have prevented it. Ask for a fact (when, which, how long), not a yes."},
 "triggers":{"type":"array","items":{"type":"string"},"description":"Words in risky tasks and documents, never code. Any English form matches; =word only that one."},
 "paths":{"type":"array","items":{"type":"string"},"description":"Globs such as *.tf or !**/examples/**. Alone, any change to such a file fires."},
 "adds":{"type":"array","items":{"type":"string"},"description":"Go regexps for a line that is risky to add."},
 "removes":{"type":"array","items":{"type":"string"},"description":"The same, to remove."},
 "touches":{"type":"array","items":{"type":"string"},"description":"The same, to add, edit or remove."},
 "commands":{"type":"array","items":{"type":"string"},"description":"A program with its risky arguments: git push --force."},
 "advice":{"type":"string","description":"What to do instead."},
 "evidence":{"type":"array","items":{"type":"string","enum":["figure","file","link"]},"description":"An answer must hold one of these."},
 "owner":{"type":"string","description":"Who to ask."},
 "caused_by":{"type":"string","description":"The commit that caused it. The trap must fire on it."},
 "trap_id":{"type":"string","description":"A short name, or the id of the trap to update."},
 "severity":{"type":"string","enum":["high","medium","low"],"description":"Default medium. Low only warns."},
 "active":{"type":"boolean","description":"false retires the trap."},
 "source":{"type":"string","description":"Such as a postmortem."},
 "fires_on":{"type":"array","items":{"type":"string"},"description":"Example subjects, lines or commands that must set it off."},
 "quiet_on":{"type":"array","items":{"type":"string"},"description":"Examples that must not."}}}},
"dry_run":{"type":"boolean","description":"Say which past commits and documents it would question, and write nothing."},
"personal":{"type":"boolean","description":"Use the user's own store: a reminder in every repository, never a check."},
"branch":{"type":"string","description":"Commit to this branch, for a pull request, and leave the checkout alone."}}}`,
	read: func(s *Server, args *value.Reader) work {
		o, lesson := recall.ReadLearnOptions(args), catalog.ReadLesson(args)
		o.Dir = s.Dir
		return func(ctx context.Context) (reply, error) {
			target, err := s.storeFor(o.Personal)
			if err != nil {
				return reply{}, err
			}
			learned, err := recall.Learn(ctx, target, lesson, o)
			if err != nil {
				return reply{}, err
			}
			learned.Written = boundedWrite(learned.Written)
			written := render.Learned(learned) // with the true counts
			for i, trial := range learned.Trials {
				learned.Trials[i].Commits, learned.Trials[i].Documents = fitting(trial.Commits, replyBudget/4), fitting(trial.Documents, replyBudget/4)
			}
			learned.Trials = fitting(learned.Trials, replyBudget)
			notices := boundedNotices(learned.Notices)
			learned.Notices = []string{} // the reply puts them back, with the store's
			return reply{written, learned, notices}, nil
		}
	},
}
