package rules

import "github.com/multidim-go/multidim/internal/analysis"

// Only a change has a base branch, so package gate reports this one.
func init() {
	register(rule{
		code: analysis.DuplicateNumber, warns: true,
		when:    "A new record takes a number that the base branch, or another new record, has.",
		fix:     "rename the record to the next free number",
		form:    addedPath,
		setting: "The path of the new record, when the base branch has docs/adr/0007-queues.md.",
		failing: "docs/adr/0007-caches.md",
		passing: "docs/adr/0008-caches.md",
	})
}
