package render

import (
	"fmt"
	"path"

	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// Scan writes each lesson's matches, and a closing count.
func Scan(s history.Scan, c Colours) string {
	var p page
	for _, l := range s.Lessons {
		matches := slice.Keep(s.Matches, func(m history.Match) bool { return m.ID == l.ID })
		if len(matches) == 0 {
			continue
		}
		p.line("%s: %s", c.paint("1", "lesson "+text.OneLine(l.ID)), l.OnCodeInWords())
		for _, m := range matches {
			p.line("%s", c.paint("1", fmt.Sprintf("%s:%d:", text.OneLine(path.Join(m.Repository, m.Path)), m.Line)))
			p.quote(m.Line-m.LinesAbove, m.Text, c)
		}
		p.line("")
	}
	p.notices("notice", s.Notices)
	if len(s.Lessons) == 0 {
		p.line("No lesson has an `adds` pattern to look for. `multidim learn --adds PATTERN` gives one that.")
	} else {
		p.line("Found %s in %s, for %s.", text.Count(len(s.Matches), "place"), text.Count(s.Files, "file"), text.Count(len(s.Lessons), "lesson"))
	}
	return p.String()
}
