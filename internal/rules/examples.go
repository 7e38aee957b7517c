package rules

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
	trapWithoutTriggers = `statement = "A cutover without a rehearsed rollback cost four hours."
mandatory_question = "When was the rollback last rehearsed?"`
	shortFrame = `"frame": {"subject": "Should we move billing to PostgreSQL?", "depth": "deep"}`
)
