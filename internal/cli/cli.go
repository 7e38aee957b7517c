// Package cli is the command line: one file for each command. A command reads
// its flags, calls the packages below and prints. It holds no rule of its own.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// An exit ends a command that has already said why.
type exit int

const (
	findings exit = 1
	failure  exit = 2
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// gcPercent trades memory for time. Parsing makes much garbage and keeps
// little, and at Go's default a third of a large check goes on collecting it.
// Any higher, and a server with 10,000 lessons nears 100 MiB.
const gcPercent = 170

// softMemoryLimit is where the collector works harder, so that the garbage of a large file does not pile up beside it.
const softMemoryLimit = 350 << 20

// env is what every command is handed.
type env struct {
	version        string
	dir            string
	repo, format   string
	personal       bool // use the personal store, wherever the command is run
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Main runs a command line and returns its exit status.
func Main(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = strings.Trim(info.Main.Version, "()")
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	e := &env{version: cmp.Or(version, "devel"), stdin: stdin, stdout: stdout, stderr: stderr}
	root := e.root()
	root.SetArgs(args)
	var err error
	e.dir, err = os.Getwd()
	if err != nil && !isHook(args) {
		err = hint.Errorf("the working directory is gone: %w", err).Fix("change to a folder that exists")
	} else {
		err = e.execute(root)
	}
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		return int(status)
	}
	for line := range strings.Lines("multidim: " + text.Mask(hint.Text(err))) {
		fmt.Fprintln(stderr, strings.TrimRight(text.Printable(line), " "))
	}
	if errors.Is(err, gate.ErrRefused) {
		return int(findings)
	}
	return int(failure)
}

// execute runs the command. If that fails on a lesson's id, the remedy leads to the lesson.
func (e *env) execute(root *cobra.Command) error {
	cmd, err := root.ExecuteC()
	if _, isSaid := errors.AsType[exit](err); err == nil || isSaid {
		return err
	}
	if meant := e.lessonMeant(cmd); meant != "" {
		return hint.Errorf("%w", err).Fix("%s", meant)
	}
	return err
}

// takePersonal lists the commands that keep a store, and so can keep the personal one.
var takePersonal = []string{"learn", "list", "show", "contexts", "log", "diff", "revert", "lint", "status", "add", "sync"}

func (e *env) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "multidim",
		Short: "Make a team's lessons impossible to skip",
		Long: `multidim keeps a team's lessons in git, asks them of every change and design that
they concern, and rejects a design document that is hollow. It calls no model.

Exit status: 0 passed, 1 findings, 2 could not do the job.`,
		Example: `  multidim init
  multidim learn --id drop-column --statement "A dropped column lost data." --adds 'DROP COLUMN'
  multidim check --changed
  multidim answer drop-column "No release since 4.2 reads it."`,
		Version: e.version, SilenceErrors: true, SilenceUsage: true,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			names := slice.Map(cmd.Commands(), (*cobra.Command).Name)
			return hint.Errorf("there is no command %s", text.Quote(args[0])).Fix("%s", text.Suggest(args[0], names))
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetIn(e.stdin)
	root.SetOut(e.stdout)
	root.SetErr(e.stderr)
	root.SetVersionTemplate("multidim {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.PersistentFlags().StringVar(&e.repo, "repo", "", "the store's `folder` (default: $MULTIDIM_REPO, else the nearest with a multidim.toml)")
	_ = root.MarkPersistentFlagDirname("repo")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up:", []*cobra.Command{e.initCommand(), e.serveCommand(), e.hookCommand(), e.actionCommand(), e.statusCommand()}},
		{"Think and check:", []*cobra.Command{e.lessonsCommand(), e.analyzeCommand(), e.newCommand(), e.checkCommand(), e.answerCommand(), e.explainCommand()}},
		{"Keep lessons:", []*cobra.Command{e.learnCommand(), e.listCommand(), e.showCommand(), e.contextsCommand(), e.scanCommand(), e.reportCommand(), e.lintCommand(), e.logCommand(), e.diffCommand(), e.revertCommand()}},
		{"Share them:", []*cobra.Command{e.addCommand(), e.syncCommand(), e.importCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
			if slices.Contains(takePersonal, cmd.Name()) {
				cmd.Flags().BoolVar(&e.personal, "personal", false, "use your personal store, whose lessons remind you in every repository")
			}
		}
	}
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for name, example := range map[string]string{"completion": "  source <(multidim completion bash)", "help": "  multidim help learn"} {
		cmd, _, _ := root.Find([]string{name})
		cmd.Example = example
	}
	return root
}

func flagError(cmd *cobra.Command, err error) error {
	remedy := fmt.Sprintf("`%s --help` lists the flags", cmd.CommandPath())
	if given, ok := strings.CutPrefix(err.Error(), "unknown flag: --"); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if name := text.Closest(given, names); name != "" {
			remedy = "did you mean --" + name + "?"
		}
	}
	return hint.Errorf("%w", err).Fix("%s", remedy)
}

// arguments accepts between least and most of them; a negative most is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		if len(args) < least {
			return hint.Errorf("%s needs %s", cmd.Name(), strings.Fields(cmd.Use)[1+len(args)]).Fix("run it as `%s`", usage)
		} else if most >= 0 && len(args) > most {
			return hint.Errorf("%s does not expect %s", cmd.Name(), text.Quote(args[most])).Fix("run it as `%s`; put quotes around text with spaces", usage)
		}
		return nil
	}
}

// A choice is a flag with a few allowed values.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(s string) error {
	*c.value = strings.ToLower(strings.TrimSpace(s))
	if !slices.Contains(c.allowed, *c.value) {
		return errors.New("use one of: " + strings.Join(c.allowed, ", "))
	}
	return nil
}

// choiceFlag lets a flag set value, which holds the default.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed []string) *string {
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return value
}

// formatFlag gives a command --format, with text, json and perhaps more.
func (e *env) formatFlag(cmd *cobra.Command, more ...string) {
	e.format = "text"
	choiceFlag(cmd, &e.format, "format", "how to print the result", append([]string{"text", "json"}, more...))
}

// againstFlag gives a command --against.
func againstFlag(cmd *cobra.Command) *[]string {
	against := cmd.Flags().StringArray("against", nil, "also try the lessons on the checkout in this `folder`; may be repeated")
	_ = cmd.MarkFlagDirname("against")
	return against
}

// show prints a command's result, unless the command failed.
func show[T any](e *env, result T, err error, asText func(T) string) error {
	if err != nil {
		return err
	}
	return e.print(result, asText(result))
}

// print writes data as JSON if that format was asked for, and otherwise the text. Either has its secrets masked.
func (e *env) print(data any, asText string) error {
	if e.format == "json" {
		asText = render.JSON(data, true)
	} else if e.format != "sarif" { // which is JSON too, and so is masked already
		asText = text.Mask(asText)
	}
	if _, err := io.WriteString(e.stdout, asText); err != nil {
		return hint.Errorf("cannot write the result: %w", err).Fix("check where the output goes")
	}
	return nil
}

func (e *env) notify(notices []string) { fmt.Fprint(e.stderr, text.Mask(render.Notices(notices))) }

func (e *env) findStore() (*store.Store, error) {
	switch {
	case !e.personal:
		return store.Find(e.repo, e.dir)
	case e.repo != "":
		return nil, hint.Errorf("--personal and --repo name two stores").Fix("leave one of them out")
	}
	return store.Personal()
}

// withStore runs a command on the store, once that has been prepared.
func (e *env) withStore(run func(s *store.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		s, err := e.preparedStore()
		if err != nil {
			return err
		}
		e.notify(s.Notices())
		return run(s, args)
	}
}

func (e *env) preparedStore() (*store.Store, error) {
	s, err := e.findStore()
	if err == nil {
		s.Prepare()
	}
	return s, err
}

// recoverFirst is for a command that opens no store. It clears up in the repository that the command works in.
func (e *env) recoverFirst(*cobra.Command, []string) {
	if repo, err := gitrepo.Open(store.NewSearch(e.repo, e.dir).From); err == nil {
		e.notify(store.Recover(repo))
	}
}

// snapshot reads the store, and tells of its broken files.
func (e *env) snapshot(s *store.Store) (*store.Snapshot, error) {
	snapshot, err := s.Snapshot()
	if err == nil {
		e.notify(snapshot.Notices)
	}
	return snapshot, err
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (e *env) colours() render.Colours {
	return render.Colours(isTerminal(e.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// terminal is where progress goes, or nil if nobody is watching.
func (e *env) terminal() io.Writer {
	if isTerminal(e.stderr) {
		return e.stderr
	}
	return nil
}

// completeNames offers the store's contexts, and with lessons their ids too.
func (e *env) completeNames(lessons bool) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		s, err := e.findStore()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		snapshot, err := s.Current()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		for _, c := range snapshot.Contexts {
			names = append(names, text.OneLine(c.Name))
			for i := 0; lessons && i < len(c.Lessons); i++ {
				names = append(names, text.OneLine(c.Lessons[i].ID))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
