package rules

import "github.com/multidim-go/multidim/internal/analysis"

// These faults are in a file as a whole, so the packages that read files report them.
func init() {
	register(rule{
		code: analysis.DocumentUnreadable,
		when: "A file is not text, has broken syntax or front matter, or is past a limit.",
		fix:  "mend the file, or exclude it under [[documents]] in multidim.toml",
		form: wholeDocument,
		failing: `---
title: [Queues
---
` + soundRecord,
		passing: `---
title: Queues
---
` + soundRecord,
	}, rule{
		code: analysis.NoTemplateFits,
		when: "The headings of a document fit no template.",
		fix:  "use a template's headings, describe your own under [templates] in multidim.toml, or exclude the file under [[documents]]",
		form: wholeDocument,
		failing: `# Queues
## Thoughts
Jobs are lost on restart, so keep them in PostgreSQL.`,
		passing: "# Queues\n" + soundRecord,
	}, rule{
		code: analysis.FrameTampered,
		when: "The whole frame in an analysis file does not match its own hash.",
		fix:  "replace the frame with {subject, depth}, or with a new one from `multidim analyze --format json`",
		form: jsonMembers,
		failing: `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep",
  "required_sections": ["facts"], "frame_hash": "5d41402abc4b2a76b9719d91"}`,
		passing: shortFrame,
	}, rule{
		code: analysis.FrameStale, warns: true,
		when: "The frame in an analysis file is outdated, so today's frame was used.",
		fix:  "replace the frame with {subject, depth}, which never goes stale",
		form: jsonMembers,
		failing: `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep",
  "frame_id": "frame_5d41402abc4b2a76b9719d91"}`,
		passing: shortFrame,
	}, rule{
		code:    analysis.StoreInvalid,
		when:    "A file of the store is broken, or a trap fails its own examples.",
		fix:     "mend the file; `multidim lint` checks it",
		form:    trapFile,
		setting: "In a trap's file.",
		failing: trapWithoutTriggers + `
trigger = ["cutover"]`,
		passing: trapWithoutTriggers + `
triggers = ["cutover"]`,
	}, rule{
		code: analysis.StoreSuspect, warns: true,
		when:    "Two lessons are nearly the same, or a trigger reaches many documents.",
		fix:     "merge the lessons, or narrow the trigger",
		form:    trapFile,
		setting: "In a trap's file, for `multidim lint`.",
		failing: trapWithoutTriggers + `
triggers = ["should"]`,
		passing: trapWithoutTriggers + `
triggers = ["cutover"]`,
	})
}
