package code

// A WordSet says of most words that a text lacks them, far sooner than a search could. Case does not count, for ASCII.
type WordSet [wordSlots]uint8

// wordSlots leaves most slots empty for the files that people write.
const wordSlots = 1 << 15

// A WordHash stands for a word in a WordSet.
type WordHash uint32

func (h WordHash) with(c byte) WordHash { return h*31 + WordHash(c|0x20) }

func (h WordHash) slot() uint32 {
	const spread = 2654435761 // Knuth's multiplier
	return uint32(h) * spread >> 17
}

func hashOfWord(word string) (h WordHash) {
	for i := range len(word) {
		h = h.with(word[i])
	}
	return h
}

// inWord has all bits set for the bytes of words, and none for the others.
var inWord = func() (masks [256]WordHash) {
	for c := range masks {
		if wordBytes[c] {
			masks[c] = ^WordHash(0)
		}
	}
	return masks
}()

// WordsOf returns the words of a text. It has no branch in its loop, since word lengths cannot be predicted.
func WordsOf(text string) *WordSet {
	seen := new(WordSet)
	h := WordHash(0)
	for i := range len(text) {
		c := text[i]
		seen[(h &^ inWord[c]).slot()] = 1 // within a word, that is the slot of the empty one
		h = h.with(c) & inWord[c]
	}
	seen[h.slot()] = 1
	return seen
}

// MayHold reports whether the text may have a word.
func (s *WordSet) MayHold(h WordHash) bool { return s[h.slot()] != 0 }
