package document

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

//go:embed languages.txt
var languagesFile string

// inEnglish gives the stems of an English heading, by the joined stems of each of its translations.
var inEnglish = sync.OnceValue(func() map[string][]string {
	english := map[string][]string{}
	for line := range strings.Lines(languagesFile) {
		name, translations, ok := strings.Cut(line, " = ")
		if !ok || name[0] == '#' {
			continue
		}
		stems := stemsOf(name)
		for translation := range strings.SplitSeq(translations, ",") {
			english[strings.Join(stemsOf(translation), " ")] = stems
		}
	}
	return english
})

// A naming is which of a heading's names answers to a section.
type naming int

const (
	ownName naming = iota
	secondName
	translated
)

var (
	// wideSigns are those of Chinese and Japanese text.
	wideSigns = strings.NewReplacer("（", "(", "）", ")", "［", "[", "］", "]", "【", "[", "】", "]", "／", "/", "｜", "|", "＆", "&", "，", ",", "．", ".")

	// otherConjoiners are "and" in the languages of languages.txt, and the signs that stand between two names.
	otherConjoiners = strings.NewReplacer(" und ", "/", " et ", "/", " y ", "/", " e ", "/", " и ", "/", " 및 ", "/", "と", "/", "与", "/", "和", "/", "、", "/", "・", "/", "|", "/", "·", "/")

	bracketedName = text.LazyRegexp(`[(\[]([^()\[\]]+)[)\]]`)
	latinRun      = text.LazyRegexp(`[A-Za-z][A-Za-z -]*`)
)

// readOtherNames finds a heading's second name and its English one. bare is the heading
// as written, less its number, its asides and what follows its lead.
func (t *title) readOtherNames(written, bare string) {
	if strings.Count(bare, " ") >= maxTitleWords {
		return
	}
	if strings.ContainsAny(written, "([") {
		for _, m := range bracketedName().FindAllStringSubmatch(written, -1) {
			t.asides = append(t.asides, stemsOf(m[1]))
		}
	}
	if parts := otherConjoiners.Replace(bare); parts != bare {
		for part := range strings.SplitSeq(parts, "/") {
			t.asides = append(t.asides, stemsOf(part))
		}
	}
	if !text.IsASCII(bare) && strings.ContainsFunc(bare, isOfOtherScript) {
		// "背景 Context" is one name in two scripts. "API 设计" is a topic, so the English has to name a section.
		if latin := latinRun().FindAllString(bare, 2); len(latin) == 1 {
			t.asides = append(t.asides, stemsOf(latin[0]))
		}
	}
	for _, name := range slices.Concat([][]string{t.whole, t.lead}, t.parts, t.asides) {
		if english := inEnglish()[strings.Join(name, " ")]; english != nil {
			t.english = append(t.english, english)
		}
	}
	if len(t.english) > 0 && t.rest != "" && slices.Equal(stemsOf(t.rest), t.english[0]) {
		t.rest = "" // "Kontext - Context" says nothing yet
	}
	if t.rest != "" && len(t.lead) <= maxExtraWords && !strings.ContainsAny(written, ":：") && isUsualHeading(t.rest) {
		t.asides, t.rest = append(t.asides, stemsOf(t.rest)), "" // "Decyzja – Decision", in a language that has no list
	}
}

// isUsualHeading reports whether s is one of the English headings that have translations.
func isUsualHeading(s string) bool {
	return strings.Count(s, " ") < maxExtraWords && usualHeadings()[HeadingKey(s)]
}

var usualHeadings = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, english := range inEnglish() {
		keys[strings.Join(english, " ")] = true
	}
	return keys
})

func isOfOtherScript(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }

// fitOtherNames replaces fits, which has one entry for each section's names, if
// the heading is one of those under another name. It returns the name that counts.
func (t *title) fitOtherNames(names [][][]string, fits []fit, translate bool) naming {
	tryNames := func(others [][]string, worth fit) bool {
		found := false
		for i := range names {
			if slices.ContainsFunc(names[i], func(name []string) bool {
				return slices.ContainsFunc(others, func(other []string) bool { return len(name) > 0 && slices.Equal(name, other) })
			}) {
				fits[i], found = worth, true
			}
		}
		return found
	}
	worth := joined
	if len(t.english) > 0 && inEnglish()[strings.Join(t.whole, " ")] != nil {
		worth = exact
	}
	switch {
	case tryNames(t.asides, worth):
		return secondName
	case translate && tryNames(t.english, worth):
		return translated
	}
	return ownName
}
