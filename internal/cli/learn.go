package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/doc/document"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/recall"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// lessonFlags are the flags that stand for the arguments of multidim_learn, and where each goes.
var lessonFlags = []struct {
	name, within, field string
	list                bool
	usage               string
}{
	{"context", "", "context", false, "the `name` of the context to file it under (default: the trap's own, else generic)"},
	{"statement", "traps", "statement", false, "a `sentence` on what happened and what it cost"},
	{"question", "traps", "mandatory_question", false, "the `question` that would have prevented it; with --axis, the axis's question"},
	{"trigger", "traps", "triggers", true, "`words` or phrases that set the trap off, parted by commas; may be repeated"},
	{"path", "traps", "paths", true, "a `pattern` of the files that set the trap off, such as '*.tf' or '!**/examples/**'; may be repeated"},
	{"adds", "traps", "adds", true, "a `regexp` for a line that is risky to add; may be repeated"},
	{"removes", "traps", "removes", true, "a `regexp` for a line that is risky to remove; may be repeated"},
	{"touches", "traps", "touches", true, "a `regexp` for a line that is risky to add, edit or remove; may be repeated"},
	{"command", "traps", "commands", true, "a `program` with the arguments that make it risky, for agents; may be repeated"},
	{"advice", "traps", "advice", false, "a `sentence` on what to do instead"},
	{"evidence", "traps", "evidence", true, "a `kind` of which an answer must hold one: figure, file or link; may be repeated"},
	{"owner", "traps", "owner", false, "the `team` or person to ask"},
	{"caused-by", "traps", "caused_by", false, "the `commit` that the lesson would have stopped; the lesson must fire on it"},
	{"id", "traps", "trap_id", false, "the trap's `id`: a name for a new one, or the one to update"},
	{"severity", "traps", "severity", false, "the `level`: high, medium (default) or low, which only warns"},
	{"source", "traps", "source", false, "a `note` on where the lesson comes from"},
	{"fires-on", "traps", "fires_on", true, "an `example` subject, line or command that must set the trap off; may be repeated"},
	{"quiet-on", "traps", "quiet_on", true, "an `example` that must not; may be repeated"},
	{"description", "", "description", false, "a `sentence` on what the context is for"},
	{"keyword", "", "keywords", true, "`words` that send a subject to the context, parted by commas; may be repeated"},
	{"axis", "axes", "name", false, "the `name` of an axis to add or update"},
	{"sublens", "axes", "sublenses", true, "a narrower `question` of that axis; may be repeated"},
}

func (e *env) learnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Commit a lesson, keywords or an axis",
		Long: `Make one commit that holds the lesson and nothing else. Staged and unstaged work
stays as it is. What is left out of an update keeps its value, and a list that is given
replaces the old one. It says which past commits and documents the lesson would have
questioned; --dry-run says only that.`,
		Example: `  multidim learn --id node-replacement --path '*.tf' --touches 'instance_types\s*=' \
    --statement "Changing the instance type replaced all 60 nodes at once." \
    --question "How many nodes does this replace at once?" --caused-by 3f9c2a1
  multidim learn --context decision --id billing-cutover --trigger cutover,migration \
    --statement "A cutover without a rehearsed rollback cost four hours." \
    --question "When was the rollback last rehearsed, and how long did it take?"
  multidim learn --id billing-cutover --retire
  multidim learn --personal --statement "npm rewrote the pnpm lock file." --command "npm install"
  multidim learn --context databases --keyword postgres,vacuum
  multidim learn --file lesson.json --branch lessons/cutover`,
		Args: arguments(0, 0),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, f := range lessonFlags {
		if f.list {
			flags.StringArray(f.name, nil, f.usage)
		} else {
			flags.String(f.name, "", f.usage)
		}
	}
	flags.Bool("retire", false, "stop asking the trap; --retire=false asks it again")
	flags.StringSlice("clear", nil, "remove the trap's `key`: triggers, paths, adds, removes, touches, commands or evidence")
	dryRun := flags.Bool("dry-run", false, "try the lesson on history and the documents, and write nothing")
	file := flags.String("file", "", "read the JSON arguments of multidim_learn from this `file`, or from stdin with -")
	branch := flags.String("branch", "", "commit to the branch of this `name`, and leave the checkout alone")
	_ = cmd.RegisterFlagCompletionFunc("context", e.completeNames(false))
	_ = cmd.RegisterFlagCompletionFunc("id", e.completeNames(true))
	format := formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, _ []string) error {
		snapshot, err := e.snapshot(s)
		if err != nil {
			return err
		}
		args, err := e.lessonArguments(cmd, *file, snapshot.Catalog)
		if err != nil {
			return err
		}
		r := value.NewReader(args, *file != "") // an empty flag is more likely an unset variable than a choice
		o, lesson := recall.ReadLearnOptions(r), catalog.ReadLesson(r)
		if err := r.Close(); err != nil {
			return hint.Errorf("%s %s", nameOfField(*file, err), err.Reason).Fix("%s", err.Remedy)
		}
		e.personal = e.personal || o.Personal
		if e.personal && !s.Personal { // as the file asks
			s, err = e.preparedStore()
			if err != nil {
				return err
			}
			e.notify(s.Notices())
		}
		o.Personal = e.personal
		o.Branch, o.DryRun = cmp.Or(*branch, o.Branch), o.DryRun || *dryRun
		o.Dir, o.Documents, o.Terminal = e.dir, true, e.terminal()
		learned, err := recall.Learn(cmd.Context(), s, lesson, o)
		if err != nil && *file == "" && len(learned.Refused) > 0 {
			asFlags := strings.NewReplacer("set personal to true", "add --personal", "traps[0] ", "the trap ", "mandatory_question", "--question", "needs statement", "needs --statement", "and triggers", "and --trigger", "lacks triggers", "lacks --trigger", "lacks statement", "lacks --statement",
				"only statement, and one of paths, adds, removes, touches and commands", "only --statement, and one of --path, --adds, --removes, --touches and --command")
			return hint.Errorf("%s", asFlags.Replace(err.Error())).Fix("%s", asFlags.Replace(hint.Of(err)))
		} else if err != nil {
			return err
		}
		return e.print(*format, learned, render.Learned(learned)+render.Notices(learned.Notices))
	})
	return cmd
}

// nameOfField calls a faulty field what the user called it.
func nameOfField(file string, err *value.FieldError) string {
	for _, f := range lessonFlags {
		if file == "" && slices.Contains(err.Path, f.field) {
			return "--" + f.name
		}
	}
	return strings.TrimPrefix(file+": "+err.Name(), ": ")
}

func (e *env) lessonArguments(cmd *cobra.Command, file string, c *catalog.Catalog) (value.Value, error) {
	objects := objectsFromFlags(cmd)
	args := objects[""]
	switch {
	case file != "" && len(objects) > 0:
		return args, hint.Errorf("--file cannot be mixed with the flags that describe a lesson").Fix("put everything in the file")
	case file != "":
		return e.readLessonFile(file)
	case len(objects) == 0:
		return args, hint.Errorf("there is nothing to learn").Fix("give --statement, and what sets the lesson off: --path, --touches, --command or --trigger; `multidim learn --help` has examples")
	case args.Get("context").Kind != value.Null:
	case len(objects) > 1 || len(objects["traps"].Fields) == 0:
		return args, hint.Errorf("--context is missing").Fix("name the context that gets the keywords, description or axis")
	default:
		name, trap := catalog.Fallback, objects["traps"]
		if f := cmp.Or(c.TrapFile(trap.Get(analysis.TrapID).Text), c.TrapSaying(trap.Get("statement").Text)); f != nil {
			name = c.ContextOf(f).Name
		}
		args.Set("context", value.Text(name, 0))
	}
	for _, within := range []string{"traps", "axes"} {
		if object, ok := objects[within]; ok {
			args.Set(within, value.Value{Kind: value.List, Items: []value.Value{object}})
		}
	}
	return args, nil
}

// objectsFromFlags returns the lesson, its trap and its axis, as far as flags were given for them.
func objectsFromFlags(cmd *cobra.Command) map[string]value.Value {
	flags, objects := cmd.Flags(), map[string]value.Value{}
	set := func(within, field string, v value.Value) {
		object := objects[within]
		object.Kind = value.Object
		object.Set(field, v)
		objects[within] = object
	}
	for _, f := range lessonFlags {
		if !flags.Changed(f.name) {
			continue
		}
		if f.name == "question" && flags.Changed("axis") && !flags.Changed("statement") {
			f.within, f.field = "axes", "question"
		}
		v := value.Text(flags.Lookup(f.name).Value.String(), 0)
		if given, _ := flags.GetStringArray(f.name); f.list {
			v = (value.Value{Kind: value.List})
			if f.name == "trigger" || f.name == "keyword" || f.name == "evidence" {
				given = strings.Split(strings.Join(given, ","), ",")
			}
			for _, s := range given {
				v.Items = append(v.Items, value.Text(s, 0))
			}
		}
		set(f.within, f.field, v)
	}
	cleared, _ := flags.GetStringSlice("clear")
	for _, key := range cleared {
		set("traps", key, value.Value{Kind: value.List})
	}
	if retire, _ := flags.GetBool("retire"); flags.Changed("retire") {
		set("traps", "active", value.Value{Kind: value.Bool, Text: fmt.Sprint(!retire)})
	}
	return objects
}

func (e *env) readLessonFile(name string) (value.Value, error) {
	const remedy = `give a JSON object such as {"context": "decision", "traps": [{"statement": ..., "mandatory_question": ..., "triggers": [...]}]}`
	in := e.stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return value.Value{}, hint.Errorf("%w", err).Fix("check the path, or use --file - to read stdin")
		}
		defer f.Close()
		in = f
	}
	data, err := disk.ReadAll(in, document.MaxSize)
	if errors.Is(err, disk.ErrTooLarge) {
		return value.Value{}, hint.Errorf("%s is larger than 4 MiB", name).Fix("split it into several lessons")
	}
	source, decodeErr := text.Decode(data)
	args, parseErr := value.ParseJSON(source.Text, true)
	err = cmp.Or(err, decodeErr, parseErr)
	if err == nil && args.Kind != value.Object {
		err = fmt.Errorf("it holds %s, not an object", args.Kind)
	}
	if err != nil {
		return args, hint.Errorf("%s: %w", name, err).Fix(remedy)
	}
	return args, nil
}
