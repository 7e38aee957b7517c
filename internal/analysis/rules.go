package analysis

// The forms of an example.
const (
	nativeSections = "markdown" // sections of an otherwise sound native document
	jsonMembers    = "json"     // members of an otherwise sound analysis file
	wholeDocument  = "document" // a Markdown file
	lessonFile     = "trap"     // a lesson's file
	answerFile     = "answer"   // an answer's file
	addedCode      = "code"     // that a change adds
	addedPath      = "path"     // of a sound record that a change adds
)

// Rules describes every code, in alphabetical order. A frame quotes some of these texts, so rewording one
// changes the hashes that people have stored. A test runs the examples. In those, a line
// of three dots stands for the lines that count up between its neighbours.
var Rules = []Rule{{
	Code: AlternativesSimilar, Verdict: Warning, Form: nativeSections,
	When:    "One alternative is another with little added.",
	Fix:     "merge the two, or make one differ in kind",
	Failing: oneAlternative + "\n- A2: Stay on MySQL and add a regional read replica.",
	Passing: `## Alternatives
- A1: Move the reports to BigQuery.
- A2: Move the reports to Snowflake.`,
}, {
	Code: AlternativeDuplicatesAlternative, Verdict: Reject, Form: nativeSections,
	When:    "Two alternatives are the same idea.",
	Fix:     "replace one of them with a different course",
	Failing: soundAlternatives + "\n- A3: Run the finance queries in a warehouse!",
	Passing: soundAlternatives + "\n- A3: Run finance queries in a spreadsheet.",
}, {
	Code: AlternativeDuplicatesPrimary, Verdict: Reject, Form: nativeSections,
	When:    "An alternative is the primary hypothesis again.",
	Fix:     "describe what you would do if the primary hypothesis were wrong",
	Failing: soundHypothesis + "\n\n" + oneAlternative + "\n- A2: Alternatively, PostgreSQL really brings the report latency under ten seconds.",
	Passing: soundHypothesis + "\n\n" + soundAlternatives,
}, {
	Code: AlternativeSimilarToPrimary, Verdict: Warning, Form: nativeSections,
	When:    "An alternative is the primary hypothesis with little added.",
	Fix:     "make it differ in kind, not in detail",
	Failing: soundHypothesis + "\n\n" + oneAlternative + "\n- A2: PostgreSQL brings weekday report latency under ten seconds.",
	Passing: soundHypothesis + "\n\n" + soundAlternatives,
}, {
	Code: AnswerUnused, Verdict: Warning, Form: answerFile,
	When:    "A new answer names code, and none of that sets its lesson off in the change.",
	Fix:     "delete the file if the code was mended, and otherwise run `multidim answer` again",
	Setting: "A new answer to a lesson on `DROP COLUMN`, in a change that adds `ALTER TABLE users DROP COLUMN fax;` to db/0042.sql.",
	Failing: answerAbout + `text = "ALTER TABLE users DROP COLUMN phone;"`,
	Passing: answerAbout + `text = "ALTER TABLE users DROP COLUMN fax;"`,
}, {
	Code: DocumentUnreadable, Verdict: Reject, Form: wholeDocument,
	When: "A file is not text, has broken syntax or front matter, or is past a limit.",
	Fix:  "mend the file, or exclude it under [[documents]] in multidim.toml",
	Failing: `---
title: [Queues
---
` + soundRecord,
	Passing: `---
title: Queues
---
` + soundRecord,
}, {
	Code: DuplicateID, Verdict: Reject, Form: nativeSections,
	When:    "An id is used twice.",
	Fix:     "give each item an id of its own",
	Failing: soundFact + "\n- F1: Billing holds 380 GB.",
	Passing: soundFact + "\n- F2: Billing holds 380 GB.",
}, {
	Code: DuplicateNumber, Verdict: Warning, Form: addedPath,
	When:    "A new record takes a number that the base branch, or another new record, has.",
	Fix:     "rename the record to the next free number",
	Setting: "The path of the new record, when the base branch has docs/adr/0007-queues.md.",
	Failing: "docs/adr/0007-caches.md",
	Passing: "docs/adr/0008-caches.md",
}, {
	Code: EffectMissing, Verdict: Reject, Form: nativeSections,
	When:    "A risk lacks its first-order or second-order effect.",
	Fix:     "say what the risk causes at once, and what that causes in turn",
	Failing: unfinishedRisk,
	Passing: soundRisk,
}, {
	Code: EffectNotText, Verdict: Reject, Form: jsonMembers,
	When: "An effect of a risk is not a string.",
	Fix:  "write the effect as one string",
	Failing: `"second_order_risks": [{"risk_id": "R1", "risk": "The cutover overruns.",
  "first_order_effect": "Charges queue up.", "second_order_effect": ["Support volume doubles."]}]`,
	Passing: `"second_order_risks": [{"risk_id": "R1", "risk": "The cutover overruns.",
  "first_order_effect": "Charges queue up.", "second_order_effect": "Support volume doubles."}]`,
}, {
	Code: FrameStale, Verdict: Warning, Form: jsonMembers,
	When: "The frame in an analysis file is outdated, so today's frame was used.",
	Fix:  "replace the frame with {subject, depth}, which never goes stale",
	Failing: `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep",
  "frame_id": "frame_5d41402abc4b2a76b9719d91"}`,
	Passing: shortFrame,
}, {
	Code: FrameTampered, Verdict: Reject, Form: jsonMembers,
	When: "The whole frame in an analysis file does not match its own hash.",
	Fix:  "replace the frame with {subject, depth}, or with a new one from `multidim analyze --format json`",
	Failing: `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep",
  "required_sections": ["facts"], "frame_hash": "5d41402abc4b2a76b9719d91"}`,
	Passing: shortFrame,
}, {
	Code: GenericDensityHigh, Verdict: Reject, Form: nativeSections,
	When: "Over half of a section's sentences are filler.",
	Fix:  "replace the filler with what is true of this case only: a name, a number, a date",
	Failing: `## Cross-talk
- Tension: There are various trade-offs to consider.
- Blind spot: It depends on the context.`,
	Passing: soundCrossTalk,
}, {
	Code: GenericPhrasePresent, Verdict: Warning, Form: nativeSections,
	When:    "A section has some filler, in half of its sentences or fewer, or is mostly vague.",
	Fix:     "cut the sentence, or make it specific",
	Failing: soundCrossTalk + "\n- Blind spot: Only time will tell.",
	Passing: soundCrossTalk,
}, {
	Code: HypothesisNotFalsifiable, Verdict: Reject, Form: nativeSections,
	When: "A hypothesis that needs a test has none, or one that names nothing to observe.",
	Fix:  "say what you would measure, and which result would prove the hypothesis wrong",
	Failing: `## Hypotheses
- H1: PostgreSQL brings report latency under ten seconds.
  - Falsification test: We will see how it goes.`,
	Passing: soundHypothesis,
}, {
	Code: ItemFieldsMissing, Verdict: Reject, Form: jsonMembers,
	When:    "An item lacks its id or its text.",
	Fix:     "give the item an id and its text",
	Failing: `"facts": [{"statement": "The report takes 41 seconds."}]`,
	Passing: soundFactJSON,
}, {
	Code: NotEnoughAlternatives, Verdict: Reject, Form: nativeSections,
	When:    "There are fewer distinct alternatives than required.",
	Fix:     "add a course that differs in kind; doing nothing counts",
	Setting: "At depth deep, which needs two.",
	Failing: oneAlternative,
	Passing: oneAlternative + "\n- A2: Do nothing.",
}, {
	Code: NoTemplateFits, Verdict: Reject, Form: wholeDocument,
	When: "The headings of a document fit no template.",
	Fix:  "use a template's headings, describe your own under [templates] in multidim.toml, or exclude the file under [[documents]]",
	Failing: `# Queues
## Thoughts
Jobs are lost on restart, so keep them in PostgreSQL.`,
	Passing: "# Queues\n" + soundRecord,
}, {
	Code: OffSubject, Verdict: Warning, Form: jsonMembers,
	When:    "The analysis shares no content word with its subject.",
	Fix:     "check that the analysis belongs to this subject, and name what it is about",
	Setting: "With an analysis of moving billing to PostgreSQL.",
	Failing: `"frame": {"subject": "Which font suits the new logo?", "depth": "deep"}`,
	Passing: shortFrame,
}, {
	Code: PlaceholderText, Verdict: Reject, Form: nativeSections,
	When:    "A required field holds a stand-in: TBD, a label, a pointer elsewhere, a bare None, punctuation or template text.",
	Fix:     "write the content here; if there is none, say why",
	Failing: "## Contradictions\n- C1: None.",
	Passing: "## Contradictions\n- C1: None found: finance and platform signed the same latency target.",
}, {
	Code: PremortemCopiesRisks, Verdict: Reject, Form: nativeSections,
	When: "The premortem is one of the risks again.",
	Fix:  "tell of a failure that the listed risks would not have caught",
	Failing: soundRisk + `

## Premortem
The cutover overruns its two-hour window.`,
	Passing: soundRisk + "\n\n" + soundPremortem,
}, {
	Code: PremortemSimilarToRisks, Verdict: Warning, Form: nativeSections,
	When: "The premortem is one of the risks with little added.",
	Fix:  "tell of a failure that the listed risks would not have caught",
	Failing: soundRisk + `

## Premortem
The cutover overruns its two-hour window on Saturday.`,
	Passing: soundRisk + "\n\n" + soundPremortem,
}, {
	Code: PremortemTooLarge, Verdict: Reject, Form: jsonMembers,
	When: "The premortem has more than 50 entries.",
	Fix:  "tell the likeliest way to fail as one story",
	Failing: `"premortem": {"story": [
"Table 1 was lost.",
...
"Table 51 was lost.",
"We went back to MySQL."]}`,
	Passing: `"premortem": {"story": "Three tables were lost, and we went back to MySQL."}`,
}, {
	Code: SecondOrderRepeatsFirst, Verdict: Reject, Form: nativeSections,
	When:    "A second-order effect is the first-order effect again.",
	Fix:     "ask \"and then what?\" of the first effect: who reacts, and what breaks next",
	Failing: unfinishedRisk + "\n  - Second-order effect: Card charges queue up until writes reopen.",
	Passing: soundRisk,
}, {
	Code: SecondOrderSimilarToFirst, Verdict: Warning, Form: nativeSections,
	When:    "A second-order effect is the first with little added.",
	Fix:     "name what the first effect causes, not more of it",
	Failing: unfinishedRisk + "\n  - Second-order effect: Card charges queue up overnight until writes reopen.",
	Passing: soundRisk,
}, {
	Code: SectionFieldsMissing, Verdict: Reject, Form: nativeSections,
	When:    "A section lacks a required field.",
	Fix:     "add the field and fill it in",
	Failing: "## Cross-talk\n- Tension: The speed of H1 needs an outage that finance forbids.",
	Passing: soundCrossTalk,
}, {
	Code: SectionInvalidType, Verdict: Reject, Form: jsonMembers,
	When:    "A section has the wrong shape.",
	Fix:     "give the section the shape that section_schemas describes",
	Failing: `"facts": "The report takes 41 seconds."`,
	Passing: soundFactJSON,
}, {
	Code: SectionItemNotStructured, Verdict: Reject, Form: jsonMembers,
	When:    "An item of a list is not an object.",
	Fix:     "write each item as an object with its id and its text",
	Failing: `"facts": ["The report takes 41 seconds."]`,
	Passing: soundFactJSON,
}, {
	Code: SectionMissing, Verdict: Reject, Form: nativeSections,
	When:    "A required section is absent or empty.",
	Fix:     "add the section and fill it in",
	Failing: "## Facts\n<!-- What is known? -->",
	Passing: soundFact,
}, {
	Code: StatementNotText, Verdict: Reject, Form: jsonMembers,
	When: "A statement is not a string.",
	Fix:  "write the statement as one string",
	Failing: `"alternatives": [{"alternative_id": "A1", "statement": "Add a read replica."},
  {"alternative_id": "A2", "statement": 3}]`,
	Passing: `"alternatives": [{"alternative_id": "A1", "statement": "Add a read replica."},
  {"alternative_id": "A2", "statement": "Split billing over 3 shards."}]`,
}, {
	Code: StoreInvalid, Verdict: Reject, Form: lessonFile,
	When:    "A file of the store is broken, or a trap fails its own examples.",
	Fix:     "mend the file; `multidim lint` checks it",
	Setting: "In a trap's file.",
	Failing: lessonWithoutTriggers + `
trigger = ["cutover"]`,
	Passing: lessonWithoutTriggers + `
triggers = ["cutover"]`,
}, {
	Code: StoreSuspect, Verdict: Warning, Form: lessonFile,
	When:    "Two lessons are nearly the same, or a trigger reaches many documents.",
	Fix:     "merge the lessons, or narrow the trigger",
	Setting: "In a trap's file, for `multidim lint`.",
	Failing: lessonWithoutTriggers + `
triggers = ["should"]`,
	Passing: lessonWithoutTriggers + `
triggers = ["cutover"]`,
}, {
	Code: SynthesisReferencesUnknownID, Verdict: Reject, Form: jsonMembers,
	When:    "The synthesis cites an id that no complete item or trap has. In its prose, that only warns.",
	Fix:     "cite an id that exists, or add the item",
	Failing: `"synthesis": {"statement": "Add the replica first.", "references": ["Z9"]}`,
	Passing: soundSynthesisJSON,
}, {
	Code: SynthesisWithoutReferences, Verdict: Reject, Form: nativeSections,
	When:    "The synthesis cites no item.",
	Fix:     "cite the ids of the items that the conclusion rests on",
	Failing: "## Synthesis\nTry the replica first.",
	Passing: "## Synthesis\nTry A1 first, and migrate only if H1 survives its trial.",
}, {
	Code: SynthesisWithoutStatement, Verdict: Reject, Form: jsonMembers,
	When:    "The synthesis states no conclusion.",
	Fix:     "say what you conclude or decide",
	Failing: `"synthesis": {"references": ["A1"]}`,
	Passing: soundSynthesisJSON,
}, {
	Code: TextRepeated, Verdict: Reject, Form: nativeSections,
	When: "An item is another item, the subject or one of the frame's questions again.",
	Fix:  "write what belongs in this section, or remove the item",
	Failing: soundFact + `

## Decision criteria
- K1: The revenue report takes 41 seconds at p95.`,
	Passing: soundFact + `

## Decision criteria
- K1: The revenue report takes under ten seconds at p95.`,
}, {
	Code: TooManyAlternatives, Verdict: Reject, Form: nativeSections,
	When: "There are more than 50 alternatives.",
	Fix:  "keep the ones that you would really consider",
	Failing: `## Alternatives
- A1: Shard by column 1.
...
- A51: Shard by column 51.`,
	Passing: soundAlternatives,
}, {
	Code: TooManyHypotheses, Verdict: Reject, Form: nativeSections,
	When:    "There are more hypotheses than the depth allows.",
	Fix:     "keep those that could change the decision, or ask for a deeper frame",
	Setting: "At depth deep, which allows five.",
	Failing: soundHypothesis + `
- H2: Table 2 is scanned whole.
...
- H6: Table 6 is scanned whole.`,
	Passing: soundHypothesis + "\n- H2: Lock waits cause most slow runs.",
}, {
	Code: TooManyItems, Verdict: Reject, Form: nativeSections,
	When: "A section has more than 500 items.",
	Fix:  "keep what bears on the decision, and link to the rest",
	Failing: `## Facts
- F1: Report 1 takes over a minute.
...
- F501: Report 501 takes over a minute.`,
	Passing: "## Facts\n- F1: 501 reports take over a minute.",
}, {
	Code: TooManyRisks, Verdict: Reject, Form: nativeSections,
	When: "There are more than 50 risks.",
	Fix:  "keep the ones that could change the decision",
	Failing: `## Second-order risks
- R1: Table 1 fails to copy.
...
- R51: Table 51 fails to copy.`,
	Passing: soundRisk,
}, {
	Code: TrapRepeated, Verdict: Reject, Form: addedCode,
	When:    "A change makes the mistake that a lesson forbids. For a lesson of low severity, that only warns.",
	Fix:     "change the code, since no answer clears this; if the lesson is wrong, change it first, in a pull request of its own",
	Setting: "With a lesson that forbids `DROP COLUMN`.",
	Failing: "ALTER TABLE users DROP COLUMN fax;",
	Passing: "ALTER TABLE users RENAME COLUMN fax TO unused_fax;",
}, {
	Code: TrapUnanswered, Verdict: Reject, Form: nativeSections,
	When:    "A lesson's question has no real answer. For a trap of low severity, that only warns.",
	Fix:     "answer with the facts of this case, or write \"Does not apply, because ...\"",
	Setting: "With a trap billing-cutover that fires on the subject.",
	Failing: `## Lessons
### billing-cutover: When was the rollback last rehearsed?
Yes, we did.`,
	Passing: `## Lessons
### billing-cutover: When was the rollback last rehearsed?
On 3 May against staging; restoring took 19 minutes.`,
}}

// Parts that the examples of several rules share.
const (
	soundRisk      = unfinishedRisk + "\n  - Second-order effect: Dunning emails go to customers who already paid."
	unfinishedRisk = `## Second-order risks
- R1: The cutover overruns its two-hour window.
  - First-order effect: Card charges queue up until writes reopen.`
	soundAlternatives = oneAlternative + "\n- A2: Run finance queries in the warehouse."
	oneAlternative    = "## Alternatives\n- A1: Stay on MySQL and add a read replica."
	soundHypothesis   = `## Hypotheses
- H1: PostgreSQL brings report latency under ten seconds.
  - Falsification test: Rerun the five heaviest reports; wrong if any exceeds 10 s.`
	soundCrossTalk = `## Cross-talk
- Tension: The speed of H1 needs an outage that finance forbids.
- Blind spot: Nobody on call has operated vacuum.`
	soundFact          = "## Facts\n- F1: The revenue report takes 41 seconds at p95."
	soundFactJSON      = `"facts": [{"fact_id": "F1", "statement": "The report takes 41 seconds."}]`
	soundSynthesisJSON = `"synthesis": {"statement": "Add the replica first.", "references": ["A1"]}`
	soundPremortem     = "## Premortem\nCollation had been merging customer emails, and thousands of accounts split in two."
	soundRecord        = `## Context
Jobs are lost on restart.
## Decision
Keep jobs in PostgreSQL.
## Consequences
Each job costs one more write.`
	lessonWithoutTriggers = `statement = "A cutover without a rehearsed rollback cost four hours."
mandatory_question = "When was the rollback last rehearsed?"`
	answerAbout = "answer = \"No release since 4.2 reads it.\"\n[[covers]]\npath = \"db/0042.sql\"\n"
	shortFrame  = `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep"}`
)
