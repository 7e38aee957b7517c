package pattern

import (
	"slices"
	"sort"
	"strings"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/text"
)

// A Text is a file, or a piece of one, made ready for many patterns. It is not safe for concurrent use.
type Text struct {
	*code.File

	lowered       string
	loweredStarts []int // of its lines
	searches      int
	triples       *[tripleBits / 64]uint64 // a bit for each run of three bytes that it holds
	words         *code.WordSet
	found         map[*Pattern][]code.Match
}

// NewText prepares a text.
func NewText(content string, l *code.Language) *Text {
	return &Text{File: code.NewFile(content, l), found: map[*Pattern][]code.Match{}}
}

const (
	// tripleBits leaves most bits clear for the files that people write.
	tripleBits = 1 << 15

	// searchesByHand is how many needles are looked for before it pays to note the text's triples.
	searchesByHand = 8
)

func tripleBit(triple uint32) uint32 {
	const spread = 2654435761 // Knuth's multiplier
	return triple << 8 * spread >> 17
}

func (t *Text) lower() string {
	if t.lowered == "" {
		t.lowered = text.Lower(t.Text)
	}
	return t.lowered
}

func (t *Text) mayHoldWord(word code.WordHash) bool {
	if t.words == nil {
		t.words = code.WordsOf(t.Text)
	}
	return t.words.MayHold(word)
}

// holds reports whether the text has a needle, in any case.
func (t *Text) holds(needle string) bool {
	t.searches++
	if t.searches == searchesByHand && len(t.Text) > 0 {
		t.noteTriples()
	}
	var triple uint32
	for i := 0; i < len(needle) && t.triples != nil; i++ {
		triple = triple<<8 | uint32(needle[i])
		if bit := tripleBit(triple); i >= 2 && t.triples[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return strings.Contains(t.lower(), needle)
}

func (t *Text) noteTriples() {
	triples, triple := new([tripleBits / 64]uint64), uint32(0)
	for _, c := range []byte(t.lower()) {
		triple = triple<<8 | uint32(c)
		bit := tripleBit(triple)
		triples[bit/64] |= 1 << (bit % 64)
	}
	t.triples = triples
}

// linesHolding returns the numbers of the lines that hold a needle, or of all if there is none.
func (t *Text) linesHolding(needles []string) (numbers []int) {
	for i := 0; needles == nil && i < t.LineCount() && t.Text != ""; i++ {
		numbers = append(numbers, i+1)
	}
	if t.loweredStarts == nil && needles != nil {
		t.loweredStarts = code.LineStarts(t.lower())
	}
	for _, needle := range needles {
		for line := 0; line < len(t.loweredStarts); {
			at := strings.Index(t.lowered[t.loweredStarts[line]:], needle)
			if at < 0 {
				break
			}
			line = sort.SearchInts(t.loweredStarts, t.loweredStarts[line]+at+1)
			numbers = append(numbers, line)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
