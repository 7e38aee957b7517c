package frame

import (
	"encoding/json"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	// maxStoreText is how many bytes of a frame a store's own text may take.
	// That is MaxTraps lessons of over a kilobyte each, and it fits an agent's reply.
	maxStoreText = 40 << 10

	// A list keeps one item for each bytesPerItem that a text may keep.
	bytesPerItem = 16

	// keptOfID is more than a file's name can hold, so that ids which are cut still differ.
	keptOfID = 256
)

// askWithinBounds asks the traps without hidden characters. If the store's text is too large it cuts
// the longest texts and lists until it fits. That comes before the hash, so the frame can be sent back as it is.
func (f *Frame) askWithinBounds(traps []Trap) {
	for limit := maxStoreText; limit >= bytesPerItem; limit /= 2 {
		f.shorten(traps, limit)
		f.ask(traps)
		if written, _ := json.Marshal([]any{f.Context, f.Axes, f.MandatoryQuestions, f.Traps, f.GenericBlacklist}); len(written) <= maxStoreText {
			return
		}
	}
}

// shorten cuts each text to limit bytes. It copies the lists, which belong to the catalog.
func (f *Frame) shorten(traps []Trap, limit int) {
	items := limit / bytesPerItem
	short := func(s string) string { return text.Shorten(s, limit) }
	shortList := func(list []string) []string {
		list = slices.Clone(list[:min(len(list), items)])
		for i := range list {
			list[i] = short(list[i])
		}
		return list
	}
	f.Context.Name, f.Context.Explanation = text.Shorten(f.Context.Name, max(limit, keptOfID)), short(f.Context.Explanation)
	f.GenericBlacklist = shortList(f.GenericBlacklist)
	f.Axes = slices.Clone(f.Axes[:min(len(f.Axes), items)])
	for i, axis := range f.Axes {
		f.Axes[i] = catalog.Axis{Name: short(axis.Name), Question: short(axis.Question), Sublenses: shortList(axis.Sublenses)}
	}
	for i := range traps {
		t := &traps[i]
		t.ID, t.Triggers = text.Shorten(t.ID, max(limit, keptOfID)), shortList(t.Triggers)
		t.Statement, t.Question, t.Source, t.Advice = short(t.Statement), short(t.Question), short(t.Source), short(t.Advice)
	}
}
