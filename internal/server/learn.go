package server

import (
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/value"
)

var learnTool = tool{
	name:   "multidim_learn",
	title:  "Commit a lesson",
	writes: true,
	description: "Call this after a mistake that cost something and could recur, or when the user asks you to remember a lesson. " +
		"It makes one git commit, and from then on the trap's question must be answered for every subject that holds one of its triggers, so keep them narrow. " +
		"It also creates or enriches contexts. Fields that you leave out keep their values: {trap_id, active: false} alone retires a trap. Never put a secret in a lesson.",
	schema: `{"type":"object","required":["context"],"properties":{
"context":{"type":"string","description":"The domain that the lesson is filed under: one from multidim_contexts, or a new name of at most four words, such as \"databases\"."},
"description":{"type":"string","description":"What the context is for, in a sentence."},
"keywords":{"type":"array","items":{"type":"string"},"description":"Words that send a subject to this context. They are added to those it has. A trap does not need them."},
"axes":{"type":"array","description":"Directions to look from, merged by name with those the context has.","items":{"type":"object","required":["name"],"properties":{
 "name":{"type":"string","description":"A word or two."},
 "question":{"type":"string","description":"A question whose answer could change a decision."},
 "sublenses":{"type":"array","items":{"type":"string"},"description":"About three narrower ways into the question. They replace the axis's own."}}}},
"traps":{"type":"array","description":"Lessons. A new one needs statement, mandatory_question and triggers; a known one is found by trap_id, or by the same statement.","items":{"type":"object","properties":{
 "statement":{"type":"string","description":"What happened and what it cost, in one sentence."},
 "mandatory_question":{"type":"string","description":"The question that would have prevented it. Ask for a fact (when, which, how long), not for a yes."},
 "triggers":{"type":"array","items":{"type":"string"},"description":"Words or phrases that the risky subjects hold and others do not. Any English form matches; \"=versioning\" matches that form only. They replace the trap's own."},
 "trap_id":{"type":"string","description":"A short name such as billing-cutover, or the id of the trap to update. By default it is made from the statement."},
 "severity":{"type":"string","enum":["high","medium","low"],"description":"Default medium. An unanswered low trap only warns; high ones are asked first."},
 "active":{"type":"boolean","description":"false retires the trap: it is kept and no longer asked."},
 "source":{"type":"string","description":"Where the lesson comes from, such as a postmortem."},
 "fires_on":{"type":"array","items":{"type":"string"},"description":"Example subjects that must set the trap off. They are tested before it is saved."},
 "quiet_on":{"type":"array","items":{"type":"string"},"description":"Example subjects that must not."}}}},
"branch":{"type":"string","description":"Commit to this branch, for a pull request of its own, and leave the checkout alone. The lesson applies here once it is merged."}}}`,
	read: func(s *Server, args *value.Reader) func() (reply, error) {
		branch := strings.TrimSpace(args.String("branch"))
		lesson := catalog.ReadLesson(args)
		return func() (reply, error) {
			learned, err := s.Store.Learn(lesson, branch)
			if err != nil {
				return reply{}, err
			}
			learned.Written = boundedWrite(learned.Written)
			notices := boundedNotices(learned.Notices)
			learned.Notices = []string{} // the reply puts them back, with the store's
			return reply{report.Learned(learned), learned, notices}, nil
		}
	},
}
