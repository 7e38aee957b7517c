// Package alike says how much two texts have in common, and which new file each old one has become.
// git cannot be asked, since it does not see a file that is not yet tracked. It does no I/O.
package alike

import (
	"hash/fnv"
	"iter"
	"slices"
)

// Mostly is the share of its parts that a text must keep to count as the same. git takes a rename at the same share.
const Mostly = 0.5

// A Bag is the words or the lines of a text, as sorted hashes.
type Bag []uint32

// BagOf returns the bag of some parts.
func BagOf(parts iter.Seq[string]) Bag {
	var b Bag
	for part := range parts {
		h := fnv.New32a()
		_, _ = h.Write([]byte(part)) // to memory
		b = append(b, h.Sum32())
	}
	slices.Sort(b)
	return b
}

// shared counts the parts that both texts hold, each as often as both do.
func (b Bag) shared(other Bag) int {
	n := 0
	for len(b) > 0 && len(other) > 0 {
		switch {
		case b[0] < other[0]:
			b = b[1:]
		case b[0] > other[0]:
			other = other[1:]
		default:
			n, b, other = n+1, b[1:], other[1:]
		}
	}
	return n
}

// KeptIn reports whether most of b is still in now, whatever was added.
func (b Bag) KeptIn(now Bag) bool { return float64(b.shared(now)) >= Mostly*float64(len(b)) }

// Likeness is the share of the longer text that is in the other too.
func (b Bag) Likeness(other Bag) float64 {
	if len(b)+len(other) == 0 {
		return 1
	}
	return float64(b.shared(other)) / float64(max(len(b), len(other)))
}

// sum is equal for texts of the same parts.
func (b Bag) sum() (sum uint64) {
	for _, part := range b {
		sum += uint64(part)
	}
	return sum
}
