package document

import (
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/text"
)

// numberedOption is a heading such as "Option 2: Redis".
var numberedOption = text.LazyRegexp(`(?i)^\W*(?:option|alternative|solution)\W+(?:\d+|\pL)\b`)

// takeInOptions extends the section of options over the headings of its own level that are its options.
func (m *mapping) takeInOptions() {
	spans := m.spans[analysis.Alternatives]
	if len(spans) == 0 || m.template.Name == catalog.Native {
		return
	}
	options := spans[0]
	options.end = m.endOfOptions(options)
	m.opened[options.head] = options
	apart := slices.DeleteFunc(spans[1:], func(sp span) bool { return sp.start <= options.end })
	m.spans[options.name] = slices.Insert(apart, 0, options)
}

// endOfOptions returns where the last of those headings ends. They are the numbered ones that follow,
// or if the section is empty, any that stand between it and another of the template's sections.
func (m *mapping) endOfOptions(options span) int {
	end, passed := options.end, options.end
	for _, sp := range m.headings {
		switch {
		case sp.start != passed+1 || sp.level != options.level:
			continue
		case numberedOption().MatchString(sp.head.Text()):
			end = sp.end
		case options.start < options.end:
			return end
		case m.opened[sp.head].fit > partial:
			return passed
		}
		passed = sp.end
	}
	return end
}
