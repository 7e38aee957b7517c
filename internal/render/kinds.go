package render

import (
	"strings"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/text"
)

// maxOnALine is how many expected headings or paths a line names. All of them are in multidim.toml.
const maxOnALine = 6

// documentsFound says which documents an init found, what it will require of them, and how many would fail.
func documentsFound(r adopt.Result) string {
	var p page
	p.line("Design documents: %d found, %d would fail.", r.Found, r.WouldFail)
	for _, k := range r.Kinds {
		p.line("  %s: %d found, %d would fail (template: %s)", text.OneLine(text.List(k.Paths, maxOnALine)), k.Found, k.Failing, text.OneLine(k.Template))
		switch {
		case len(k.Required) > 0:
			p.line("    required: %s", text.OneLine(strings.Join(k.Required, ", ")))
		case k.Template == catalog.Free:
			p.line("    required: content under any headings, since nine in ten share none")
		default:
			p.line("    required: the sections of whichever template fits")
		}
		if len(k.Expected) > 0 {
			p.line("    expected: %s", text.OneLine(text.List(k.Expected, maxOnALine)))
		}
		if k.Blank != "" {
			p.line("    blank:    %s", text.OneLine(k.Blank))
		}
	}
	switch {
	case !r.Searched && r.Found == 0:
		p.line("`multidim init --documents` looks for them, and learns their template.")
	case !r.Searched:
	case len(r.Kinds) > 0:
		p.line("All of this is in multidim.toml, for you to edit.")
	case r.Found == 0:
		p.line("Found nothing that looks like a design document. If you have some, set `paths` under [[documents]] in multidim.toml, then run `multidim init --documents`.")
	default:
		p.line("Found nothing to add to the settings for them.")
	}
	if r.WouldFail > 0 {
		p.line("`multidim check` shows why. A pull request is never blocked for a fault that was already there.")
	}
	return p.String()
}
