package server

import (
	"context"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/value"
)

var revertTool = tool{
	name:   "multidim_revert",
	title:  "Undo a learn",
	effect: replaces,
	description: "Call this when a learn was a mistake. It adds a commit that undoes what that commit did to the store, and keeps everything learned since. " +
		"For a lesson that was right and no longer applies, retire it with multidim_learn instead.",
	schema: `{"type":"object","required":["commit"],"properties":{
"commit":{"type":"string","description":"The commit's hash, from the reply of multidim_learn or from multidim_history."},
"trap_id":{"type":"string","description":"Undo only this lesson."}}}`,
	read: func(s *Server, args *value.Reader) work {
		commit, id := args.Required("commit"), args.String("trap_id")
		return func(ctx context.Context) (reply, error) {
			written, err := s.Store.Revert(ctx, commit, id)
			return reply{text: render.Reverted(written), data: boundedWrite(written)}, err
		}
	},
}
