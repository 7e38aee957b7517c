// Package action is the GitHub Action. It turns the inputs and the event into
// one `multidim check`, and the result into annotations, a summary and outputs.
// It decides nothing that the command line would not, and calls no GitHub API.
package action

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/gate"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// A Step is one run of the Action.
type Step struct {
	Dir     string // the workspace
	Repo    string // the store, if it was named
	Log     io.Writer
	Version string
}

type inputs struct {
	base, failOn, workingDirectory, sarifFile string
	paths                                     []string
	report                                    bool
}

func readInputs(runner *githubactions.Action) (inputs, error) {
	in := inputs{
		base:             runner.GetInput("base"),
		failOn:           strings.ToLower(cmp.Or(runner.GetInput("fail-on"), check.FailOn[0])),
		workingDirectory: cmp.Or(runner.GetInput("working-directory"), "."),
		sarifFile:        runner.GetInput("sarif-file"),
	}
	for line := range strings.Lines(runner.GetInput("paths")) {
		if path := strings.TrimSpace(line); path != "" {
			in.paths = append(in.paths, path)
		}
	}
	given := strings.ToLower(cmp.Or(runner.GetInput("report"), "false"))
	if given != "true" && given != "false" {
		return in, hint.Errorf("the input report cannot be %s", text.Quote(given)).Fix("use true or false")
	}
	in.report = given == "true"
	if !slices.Contains(check.FailOn, in.failOn) {
		return in, hint.Errorf("the input fail-on cannot be %s", text.Quote(in.failOn)).Fix("use reject, warning or never")
	}
	return in, nil
}

// Run reports whether the job should fail. An error is already in the log and the summary.
func (s Step) Run() (failed bool, err error) {
	runner := githubactions.New(githubactions.WithWriter(s.Log))
	failed, err = s.run(runner)
	if err != nil {
		runner.Errorf("%s", render.Inert("multidim: "+hint.Text(err)))
		_ = writeFile(runner, "GITHUB_STEP_SUMMARY", func() { runner.AddStepSummary(render.Failure(err)) }) // the log has it
	}
	return failed, err
}

func (s Step) run(runner *githubactions.Action) (bool, error) {
	in, err := readInputs(runner)
	if err != nil {
		return false, err
	}
	o := gate.Options{Options: check.Options{Dir: store.Absolute(in.workingDirectory, s.Dir), Repo: s.Repo, Paths: in.paths}}
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return false, hint.Errorf("the input working-directory names %s, which is no folder", text.Quote(in.workingDirectory)).
			Fix("give a folder of the checkout, and run actions/checkout first")
	}
	if in.report {
		return false, s.report(runner, o.Dir)
	}
	change, err := findChange(runner, o.Dir, in.base)
	if err != nil {
		return false, err
	}
	if change.base != "" {
		o.Base, o.Rev = change.base, change.rev
	}
	result, err := gate.Run(o)
	if err != nil {
		return false, err
	}
	effects := s.effectsOf(result, o.Dir)
	change.branch.Commit = change.rev
	fmt.Fprint(s.Log, render.GitHub(result))
	if in.sarifFile != "" {
		listed := result
		// Code scanning closes each alert that a branch's upload leaves out, so the earlier findings must be there too.
		if o.Base != "" && !change.isPullRequest {
			whole := o
			whole.Base = ""
			listed, err = gate.Run(whole)
			if err != nil {
				return false, err
			}
			listed.Files = append(listed.Files, slice.Keep(result.Files, func(f check.File) bool { return f.Template == check.ChangedCode })...)
		}
		name := store.Absolute(in.sarifFile, o.Dir)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(render.SARIF(&listed.Result, s.Version)), 0o666)); err != nil {
			return false, hint.Errorf("the sarif-file cannot be written: %w", err).Fix("name a file in the workspace")
		}
	}
	return result.Fails(in.failOn), cmp.Or(
		writeFile(runner, "GITHUB_STEP_SUMMARY", func() {
			runner.AddStepSummary(render.Summary(result, effects, command(in, result.Base, o.Rev), change.branch))
		}),
		writeFile(runner, "GITHUB_OUTPUT", func() {
			runner.SetOutput("verdict", string(result.Verdict))
			runner.SetOutput("checked", strconv.Itoa(result.Checked))
			runner.SetOutput("rejected", strconv.Itoa(result.Rejected))
			runner.SetOutput("warnings", strconv.Itoa(result.Warnings))
		}))
}

// effectsOf tries the lessons that a change edits on what the checkout has. That only informs the reviewer, so a failure is a notice.
func (s Step) effectsOf(result *gate.Result, dir string) []history.Effect {
	found, exists, err := store.NewSearch(s.Repo, dir).OnDisk()
	if err != nil || !exists || len(result.Changes) == 0 {
		return nil
	}
	diff, err := history.NewDiff(found, result.Changes, history.DiffOptions{Dir: dir})
	if err != nil {
		result.Notices = append(result.Notices, "the changed lessons could not be tried: "+err.Error())
	}
	return diff.Effects
}

// writeFile runs write if the runner offers that file. The library panics when it cannot write.
func writeFile(runner *githubactions.Action, variable string, write func()) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = hint.Errorf("the runner's %s cannot be written: %v", variable, failure).Fix("check the runner's disk")
		}
	}()
	if runner.Getenv(variable) != "" {
		write()
	}
	return nil
}

// command is what gives the same verdict on a developer's machine.
func command(in inputs, base, rev string) string {
	var lines []string
	words := []string{"multidim", "check"}
	if base != "" {
		lines, words = append(lines, "git fetch origin "+rev), append(words, "--base", base, "--rev", rev)
	}
	if in.workingDirectory != "." {
		lines = append(lines, "cd "+text.ShellWord(in.workingDirectory))
	}
	if in.failOn != check.FailOn[0] {
		words = append(words, "--fail-on", in.failOn)
	}
	if len(in.paths) > 0 {
		words = append(words, "--")
	}
	for _, path := range in.paths {
		words = append(words, text.ShellWord(path))
	}
	return strings.Join(append(lines, strings.Join(words, " ")), "\n")
}
