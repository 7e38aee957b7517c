package substance

import (
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

const (
	// maxDeferralWords is the length past which a sentence that opens like a promise says more than that.
	maxDeferralWords = 16

	// maxSpecificsPerGap is how many specific words one gap voids. Among more, it is likely a notation.
	maxSpecificsPerGap = 4

	// gapMark stands where a gap named the fact that belongs in it.
	gapMark = "\ufffc"

	slotWords = `(?:x+|y|n+|date|time|duration|name|number|count|amount|owner|person|who|when|environment|result|reason|tbd|todo|placeholder|env|(?:yyyy|dd|mm)(?:[-/.](?:yyyy|dd|mm)){2})`

	// The parts of a promise, around its verb.
	intends  = `(?:(?:(?:we|i|this|it) )?(?:will|needs? to|plan to)|(?:we|i)['’]ll|to)`
	object   = `(?:(?: on| to| about)? (?:this|it|that))?(?: out)?(?: with(?: \pL+){1,3})?`
	sometime = ` (?:later|later on|soon|tomorrow|(?:before|after|once|closer to|prior to|next|in a follow[ -]up)(?: [\pL-]+){0,4})`
)

var (
	// bracketed matches code, and what a template may have left to be filled: {title}, [driver 1], <name>.
	bracketed = text.LazyRegexp("`[^`]*`|" + `(?:^|[\s"'(*_])(?:\{+[^{}]*\}+|\[[^\[\]]*\]|<[\pL][^<>]*>)`)

	// slot matches the bracketed text that surely is a gap.
	slot = text.LazyRegexp(`(?i)[\[{<]+ ?(?:(?:insert|enter|your|fill in|number of|how many|how long)\b[^\d]*|(?:\pL+[ _])?` + slotWords + `|[_?]+) ?[\]}>]+$|` +
		`\{\{ ?\w+ ?\}\}$|(?-i:<[A-Z][A-Z_ -]{2,}>)$`)

	// bareGap matches a gap without brackets, where a date, a name or an amount is due.
	bareGap = text.LazyRegexp(`\b(?:on|by|took|takes) (?:_{3,}|\?{2,}|\[x\]|(?:TBD|XX+|YYYY-MM-DD)\b)`)

	// note matches an author's note to self, to the end of its line and of the lines that continue it.
	note = text.LazyRegexp(`(?m)^[\t *_>/#-]*(?:(?i:todo|tbd|fixme)[*_]*(?: ?[:(—–]| -)|TODO (?:add|ask|check|describe|fill|write)\b).*(?:\n[\t ]*\p{Ll}.*)*`)

	// promise matches a whole sentence that puts the answer off. A verb that real plans use too needs a time, and no object.
	promise = text.LazyRegexp(`(?i)^` + intends + ` (?:(?:follow[ -]up|follow|get back to \pL+|(?:check|confirm) with(?: \pL+){1,3})` + object + `(?:` + sometime + `)?|` +
		`(?:be )?(?:revisit|address|answer|confirm|check|decide|document|update|figure|find|sort|look into|investigate|get to|(?:come|circle) back)(?:e?d)?` + object + sometime + `)\W*$`)

	// routine matches the words that make a standing practice of a promise.
	routine = text.LazyRegexp(`(?i)\b(?:each|every|per)\b`)
)

// withoutGaps takes bracketed text out of s, and reports whether there was any.
// It leaves gapMark for each sure gap.
func withoutGaps(s string) (rest string, found bool) {
	if containsAny(s, "__", "??", "TBD", "XX", "YYYY", "[x]") {
		s = bareGap().ReplaceAllString(s, " "+gapMark)
	}
	if !strings.ContainsAny(s, "{[<") {
		return s, false
	}
	rest = bracketed().ReplaceAllStringFunc(s, func(m string) string {
		if m[0] == '`' || strings.Contains(m, `":`) {
			return m // code or data
		}
		found = true
		tickedBox := strings.HasSuffix(m, "[x]") || strings.TrimPrefix(m, "\n") == "[X]"
		if slot().MatchString(m) && !tickedBox {
			return " " + gapMark
		}
		return " "
	})
	return rest, found
}

// withoutNotes cuts each note to self down to a bare deferral, since its words describe what is still unwritten.
func withoutNotes(s string) string {
	if !containsAny(strings.ToLower(s), "todo", "tbd", "fixme") {
		return s
	}
	return note().ReplaceAllStringFunc(s, func(written string) string {
		if isSpelledOut(abbreviated().FindStringSubmatch(written)) {
			return written
		}
		return "TODO:"
	})
}

// containsAny spares most texts the cost of a regular expression.
func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// isDeferral reports whether the sentence, written as s, only promises an answer.
func (sn *sentence) isDeferral(s string) bool {
	return sn.words <= maxDeferralWords && (sn.opensWith(deferralPhrases()) && !sn.opensWithAbbreviation(s) ||
		promise().MatchString(s) && !routine().MatchString(s))
}

// abbreviated matches a sentence that opens with capitals, perhaps what they stand for, and then its next word.
var abbreviated = text.LazyRegexp(`^\W*(\p{Lu}{3})(?:(?: \(|, (?:meaning|short for|or|that is,?|i\.e\.,?) )([^(),]*)[),])?(?:,? (\p{Ll}+))?`)

// opensWithAbbreviation reports whether the TBD that opens the sentence, written as s, names
// something: it is spelled out, or it is the subject of a verb with a specific object.
func (sn *sentence) opensWithAbbreviation(s string) bool {
	const minSpecifics = 2 // "TBD is fine" has fewer
	m := abbreviated().FindStringSubmatch(s)
	if m == nil {
		return false
	}
	isVerb := strings.HasSuffix(m[3], "s") && !strings.HasSuffix(m[3], "ss") || slices.Contains([]string{"can", "will", "would"}, m[3])
	putsOff := slices.Contains([]string{"as", "needs", "depends", "requires", "awaits", "details"}, m[3]) ||
		strings.Contains(s, "will be")
	return isSpelledOut(m) || isVerb && !putsOff && sn.count(specific) >= minSpecifics
}

// isSpelledOut reports whether a match of abbreviated has the words that its capitals stand for.
func isSpelledOut(m []string) bool {
	if m == nil || strings.HasPrefix(strings.ToLower(m[2]), "to be") {
		return false
	}
	initials := ""
	for _, w := range strings.FieldsFunc(m[2], func(r rune) bool { return !unicode.IsLetter(r) }) {
		initials += string([]rune(w)[0])
	}
	return strings.EqualFold(initials, m[1])
}

// notYet matches the stand-ins that mean "not written yet", unlike "None" and "Not applicable".
var notYet = text.LazyRegexp(`(?i)\b(?:tb[acd]|to ?do|fixme|wip|in progress|placeholder|dummy|sample|foo|blah|xxx+|pending|later|goes here|left blank|offen)\b`)

// Unfinished reports whether s, whose result this is, stands for text that is still to
// be written. "None", a link and filler are hollow too, but their author was done.
func (s Result) Unfinished(written string) bool {
	switch s.StandIn {
	case Punctuation, TemplateText, Gibberish, Deferral:
		return true
	case BareWord, Label:
		return notYet().MatchString(written)
	}
	return false
}

// Dismisses reports whether s is a word such as "None" or "N/A".
func Dismisses(s string) bool {
	r := Classifier{}.Classify(s)
	return r.StandIn == BareWord && r.Blank && !r.Unfinished(s)
}

// isUnfilled reports whether the sentence, written as s, has gaps where its facts belong.
func (sn *sentence) isUnfilled(s string) bool {
	gaps := strings.Count(s, gapMark)
	return gaps > 0 && sn.count(specific) <= gaps*maxSpecificsPerGap
}
