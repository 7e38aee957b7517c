package server

import (
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/report"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var contextsTool = tool{
	name:  "multidim_contexts",
	title: "List contexts and lessons",
	description: "Call this to see what the store knows: each context with its description, keywords, axes, sub-lenses and traps. " +
		"Use it before multidim_learn, to find the right context and to see whether the lesson is there already.",
	schema: `{"type":"object","properties":{
"context":{"type":"string","description":"List only this context."},
"query":{"type":"string","description":"List only the contexts and traps that hold all of these words."},
"cursor":{"type":"string","description":"The next_cursor of the previous reply, for the next page of the same listing."}}}`,
	read: func(s *Server, args *value.Reader) func() (reply, error) {
		query := catalog.Query{Context: args.String("context"), Words: args.String("query"), Cursor: args.String("cursor"), Budget: replyBudget}
		return func() (reply, error) {
			snapshot, err := s.Store.Snapshot()
			if err != nil {
				return reply{}, err
			}
			listing, err := snapshot.List(query)
			return reply{text: report.Listing(listing) + "\nStore: " + text.OneLine(s.Store.Name()), data: storeListing{s.Store.Root, s.Store.Personal, listing}}, err
		}
	},
}

type storeListing struct {
	Store    string `json:"store"`
	Personal bool   `json:"personal_store"`
	catalog.Listing
}
