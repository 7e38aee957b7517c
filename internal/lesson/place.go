package lesson

import (
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A Place is a statement of code, a trigger in prose, or a command.
type Place struct {
	Path    string `json:"path"`               // from the top of the repository; only code has one
	Line    int    `json:"line"`               // for a removed line, where it was
	EndLine int    `json:"end_line,omitempty"` // of a statement
	Text    string `json:"text,omitempty"`     // the statement's lines, the trigger or the command's pattern; "" for a whole file
	Removed bool   `json:"removed,omitempty"`
	Unread  string `json:"unread,omitempty"` // why the file's lines, or the command, could not be read

	LinesAbove int            `json:"-"` // how many lines of Text stand before Line
	Statement  string         `json:"-"` // on one line, as an answer stores it; "" if it is long or may hold a secret
	Command    string         `json:"-"` // the simple command that matched, as it may be shown
	Digest     pattern.Digest `json:"-"` // of the statement, the whole file or the command; zero if it was not read

	pattern string // that matched
	opening string // the first few bytes of the match
}

// OwnLine returns the line of the text on which the match starts.
func (p Place) OwnLine() string { return strings.Split(p.Text, "\n")[p.LinesAbove] }

// SharesLineWith reports whether two places start on the same line of a file.
func (p Place) SharesLineWith(other Place) bool { return p.Path == other.Path && p.Line == other.Line }

// NotOnLinesOf returns the places on whose lines none of the others starts.
func NotOnLinesOf(places, others []Place) []Place {
	taken := map[Place]bool{}
	for _, p := range others {
		taken[Place{Path: p.Path, Line: p.Line, Removed: p.Removed}] = true
	}
	return slice.Keep(places, func(p Place) bool { return !taken[Place{Path: p.Path, Line: p.Line, Removed: p.Removed}] })
}

// FromMatch returns the text from that line on, or if the line is long, from shortly before the match.
func (p Place) FromMatch() string {
	const near, lead = 70, 30 // bytes
	rest := strings.TrimSpace(strings.SplitN(p.Text, "\n", p.LinesAbove+1)[p.LinesAbove])
	if at := strings.Index(rest, p.opening); at > near {
		return "…" + strings.ToValidUTF8(rest[at-lead:], "")
	}
	return rest
}

// Describe completes "it is set off by …" for places in code. name says what to call the first of them.
func Describe(places []Place, name func(Place) string) string {
	first := places[0]
	cause := name(first)
	switch {
	case first.Unread != "":
		cause = "changing " + cause + ", which could not be read: " + first.Unread
	case first.Text == "" && first.Removed:
		cause = "deleting " + cause
	case first.Text == "":
		cause = "changing " + cause
	case first.Removed:
		cause = "removing " + cause
	}
	if len(places) > 1 {
		cause += " and " + text.Count(len(places)-1, "more place")
	}
	return cause
}
