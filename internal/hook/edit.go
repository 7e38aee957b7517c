package hook

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// onEdit says the lessons that the edited files now set off.
func (t *turn) onEdit() (reply, error) {
	var fired []lesson
	var failure error
	for _, paths := range t.filesByPlace() {
		dir := filepath.Dir(paths[0])
		layers, err := t.layers(t.teamStore(dir, t.dir), dir)
		failure = cmp.Or(failure, err)
		for _, l := range layers {
			lessons, err := t.firedByEdit(l, paths)
			fired, failure = append(fired, lessons...), cmp.Or(failure, err)
		}
	}
	said := t.unsaid(fired)
	if len(said) == 0 {
		return reply{}, failure
	}
	return reply{text: t.message(aboutEdit, said, t.howToAnswer(said))}, nil
}

// filesByPlace groups the edited files, as absolute paths, by their store and their worktree.
func (t *turn) filesByPlace() [][]string {
	groups := map[string][]string{}
	for _, written := range t.files {
		path := store.Absolute(written, t.dir)
		place := ""
		if s := t.teamStore(filepath.Dir(path)); s != nil {
			place = s.Root
		}
		if repo := worktreeOf(filepath.Dir(path)); repo != nil {
			place += "\x00" + repo.Root
		}
		groups[place] = append(groups[place], path)
	}
	var ordered [][]string
	for _, place := range slices.Sorted(maps.Keys(groups)) {
		ordered = append(ordered, groups[place])
	}
	return ordered
}

func namesIn(dir string, paths []string) []string {
	var names []string
	for _, path := range paths {
		if name, inside := nameIn(dir, path); inside {
			names = append(names, name)
		}
	}
	return names
}

// firedByEdit first looks at the edited files alone, which is cheap. Only if it
// then has something to say does it ask the gate, which sees the whole change and its answers.
func (t *turn) firedByEdit(l *layer, paths []string) ([]lesson, error) {
	if l.repo == nil {
		return t.firedOutsideGit(l, paths), nil
	}
	names := namesIn(l.repo.Root, paths)
	if len(names) == 0 {
		return nil, nil
	}
	for _, name := range names {
		t.session.claim(editedFolder, filepath.Join(l.repo.Root, name))
	}
	s, beginErr := t.begin(l)
	head, headErr := l.headTree()
	if err := cmp.Or(beginErr, headErr); err != nil {
		return nil, err
	}
	defer head.Close()
	fired, _, err := l.codeLessons().Fire(source.CompareFiles(head, source.Working(l.repo.Root, l.repo), names))
	fired = slice.Keep(fired, func(f gate.Firing) bool {
		return !t.session.claimed(t.session.said(), lesson{Trap: f.Trap}.key())
	})
	if err != nil || len(fired) == 0 && !l.hasDocumentAmong(paths) || l.isMerging() {
		return nil, err
	}
	v := t.sieve(l, s)
	if l.takesAnswers() && v.noted != nil { // where there was no time for a note, there is none for the gate
		return t.openIn(v, names)
	}
	ignored, _ := l.repo.Ignored(names)
	return t.lessonsIn(l, v.firings(fired), slice.Keep(names, func(name string) bool { return !slices.Contains(ignored, name) })), nil
}

func (l *layer) hasDocumentAmong(paths []string) bool {
	return l.takesAnswers() && slices.ContainsFunc(namesIn(l.store.Root, paths), records.SelectionOf(l.Settings).Takes)
}

// openIn returns the lessons that the gate asks of the agent's work in the named files.
func (t *turn) openIn(v sieve, names []string) ([]lesson, error) {
	l := v.layer
	open, err := v.openWork()
	lessons := t.lessonsIn(l, open.code, names)
	edited := slice.Keep(open.documents, func(f check.File) bool { return slices.Contains(names, f.RepoPath) })
	if err != nil || len(edited) == 0 {
		return lessons, err
	}
	all, err := readLessons(l.store, filepath.Join(t.session.cache, lessonsCache), func(*catalog.Trap) bool { return true })
	if err != nil {
		return lessons, err
	}
	for _, f := range edited {
		for _, finding := range f.Findings {
			if file := all.TrapFile(finding.Item); file != nil && finding.Code == analysis.TrapUnanswered {
				lessons = append(lessons, lesson{Trap: file.Trap, layer: l, cause: t.shown(l, f.RepoPath) + inDocumentRemedy, inProse: true})
			}
		}
	}
	return lessons, nil
}

// lessonsIn returns the lessons that fired in the named files.
func (t *turn) lessonsIn(l *layer, fired []gate.Firing, names []string) []lesson {
	var lessons []lesson
	for _, f := range fired {
		if places := slice.Keep(f.Places, func(p check.Place) bool { return slices.Contains(names, p.Path) }); len(places) > 0 {
			lessons = append(lessons, lesson{Trap: f.Trap, layer: l, cause: t.describe(l, places)})
		}
	}
	return lessons
}

// firedOutsideGit has no earlier version to compare with, so it goes by what the
// edit put into the file. Paths start at the store, or for personal lessons at the working directory.
func (t *turn) firedOutsideGit(l *layer, paths []string) []lesson {
	top := t.topOf(l)
	names := namesIn(top, paths)
	fired, _, _ := l.codeLessons().Fire(source.CompareFiles(nil, source.Working(top, nil), names))
	for i := range fired {
		fired[i].Places = slice.Keep(fired[i].Places, func(p check.Place) bool { return t.text == "" || t.wrote(p.Text) })
	}
	return t.lessonsIn(l, fired, names)
}

// wrote reports whether an edit to part of a file wrote the line, or a piece of it.
func (t *turn) wrote(line string) bool {
	written := text.MaskCode(t.text) // as the line is
	return strings.Contains(written, strings.TrimSpace(line)) || strings.Contains(line, strings.TrimSpace(written))
}

// topOf returns the folder from which a layer's paths are named.
func (t *turn) topOf(l *layer) string {
	switch {
	case l.repo != nil:
		return l.repo.Root
	case l.store.Personal:
		return t.dir
	}
	return l.store.Root
}
