package store

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// context imports one of the Python server's contexts, and then its lessons.
func (im *importer) context(name string, v value.Value) {
	where := "context " + text.Quote(name)
	if v.Kind != value.Object {
		im.notice("the store", "the context on line %d is no object, and was left out", v.Line)
		return
	}
	im.unknownKeys(where, v, "name", "description", "keywords", "axes", "traps")
	known, _ := im.around(name).Context(name)
	known = cmp.Or(known, &catalog.Context{})
	builtIn, _ := catalog.New(catalog.DefaultSettings(), nil).Context(known.Name)
	builtIn = cmp.Or(builtIn, &catalog.Context{})
	request := catalog.Request{Context: name, Imported: true, Description: im.description(where, v, known),
		Keywords: im.keywords(where, v, known, builtIn), Axes: im.axes(where, v, known, builtIn)}
	if _, err := im.learn(request); err != nil {
		im.notice(where, "its description, keywords and axes were left out: %v", err)
	}
	for i, t := range listOf(v, "traps") {
		change, ok := im.readLesson(name, t)
		if !ok {
			continue
		}
		request := catalog.Request{Context: name, Imported: true, Lessons: []lesson.Edit{change}}
		outcome, err := im.learn(request, im.lessonAt[change.ID])
		if len(outcome.Refused) > 0 {
			err = errors.New(outcome.Refused[0].Reason)
		}
		if err != nil {
			im.notice(where, "traps[%d] %s was left out: %v", i, text.Quote(change.ID), err)
		}
	}
}

func (im *importer) description(where string, v value.Value, known *catalog.Context) string {
	theirs := im.text(where, v, "description")
	if known.Description == "" {
		return theirs
	}
	if theirs != "" && theirs != known.Description {
		im.notice(where, "this store's own wording stays for the description; the file has \"%s\"", theirs)
	}
	return ""
}

// keywords also names the built-in ones that the file lacks, since its owner may have deleted them.
func (im *importer) keywords(where string, v value.Value, known, builtIn *catalog.Context) []string {
	theirs := im.texts(where, v, "keywords")
	if words.SameName(known.Name, catalog.Fallback) {
		if len(theirs) > 0 {
			im.notice(where, "it takes whatever matches nothing, so its keywords were left out: %s", strings.Join(theirs, ", "))
		}
		return nil
	}
	lacking := slices.DeleteFunc(slices.Clone(builtIn.Keywords), func(keyword string) bool {
		return !slices.Contains(known.Keywords, keyword) || hasName(theirs, keyword)
	})
	if len(lacking) > 0 {
		im.notice(where, "the file lacks these built-in keywords, which apply here: %s. To do without one, set replace = true in %s, "+
			"and list there the keywords and axes to keep", strings.Join(lacking, ", "), path.Join(known.Folder(), "context.toml"))
	}
	return theirs
}

// axes returns those that the context lacks. Axes merge by name here, so one whose name is taken gets a number.
func (im *importer) axes(where string, v value.Value, known, builtIn *catalog.Context) (added []catalog.Axis) {
	var reworded []string // the built-in axes that the file has too
	for _, a := range listOf(v, "axes") {
		axis, ok := im.axis(where, a)
		if !ok {
			continue
		}
		all := slices.Concat(known.Axes, added)
		switch {
		case slices.ContainsFunc(all, func(ours catalog.Axis) bool { return holdsAxis(ours, axis) }):
		case hasAxis(builtIn.Axes, axis.Name) && hasAxis(all, axis.Name) && !hasName(reworded, axis.Name):
			reworded = append(reworded, axis.Name)
			im.notice(where, "the built-in wording stays for axis %s; the file asks \"%s\"", text.Quote(axis.Name),
				strings.Join(append([]string{axis.Question}, axis.Sublenses...), `", "`))
		default:
			written := axis.Name
			for n := 2; hasAxis(all, axis.Name); n++ {
				axis.Name = fmt.Sprintf("%s %d", written, n)
			}
			if axis.Name != written {
				im.notice(where, "another axis is called %s, so the one on line %d became %s", text.Quote(written), a.Line, text.Quote(axis.Name))
			}
			added = append(added, axis)
		}
	}
	return added
}

// unnamedAxis is what an axis is called that has only questions.
const unnamedAxis = "Unnamed"

func (im *importer) axis(where string, v value.Value) (catalog.Axis, bool) {
	im.unknownKeys(where, v, "name", "question", "sublenses")
	axis := catalog.Axis{Name: cmp.Or(im.text(where, v, "name"), im.scalar(where, "an axis", value.Text(v.Text, v.Line))),
		Question: im.text(where, v, "question"), Sublenses: im.texts(where, v, "sublenses")}
	switch {
	case axis.Name != "":
	case axis.Question == "" && len(axis.Sublenses) == 0:
		im.notice(where, "the axis on line %d has no name and no question, and was left out", v.Line)
		return axis, false
	default:
		im.notice(where, "the axis on line %d has no name, so it is called %s", v.Line, text.Quote(unnamedAxis))
		axis.Name = unnamedAxis
	}
	return axis, true
}

// holdsAxis reports whether ours is theirs already, perhaps with a number from an earlier import.
func holdsAxis(ours, theirs catalog.Axis) bool {
	name := strings.TrimRight(ours.Name, "0123456789")
	return (words.SameName(ours.Name, theirs.Name) || words.SameName(name, theirs.Name)) &&
		ours.Question == theirs.Question && slices.Equal(ours.Sublenses, theirs.Sublenses)
}

func hasAxis(axes []catalog.Axis, name string) bool {
	return slices.ContainsFunc(axes, func(a catalog.Axis) bool { return words.SameName(a.Name, name) })
}
