package frame

import (
	"encoding/json"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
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

// askWithinBounds asks the lessons without hidden characters. If the store's text is too large it cuts
// the longest texts and lists until it fits. That comes before the hash, so the frame can be sent back as it is.
func (f *Frame) askWithinBounds(asked []lesson.Firing) {
	for limit := maxStoreText; limit >= bytesPerItem; limit /= 2 {
		f.shorten(asked, limit)
		f.ask(asked)
		written, _ := json.Marshal([]any{f.Context, f.Axes, f.MandatoryQuestions, f.Sent, f.GenericBlacklist})
		if len(written) <= maxStoreText {
			return
		}
	}
}

// shorten cuts each text to limit bytes. It copies the lists, which belong to the catalog.
func (f *Frame) shorten(asked []lesson.Firing, limit int) {
	items := limit / bytesPerItem
	short := func(s string) string { return text.Shorten(s, limit) }
	shortList := func(list []string) []string { return slice.Map(slice.First(list, items), short) }
	f.Context.Name, f.Context.Explanation = text.Shorten(f.Context.Name, max(limit, keptOfID)), short(f.Context.Explanation)
	f.GenericBlacklist = shortList(f.GenericBlacklist)
	f.Axes = slice.Map(slice.First(f.Axes, items), func(axis catalog.Axis) catalog.Axis {
		return catalog.Axis{Name: short(axis.Name), Question: short(axis.Question), Sublenses: shortList(axis.Sublenses)}
	})
	for i := range asked {
		l := asked[i].Lesson.Clone()
		l.ID, l.Triggers = text.Shorten(l.ID, max(limit, keptOfID)), shortList(l.Triggers)
		l.Statement, l.Question, l.Source, l.Advice = short(l.Statement), short(l.Question), short(l.Source), short(l.Advice)
		asked[i].Lesson = l
	}
}
