package gate

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// mostly is the share of its words that a text must keep to count as the same. git takes a rename at the same share.
const mostly = 0.5

// A wording is the words of a text, as sorted hashes. The words of grammar are
// left out, since any two texts share them.
type wording []uint32

func wordingOf(s string) wording {
	var w wording
	for word := range strings.FieldsFuncSeq(text.Lower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }) {
		if !words.FunctionWords()[word] {
			h := fnv.New32a()
			_, _ = h.Write([]byte(word)) // to memory
			w = append(w, h.Sum32())
		}
	}
	slices.Sort(w)
	return w
}

// shared counts the words that both texts hold, each as often as both do.
func (w wording) shared(other wording) int {
	n := 0
	for len(w) > 0 && len(other) > 0 {
		switch {
		case w[0] < other[0]:
			w = w[1:]
		case w[0] > other[0]:
			other = other[1:]
		default:
			n, w, other = n+1, w[1:], other[1:]
		}
	}
	return n
}

// keptIn reports whether most of w is still in now, whatever was added.
func (w wording) keptIn(now wording) bool {
	return float64(w.shared(now)) >= mostly*float64(len(w))
}

// likeness is the share of the longer text that is in the other too.
func (w wording) likeness(other wording) float64 {
	if len(w)+len(other) == 0 {
		return 1
	}
	return float64(w.shared(other)) / float64(max(len(w), len(other)))
}
