package server

import (
	"context"
	"time"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/value"
)

var answerTool = tool{
	name:   "multidim_answer",
	title:  "Answer a lesson",
	effect: adds,
	description: "Call this when your edit or command has set a lesson off, once you know the facts. It writes the answer to a file, " +
		"which belongs in the same commit; the reviewer reads it. A hollow answer is refused.",
	schema: `{"type":"object","required":["trap_id","answer"],"properties":{
"trap_id":{"type":"string","description":"The lesson's id."},
"answer":{"type":"string","description":"The facts of this change, or \"Does not apply, because ...\"."},
"command":{"type":"string","description":"The held command, as the hook printed it. Leave it out for code."}}}`,
	read: func(s *Server, args *value.Reader) work {
		said := gate.Reply{ID: args.Required("trap_id"), Text: args.Required("answer"), Command: args.String("command"), Time: time.Now()}
		return func(context.Context) (reply, error) {
			o := gate.Options{Options: check.Options{Dir: s.Dir}}
			if !s.Store.Personal {
				o.Dir, o.Repo = s.Store.Root, s.Store.Root
			}
			answered, err := gate.Answer(o, said)
			if err != nil {
				return reply{}, err
			}
			answered.Files = fitting(answered.Files, replyBudget)
			notices := answered.Notices
			answered.Notices = []string{} // the reply puts them back, with the store's
			return reply{render.Answered(answered), answered, notices}, nil
		}
	},
}
