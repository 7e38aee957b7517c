package server

import (
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/recall"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/value"
)

var learnTool = tool{
	name:   "multidim_learn",
	title:  "Commit a lesson",
	writes: true,
	description: "Call this after a mistake that cost something and could recur, or when the user asks you to remember a lesson. " +
		"It makes one git commit, and from then on work that sets the trap off must answer its question, so keep it narrow: a line pattern is fairer than a trigger. The reply says which past commits it would have questioned. " +
		"It also creates or enriches contexts. Fields that you leave out keep their values: {trap_id, active: false} alone retires a trap. Never put a secret in a lesson.",
	schema: `{"type":"object","required":["context"],"properties":{
"context":{"type":"string","description":"The domain that the lesson is filed under: one from multidim_contexts, or a new name of at most four words, such as \"databases\"."},
"description":{"type":"string","description":"What the context is for, in a sentence."},
"keywords":{"type":"array","items":{"type":"string"},"description":"Words that send a subject to this context. They are added to those it has. A trap does not need them."},
"axes":{"type":"array","description":"Directions to look from, merged by name with those the context has.","items":{"type":"object","required":["name"],"properties":{
 "name":{"type":"string","description":"A word or two."},
 "question":{"type":"string","description":"A question whose answer could change a decision."},
 "sublenses":{"type":"array","items":{"type":"string"},"description":"About three narrower ways into the question. They replace the axis's own."}}}},
"traps":{"type":"array","description":"Lessons. A new one needs statement and what sets it off: paths, a line pattern, commands, or triggers with mandatory_question; a known one is found by trap_id, or by the same statement.","items":{"type":"object","properties":{
 "statement":{"type":"string","description":"What happened and what it cost, in one sentence."},
 "mandatory_question":{"type":"string","description":"The question that would have prevented it. Ask for a fact (when, which, how long), not for a yes."},
 "triggers":{"type":"array","items":{"type":"string"},"description":"Words or phrases that the risky subjects hold and others do not. Any English form matches; \"=versioning\" matches that form only. They replace the trap's own."},
 "paths":{"type":"array","items":{"type":"string"},"description":"Globs such as *.tf or !**/examples/**. Alone, any change to such a file fires."},
 "adds":{"type":"array","items":{"type":"string"},"description":"Go regexps for a line that is risky to add."},
 "removes":{"type":"array","items":{"type":"string"},"description":"The same, to remove."},
 "touches":{"type":"array","items":{"type":"string"},"description":"The same, to add, edit or remove."},
 "commands":{"type":"array","items":{"type":"string"},"description":"A program with its risky arguments: git push --force."},
 "advice":{"type":"string","description":"What to do instead."},
 "evidence":{"type":"array","items":{"type":"string","enum":["figure","file","link"]},"description":"An answer must hold one of these."},
 "owner":{"type":"string","description":"Who to ask."},
 "caused_by":{"type":"string","description":"The commit that caused it. The trap must fire on it."},
 "trap_id":{"type":"string","description":"A short name such as billing-cutover, or the id of the trap to update. By default it is made from the statement."},
 "severity":{"type":"string","enum":["high","medium","low"],"description":"Default medium. An unanswered low trap only warns; high ones are asked first."},
 "active":{"type":"boolean","description":"false retires the trap: it is kept and no longer asked."},
 "source":{"type":"string","description":"Where the lesson comes from, such as a postmortem."},
 "fires_on":{"type":"array","items":{"type":"string"},"description":"Example subjects, lines or commands that must set the trap off. They are tested before it is saved."},
 "quiet_on":{"type":"array","items":{"type":"string"},"description":"Examples that must not."}}}},
"dry_run":{"type":"boolean","description":"Try it on history and the documents, and write nothing."},
"branch":{"type":"string","description":"Commit to this branch, for a pull request of its own, and leave the checkout alone. The lesson applies here once it is merged."}}}`,
	read: func(s *Server, args *value.Reader) func() (reply, error) {
		o, lesson := recall.ReadLearnOptions(args), catalog.ReadLesson(args)
		o.Dir = s.Dir
		return func() (reply, error) {
			learned, err := recall.Learn(s.Store, lesson, o)
			if err != nil {
				return reply{}, err
			}
			learned.Written = boundedWrite(learned.Written)
			written := report.Learned(learned) // with the true counts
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
