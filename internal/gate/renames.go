package gate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// These keep the search for renames linear in the number of documents.
const (
	rareWord      = 50 // a word that more old documents hold says little about where one went
	likelyOrigins = 5  // how many of the old documents that share most rare words are compared in full
)

// A version is one document on one side of a change.
type version struct {
	name    string
	wording wording
}

// pairVersions returns the name that each of the new documents had before. The
// likest pairs go first, so records that were renumbered keep their own past. git
// cannot be asked, since it does not see a file that is not yet tracked.
func pairVersions(before *check.Project, oldNames []string, after *check.Project, names []string) (map[string]string, error) {
	olds, oldErr := readVersions(before, oldNames)
	news, newErr := readVersions(after, names)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	earlier, taken := map[string]string{}, map[string]bool{}
	wasThere := func(name string) bool {
		_, found := slices.BinarySearch(oldNames, name)
		return found
	}
	for _, p := range likelyPairs(olds, news) {
		if earlier[p.name] == "" && !taken[p.was] {
			earlier[p.name], taken[p.was] = p.was, true
		}
	}
	for _, name := range names {
		// A record that was written over, and did not move away, is still that file's past.
		if wasThere(name) && !taken[name] {
			earlier[name] = name
		}
	}
	return earlier, nil
}

func readVersions(p *check.Project, names []string) ([]version, error) {
	versions := make([]version, len(names))
	for i, name := range names {
		data, err := p.Read(name)
		if gitrepo.IsAbsent(err) {
			return nil, err // an object that the clone lacks must not pass for an unreadable document
		}
		content, _ := text.Decode(data)
		versions[i] = version{name, wordingOf(content.Text)}
	}
	return versions, nil
}

type pair struct {
	name, was string
	likeness  float64
}

// likelyPairs returns the pairs in which the new document keeps most of the old one, the likest first.
func likelyPairs(olds, news []version) []pair {
	byWord, byFileName, byName, byContent := map[uint32][]int{}, map[string][]int{}, map[string][]int{}, map[uint64][]int{}
	for i, old := range olds {
		for _, word := range slices.Compact(slices.Clone(old.wording)) {
			byWord[word] = append(byWord[word], i)
		}
		byName[old.name] = []int{i}
		byFileName[records.NameOf(old.name)] = append(byFileName[records.NameOf(old.name)], i)
		byContent[old.wording.sum()] = append(byContent[old.wording.sum()], i)
	}
	var pairs []pair
	for _, now := range news {
		votes := map[int]int{}
		for _, word := range slices.Compact(slices.Clone(now.wording)) {
			for i := 0; i < len(byWord[word]) && len(byWord[word]) <= rareWord; i++ {
				votes[byWord[word][i]]++
			}
		}
		likely := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
		copies := byContent[now.wording.sum()]
		if len(copies) > 1 {
			byContent[now.wording.sum()] = copies[1:] // identical records pair off one by one
		}
		for _, i := range slices.Concat(byName[now.name], firstFew(copies), firstFew(byFileName[records.NameOf(now.name)]), firstFew(likely)) {
			if olds[i].wording.keptIn(now.wording) {
				pairs = append(pairs, pair{now.name, olds[i].name, olds[i].wording.likeness(now.wording)})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(b.likeness, a.likeness), a.distance()-b.distance()) })
	return pairs
}

func firstFew(olds []int) []int { return olds[:min(len(olds), likelyOrigins)] }

// distance settles ties: a document that stayed goes before one that moved, and that before one that was renamed.
func (p pair) distance() int {
	switch {
	case p.name == p.was:
		return 0
	case records.NameOf(p.name) == records.NameOf(p.was):
		return 1
	}
	return 2
}

// sum is equal for texts of the same words.
func (w wording) sum() (sum uint64) {
	for _, word := range w {
		sum += uint64(word)
	}
	return sum
}
