package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// blackFlag starts the flag of a region, such as Scotland's, which is spelled in tag characters.
const blackFlag = "\U0001F3F4"

// flagOrHidden matches a region's flag, or else characters that a program obeys or a model reads
// and a person does not see. Joiners and direction marks are part of ordinary writing, and are not among them.
var flagOrHidden = LazyRegexp(blackFlag + `[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,3}\x{E007F}` +
	`|[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x{9F}]` + // controls, except tabs and line ends
	`|[\x{202A}-\x{202E}\x{2066}-\x{2069}]` + // direction overrides, embeddings and isolates
	`|[\x{E0000}-\x{E007F}]` + // tags
	`|[\x{E0100}-\x{E01EF}]{2,}`) // variation selectors, of which a character takes only one

// mayBeHidden is a quick test that spares ordinary text the pattern.
func mayBeHidden(r rune) bool {
	if r < 0x202A {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r >= 0xE0000 || unicode.Is(unicode.Bidi_Control, r)
}

// ReplaceHidden puts what replace returns in the place of each hidden character.
func ReplaceHidden(s string, replace func(rune) string) string {
	if !strings.ContainsFunc(s, mayBeHidden) {
		return s
	}
	return flagOrHidden().ReplaceAllStringFunc(s, func(found string) string {
		if strings.HasPrefix(found, blackFlag) {
			return found
		}
		var b strings.Builder
		for _, r := range found {
			b.WriteString(replace(r))
		}
		return b.String()
	})
}

// Visible returns s without hidden characters. A control becomes a space, since it parts words.
func Visible(s string) string {
	for {
		// Dropping one character can bring two variation selectors together.
		shown := ReplaceHidden(s, func(r rune) string {
			if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
				return " "
			}
			return ""
		})
		if shown == s {
			return s
		}
		s = shown
	}
}

// Hidden names the hidden characters of s, as in "U+202E, U+E0048", or returns "".
func Hidden(s string) string {
	const named = 5 // enough to search for
	var names []string
	ReplaceHidden(s, func(r rune) string {
		if name := fmt.Sprintf("%U", r); !slices.Contains(names, name) {
			names = append(names, name)
		}
		return ""
	})
	return List(names, named)
}

// Shorten is Visible, cut to about n bytes with an ellipsis. It keeps line breaks, and masks secrets first.
func Shorten(s string, n int) string {
	shown := Mask(Visible(s))
	if len(shown) > n {
		return Visible(strings.ToValidUTF8(shown[:n], "")) + "…" // a flag that is cut leaves hidden characters
	}
	return shown
}
