package document_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/testkit"
)

// decisionOf returns what the rules are given of a record's decision.
func decisionOf(t *testing.T, content string) (prose string, exhibits int) {
	t.Helper()
	for _, section := range read(t, content).Analysis(asking).Prose {
		if section.Section != analysis.Synthesis {
			continue
		}
		for p := range section.Paragraphs {
			prose += p.Text
			if p.Exhibit {
				exhibits++
			}
		}
	}
	return prose, exhibits
}

func answered(answer string) string {
	return record("Move.") + "\n## Lessons\n\n### cutover\n\n" + answer + "\n"
}

func TestWhatNoReaderSeesIsNoContent(t *testing.T) {
	for _, hidden := range []string{
		"<div hidden>Rehearsed.</div>",
		"<DIV class='a' HIDDEN=\"\">\n\nRehearsed.\n\n- Rehearsed.\n\n```\nRehearsed\n```\n\n</div>",
		"<div hidden><div>a</div>\n\nRehearsed.\n\n</div>",
		"Soon <span hidden>Rehearsed.</span>",
		"Soon <div hidden>\n\nRehearsed.\n\n</div>",
		"<p style=\"color: red; display: none\">Rehearsed.</p>",
		"<span style='visibility:hidden'>Rehearsed.</span>",
		"<section hidden>Rehearsed.</section>",
		"<script>\nRehearsed.\n\nRehearsed.\n</script>",
		"Soon <script>Rehearsed.</script>",
		"<style>Rehearsed.</style>",
		"<template>\n\nRehearsed.\n\n</template>",
		"<?note Rehearsed. ?>",
		"<![CDATA[ Rehearsed. ]]>",
		"<img hidden src=\"a.png\">",
		"Soon <!-- ![Rehearsed](a.png) -->",
		"[^a]: Rehearsed in May.",
		"Soon\n[^a]: In May,\nRehearsed.\n\n    Rehearsed again.",
		"Soon `[^a]` <!-- [^a] -->\n\n[^a]: Rehearsed in May.",
		"[//]: # (Rehearsed in May.)",
		"[a]: <Rehearsed in May>",
		"[a]:\n  /b\n  \"In May,\n  Rehearsed.\"",
	} {
		prose, exhibits := decisionOf(t, record(hidden))
		if all := prose + answerOf(read(t, answered(hidden))) + matched(read(t, record(hidden))); strings.Contains(all, "Rehearsed") || exhibits > 0 {
			t.Errorf("%q gives %q and %d exhibits", hidden, all, exhibits)
		}
	}
}

func TestWhatAReaderSeesIsContent(t *testing.T) {
	for _, shown := range []string{
		"<div hidden>a</div>\n\nRehearsed.",
		"<div hidden>\n\na\n\n</div>\n\nRehearsed.",
		"<span hidden>a</span> Rehearsed.",
		"Soon <span hidden>a\n\nRehearsed.",
		"<img hidden src=\"a.png\"> Rehearsed.",
		"<div aria-hidden=\"true\" title=\"a hidden cost\" style=\"opacity: 0.5\">Rehearsed.</div>",
		"<details><summary>When</summary>\n\nRehearsed.\n\n</details>",
		"With `<div hidden>` and \\<div hidden>: Rehearsed.",
		"With a <script> tag: Rehearsed.",
		"For <the hidden costs>: Rehearsed.",
		"<!-- <div hidden> -->\n\nRehearsed.",
		"```\n<div hidden>\n```\n\nRehearsed.",
		"See the note[^A].\n\n[^a]: Rehearsed in May.",
		"[^a]: Unused.\n\nRehearsed.",
		"[a]: /b\nRehearsed.",
	} {
		prose, _ := decisionOf(t, record(shown))
		testkit.Contains(t, prose, "Rehearsed")
		testkit.Contains(t, answerOf(read(t, answered(shown))), "Rehearsed")
	}
}

func TestACodeBlockWithOnlyAStandInIsText(t *testing.T) {
	for block, isCode := range map[string]bool{
		"    TBD": false, "```\nTBD\n```": false, "~~~go\n// TODO\n~~~": false, "```\nTODO: write this\n```": false,
		"```\n[TBD]\n```": false, "```\n...\n```": false, "\tN/A": false,
		"    make": true, "```\n{a: b}\n```": true, "```\n+--+\n|  |\n+--+\n```": true, "```\nx = 1\n```": true,
		"```\n// TODO: tune\nworkers = 4\n```": true,
	} {
		_, exhibits := decisionOf(t, record(block))
		testkit.Equal(t, "section "+block, exhibits == 1, isCode)
		testkit.Equal(t, "answer "+block, strings.HasPrefix(answerOf(read(t, answered(block))), "`"), isCode)
	}
}
