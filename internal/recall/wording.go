package recall

import (
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/text"
)

// maxNamed is how many files, patterns or lessons one reminder names before it counts the rest.
const maxNamed = 5

// wouldFire says which edits to the files would set a lesson off.
func wouldFire(trap *catalog.Trap, files []string) string {
	var edits []string
	for _, key := range []struct {
		verb     string
		patterns []string
	}{{"adding", trap.Adds}, {"removing", trap.Removes}, {"adding, editing or removing", trap.Touches}} {
		var shown []string
		for _, pattern := range key.patterns {
			shown = append(shown, "/"+text.Clip(pattern, maxTitle)+"/")
		}
		if len(shown) > 0 {
			edits = append(edits, key.verb+" a line that matches "+text.List(shown, maxNamed))
		}
	}
	names := text.OneLine(text.List(files, maxNamed))
	if len(edits) == 0 {
		return "any change to " + names + " sets it off"
	}
	return "in " + names + ", it is set off by " + strings.Join(edits, ", or by ")
}

// firedAt says where the current change sets a lesson off: at path and line, which for code is the first of the places.
func firedAt(path string, line int, places []check.Place, omitted int) string {
	why := fmt.Sprintf("it is set off at %s:%d", text.OneLine(path), line)
	if len(places) > 0 && places[0].Removed {
		why += " (removed)"
	}
	if more := len(places) + omitted - 1; more > 0 {
		why += " and " + text.Count(more, "more place")
	}
	return why
}

func (a *asking) byAnswerFile(id string) string {
	return fmt.Sprintf("run `%s` or call multidim_answer, and commit the file that it writes", gate.AnswerCommand(id, a.project.Files.FromTop(".")))
}

func byHeading(id string) string {
	return fmt.Sprintf("write it under a heading %s in the document's Lessons section", text.Quote(id))
}

// howToAnswerAhead says how a lesson will have to be answered, once the work is done.
func (a *asking) howToAnswerAhead(trap *catalog.Trap) string {
	var ways []string
	if trap.OnCode() {
		ways = append(ways, "once your edit sets it off, "+a.byAnswerFile(trap.ID))
	} else if len(trap.Commands) > 0 {
		ways = append(ways, "before the command, "+a.byAnswerFile(trap.ID))
	}
	if len(trap.Triggers) > 0 {
		ways = append(ways, "for a design document, "+byHeading(trap.ID))
	}
	return strings.Join(ways, "; ")
}

// howToAnswerNow says how to answer a lesson that the current change sets off, or "" if there is no need.
func (a *asking) howToAnswerNow(l check.Lesson) string {
	switch {
	case l.State != check.Unanswered:
		return ""
	case len(l.Places) > 0:
		return a.byAnswerFile(l.Trap)
	}
	return byHeading(l.Trap) + "; `multidim check --fix` adds the heading"
}
