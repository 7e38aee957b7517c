package agent

import (
	"regexp"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/value"
)

// guarded is the shell command of a hook. It succeeds where multidim is missing or
// too old, because Gemini and Copilot refuse all work while a hook fails.
func guarded(arguments string) string {
	return "command -v multidim >/dev/null && multidim hook " + arguments + " || true"
}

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

// addHooks gives each of the client's events a hook, unless it has one. A hook goes
// last, because Codex knows the ones that a user approved by their positions.
func (c client) addHooks(f *settingsFile) error {
	editor, err := value.EditJSON(f.text, c.comments)
	if err != nil {
		return err
	}
	missing := c.missingEvents(editor.Value())
	if len(missing) == 0 {
		return nil
	}
	if c.versioned {
		if err := editor.AddFirst("1", "version"); err != nil {
			return err
		}
	}
	for _, e := range missing {
		if err := editor.Append(writtenJSON(c.hook(c.name, e)), "hooks", e.name); err != nil {
			return err
		}
	}
	f.text = editor.Text()
	return nil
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
