package words

import (
	"hash/fnv"
	"strings"
	"sync/atomic"
)

type stemmed struct{ word, stem string }

// recentStems holds the last word of each hash. A few thousand words make up most of any
// text, and a fixed table needs no lock and cannot grow in a server that runs for days.
var recentStems [1 << 13]atomic.Pointer[stemmed]

// longestCached is the size of the longest word that is likely to come again.
const longestCached = 24

// cachedStem is Stem, for the loops that go over every word of a text.
func cachedStem(word string) string {
	if len(word) > longestCached {
		return Stem(word)
	}
	hash := fnv.New32a()
	hash.Write([]byte(word))
	slot := &recentStems[hash.Sum32()%uint32(len(recentStems))]
	if known := slot.Load(); known != nil && known.word == word {
		return known.stem
	}
	own := strings.Clone(word) // or the table would keep the whole text alive
	found := &stemmed{own, Stem(own)}
	slot.Store(found)
	return found.stem
}
