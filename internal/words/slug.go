package words

import (
	"strings"
	"unicode"
)

// maxSlug is the most bytes in a slug, which keeps its path well within every system's limit.
const maxSlug = 64

// Slug joins the first words of s with hyphens, as a file name may hold them.
// With keyWords it leaves out articles, prepositions and their like.
func Slug(s string, maxWords int, keyWords bool) string {
	var words []string
	size := 0
	for _, t := range Tokenize(s) {
		w := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, t.Text)
		if w == "" || keyWords && FunctionWords()[t.Text] && !Negations()[t.Text] {
			continue
		}
		size += len(w) + 1
		if size > maxSlug {
			break
		}
		if t.Kind == Unspaced && t.Glued && len(words) > 0 {
			words[len(words)-1] += w
		} else if len(words) < maxWords {
			words = append(words, w)
		} else {
			break
		}
	}
	return strings.Join(words, "-")
}
