package document_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/testkit"
)

func underStatus(status string) string {
	return strings.Replace(record("Use PostgreSQL."), "## Context", "## Status\n\n"+status+"\n\n## Context", 1)
}

func atTop(fields string) string {
	return strings.Replace(record("Use PostgreSQL."), "## Context", fields+"\n\n## Context", 1)
}

func TestAStatusIsReadAsPeopleWriteIt(t *testing.T) {
	for want, contents := range map[bool][]string{
		true: {
			underStatus("Proposed, awaiting approval"), underStatus("Proposed (not yet accepted)"), underStatus("Draft - to be approved by Ann"),
			underStatus("Proposed; accepted once Ann signs"), underStatus("2026-01-02: Proposed"), underStatus("Currently proposed"),
			underStatus("Draft 2"), underStatus("In review until it is approved"), underStatus("- [x] Draft\n- [ ] Accepted"),
			underStatus("- [ ] Accepted\n- [X] Proposed\n- [ ] Rejected"), underStatus("Proposed\n\nApproved by: none"),
			underStatus("- Rejected 2024-03-01\n- Proposed 2026-01-02"), underStatus("| Status | Date |\n|--|--|\n| Draft | 2026-01-02 |"),
			atTop("| Date | **Status** |\n|:--|:--|\n| 2026-01-02 | Proposed |"), atTop("Author | Status | Date\n--|--|--\nAnn | Draft | today"),
			atTop("| Status | Proposed |\n|--|--|\n| Date | 2026-01-02 |"), atTop("| Field | Value |\n|--|--|\n| Status | Draft |"),
			atTop("| ID | Status |\n|--|--|\n| | Draft |"), atTop("Date: today | Status: Draft | Author: Ann"),
			atTop("<table>\n<tr><th>Date</th><th><b>Status</b></th></tr>\n<tr><td>today</td><td>Draft</td></tr>\n</table>"),
			atTop("Status — Draft"), atTop("Status: [x] Draft [ ] Accepted"), underStatus("- ✅ Draft\n- ⬜ Accepted"), underStatus("(x) Draft\n( ) Accepted"),
			atTop("Status: <s>Accepted</s> Draft"), atTop("| Date | today | Status | Draft |\n|-|-|-|-|\n| Owner | Ann | Team | Web |"),
			atTop("Status:\n\n- [ ] Accepted\n- [x] Draft"), atTop("**Status**: Draft"), "---\nstate: draft\n---\n" + record("Stay."),
		},
		false: {
			underStatus("- [ ] Draft\n- [x] Accepted"), underStatus("- [ ] Draft\n- [ ] Accepted"), underStatus("- [x] Draft\n- [x] Accepted"),
			underStatus("☐ Draft\n☑ Accepted"), underStatus("Draft, then accepted"), underStatus("Draft → Final"), underStatus("Not a draft"),
			underStatus("- Draft: 2025-01-02\n- Accepted: 2025-02-03"), underStatus("Proposed\n\nAccepted on 3 May"), underStatus("~~Draft~~\n\nAccepted"),
			underStatus("Accepted\n\nProposed by Ann"), underStatus("Draft | Accepted | Rejected"), underStatus("Proposed, and rejected in May"),
			underStatus("| Date | Status |\n|--|--|\n| 2025-01-02 | Draft |\n| 2025-02-03 | Accepted |"),
			atTop("| Status | Previous |\n|--|--|\n| Accepted | Draft |"), atTop("Order status: draft"), atTop("```\nStatus: draft\n```"),
			atTop("Status: <del>Draft</del> Accepted"), atTop("Status: [ ] Draft [x] Accepted"),
			record("Stay.") + "\n## Status quo\n\nDraft invoices are lost.\n",
		},
	} {
		for _, content := range contents {
			testkit.Equal(t, content, read(t, content).HasStatus([]string{"draft", "proposed", "in review"}), want)
		}
	}
}

func TestARecordIsClosedOnlyByItsOwnStatus(t *testing.T) {
	for want, statuses := range map[bool][]string{
		true: {
			"Superseded", "❌ Rejected", "DEPRECATED (2025)", "Withdrawn by the author", "Superseded by [7. Accepted payments](7.md)",
			"Accepted, superseded by ADR-7", "Accepted\n\nSuperseded by [7. Caches](7.md)", "Superseded by 7\n\nAccepted in 2020", "~~Accepted~~ Deprecated",
			"Accepted in 2024. Superseded by 7", "This record has been superseded.", "- [ ] Accepted\n- [x] Rejected", "Rejected in favour of 4",
			"Abgelehnt", "Ersetzt durch ADR-7", "Remplacé par 7", "Rejetée", "Reemplazado por 7", "Substituído por 7", "Отклонён", "Заменено на 7",
			"廃止", "ADR-7により置き換え", "已废弃", "已被 ADR-7 取代", "폐기됨", "ADR-7로 대체됨",
		},
		false: {
			"Accepted", "Accepted, supersedes 3", "Accepted\n\nSupersedes [3. Rejected payments](3.md)", "Accepted (option B was rejected)",
			"Accepted; replaces the deprecated ADR 3", "Accepted, replaced ADR 3", "Partly superseded", "Superseded in part by 7", "Not rejected",
			"Accepted\n\nSuperseded by: N/A", "Accepted\n\nSuperseded by: -", "Accepted\n\nRejected options are listed below.", "Rejected, then accepted",
			"proposed | accepted | rejected | superseded by ADR-0123", "- Proposed\n- Accepted\n- Deprecated", "- [x] Accepted\n- [ ] Rejected",
			"Proposed; to be withdrawn if the trial fails", "~~Rejected~~ Proposed", "Rejected, reopened in May",
			"Akzeptiert, ersetzt ADR-3", "Accepté, remplace 3", "Aceptado, reemplaza a 3", "Принято, заменяет 3", "承認済み（ADR-3を廃止）", "廃止予定",
			"已接受，取代 ADR-3", "승인됨 (ADR-3 대체)",
		},
	} {
		for _, status := range statuses {
			testkit.Equal(t, status, read(t, underStatus(status)).IsClosed(), want)
		}
	}
	for _, fields := range []string{"## Statut\n\nRejeté", "状态：已拒绝", "- Статус: отозвано"} {
		testkit.Equal(t, fields, read(t, atTop(fields)).IsClosed(), true)
	}
}

func TestTheTitleIsFoundBesideAnID(t *testing.T) {
	for _, opening := range []string{
		"# ADR-001\n\n## Title\n\nWeekend cutover", "# Title\n\nWeekend cutover", "## 1. Title\n\nWeekend cutover", "# 0001\n\n**Title:** Weekend cutover",
		"# ADR 1\n\n- Date: today\n- Title: Weekend cutover", "# Architecture Decision Record\n\n## Title: Weekend cutover", "# ADR-001\n\n## Titel\n\nWeekend cutover",
		"# ADR-001\n\n| Field | Value |\n|--|--|\n| Title | Weekend cutover |", "# ADR-001\n\n| Title | Date |\n|--|--|\n| Weekend cutover | today |",
		"# ADR-001\n\n| Title | Weekend cutover |\n|-|-|", "# ADR-001\n\n**Subject:** Weekend cutover", "# ADR-001\n\n## Name\n\nWeekend cutover",
		"## Table of contents\n\n- Context\n\n# Weekend cutover", "# ADR-001\n\n## Weekend cutover", "---\ntitle: ADR-001\n---\n# Weekend cutover", "# Weekend cutover\n\n## Title\n\nAnother",
	} {
		d := read(t, strings.Replace(record("Stay."), "# Billing", opening, 1))
		testkit.Equal(t, opening, d.Claim.Request.Subject, "Weekend cutover")
	}
}

func TestAStatusInATableIsReadInEverySyntax(t *testing.T) {
	for content, name := range map[string]string{
		atTop("| Status | Draft |\n|-|-|"):                                "1.md",
		atTop("| Status: Draft | Date: today |\n|-|-|"):                   "1.md",
		atTop("| Date | [Status](s.md) |\n|-|-|\n| today | Draft |"):      "1.md",
		atTop("| Status | Draft |\n|-|-|\n\n| A | B |\n|-|-|\n| a | b |"): "1.md",
		underStatus("| Draft |\n|-|"):                                     "1.md",

		"= A\n\n[%header,cols=2]\n|===\n|Date\n|Status\n\n|\n|Draft\n|===\n":                       "1.adoc",
		"= A\n\n== Status\n\n* [ ] Accepted\n* [x] Draft\n":                                        "1.adoc",
		"===== ======\nDate  Status\n===== ======\ntoday Draft\n===== ======\n":                    "1.rst",
		"+---+--------+\n| A | Status |\n+===+========+\n|   | Draft  |\n+---+--------+\n":         "1.rst",
		".. list-table::\n   :header-rows: 1\n\n   * - A\n     - Status\n   * - a\n     - Draft\n": "1.rst",
		".. csv-table::\n   :header: Date, Status\n\n   today, Draft\n":                            "1.rst",
	} {
		d, _ := document.Read(name, []byte(content), builtIn)
		testkit.Equal(t, content, d.Status, "Draft")
	}
}

func TestLessonsFireOnATitleBelowABannerOrInTheFilesName(t *testing.T) {
	for _, c := range []struct {
		name, opening string
		want          bool
	}{
		{"1.md", "<h1>Acme</h1>\n\n# Weekend cutover", true},
		{"1-weekend-cutover.md", "# ADR 1", true},
		{"1-weekend-cutover.md", "# Billing", false},
		{"1.md", "# Billing\n\n# Goals\n\nFewer jobs.\n\n# Weekend cutover", false},
	} {
		d, _ := document.Read(c.name, []byte(strings.Replace(record("Stay."), "# Billing", c.opening, 1)), builtIn)
		testkit.Equal(t, c.name+" "+c.opening, strings.Contains(matched(d), "cutover"), c.want)
	}
}
