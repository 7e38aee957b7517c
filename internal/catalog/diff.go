package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// A Change is what an edit to the store means.
type Change struct {
	Kind      string         `json:"kind"` // lesson, context, settings or file
	Name      string         `json:"name"`
	Context   string         `json:"context,omitempty"`
	Path      string         `json:"path"`
	Action    string         `json:"action"` // added, changed, retired, removed or broken
	Details   []string       `json:"details"`
	Reason    string         `json:"reason,omitempty"` // as its commit gives it
	Weakened  bool           `json:"weakened"`
	Rewritten bool           `json:"rewritten,omitempty"` // its patterns are others, and keep what the old ones matched
	Lesson    *lesson.Lesson `json:"trap,omitempty"`      // as it now is, or last was
	Was       *lesson.Lesson `json:"-"`                   // before the change, if it was there
}

// ActiveVersions returns the lesson before the change and after it. Each is nil if it is not there, or is retired.
func (c Change) ActiveVersions() (was, now *lesson.Lesson) {
	if c.Was != nil && c.Was.Active {
		was = c.Was
	}
	if c.Lesson != nil && c.Lesson.Active && c.Action != Removed {
		now = c.Lesson
	}
	return was, now
}

// AltersFiring reports whether the change has a say in what sets a lesson off.
func (c Change) AltersFiring() bool {
	was, now := c.ActiveVersions()
	return was != now && (was == nil || now == nil || was.FiresOnWhat() != now.FiresOnWhat())
}

// OnlyRewritesPatterns reports whether the change puts other patterns in place of a lesson's own, and weakens it in no other way.
func (c Change) OnlyRewritesPatterns() bool {
	was, now := c.ActiveVersions()
	if was == nil || now == nil || !now.Rewrites(was) {
		return false
	}
	_, weakens := CompareLessons(was, now.WithPatternsOf(was))
	return !weakens
}

// The kinds and actions of a Change.
const (
	KindLesson   = "trap"
	KindContext  = "context"
	KindSettings = "settings"
	KindFile     = "file"

	Added   = "added"
	Changed = "changed"
	Retired = "retired"
	Removed = "removed"
	Damaged = "broken"
)

// How many characters of a user's text a detail quotes, so that a change stays one readable line.
const (
	shownSentence = 300
	shownValue    = 200
)

// Noun is the kind as people call it.
func (c Change) Noun() string { return strings.Replace(c.Kind, KindLesson, "lesson", 1) }

func (c Change) String() string {
	details := c.Details
	if c.Action != Changed {
		details = append([]string{c.Action}, details...)
	}
	return fmt.Sprintf("%s %s: %s", c.Noun(), text.OneLine(c.Name), strings.Join(details, "; "))
}

// A detail is one difference, and whether it lets more through.
type detail struct {
	text    string
	weakens bool
}

func (c *Change) add(details []detail) {
	for _, d := range details {
		c.Details = append(c.Details, d.text)
		c.Weakened = c.Weakened || d.weakens
	}
}

// Diff compares two sets of files by meaning. Files that are in neither set are
// taken to be unchanged. Weakened lessons come first.
func Diff(before, after []*File) []Change {
	identity := func(f *File) string {
		if f.Lesson != nil {
			return "\x00" + f.id
		}
		return f.Path
	}
	old, now, nowAt := map[string]*File{}, map[string]*File{}, map[string]*File{}
	for _, f := range before {
		old[identity(f)] = cmp.Or(old[identity(f)], f)
	}
	for _, f := range after {
		now[identity(f)], nowAt[f.Path] = cmp.Or(now[identity(f)], f), f
	}
	// A lesson whose id is gone was renamed, if one with a new id has its statement.
	left := map[string]*File{}
	for _, f := range before {
		if f.Lesson != nil && now[identity(f)] == nil {
			left[f.Idea()] = f
		}
	}
	changes := []Change{}
	for _, f := range after {
		was := old[identity(f)]
		if was == nil && f.Lesson != nil && len(left) > 0 && left[f.Idea()] != nil {
			was = left[f.Idea()]
			now[identity(was)] = f
			delete(left, f.Idea())
		}
		if was != f {
			changes = append(changes, diffFile(was, f)...)
		}
	}
	for _, f := range before {
		// A file that was broken or has been mended is still there, though it has another identity.
		if same := nowAt[f.Path]; now[identity(f)] == nil && (same == nil || same.Problem == nil && f.Problem == nil) {
			changes = append(changes, diffFile(f, nil)...)
		}
	}
	SortChanges(changes)
	return changes
}

// SortChanges puts weakened lessons first, then rewritten ones, and the rest by path.
func SortChanges(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int {
		rank := map[bool]int{true: -1}
		return cmp.Or(rank[a.Weakened]-rank[b.Weakened], rank[a.Rewritten]-rank[b.Rewritten], strings.Compare(a.Path, b.Path))
	})
}

func diffFile(old, now *File) []Change {
	f := cmp.Or(now, old)
	c := Change{Path: f.Path, Context: path.Base(f.folder), Action: Changed, Details: []string{}}
	if old == nil || old.Problem != nil && now != nil {
		c.Action = Added
	} else if now == nil {
		c.Action = Removed
	}
	switch {
	case f.Lesson != nil:
		c.Kind, c.Name, c.Lesson = KindLesson, f.Lesson.ID, f.Lesson
		if old != nil {
			c.Was = old.Lesson
		}
		c.Weakened = c.Action == Removed && f.Lesson.Active
		if c.Action == Changed {
			c.add(lessonDetails(old.Lesson, now.Lesson))
			c.Rewritten = !c.Weakened && now.Lesson.Rewrites(old.Lesson)
			if old.folder != now.folder {
				c.Details = append(c.Details, "moved from context "+text.OneLine(path.Base(old.folder)))
			}
			if old.Lesson.Active && !now.Lesson.Active {
				c.Action, c.Details = Retired, slice.Without(c.Details, []string{Retired})
			}
		}
	case f.Layer != nil:
		c.Kind, c.Name, c.Context = KindContext, f.Layer.Name, f.Layer.Name
		switch c.Action {
		case Added:
			c.add(layerDetails(&Layer{Name: f.Layer.Name}, f.Layer))
		case Changed:
			c.add(layerDetails(old.Layer, now.Layer))
		}
	default:
		c.Kind, c.Name, c.Context = KindFile, f.Path, ""
		if now != nil {
			c.Action, c.Weakened = Damaged, true
			c.Details = append(c.Details, fmt.Sprintf("line %d: %s", f.Problem.Line, f.Problem.Message))
		}
	}
	if c.Action == Changed && len(c.Details) == 0 {
		return nil // comments or layout
	}
	return []Change{c}
}

func textDetail(field, old, now string) []detail {
	switch {
	case old == now:
		return nil
	case now == "":
		return []detail{{text: field + " removed"}}
	case old == "":
		return []detail{{text: fmt.Sprintf("%s set to \"%s\"", field, text.Clip(now, shownSentence))}}
	}
	return []detail{{text: fmt.Sprintf("%s changed from \"%s\" to \"%s\"", field, text.Clip(old, shownSentence), text.Clip(now, shownSentence))}}
}

func listDetails(noun string, old, now []string) []detail {
	var details []detail
	for _, s := range slice.Without(old, now) {
		details = append(details, detail{text: entryText(noun, s, "removed")})
	}
	for _, s := range slice.Without(now, old) {
		details = append(details, detail{text: entryText(noun, s, "added")})
	}
	return details
}

func entryText(noun, entry, verb string) string {
	return fmt.Sprintf("%s '%s' %s", noun, text.Clip(entry, shownValue), verb)
}

func lessonDetails(old, now *lesson.Lesson) (all []detail) {
	for _, key := range lesson.Keys {
		noun := cmp.Or(key.Noun, key.Name)
		var details []detail
		switch was := key.Field(old).(type) {
		case *string:
			details = textDetail(noun, *was, *key.Field(now).(*string))
		case *[]string:
			details = listDetails(noun, key.Tidy(*was), key.Tidy(*key.Field(now).(*[]string)))
		case *bool:
			details = textDetail(noun, strconv.FormatBool(*was), strconv.FormatBool(*key.Field(now).(*bool)))
		}
		for _, d := range details {
			if key.Describe != nil {
				d.text = key.Describe(old, now)
			}
			all = append(all, detail{d.text, key.Weakens != nil && key.Weakens(old, now)})
		}
	}
	return all
}

// CompareLessons reports whether two lessons differ in more than their ids, and whether the second lets more through.
func CompareLessons(old, now *lesson.Lesson) (differs, weakens bool) {
	if old.ID != now.ID {
		now = now.Clone()
		now.ID = old.ID
	}
	details := lessonDetails(old, now)
	return len(details) > 0, slices.ContainsFunc(details, func(d detail) bool { return d.weakens })
}

// BothHaveOwnEntries reports whether each lesson has an entry in some one list that the other lacks. Without a
// version that both had, nobody can tell whether one entry replaces the other.
func BothHaveOwnEntries(a, b *lesson.Lesson) bool {
	return slices.ContainsFunc(lesson.Keys, func(k lesson.Key) bool {
		return k.IsList() && len(slice.Without(k.Values(a), k.Values(b))) > 0 && len(slice.Without(k.Values(b), k.Values(a))) > 0
	})
}

func layerDetails(old, now *Layer) []detail {
	details := slices.Concat(textDetail("name", old.Name, now.Name), textDetail("description", old.Description, now.Description),
		listDetails("keyword", words.Tidy(old.Keywords), words.Tidy(now.Keywords)))
	if old.Replace != now.Replace {
		details = append(details, detail{text: fmt.Sprintf("replace set to %t", now.Replace)})
	}
	for _, axis := range old.Axes {
		if axisIndex(now.Axes, axis.Name) < 0 {
			details = append(details, detail{text: fmt.Sprintf("axis '%s' removed", text.Clip(axis.Name, shownValue))})
		}
	}
	for _, axis := range now.Axes {
		name := fmt.Sprintf("axis '%s'", text.Clip(axis.Name, shownValue))
		if i := axisIndex(old.Axes, axis.Name); i < 0 {
			details = append(details, detail{text: name + " added"})
		} else {
			details = slices.Concat(details, textDetail(name+" question", old.Axes[i].Question, axis.Question),
				listDetails(name+" sub-lens", old.Axes[i].Sublenses, axis.Sublenses))
		}
	}
	return details
}

// DiffSettings compares two versions of multidim.toml. A nil one does not exist.
func DiffSettings(before, after []byte) []Change {
	c := Change{Kind: KindSettings, Name: SettingsFile, Path: SettingsFile, Action: Changed, Details: []string{}}
	old, now := settingLines(before, "format"), settingLines(after, "format")
	switch _, err := ParseSettings(after); {
	case string(before) == string(after) && (before == nil) == (after == nil):
		return nil
	case after == nil:
		c.Action, c.Weakened = Removed, true
		return []Change{c}
	case err != nil:
		c.Action, c.Weakened, c.Details = Damaged, true, []string{err.Error()}
		return []Change{c}
	case before == nil:
		c.Action = Added
	}
	holds := func(line string, parts ...string) bool {
		return before != nil && slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(line, part) })
	}
	for _, line := range old {
		if !slices.Contains(now, line) {
			c.add([]detail{{line + " removed", holds(line, "documents.paths", "documents.min_depth", "documents.template", "documents.blank", "templates", "contexts", "filler", "scope", "answers")}})
		}
	}
	for _, line := range now {
		if !slices.Contains(old, line) {
			narrows := holds(line, "documents.paths") && !slices.ContainsFunc(old, func(l string) bool { return holds(l, "documents.") }) ||
				holds(line, "scope") && !slices.ContainsFunc(old, func(l string) bool { return holds(l, "scope") })
			loosens := holds(line, "waivable", "contexts", "ignore", "answers", "documents.exclude", "documents.records_only", "documents.lenient") || holds(line, "rules.") && !strings.HasSuffix(line, "'reject'")
			c.add([]detail{{line + " added", narrows || loosens || before != nil && requiresLess(line)}})
		}
	}
	if c.Action == Changed && len(c.Details) == 0 {
		return nil
	}
	return []Change{c}
}

// requiresLess reports whether a new line of the settings names the free template, or stops a built-in one from requiring a section.
func requiresLess(line string) bool {
	for _, t := range builtInTemplates() {
		for _, s := range t.Sections {
			key := "templates." + t.Name + ".sections." + s.Name
			if s.Required && (line == key+".expected 'true'" || line == key+".required 'false'") {
				return true
			}
		}
	}
	return line == "documents.template '"+Free+"'"
}

// settingLines flattens settings to one line for each value.
func settingLines(data []byte, except ...string) []string {
	source, _ := text.Decode(data)
	root, _ := value.ParseTOML(source.Text)
	var lines []string
	var walk func(name string, v value.Value)
	walk = func(name string, v value.Value) {
		if v.Text != "" {
			lines = append(lines, fmt.Sprintf("%s '%s'", text.OneLine(name), text.Clip(v.Text, shownValue)))
		}
		for _, item := range v.Items {
			walk(name, item)
		}
		for _, f := range v.Fields {
			walk(name+"."+f.Name, f.Value)
		}
	}
	for _, f := range root.Fields {
		if !slices.Contains(except, f.Name) {
			walk(f.Name, f.Value)
		}
	}
	return lines
}
