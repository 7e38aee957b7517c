package frame

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// ErrTampered marks a whole frame that does not match its own hash.
var ErrTampered = errors.New("frame was tampered with")

// A Claim is a frame as it came back: whole, or as little as a subject.
type Claim struct {
	Request Request
	id      string
	whole   value.Value
}

var shortKeys = []string{"subject", "depth", "context", "frame_id", "frame_hash"}

var frameKeys = sync.OnceValue(func() []string { return (&Frame{}).value().Names() })

// ReadClaim reads a frame that a client or a file gives. With ErrTampered it
// still returns what the frame asks for.
func ReadClaim(v value.Value) (Claim, error) {
	var c Claim
	// A structured reply carries the store's notices beside the frame's own keys.
	v.Fields = slice.Keep(v.Fields, func(f value.Field) bool { return f.Name != "notices" })
	r := value.NewReader(v, true)
	c.Request.Depth = cmp.Or(analysis.Depth(r.Choice("depth", analysis.Depths...)), analysis.Deep)
	id, hash := r.String("frame_id"), r.String("frame_hash")
	c.id = strings.TrimSpace(id)
	if c.id == "" && len(hash) >= idDigits {
		c.id = idOf(hash)
	}
	if context := v.Get("context"); context.Kind != value.Object {
		c.Request.Context = r.String("context")
	} else if score, _ := strconv.ParseFloat(r.Value("context", value.Object).Get("score").Text, 64); score == forcedScore {
		c.Request.Context = context.Get("name").Text
	}
	r.Required("subject")
	c.Request.Subject, c.Request.SubjectLine = v.Get("subject").Text, v.Get("subject").Line

	err := r.Err()
	if isWhole(v) {
		c.whole = withNulls(v)
	} else {
		err = r.Close() // in a whole frame, the hash finds any key that does not belong
	}
	if err != nil {
		return c, hint.Errorf("frame.%w", err).Fix("%s", err.Remedy)
	}
	if c.whole.Kind == value.Null {
		return c, nil
	}
	if actual := hashOf(c.whole); hash != actual || c.id != idOf(actual) {
		return c, hint.Errorf("%w: it does not match its own frame_hash", ErrTampered).
			Fix("send the frame exactly as it came, or only {subject, depth, frame_id}")
	}
	return c, nil
}

// isWhole reports whether v has a key that only a whole frame has. A misspelled key does not count.
func isWhole(v value.Value) bool {
	return slices.ContainsFunc(v.Names(), func(name string) bool {
		return !slices.Contains(shortKeys, name) && slices.Contains(frameKeys(), name)
	})
}

// withNulls restores the one null that a frame can hold, which TOML cannot
// write and some clients drop.
func withNulls(v value.Value) value.Value {
	if constraints := v.Get("constraints"); constraints.Kind == value.Object {
		constraints.Fields, v.Fields = slices.Clone(constraints.Fields), slices.Clone(v.Fields)
		constraints.Set("max_hypotheses", constraints.Get("max_hypotheses"))
		v.Set("constraints", constraints)
	}
	return v
}

// Stale says how today's frame differs from the one claimed, or returns "" if
// it does not. The analysis helps where the claim is only an id.
func (c Claim) Stale(today *Frame, a value.Value) string {
	if c.id == "" || c.id == today.ID {
		return ""
	}
	if c.whole.Kind == value.Object {
		return strings.Join(differences(c.whole, today), "; ")
	}
	// An id does not say what changed. So rebuild the frame without some lessons, and see if the id matches.
	var answered []string
	for _, answer := range a.Get(analysis.TrapAnswers).Decoded(value.List).Items {
		answered = append(answered, answer.Get(analysis.TrapID).Text)
	}
	guesses := []func(lesson.Firing) bool{func(f lesson.Firing) bool { return !slices.Contains(answered, f.Lesson.ID) }}
	for _, added := range today.Sent {
		guesses = append(guesses, func(f lesson.Firing) bool { return f.Lesson.ID == added.ID })
	}
	for _, isNew := range guesses {
		old := *today
		old.ask(slices.DeleteFunc(slices.Clone(today.Asked[:len(today.Sent)]), isNew))
		if old.ID == c.id {
			return strings.Join(differences(old.value(), today), "; ")
		}
	}
	asks := "no lessons"
	if len(today.Sent) > 0 {
		ids := slice.Map(today.Sent, func(l SentLesson) string { return text.OneLine(l.ID) })
		asks = "the lessons " + text.List(ids, MaxTraps)
	}
	return fmt.Sprintf("either subject, depth and context are not exactly as they were analysed, or the store changed; the frame now has context %s and %s",
		text.OneLine(today.Context.Name), asks)
}

func differences(old value.Value, today *Frame) []string {
	now := today.value()
	same := func(a, b value.Value) bool { return slices.Equal(appendCanonical(nil, a), appendCanonical(nil, b)) }
	find := func(frame, sent value.Value) value.Value {
		found, _ := slice.Find(frame.Get("learned_traps").Items, func(t value.Value) bool {
			return same(t.Get(analysis.TrapID), sent.Get(analysis.TrapID))
		})
		return found
	}
	var changes []string
	for _, t := range now.Get("learned_traps").Items {
		id, question := text.OneLine(t.Get(analysis.TrapID).Text), text.Clip(t.Get("mandatory_question").Text, 300)
		if was := find(old, t); was.Kind == value.Null {
			changes = append(changes, fmt.Sprintf("lesson %s was added, and asks \"%s\"", id, question))
		} else if !same(was, t) {
			changes = append(changes, fmt.Sprintf("lesson %s changed, and asks \"%s\"", id, question))
		}
	}
	for _, t := range old.Get("learned_traps").Items {
		if find(now, t).Kind == value.Null {
			changes = append(changes, fmt.Sprintf("lesson %s is no longer asked", text.Clip(t.Get(analysis.TrapID).Text, 100)))
		}
	}
	switch was := old.Get("context"); {
	case was.Get("name").Text != today.Context.Name:
		changes = append(changes, fmt.Sprintf("the context is now %s, not %s", text.OneLine(today.Context.Name), text.Clip(was.Get("name").Text, 60)))
	case !same(old.Get("axes"), now.Get("axes")):
		changes = append(changes, "the axes of "+text.OneLine(today.Context.Name)+" changed")
	case !same(was, now.Get("context")):
		changes = append(changes, "the keywords that match changed")
	}
	if len(changes) == 0 {
		names := slices.DeleteFunc(now.Names(), func(name string) bool {
			return slices.Contains(shortKeys, name) || same(old.Get(name), now.Get(name))
		})
		changes = append(changes, cmp.Or(strings.Join(names, ", "), "its fields")+" changed")
	}
	return changes
}
