package alike

import (
	"cmp"
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/slice"
)

// These keep the search linear in the number of files.
const (
	rarePart      = 50 // a part that more old files hold says little about where one went
	likelyOrigins = 5  // how many of the old files that share most rare parts are compared in full
)

// A Version is one file on one side of a change.
type Version struct {
	Name  string
	Short string // the part of its name that stays when it moves to another folder
	Bag   Bag
}

// Pair returns the name that each new file had before, if it keeps most of an old one. The likest
// pairs go first, so files that were renumbered keep their own past.
func Pair(olds, news []Version) map[string]string {
	earlier, taken := map[string]string{}, map[string]bool{}
	for _, p := range likelyPairs(olds, news) {
		if earlier[p.now.Name] == "" && !taken[p.was.Name] {
			earlier[p.now.Name], taken[p.was.Name] = p.was.Name, true
		}
	}
	return earlier
}

type pair struct {
	was, now *Version
	likeness float64
}

func likelyPairs(olds, news []Version) []pair {
	byPart, byShort, byName, byContent := map[uint32][]int{}, map[string][]int{}, map[string][]int{}, map[uint64][]int{}
	for i, old := range olds {
		for _, part := range slices.Compact(slices.Clone(old.Bag)) {
			byPart[part] = append(byPart[part], i)
		}
		byName[old.Name] = []int{i}
		byShort[old.Short] = append(byShort[old.Short], i)
		byContent[old.Bag.sum()] = append(byContent[old.Bag.sum()], i)
	}
	var pairs []pair
	for n, now := range news {
		votes := map[int]int{}
		for _, part := range slices.Compact(slices.Clone(now.Bag)) {
			for i := 0; i < len(byPart[part]) && len(byPart[part]) <= rarePart; i++ {
				votes[byPart[part][i]]++
			}
		}
		likely := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
		copies := byContent[now.Bag.sum()]
		if len(copies) > 1 {
			byContent[now.Bag.sum()] = copies[1:] // identical files pair off one by one
		}
		for _, i := range slices.Concat(byName[now.Name], firstFew(copies), firstFew(byShort[now.Short]), firstFew(likely)) {
			if olds[i].Bag.KeptIn(now.Bag) {
				pairs = append(pairs, pair{&olds[i], &news[n], olds[i].Bag.Likeness(now.Bag)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), a.distance()-b.distance())
	})
	return pairs
}

func firstFew(olds []int) []int { return slice.First(olds, likelyOrigins) }

// distance settles ties: a file that stayed goes before one that moved, and that before one that was renamed.
func (p pair) distance() int {
	switch {
	case p.now.Name == p.was.Name:
		return 0
	case p.now.Short == p.was.Short:
		return 1
	}
	return 2
}
