package server

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	// replyBudget is about how many bytes each half of a reply may spend on a list.
	replyBudget = 18 << 10

	// maxHalf bounds the text or the data of a reply, whatever single items hold. The largest frame fits.
	maxHalf = 60 << 10

	// maxText is what is kept of a notice, or of one text in data that is too large.
	maxText = 4 << 10

	// A list keeps one item for each bytesPerItem that a text may keep. At maxText that spares a whole page.
	bytesPerItem = 16

	wasCut = "the reply was too large, so its longest texts and lists were cut; the command line prints them whole"
)

// fitting returns as many of the items as the budget holds, and at least one.
func fitting[T any](items []T, budget int) []T {
	for i, item := range items {
		budget -= len(render.JSON(item, false))
		if budget < 0 {
			return items[:max(i, 1)]
		}
	}
	return items
}

func boundedWrite(w store.Written) store.Written {
	w.Changes, w.Paths = fitting(w.Changes, replyBudget/2), fitting(w.Paths, replyBudget/4)
	return w
}

func boundedNotices(notices []string) []string {
	shown := slices.Clone(fitting(notices, replyBudget/2))
	for i, notice := range shown {
		shown[i] = text.Shorten(notice, maxText)
	}
	if len(shown) < len(notices) {
		return append(shown, "more notices did not fit in this reply; the same command on the command line prints them all")
	}
	return shown
}

// boundedText returns s without hidden characters and secrets. Of a text that is too large
// it keeps both ends, since the last line says what to do next.
func boundedText(s string) string {
	s = text.Mask(text.Visible(s))
	if len(s) > maxHalf {
		s = strings.ToValidUTF8(s[:replyBudget]+"…\n["+wasCut+"]\n…"+s[len(s)-maxText:], "")
	}
	return s
}

// boundedJSON writes data in at most maxHalf bytes. Hidden characters are left out
// and not escaped, because the client would decode them for the agent.
func boundedJSON(data any) (written string, cut bool) {
	written = render.JSON(data, false)
	if len(written) <= maxHalf && !strings.Contains(written, `\u`) {
		return written, false
	}
	var decoded any
	_ = json.Unmarshal([]byte(written), &decoded) // we wrote it
	if len(written) <= maxHalf {
		written = render.JSON(shortened(decoded, math.MaxInt), false)
	}
	for limit := maxText; len(written) > maxHalf && limit > 0; limit /= 2 {
		written, cut = render.JSON(shortened(decoded, limit), false), true
	}
	return written, cut
}

// shortened cuts each string of decoded JSON to limit bytes, and each list in proportion.
func shortened(decoded any, limit int) any {
	switch v := decoded.(type) {
	case string:
		return text.Shorten(v, limit)
	case []any:
		v = v[:min(len(v), limit/bytesPerItem)]
		for i, item := range v {
			v[i] = shortened(item, limit)
		}
		return v
	case map[string]any:
		for name, field := range v {
			v[name] = shortened(field, limit)
		}
	}
	return decoded
}
