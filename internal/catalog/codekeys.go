package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// CodeKeys are the keys of a trap that tie it to code and commands, and say how
// to answer it. The first release does not know them.
type CodeKeys struct {
	Paths    []string `json:"paths,omitempty"`
	Adds     []string `json:"adds,omitempty"`
	Removes  []string `json:"removes,omitempty"`
	Touches  []string `json:"touches,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Advice   string   `json:"advice,omitempty"`
	Evidence []string `json:"evidence,omitempty"` // an answer must hold one of these kinds
	Owner    string   `json:"owner,omitempty"`
	CausedBy string   `json:"caused_by,omitempty"`
}

// The kinds of evidence.
const (
	Figure   = "figure"
	FileName = "file"
	Link     = "link"
)

// DefaultQuestion is asked by a trap that has no triggers and no question of its own.
const DefaultQuestion = "Why is it safe here?"

// UpgradeNotice is said by the first command that writes into a store a key which the first release refuses.
const UpgradeNotice = "this store now has keys that older releases of multidim refuse: teammates, and any CI that pins a version, must upgrade"

// maxPatterns is how many patterns one key may hold. A lesson that needs more is several lessons.
const maxPatterns = 50

// A listKey is one of the keys that hold a list. Reading, writing, comparing and merging all go by these rows.
type listKey struct {
	name   string
	of     func(*CodeKeys) *[]string
	check  func(entry string) error
	remedy string
}

const lineRemedy = `write a Go regular expression for one risky line, in single quotes: 'instance_types\s*='`

var listKeys = []listKey{
	{"paths", func(k *CodeKeys) *[]string { return &k.Paths }, pattern.CheckPath, `write it like "*.tf", "db/migrations" or "!**/examples/**"`},
	{"adds", func(k *CodeKeys) *[]string { return &k.Adds }, checkLinePattern, lineRemedy},
	{"removes", func(k *CodeKeys) *[]string { return &k.Removes }, checkLinePattern, lineRemedy},
	{"touches", func(k *CodeKeys) *[]string { return &k.Touches }, checkLinePattern, lineRemedy},
	{"commands", func(k *CodeKeys) *[]string { return &k.Commands }, checkCommand, `name the program, then the arguments that make it risky: "git push --force"`},
	{"evidence", func(k *CodeKeys) *[]string { return &k.Evidence }, checkEvidence, "use figure, file or link"},
}

// textKeys are those that hold one text.
var textKeys = []struct {
	name string
	of   func(*CodeKeys) *string
}{
	{"advice", func(k *CodeKeys) *string { return &k.Advice }},
	{"owner", func(k *CodeKeys) *string { return &k.Owner }},
	{"caused_by", func(k *CodeKeys) *string { return &k.CausedBy }},
}

func checkLinePattern(expr string) error {
	_, err := pattern.NewLinePattern(expr)
	return err
}

func checkCommand(written string) error {
	_, err := pattern.NewCommandPattern(written)
	return err
}

func checkEvidence(kind string) error {
	if !slices.Contains([]string{Figure, FileName, Link}, kind) {
		return errors.New("is no kind of evidence")
	}
	return nil
}

func readCodeKeys(r *value.Reader) CodeKeys {
	var k CodeKeys
	for _, key := range listKeys {
		*key.of(&k) = key.read(r)
	}
	for _, key := range textKeys {
		*key.of(&k) = r.Filled(key.name)
	}
	return k
}

func (key listKey) read(r *value.Reader) []string {
	entries := r.Strings(key.name)
	if len(entries) > maxPatterns {
		r.Fail(key.name, fmt.Sprintf("has more than %d entries", maxPatterns), "split it into several lessons")
		return nil
	}
	for i := range entries {
		if key.remedy == lineRemedy {
			entries[i] = r.Value(key.name, value.List).Items[i].Text // a space at either end is part of a pattern
		}
		if err := key.check(entries[i]); err != nil {
			r.FailItem(key.name, i, fmt.Sprintf("is %s, which %v", text.Quote(entries[i]), err), key.remedy)
		}
	}
	return entries
}

// applyTo sets the keys that k gives, and keeps the others.
func (k CodeKeys) applyTo(old *CodeKeys) {
	for _, key := range listKeys {
		if given := *key.of(&k); given != nil {
			*key.of(old) = given
		}
	}
	for _, key := range textKeys {
		*key.of(old) = cmp.Or(*key.of(&k), *key.of(old))
	}
}

func (e edit) codeKeys(old, want CodeKeys) {
	for _, key := range listKeys {
		e.optionalList(*key.of(&old), *key.of(&want), key.name)
	}
	for _, key := range textKeys {
		e.text(*key.of(&old), *key.of(&want), key.name)
	}
}

func (m *merger) codeKeys(base, ours, theirs CodeKeys) (merged CodeKeys) {
	for _, key := range listKeys {
		*key.of(&merged) = mergeList(*key.of(&base), *key.of(&ours), *key.of(&theirs))
	}
	for _, key := range textKeys {
		*key.of(&merged) = m.wording(key.name, *key.of(&base), *key.of(&ours), *key.of(&theirs))
	}
	for _, limit := range limits {
		meant := mergeValue(m, limit.name, limit.holds(base), limit.holds(ours), limit.holds(theirs))
		switch got := limit.holds(merged); {
		case got && !meant:
			m.conflict("one side removes all %s, and the other adds some", limit.name)
		case meant && !got:
			m.conflict("between them, the two sides remove all %s", limit.name)
		}
	}
	return merged
}

// limits are the keys whose absence means "any". Joining them entry by entry could give what neither side meant.
var limits = []struct {
	name  string
	holds func(CodeKeys) bool
}{
	{"paths", CodeKeys.namesFiles},
	{"line patterns", CodeKeys.hasLinePatterns},
	{"kinds of evidence", func(k CodeKeys) bool { return len(k.Evidence) > 0 }},
}

func codeKeyDetails(old, now CodeKeys) []detail {
	var details []detail
	for _, key := range listKeys {
		was, is := *key.of(&old), *key.of(&now)
		for _, entry := range without(was, is) {
			details = append(details, detail{entryText(key.name, entry, "removed"), lossWeakens(key.name, entry, now)})
		}
		for _, entry := range without(is, was) {
			details = append(details, detail{entryText(key.name, entry, "added"), gainWeakens(key.name, entry, old)})
		}
	}
	for _, key := range textKeys {
		details = append(details, textDetail(key.name, *key.of(&old), *key.of(&now))...)
	}
	return details
}

// lossWeakens reports whether a trap, which is now as given, lets more through for losing an entry of a key.
func lossWeakens(key, entry string, now CodeKeys) bool {
	switch key {
	case "paths":
		return !leavesOut(entry) && (now.namesFiles() || !now.OnCode())
	case "evidence":
		return len(now.Evidence) == 0
	case "commands":
		return true
	}
	pathsAlone := now.OnCode() && !now.hasLinePatterns()
	return !pathsAlone && !slices.Contains(now.Touches, entry)
}

// gainWeakens reports whether a trap, which was as given, lets more through for gaining an entry of a key.
func gainWeakens(key, entry string, old CodeKeys) bool {
	switch key {
	case "paths":
		return old.OnCode() && (leavesOut(entry) || !old.namesFiles())
	case "evidence":
		return len(old.Evidence) > 0
	case "commands":
		return false
	}
	return old.OnCode() && !old.hasLinePatterns()
}

func leavesOut(pathPattern string) bool { return strings.HasPrefix(pathPattern, "!") }

func (k CodeKeys) namesFiles() bool {
	return slices.ContainsFunc(k.Paths, func(pattern string) bool { return !leavesOut(pattern) })
}

func (k CodeKeys) hasLinePatterns() bool { return len(k.Adds)+len(k.Removes)+len(k.Touches) > 0 }

// OnCode reports whether a change to files can set the trap off.
func (k CodeKeys) OnCode() bool { return len(k.Paths) > 0 || k.hasLinePatterns() }

// UsesNewKeys reports whether the first release would refuse the trap.
func (k CodeKeys) UsesNewKeys() bool {
	return k.OnCode() || len(k.Commands)+len(k.Evidence) > 0 || k.Advice+k.Owner+k.CausedBy != ""
}

// UsesNewKeys reports whether the first release would refuse any file of the store.
func (c *Catalog) UsesNewKeys() bool {
	return c.Settings.UsesNewKeys() || slices.ContainsFunc(c.files, func(f *File) bool { return f.Trap != nil && f.Trap.UsesNewKeys() })
}

// FiresOnWhat says in a few words what sets the trap off.
func (t *Trap) FiresOnWhat() string {
	var parts []string
	if len(t.Triggers) > 0 {
		parts = append(parts, strings.Join(t.Triggers, ", "))
	}
	for _, key := range listKeys {
		if entries := *key.of(&t.CodeKeys); len(entries) > 0 && key.name != "evidence" {
			parts = append(parts, key.name+" "+strings.Join(entries, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// EvidenceInWords names kinds of evidence, of which an answer must hold one.
func EvidenceInWords(kinds []string) string {
	words := map[string]string{Figure: "a figure", FileName: "the path of a file in the repository", Link: "a link"}
	named := make([]string, len(kinds))
	for i, kind := range kinds {
		named[i] = words[kind]
	}
	return strings.Join(named, " or ")
}
