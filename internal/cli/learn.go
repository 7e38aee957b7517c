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
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

func (e *env) learnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Commit a lesson, keywords or an axis",
		Long: `Make one commit that holds the lesson and nothing else. Staged and unstaged work
stays as it is. What is left out of an update keeps its value, and a list that is given
replaces the old one. It says which past commits and documents the lesson would have
questioned, and where it matches today; --dry-run says only that.

With --fixed-by, the lesson is proved on the fix that it comes from. --brief prints
that fix with a guide to wording the lesson, for you or for any coding agent.`,
		Example: `  multidim learn --fixed-by HEAD --brief
  multidim learn --id http-timeout --fixed-by HEAD --path '*.py' --match code \
    --adds 'requests.get(...)' --unless 'timeout='
  multidim learn --id node-replacement --path '*.tf' --match code --touches 'instance_types = [...]' \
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
	addRequestFlags(flags)
	dryRun := flags.Bool("dry-run", false, "try the lesson on history and the documents, and write nothing")
	brief := flags.Bool("brief", false, "print the guide to writing a lesson, with the diff of --fixed-by, and write nothing")
	file := flags.String("file", "", "read JSON from this `file`, or from stdin with -: {\"context\": NAME, \"traps\": [{the keys of a lesson's file}]}")
	branch := flags.String("branch", "", "commit to the branch of this `name`, and leave the checkout alone")
	reason := flags.String("reason", "", "why the lesson changes, in a `sentence` for the commit and for log")
	against := againstFlag(cmd)
	_ = cmd.RegisterFlagCompletionFunc("context", e.completeNames(false))
	_ = cmd.RegisterFlagCompletionFunc("id", e.completeNames(true))
	e.formatFlag(cmd)
	cmd.RunE = e.withStore(func(s *store.Store, _ []string) error {
		if *brief {
			brief, err := learn.NewBrief(s, e.dir, flags.Lookup("fixed-by").Value.String())
			return show(e, brief, err, render.Brief)
		}
		snapshot, err := e.snapshot(s)
		if err != nil {
			return err
		}
		args, err := e.lessonArguments(cmd, *file, snapshot.Catalog)
		if err != nil {
			return err
		}
		r := value.NewReader(args, *file != "") // an empty flag is more likely an unset variable than a choice
		o, request := learn.ReadOptions(r), catalog.ReadRequest(r)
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
		o.Personal, o.Against, request.Reason = e.personal, *against, cmp.Or(*reason, request.Reason)
		o.Branch, o.DryRun = cmp.Or(*branch, o.Branch), o.DryRun || *dryRun
		o.Dir, o.Documents, o.Terminal = e.dir, true, e.terminal()
		learned, err := learn.Run(cmd.Context(), s, request, o)
		if missing, ok := errors.AsType[lesson.Incomplete](err); ok && *file == "" {
			return hint.Errorf("the lesson lacks %s", strings.Join(slice.Map(missing, flagFor), " and ")).Fix("%s", missing.Remedy(flagFor))
		} else if err != nil {
			return err
		}
		return e.print(learned, render.Learned(learned))
	})
	return cmd
}

// nameOfField calls a faulty field what the user called it.
func nameOfField(file string, err *value.FieldError) string {
	for _, step := range slices.Backward(err.Path) {
		if flag := flagFor(step); flag != "" && file == "" {
			return flag
		}
	}
	return strings.TrimPrefix(file+": "+err.Name(), ": ")
}

func (e *env) lessonArguments(cmd *cobra.Command, file string, c *catalog.Catalog) (value.Value, error) {
	objects := objectsFromFlags(cmd.Flags())
	args, given := objects[ofContext], objects[ofLesson]
	switch {
	case file != "" && len(objects) > 0:
		return args, hint.Errorf("--file cannot be mixed with the flags that describe a lesson").Fix("put everything in the file")
	case file != "":
		return e.readLessonFile(file)
	case len(objects) == 0:
		return args, hint.Errorf("there is nothing to learn").
			Fix("give --statement, and what sets the lesson off: --path, --touches, --command or --trigger; `multidim learn --help` has examples")
	case args.Get("context").Kind != value.Null:
	case len(objects) > 1 || len(given.Fields) == 0:
		return args, hint.Errorf("--context is missing").Fix("name the context that gets the keywords, description or axis")
	default:
		name := catalog.Fallback
		if f := cmp.Or(c.LessonFile(given.Get(analysis.TrapID).Text), c.LessonSaying(given.Get("statement").Text)); f != nil {
			name = c.ContextOf(f).Name
		}
		args.Set("context", value.Text(name, 0))
	}
	for _, within := range []string{ofLesson, ofAxis} {
		if object, ok := objects[within]; ok {
			args.Set(within, value.Value{Kind: value.List, Items: []value.Value{object}})
		}
	}
	return args, nil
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
