package hook

import (
	"io"
	"slices"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/slice"
)

// A lesson counts as said only once it is delivered. So a turn does not claim what it is going to say. It gathers
// marks, and those are claimed as the reply goes out. A turn that fails or runs out of time leaves none behind.

// A mark is a claim that is still to be made.
type mark struct{ folder, key string }

func (t *turn) saidMark(l told) mark { return mark{t.session.said(), keyOf(l.Lesson)} }

// say notes that the reply holds some lessons.
func (t *turn) say(lessons ...told) {
	t.marks, t.saying = append(t.marks, slice.Map(lessons, t.saidMark)...), append(t.saying, lessons...)
}

// isNew reports whether neither an earlier reply nor this one has made a mark.
func (t *turn) isNew(m mark) bool {
	return !slices.Contains(t.marks, m) && !t.session.claimed(m.folder, m.key)
}

// deliver writes the turn's reply. Of events that come at the same time with the same
// news, the one that gets the first mark speaks. If that cannot be remembered none does, so that nothing is held without end.
// It reports whether the reply went out, or waits to.
func (t *turn) deliver(r agent.Reply, out io.Writer) bool {
	var made []mark
	for i := 0; i < len(t.marks) && r.Text != ""; i++ {
		if t.session.claim(t.marks[i].folder, t.marks[i].key) {
			made = append(made, t.marks[i])
		} else if i == 0 && !t.insists {
			r = agent.Reply{}
		}
	}
	now := t.session.timed(r, t.IsHeard())
	if now.Text == "" {
		return r.Text != ""
	}
	if _, err := out.Write(t.Encode(now)); err == nil {
		return r.Text != ""
	}
	if now != r {
		t.session.timed(now, false) // it waits again
	}
	for _, m := range made {
		t.session.release(m.folder, m.key)
	}
	return false
}
