package server

import (
	"context"
	"slices"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var checkTool = tool{
	name:  "multidim_check",
	title: "Check a design document",
	description: "Call this after you write or edit a design document (an ADR, RFC or KEP in Markdown, or an analysis file), once its decision is written. " +
		"It gives the findings that the pull request would get, with their lines, and the lessons' questions ready to paste. It changes no file.",
	schema: `{"type":"object","properties":{
"path":{"type":"string","description":"A file or folder, from the top of the store. With content, it says where the text would be saved, which decides the settings."},
"content":{"type":"string","description":"The document's text, to check it before it is saved."}}}`,
	read: func(s *Server, args *value.Reader) work {
		path, content := args.String("path"), new(args.String("content"))
		if !args.Has("content") {
			content = nil
		}
		if content == nil && text.Blank(path) {
			args.Fail("path", "is missing", "give path, or content with an optional path")
		}
		return func(context.Context) (reply, error) {
			result, err := check.One(check.Options{Store: s.Store, Dir: s.Dir}, path, content)
			if err != nil {
				return reply{}, err
			}
			return reply{data: boundedCheck(result)}, nil
		}
	},
}

type checked struct {
	*check.Result
	FilesOmitted    int `json:"files_omitted,omitempty"`
	FindingsOmitted int `json:"findings_omitted,omitempty"`
	LessonsOmitted  int `json:"lessons_omitted,omitempty"`
}

// boundedCheck cuts the findings to fit a reply. Files without findings are the first to go.
func boundedCheck(r *check.Result) checked {
	c := checked{Result: r, FilesOmitted: len(r.Files)}
	for i, f := range r.Files {
		r.Files[i].Findings = fitting(f.Findings, replyBudget)
		c.FindingsOmitted += len(f.Findings)
	}
	if len(fitting(r.Files, replyBudget)) < len(r.Files) {
		r.Files = fitting(slices.DeleteFunc(r.Files, func(f check.File) bool { return len(f.Findings) == 0 }), replyBudget)
	}
	for _, f := range r.Files {
		c.FilesOmitted--
		c.FindingsOmitted -= len(f.Findings)
	}
	shown := fitting(r.Lessons, replyBudget/2)
	r.Lessons, c.LessonsOmitted = shown, len(r.Lessons)-len(shown)
	return c
}
