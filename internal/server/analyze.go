package server

import (
	"cmp"
	"context"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/value"
)

var analyzeTool = tool{
	name:  "multidim_analyze",
	title: "Get a thinking frame",
	description: "Call this before you decide, design, review or change something that would be costly to get wrong. " +
		"It returns a frame: questions to think with, the team's lessons (traps) that apply to the subject, and the sections to fill in. " +
		"It does not analyse anything itself. Fill the frame in, then call multidim_validate.",
	schema: `{"type":"object","required":["subject"],"properties":{
"subject":{"type":"string","description":"What is to be thought through, in a sentence or two. Name the systems and the kind of change: lessons fire on these words."},
"context":{"type":"string","description":"Forces a context, such as decision or code_review. Leave it out to have the subject's keywords choose."},
"depth":{"type":"string","enum":["core","deep","full"],"description":"core: five sections, for a choice that is easy to undo. deep (default): adds a falsification test, risks and a premortem. full: a test for every hypothesis, and a targeted recursion."},
"format":{"type":"string","enum":["text","v2","markdown"],"description":"text (default): a grid to read. v2: the frame as JSON, with each section's schema. markdown: a document to fill in, save and give to multidim_check."}}}`,
	read: func(s *Server, args *value.Reader) work {
		request := frame.Request{Context: args.String("context"), Depth: cmp.Or(analysis.Depth(args.Choice("depth", analysis.Depths...)), analysis.Deep)}
		format := args.Choice("format", "text", "v2", "markdown")
		args.Required("subject")
		request.Subject = args.String("subject") // as it was asked, padding and all
		return func(context.Context) (reply, error) { return s.analyze(request, format) }
	},
}

func (s *Server) analyze(request frame.Request, format string) (reply, error) {
	framed, err := s.framer.Frame(s.Store, s.personal, s.Dir, request)
	switch {
	case err != nil:
		return reply{}, err
	case format == "v2":
		return reply{data: framed.Frame, notices: framed.Notices}, nil
	case format == "markdown":
		return reply{text: framed.Markdown(), notices: framed.Notices}, nil
	}
	return reply{text: framed.Grid(), notices: framed.Notices}, nil
}
