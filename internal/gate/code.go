package gate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
)

// CodeLessons are lessons on code, and the part of a repository that they watch.
// The gate, the replay of history and the agents' hooks all match through them.
type CodeLessons struct {
	byLines, byPaths  []*catalog.Matcher
	scope, ignore     pattern.Paths
	ignores           bool
	contexts, answers string // folders, from the repository's top
}

// NewCodeLessons takes the settings of the store that lies in folder, from the repository's top.
func NewCodeLessons(matchers []*catalog.Matcher, settings catalog.Settings, folder string) *CodeLessons {
	ignore := settings.Ignore
	if ignore == nil {
		ignore = catalog.DefaultIgnore
	}
	return &CodeLessons{
		byLines: slice.Keep(matchers, (*catalog.Matcher).ReadsLines),
		byPaths: slice.Keep(matchers, func(m *catalog.Matcher) bool { return !m.ReadsLines() }),
		scope:   pattern.NewPaths(scopePatterns(settings, folder)), ignore: pattern.NewPaths(ignore), ignores: len(ignore) > 0,
		contexts: path.Join(folder, settings.Contexts), answers: path.Join(folder, settings.AnswersFolder()),
	}
}

// scopePatterns returns the scope of the store in folder as patterns from the repository's top.
func scopePatterns(settings catalog.Settings, folder string) []string {
	var scope []string
	for _, written := range settings.Scope {
		name, negated := strings.CutPrefix(written, "!")
		if name == "." || strings.HasPrefix(name, "./") {
			name = path.Join(folder, name)
		}
		name = "/" + name // a folder is named from the top, even without a slash
		if negated {
			name = "!" + name
		}
		scope = append(scope, name)
	}
	return scope
}

// Watches reports whether a change to the file at name, from the repository's top, can set any lesson off.
func (l *CodeLessons) Watches(name string) bool {
	return l.scope.Takes(name) && (!l.ignores || !l.ignore.Takes(name)) && !l.isStoreFile(name)
}

// isStoreFile also knows the lessons and answers of the repository's other stores, which quote the very lines that they are about.
func (l *CodeLessons) isStoreFile(name string) bool {
	if !strings.EqualFold(path.Ext(name), ".toml") {
		return false
	}
	folder := path.Dir(name)
	contexts := path.Base(path.Dir(path.Dir(folder))) // if it is a lesson
	isLesson := path.Base(folder) == "traps" && (contexts == path.Base(l.contexts) || contexts == catalog.DefaultSettings().Contexts)
	return isLesson || source.Within(name, l.contexts) || source.Within(name, l.answers) ||
		path.Base(name) == catalog.SettingsFile || strings.Contains("/"+name, "/"+catalog.DefaultAnswers+"/")
}

// A Firing is a lesson, and the places in a change that set it off, by path.
type Firing struct {
	Trap   *catalog.Trap
	Places []check.Place
}

// Fire returns the lessons that a change to the whole repository sets off, the
// gravest first. The notices name the files whose lines could not be read.
func (l *CodeLessons) Fire(change source.Change) (fired []Firing, notices []string, err error) {
	if len(l.byLines)+len(l.byPaths) == 0 {
		return nil, nil, nil
	}
	edits := slice.Keep(change.Edits, func(e source.Edit) bool { return l.Watches(e.Name) })
	for _, m := range l.byPaths {
		firing := Firing{Trap: m.Trap}
		for _, e := range edits {
			if m.Paths.Takes(e.Name) {
				firing.Places = append(firing.Places, check.Place{Path: e.Name, Line: 1, Removed: e.Is == source.Absent})
			}
		}
		fired = append(fired, firing)
	}
	tallies := make([]tally, len(l.byLines))
	unread := map[string][]string{} // the files, by the reason
	change.Read(slice.Keep(edits, l.readsLinesOf), document.MaxSize, func(e source.Edit, contents source.Contents) {
		if gitrepo.IsAbsent(contents.Err) {
			err = contents.Err
		}
		lines, reason := differingLines(e, contents)
		if reason != "" {
			unread[reason] = append(unread[reason], e.Name)
		}
		for i := 0; lines != nil && i < len(tallies); i++ {
			tallies[i].count(l.byLines[i], lines)
		}
	})
	for i := range tallies {
		fired = append(fired, Firing{l.byLines[i].Trap, tallies[i].places()})
	}
	for reason, names := range unread {
		notices = append(notices, fmt.Sprintf("no line pattern was tried on %s: %s", text.OneLine(text.List(names, check.MaxPlaces)), reason))
	}
	slices.Sort(notices)
	fired = slice.Keep(fired, func(f Firing) bool { return len(f.Places) > 0 })
	slices.SortFunc(fired, func(a, b Firing) int { return catalog.GravestFirst(a.Trap, b.Trap) })
	return fired, notices, err
}

func (l *CodeLessons) readsLinesOf(e source.Edit) bool {
	return (e.Was == source.File || e.Is == source.File) && slices.ContainsFunc(l.byLines, func(m *catalog.Matcher) bool { return m.Paths.Takes(e.Name) })
}

// differingLines returns the lines that are on one side of an edit only. For a
// file whose lines cannot be read it returns nil, and a reason if that is worth a notice.
func differingLines(e source.Edit, contents source.Contents) (*editedLines, string) {
	if errors.Is(contents.Err, disk.ErrTooLarge) {
		return nil, "too large, at more than 4 MiB"
	} else if contents.Err != nil {
		return nil, disk.Reason(contents.Err)
	}
	before, wasText := textOf(contents.Before)
	after, isText := textOf(contents.After)
	switch {
	case wasText && isText:
		return newEditedLines(e, before, after), ""
	case before+after != "":
		return nil, "text on one side of the change, and binary on the other"
	}
	return nil, ""
}

// sniffedByGit is how far git looks for a zero byte before it takes a file for text.
const sniffedByGit = 8000

// textOf decodes a file. Whatever git shows a reviewer as text counts as text, even with stray control characters.
func textOf(data []byte) (content string, isText bool) {
	decoded, err := text.Decode(data)
	if err == nil {
		return decoded.Text, true
	}
	if slices.Contains(data[:min(len(data), sniffedByGit)], 0) {
		return "", false
	}
	return strings.ReplaceAll(strings.ToValidUTF8(strings.TrimPrefix(string(data), "\ufeff"), "\ufffd"), "\r\n", "\n"), true
}
