package adopt

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// A client is a coding agent: where it keeps its settings, and in which form.
//
// Codex ties each user's approval to the whole definition of a hook, and a second
// init leaves hooks as they are. So what is written here must stay right for good.
type client struct {
	name       string
	project    settingsFiles // from the repository's top
	user       func(home string) settingsFiles
	comments   bool // whether its JSON may hold them
	events     []event
	hook       func(client string, e event) any // one item of the event's list
	versioned  bool                             // whether its hooks file must say "version": 1
	addServer  func(f *settingsFile, s site) error
	unapproved func(s site, found Wiring) []string
}

// settingsFiles name the file with a client's hooks, and the one with its MCP servers.
type settingsFiles struct{ hooks, servers string }

// An event is a moment at which a client runs a hook. The matcher narrows it to some tools.
type event struct {
	name, matcher string
	seconds       int
}

// A hook takes milliseconds. These limits only keep a stalled disk from stalling the agent.
const (
	oneFileSeconds   = 10
	wholeTreeSeconds = 30 // a session's start and a stop look at every changed file
)

// The shell is matched after a tool as well as before it, since a command may lead into another store.
var clients = []client{{
	name:    "claude",
	project: settingsFiles{".claude/settings.json", ClientPath},
	user:    claudeFiles,
	events: []event{
		{"SessionStart", "", wholeTreeSeconds},
		{"UserPromptSubmit", "", oneFileSeconds},
		{"PreToolUse", "Bash|PowerShell|ExitPlanMode", oneFileSeconds},
		{"PostToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell", oneFileSeconds},
		{"Stop", "", wholeTreeSeconds},
	},
	hook: groupedHook, addServer: addJSONServer, unapproved: unapprovedInClaude,
}, {
	name:    "codex",
	project: settingsFiles{".codex/hooks.json", ".codex/config.toml"},
	user:    codexFiles,
	events: []event{
		{"SessionStart", "", wholeTreeSeconds},
		{"UserPromptSubmit", "", oneFileSeconds},
		{"PreToolUse", "Bash", oneFileSeconds},
		{"PostToolUse", "apply_patch|Bash", oneFileSeconds},
		{"PostCompact", "", oneFileSeconds},
		{"Stop", "", wholeTreeSeconds},
	},
	hook: groupedHook, addServer: addCodexServer, unapproved: unapprovedInCodex,
}, {
	name:     "gemini",
	project:  settingsFiles{".gemini/settings.json", ".gemini/settings.json"},
	user:     geminiFiles,
	comments: true,
	events: []event{
		{"SessionStart", "", wholeTreeSeconds},
		{"BeforeAgent", "", oneFileSeconds},
		{"BeforeTool", "^run_shell_command$", oneFileSeconds},
		{"AfterTool", "^(write_file|replace|run_shell_command)$", oneFileSeconds},
		{"PreCompress", "manual", oneFileSeconds}, // with "auto" it comes on every turn, compressed or not
		{"AfterAgent", "", wholeTreeSeconds},
	},
	hook: geminiHook, addServer: addJSONServer, unapproved: unapprovedInGemini,
}, {
	// Copilot and Cursor get no matchers: their tools' names differ between their editors and terminals.
	name:    "copilot",
	project: settingsFiles{".github/hooks/multidim.json", ClientPath},
	user:    copilotFiles,
	events: []event{
		{"sessionStart", "", wholeTreeSeconds},
		{"userPromptSubmitted", "", oneFileSeconds},
		{"preToolUse", "", oneFileSeconds},
		{"postToolUse", "", oneFileSeconds},
		{"preCompact", "", oneFileSeconds},
		{"agentStop", "", wholeTreeSeconds},
	},
	hook: copilotHook, versioned: true, addServer: addJSONServer, unapproved: unapprovedInCopilot,
}, {
	name:     "cursor",
	project:  settingsFiles{".cursor/hooks.json", ".cursor/mcp.json"},
	user:     cursorFiles,
	comments: true,
	events: []event{
		{"sessionStart", "", wholeTreeSeconds},
		{"beforeSubmitPrompt", "", oneFileSeconds},
		{"preToolUse", "", oneFileSeconds},
		{"postToolUse", "", oneFileSeconds},
		{"afterFileEdit", "", oneFileSeconds},
		{"preCompact", "", oneFileSeconds},
		{"stop", "", wholeTreeSeconds},
	},
	hook: cursorHook, versioned: true, addServer: addCursorServer, unapproved: unapprovedInCursor,
}}

// These name the user's own files. All but Cursor have a variable that moves them.

func claudeFiles(home string) settingsFiles {
	named := os.Getenv("CLAUDE_CONFIG_DIR")
	return settingsFiles{filepath.Join(cmp.Or(named, filepath.Join(home, ".claude")), "settings.json"), filepath.Join(cmp.Or(named, home), ".claude.json")}
}

func codexFiles(home string) settingsFiles {
	return within(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "hooks.json", "config.toml")
}

func geminiFiles(home string) settingsFiles {
	return within(filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"), "settings.json", "settings.json")
}

func copilotFiles(home string) settingsFiles {
	return within(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "hooks/multidim.json", "mcp-config.json")
}

func cursorFiles(home string) settingsFiles {
	return within(filepath.Join(home, ".cursor"), "hooks.json", "mcp.json")
}

func within(folder, hooks, servers string) settingsFiles {
	return settingsFiles{filepath.Join(folder, hooks), filepath.Join(folder, servers)}
}

// ClientNames lists the coding agents that can be wired up.
func ClientNames() []string {
	var names []string
	for _, c := range clients {
		names = append(names, c.name)
	}
	return names
}

// clientsNamed returns each of the named clients once.
func clientsNamed(names []string) ([]client, error) {
	var wanted []string
	for _, given := range names {
		name := strings.ToLower(strings.TrimSpace(given))
		if name != "" && !slices.Contains(ClientNames(), name) {
			return nil, hint.Errorf("--agents does not know %s", text.Quote(given)).Fix("use some of these, with commas between: %s", strings.Join(ClientNames(), ","))
		}
		wanted = append(wanted, name)
	}
	named := slices.DeleteFunc(slices.Clone(clients), func(c client) bool { return !slices.Contains(wanted, c.name) })
	if names != nil && len(named) == 0 {
		return nil, errNoClient()
	}
	return named, nil
}

func errNoClient() error {
	return hint.Errorf("no agent is named").Fix("name yours, as in --agents %s", strings.Join(ClientNames(), ","))
}
