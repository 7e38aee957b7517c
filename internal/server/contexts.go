package server

import (
	"context"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var contextsTool = tool{
	name:        "multidim_contexts",
	title:       "List contexts and lessons",
	description: "Call this to list the store's contexts and lessons, as before multidim_learn: to find the right context, and whether the lesson is there already.",
	schema: `{"type":"object","properties":{
"context":{"type":"string","description":"List only this context."},
"query":{"type":"string","description":"List only the contexts and lessons that hold all of these words."},
"personal":{"type":"boolean","description":"List the user's own store."},
"cursor":{"type":"string","description":"The next_cursor of the previous page."}}}`,
	read: func(s *Server, args *value.Reader) work {
		query := catalog.Query{Context: args.String("context"), Words: args.String("query"), Cursor: args.String("cursor"), Budget: replyBudget}
		personal := args.IsTrue("personal")
		return func(context.Context) (reply, error) {
			listed, err := s.storeFor(personal)
			if err != nil {
				return reply{}, err
			}
			snapshot, err := listed.Snapshot()
			if err != nil {
				return reply{}, err
			}
			listing, err := snapshot.List(query)
			return reply{render.Listing(listing) + "\nStore: " + text.OneLine(listed.Name()), storeListing{listed.Root, listed.Personal, listing},
				snapshot.Notices}, err
		}
	},
}

type storeListing struct {
	Store    string `json:"store"`
	Personal bool   `json:"personal_store"`
	catalog.Listing
}
