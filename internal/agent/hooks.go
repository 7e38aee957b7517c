package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/value"
)

// guarded is the shell command of a hook. It succeeds where multidim is missing or
// too old, because Gemini and Copilot refuse all work while a hook fails.
func guarded(arguments string) string {
	return "command -v multidim >/dev/null && multidim hook " + arguments + " || true"
}

// A hookWriter returns one item of an event's list, as data for JSON.
type hookWriter func(client string, e event) any

// A hookGroup is an item of an event's list in Claude Code, Codex and Gemini.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func groupedHook(client string, e event) any {
	return hookGroup{e.matcher, []hookCommand{{Type: "command", Command: guarded(client), Timeout: e.seconds()}}}
}

// claudeHook has a guard that PowerShell reads too, since Copilot on Windows runs Claude Code's settings there.
func claudeHook(client string, e event) any {
	return hookGroup{e.matcher, []hookCommand{{Type: "command", Command: "multidim hook " + client + "; exit 0", Timeout: e.seconds()}}}
}

// formerClaudeHook had the guard for a POSIX shell, and did not match Monitor.
func formerClaudeHook(client string, e event) any {
	e.matcher = strings.Replace(e.matcher, "|Monitor", "", 1)
	return groupedHook(client, e)
}

// geminiHook has a name, which Gemini shows while it runs, and its timeout in milliseconds.
func geminiHook(client string, e event) any {
	timeout := time.Duration(e.seconds()) * time.Second
	return hookGroup{e.matcher, []hookCommand{{Name: "multidim", Type: "command", Command: guarded(client), Timeout: int(timeout.Milliseconds())}}}
}

// copilotHook names the event in the command, since Copilot's input does not.
func copilotHook(client string, e event) any {
	arguments := client + " " + e.name
	return struct {
		Type       string `json:"type"`
		Bash       string `json:"bash"`
		PowerShell string `json:"powershell"`
		TimeoutSec int    `json:"timeoutSec"`
	}{"command", guarded(arguments), "if (Get-Command multidim -ErrorAction SilentlyContinue) { multidim hook " + arguments + " }; exit 0", e.seconds()}
}

func cursorHook(client string, e event) any {
	return hookCommand{Command: guarded(client), Timeout: e.seconds()}
}

// positionOf returns the place in an event's list of the first item that one of the writers wrote and nobody has edited, or -1.
func (c client) positionOf(settings value.Value, e event, writers ...hookWriter) int {
	return slices.IndexFunc(settings.Get("hooks").Get(e.name).Items, func(item value.Value) bool {
		return slices.ContainsFunc(writers, func(write hookWriter) bool { return says(item, writtenJSON(write(c.name, e))) })
	})
}

// says reports whether a value is what some JSON of ours holds.
func says(v value.Value, written string) bool {
	ours, _ := value.ParseJSON(written, false)
	return v.Equal(ours)
}

// updateHooks replaces the hooks that an earlier version wrote.
func (c client) updateHooks(editor *value.JSONEditor) error {
	for _, e := range c.events {
		if at := c.positionOf(editor.Value(), e, c.formerly...); at >= 0 {
			if err := editor.ReplaceItem(writtenJSON(c.hook(c.name, e)), at, "hooks", e.name); err != nil {
				return err
			}
		}
	}
	return nil
}

// addHooks gives each of the client's events a hook, unless it has one. A hook goes
// last, because Codex knows the ones that a user approved by their positions.
func (c client) addHooks(editor *value.JSONEditor) error {
	missing := c.missingEvents(editor.Value())
	if c.versioned && len(missing) > 0 && editor.Value().Get("version").Kind == value.Null {
		if !editor.Value().Empty() { // a version could switch on hooks that lie idle, and could not be told from the user's own later
			return hint.Errorf("it gives no version").Fix(`add "version": 1 at its top`)
		}
		if err := editor.Add("1", "version"); err != nil {
			return err
		}
	}
	for _, e := range missing {
		if err := editor.Append(writtenJSON(c.hook(c.name, e)), "hooks", e.name); err != nil {
			return err
		}
	}
	return c.updateHooks(editor)
}

// removeHooks takes out the hooks that init wrote, and the version if that is all that is left.
func (c client) removeHooks(editor *value.JSONEditor) error {
	removed := false
	for _, e := range c.events {
		if at := c.positionOf(editor.Value(), e, append([]hookWriter{c.hook}, c.formerly...)...); at >= 0 {
			if err := editor.RemoveItem(at, "hooks", e.name); err != nil {
				return err
			}
			removed = true
		}
	}
	if removed && c.versioned && says(editor.Value(), `{"version": 1}`) {
		return editor.Remove("version")
	}
	return nil
}

// hookProblems says what keeps the hooks in a file of that name from hearing all that they should.
func (c client) hookProblems(name string, settings value.Value) (problems []string) {
	for _, e := range c.missingEvents(settings) {
		problems = append(problems, fmt.Sprintf("%s has no hook for %s; init adds it", name, e.name))
	}
	for _, e := range c.events {
		if c.positionOf(settings, e, c.formerly...) >= 0 {
			return append(problems, name+" has hooks from an earlier multidim; init updates them")
		}
		ours := slice.Keep(settings.Get("hooks").Get(e.name).Items, func(item value.Value) bool { return runsHook(item, c.name) })
		unheard := slice.Keep(e.matched(), func(tool string) bool {
			return !slices.ContainsFunc(ours, func(item value.Value) bool { return takes(item.Get("matcher").Text, tool) })
		})
		if len(ours) > 0 && len(unheard) > 0 {
			problems = append(problems, fmt.Sprintf("in %s, the matcher for %s leaves out %s", name, e.name, strings.Join(unheard, ", ")))
		}
	}
	return problems
}

// matched returns the names that the event's matcher lists.
func (e event) matched() []string {
	return strings.FieldsFunc(e.matcher, func(r rune) bool { return strings.ContainsRune("^()|$", r) })
}

// takes reports whether a matcher takes a tool. One that is no regular expression, such as "*", takes all.
func takes(matcher, tool string) bool {
	matched, err := regexp.MatchString(matcher, tool)
	return matched || err != nil
}

// missingEvents lists the events for which the settings run no multidim.
func (c client) missingEvents(settings value.Value) []event {
	return slices.DeleteFunc(slices.Clone(c.events), func(e event) bool {
		return e.unwired || runsHook(settings.Get("hooks").Get(e.name), c.name)
	})
}

// runsHook reports whether a part of the settings runs the client's hook, as init wrote it or as someone has changed it.
func runsHook(part value.Value, client string) bool {
	command := regexp.MustCompile(`\bmultidim\b.*\shook\s+` + client + `\b`)
	return slices.ContainsFunc(part.Strings(), func(s value.Value) bool { return command.MatchString(s.Text) })
}
