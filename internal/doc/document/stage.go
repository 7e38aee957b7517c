package document

import (
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// A stage is how far a record has come.
type stage int

const (
	unknown stage = iota
	open
	settled
	closed
)

// The words of a status, in English, German, French, Spanish, Portuguese, Russian, Japanese, Chinese and Korean.
// Each counts only in this very form: a record that "supersedes" another, or awaits "approval", has neither status.
var (
	openWords = wordSet(`draft, proposed, pending, wip, in review, under review, reopened, entwurf, vorgeschlagen, brouillon, proposé, proposée,
borrador, propuesto, propuesta, rascunho, proposto, proposta, черновик, предложено, 下書き, 提案, 草案, 草稿, 提议, 초안, 제안`)
	settledWords = wordSet(`accepted, approved, adopted, agreed, decided, final, implemented, reinstated, akzeptiert, angenommen, genehmigt,
beschlossen, accepté, acceptée, approuvé, approuvée, aceptado, aceptada, aprobado, aprobada, aceito, aceita, aprovado, aprovada,
принято, принят, принята, утверждено, 承認, 採用, 採択, 接受, 批准, 采纳, 通过, 승인, 채택, 수락`)
	closedWords = wordSet(`superseded, superceded, replaced, rejected, declined, deprecated, obsolete, obsoleted, withdrawn, abandoned, retired,
cancelled, canceled, abgelehnt, verworfen, abgelöst, veraltet, überholt, obsolet, zurückgezogen, rejeté, rejetée, refusé, refusée,
remplacée, obsolète, déprécié, dépréciée, retiré, retirée, abandonné, abandonnée, caduc, rechazado, rechazada, reemplazado, reemplazada,
sustituido, sustituida, obsoleto, obsoleta, retirado, retirada, descartado, descartada, deprecado, deprecada, rejeitado, rejeitada,
substituído, substituída, descontinuado, descontinuada, depreciado, depreciada, отклонено, отклонён, отклонена, заменено, заменён,
заменена, устарело, устарел, устарела, устаревший, отозвано, отозван, отозвана, отменено, отменён, отменена, 却下, 棄却, 不採用, 廃止, 非推奨,
取り下げ, 撤回, 置き換え済, 置換済, により置き換え, によって置き換え, に置き換えられ, により廃止, 拒绝, 拒絕, 否决, 驳回, 废弃, 廢棄, 弃用, 棄用,
废止, 过时, 被取代, 被替代, 被替换, 已取代, 已替代, 거부, 거절, 기각, 반려, 폐기, 철회, 대체됨, 로대체, 으로대체, 에의해대체, 사용중단`)

	// eitherWayWords mean "superseded" alone or before a byWord, and "supersedes" before anything else.
	eitherWayWords = wordSet("ersetzt, remplacé")
	byWords        = wordSet("by, durch, von, am, par, le, por")

	// leadIns may stand before the status: "This record is now superseded".
	leadIns = wordSet("this, the, adr, rfc, record, decision, proposal, document, status, is, was, has, been, now, currently, still, then, later, but, and, since, x")

	// hedges say that a status is not reached yet, or not by the whole record: "accepted once Ann signs".
	hedges         = wordSet("if, once, when, unless, until, part, parts, partly, partially, teilweise, partiellement, parcialmente, частично")
	unspacedHedges = wordSet("予定, 待ち, 一部, 部分, 예정, 대기, 일부")
	nothing        = wordSet("none, n a, na, nothing, no, tbd")
)

var (
	emojiName = text.LazyRegexp(`:[a-z0-9_+-]+:`)
	clauseEnd = text.LazyRegexp(`[,;:()|/→、。\n]|[-=]+>|[.!](?: |$)| [-–—]+ | (?:and|but|then|or) `)
	choices   = text.LazyRegexp(`[|/,]| or `)

	// reference is a record's number and title, whose words are no status: "Supersedes 3. Rejected payments".
	reference = text.LazyRegexp(`(\pL [\pL-]*\d{1,4})[.:] [^,;\n]*?( and \pL+ by |[,;\n]|$)`)
)

// A clause is the folded words of one part of a status, from the first that says something.
type clause []string

func clausesOf(status string) (clauses []clause) {
	status = emojiName().ReplaceAllString(text.Fold(text.Clip(status, maxStatusEntries*maxStatus)), " ")
	status = strings.NewReplacer("n/a", "none", "by:", "by").Replace(status)
	status = reference().ReplaceAllStringFunc(status, func(found string) string {
		m := reference().FindStringSubmatch(found)
		if rest := strings.TrimSuffix(found[len(m[1])+2:], m[2]); len(clauseFrom(rest)) == 1 || strings.Contains(rest, " by ") {
			return found // "Accepted in 2024. Superseded by 7"
		}
		return m[1] + m[2]
	})
	for _, part := range clauseEnd().Split(status, -1) {
		if c := clauseFrom(part); len(c) > 0 {
			clauses = append(clauses, c)
		}
	}
	return clauses
}

func clauseFrom(folded string) clause {
	c := strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for len(c) > 0 && (slices.Contains(leadIns(), c[0]) || !strings.ContainsFunc(c[0], unicode.IsLetter)) {
		c = c[1:]
	}
	return c
}

// stage is what the clause begins with.
func (c clause) stage() stage {
	said := strings.Join(c, " ") + " "
	// Scripts without spaces put the other record's id in the middle of the phrase.
	unspaced := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			return r
		}
		return -1
	}, said)
	begins := func(list vocabulary) bool {
		return slices.ContainsFunc(list(), func(w string) bool {
			return strings.HasPrefix(said, w+" ") || strings.HasPrefix(unspaced, w) || strings.HasPrefix(unspaced, "已"+w)
		})
	}
	isHedged := slices.ContainsFunc(c, func(w string) bool { return slices.Contains(hedges(), w) }) ||
		slices.ContainsFunc(unspacedHedges(), func(w string) bool { return strings.Contains(unspaced, w) })
	// "Superseded by: none" is a field that is not filled in.
	isUnfilled := len(c) > 1 && c[1] == "by" && (len(c) == 2 || slices.Contains(nothing(), c[2])) ||
		len(c) == 2 && slices.Contains(nothing(), c[1])
	switch {
	case begins(openWords):
		return open
	case isHedged || isUnfilled:
		return unknown
	case begins(closedWords), begins(eitherWayWords) && (len(c) == 1 || slices.Contains(byWords(), c[1])):
		return closed
	case begins(settledWords):
		return settled
	}
	return unknown
}

// decisive returns the place of the clause that says how the record stands today, or -1.
// That is the last that has a stage, but a note on who proposed it reopens nothing.
func decisive(clauses []clause) int {
	best := -1
	for i, c := range clauses {
		switch s := c.stage(); {
		case s == unknown, best >= 0 && s == open && c[0] != "reopened":
		case best >= 0 && s == settled && clauses[best].namesSuccessor():
		case best >= 0 && s == closed && !c.isAboutTheRecord():
		default:
			best = i
		}
	}
	return best
}

func (c clause) namesSuccessor() bool {
	return c.stage() == closed && len(c) > 2 && slices.Contains(byWords(), c[1])
}

func namesSuccessor(status string) bool {
	return slices.ContainsFunc(clausesOf(status), clause.namesSuccessor)
}

var circumstances = wordSet("on, in, as, since, at, because, due")

// isAboutTheRecord tells "rejected in May" from "rejected options are below" and "replaced ADR 3".
func (c clause) isAboutTheRecord() bool {
	return len(c) == 1 || !text.IsASCII(c[0]) || !strings.ContainsFunc(c[1], unicode.IsLetter) && c[0] != "replaced" ||
		slices.Contains(byWords(), c[1]) || slices.Contains(circumstances(), c[1])
}

// isMenu reports whether the entries are a template's choices, none of them picked: "proposed | accepted | rejected".
func isMenu(entries []string) bool {
	const fewestChoices = 3 // two may be a history: "Accepted, superseded"
	bare := 0
	for _, entry := range entries {
		clauses := clausesOf(entry)
		isOneWord := len(clauses) == 1 && len(clauses[0]) == 1
		if isOneWord && clauses[0].stage() != unknown && !strings.ContainsFunc(entry, unicode.IsDigit) {
			bare++
		}
	}
	return bare >= fewestChoices
}

func stageOf(status string) stage {
	clauses := clausesOf(status)
	if at := decisive(clauses); at >= 0 && (at == 0 && len(clauses) == 1 || !isMenu(choices().Split(status, -1))) {
		return clauses[at].stage()
	}
	return unknown
}

// IsClosed reports whether the record is superseded, rejected, deprecated or withdrawn. One that supersedes another is not.
func (d *Document) IsClosed() bool { return d.Status != "" && stageOf(d.Status) == closed }

// HasStatus reports whether the document's status is one of these. "Draft 2" and
// "Draft, awaiting approval" are drafts; "Draft, then accepted" is not.
func (d *Document) HasStatus(statuses []string) bool {
	if len(statuses) == 0 {
		return false
	}
	clauses := clausesOf(d.Status)
	if at := decisive(clauses); at > 0 && (clauses[at].stage() != open || clauses[0].stage() != unknown) {
		clauses = clauses[at:]
	}
	have := strings.Join(words.Stems(strings.Join(slices.Concat(clauses...), " ")), " ") + " "
	return slices.ContainsFunc(statuses, func(status string) bool {
		want := words.Stems(strings.Join(slices.Concat(clausesOf(status)...), " "))
		return len(want) > 0 && strings.HasPrefix(have, strings.Join(want, " ")+" ")
	})
}
