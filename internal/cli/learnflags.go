package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/value"
)

// The objects among the arguments of multidim_learn that a flag can go into.
const ofContext, ofLesson, ofAxis = "", "traps", "axes"

// A requestFlag stands for one of those arguments.
type requestFlag struct {
	name, within, field, usage string
	list, commas               bool // it may be repeated; commas part its values too
	isSwitch                   bool
}

// requestFlags returns a flag for each key of a lesson, and then those of its context.
func requestFlags() (all []requestFlag) {
	for _, key := range lesson.Keys {
		if key.Flag != "" {
			all = append(all, requestFlag{key.Flag, ofLesson, key.Name, key.Doc, key.IsList(), key.Form == lesson.Phrase, key.IsSwitch()})
		}
	}
	return append(all, []requestFlag{
		{"context", ofContext, "context", "The `name` of the context to file it under (default: the lesson's own, else generic).", false, false, false},
		{"description", ofContext, "description", "What the context is for, in a `sentence`.", false, false, false},
		{"keyword", ofContext, "keywords", "`Words` that send a subject to the context.", true, true, false},
		{"axis", ofAxis, "name", "The `name` of an axis to add or update. Without --statement, --question is the axis's.", false, false, false},
		{"sublens", ofAxis, "sublenses", "A narrower `question` of that axis.", true, false, false},
	}...)
}

// flagFor returns the flag that stands for a field, or "".
func flagFor(field string) string {
	if f, ok := slice.Find(requestFlags(), func(f requestFlag) bool { return f.field == field }); ok {
		return "--" + f.name
	}
	return ""
}

func addRequestFlags(flags *pflag.FlagSet) {
	for _, f := range requestFlags() {
		switch {
		case f.isSwitch:
			flags.Bool(f.name, false, f.usage)
		case f.commas:
			flags.StringArray(f.name, nil, f.usage+" Part several with commas.")
		case f.list:
			flags.StringArray(f.name, nil, f.usage+" May be repeated.")
		default:
			flags.String(f.name, "", f.usage)
		}
	}
	flags.Bool("retire", false, "Stop asking the lesson; --retire=false asks it again.")
	flags.StringSlice("clear", nil, "Remove a `key`, such as triggers, adds or owner.")
}

// objectsFromFlags returns those of the three objects that flags were given for.
func objectsFromFlags(flags *pflag.FlagSet) map[string]value.Value {
	objects := map[string]value.Value{}
	set := func(within, field string, v value.Value) {
		object := objects[within]
		object.Kind = value.Object
		object.Set(field, v)
		objects[within] = object
	}
	for _, f := range slice.Keep(requestFlags(), func(f requestFlag) bool { return flags.Changed(f.name) }) {
		if f.name == "question" && flags.Changed("axis") && !flags.Changed("statement") {
			f.within, f.field = ofAxis, "question"
		}
		set(f.within, f.field, f.given(flags))
	}
	cleared, _ := flags.GetStringSlice("clear")
	for _, key := range cleared {
		set(ofLesson, key, value.Value{Kind: value.List})
	}
	if retire, _ := flags.GetBool("retire"); flags.Changed("retire") {
		set(ofLesson, "active", value.Value{Kind: value.Bool, Text: strconv.FormatBool(!retire)})
	}
	return objects
}

func (f requestFlag) given(flags *pflag.FlagSet) value.Value {
	if f.isSwitch {
		return value.Value{Kind: value.Bool, Text: flags.Lookup(f.name).Value.String()}
	} else if !f.list {
		return value.Text(flags.Lookup(f.name).Value.String(), 0)
	}
	entries, _ := flags.GetStringArray(f.name)
	if f.commas {
		entries = strings.Split(strings.Join(entries, ","), ",")
	}
	return value.Value{Kind: value.List, Items: slice.Map(entries, func(s string) value.Value { return value.Text(s, 0) })}
}
