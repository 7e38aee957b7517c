// Package agent knows the coding agents: the events that each sends, the replies that it reads, and
// how it is wired up in its settings. One table holds all of that. It knows nothing of lessons.
package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// A client is a coding agent: where it keeps its settings, and in which form.
//
// Codex ties each user's approval to the whole definition of a hook, so what is written for it must stay right for good.
type client struct {
	name       string
	project    settingsFiles // from the repository's top
	user       func(home string) settingsFiles
	comments   bool // whether its JSON may hold them
	events     []event
	reply      func(Event, Reply) output
	hook       hookWriter   // one item of the event's list
	formerly   []hookWriter // the items that released versions wrote, which init brings up to date
	versioned  bool         // whether its hooks file must say "version": 1
	server     serverForm
	unapproved func(s site, found Wiring) []string
}

// settingsFiles name the file with a client's hooks, the one with its MCP servers, and that of our skill.
type settingsFiles struct{ hooks, servers, skill string }

// All clients but Claude Code read skills in one shared folder.
const (
	skillFile   = "skills/remember/SKILL.md"
	sharedSkill = ".agents/" + skillFile
)

// An event is a point at which a client runs a hook.
type event struct {
	name    string
	moment  Moment
	matcher string // narrows it to some tools
	deaf    bool   // its reply cannot bring context to the model
	unwired bool   // init does not ask for it, but someone may have
}

// seconds only keeps a stalled disk from stalling the agent, since a hook takes milliseconds.
func (e event) seconds() int {
	if e.moment == SessionStart || e.moment == Stop {
		return 30 // these look at every changed file
	}
	return 10
}

// The shell is matched after a tool as well as before it, since a command may lead into another store.
var clients = []client{{
	name:    "claude",
	project: settingsFiles{".claude/settings.json", ClientPath, ".claude/" + skillFile},
	user:    claudeFiles,
	events: []event{
		{name: "SessionStart", moment: SessionStart},
		{name: "UserPromptSubmit", moment: Prompt},
		{name: "PreToolUse", moment: beforeTool, matcher: "Bash|PowerShell|Monitor|ExitPlanMode"},
		{name: "PostToolUse", moment: AfterTool, matcher: "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell"},
		{name: "PreCompact", moment: Compaction, unwired: true},
		{name: "PostCompact", moment: Compaction, unwired: true},
		{name: "Stop", moment: Stop},
	},
	reply: forClaudesSettings, hook: claudeHook, formerly: []hookWriter{formerClaudeHook},
	server: jsonServer, unapproved: unapprovedInClaude,
}, {
	name:    "codex",
	project: settingsFiles{".codex/hooks.json", ".codex/config.toml", sharedSkill},
	user:    codexFiles,
	events: []event{
		{name: "SessionStart", moment: SessionStart},
		{name: "UserPromptSubmit", moment: Prompt},
		{name: "PreToolUse", moment: beforeTool, matcher: "Bash"},
		{name: "PostToolUse", moment: AfterTool, matcher: "apply_patch|Bash"},
		{name: "PreCompact", moment: Compaction, unwired: true},
		{name: "PostCompact", moment: Compaction},
		{name: "Stop", moment: Stop},
	},
	reply: forClaude, hook: groupedHook, server: codexServer, unapproved: unapprovedInCodex,
}, {
	name:     "gemini",
	project:  settingsFiles{".gemini/settings.json", ".gemini/settings.json", sharedSkill},
	user:     geminiFiles,
	comments: true,
	events: []event{
		{name: "SessionStart", moment: SessionStart},
		{name: "BeforeAgent", moment: Prompt},
		{name: "BeforeTool", moment: beforeTool, matcher: "^run_shell_command$", deaf: true},
		{name: "AfterTool", moment: AfterTool, matcher: "^(write_file|replace|run_shell_command)$"},
		{name: "PreCompress", moment: Compaction, matcher: "manual"}, // with "auto" it comes on every turn
		{name: "AfterAgent", moment: Stop},
	},
	reply: forGemini, hook: geminiHook, server: jsonServer, unapproved: unapprovedInGemini,
}, {
	// Copilot and Cursor get no matchers: their tools' names differ between their editors and terminals.
	name:    "copilot",
	project: settingsFiles{".github/hooks/multidim.json", ClientPath, sharedSkill},
	user:    copilotFiles,
	events: []event{
		{name: "sessionStart", moment: SessionStart},
		{name: "userPromptSubmitted", moment: Prompt},
		{name: "preToolUse", moment: beforeTool},
		{name: "postToolUse", moment: AfterTool},
		{name: "preCompact", moment: Compaction},
		{name: "agentStop", moment: Stop},
	},
	reply: forCopilot, hook: copilotHook, versioned: true, server: jsonServer, unapproved: unapprovedInCopilot,
}, {
	name:     "cursor",
	project:  settingsFiles{".cursor/hooks.json", ".cursor/mcp.json", sharedSkill},
	user:     cursorFiles,
	comments: true,
	events: []event{
		{name: "sessionStart", moment: SessionStart},
		{name: "beforeSubmitPrompt", moment: Prompt, deaf: true},
		{name: "preToolUse", moment: beforeTool, deaf: true},
		{name: "beforeShellExecution", moment: Command, deaf: true, unwired: true},
		{name: "postToolUse", moment: AfterTool},
		{name: "afterFileEdit", moment: Edit, deaf: true},
		{name: "preCompact", moment: Compaction},
		{name: "stop", moment: Stop},
	},
	reply: forCursor, hook: cursorHook, versioned: true, server: cursorServer, unapproved: unapprovedInCursor,
}}

// event returns the client's event of that name, or the zero one.
func (c client) event(name string) event {
	e, _ := slice.Find(c.events, func(e event) bool { return e.name == name })
	return e
}

// These name the user's own files. All but Cursor have a variable that moves them.

func claudeFiles(home string) settingsFiles {
	named := os.Getenv("CLAUDE_CONFIG_DIR")
	folder := cmp.Or(named, filepath.Join(home, ".claude"))
	return settingsFiles{filepath.Join(folder, "settings.json"), filepath.Join(cmp.Or(named, home), ".claude.json"), filepath.Join(folder, skillFile)}
}

func codexFiles(home string) settingsFiles {
	return within(home, cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "hooks.json", "config.toml")
}

func geminiFiles(home string) settingsFiles {
	return within(home, filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"), "settings.json", "settings.json")
}

func copilotFiles(home string) settingsFiles {
	return within(home, cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "hooks/multidim.json", "mcp-config.json")
}

func cursorFiles(home string) settingsFiles {
	return within(home, filepath.Join(home, ".cursor"), "hooks.json", "mcp.json")
}

func within(home, folder, hooks, servers string) settingsFiles {
	return settingsFiles{filepath.Join(folder, hooks), filepath.Join(folder, servers), filepath.Join(home, sharedSkill)}
}

// Names lists the clients.
func Names() []string { return slice.Map(clients, func(c client) string { return c.name }) }

// clientsNamed returns each of the named clients once.
func clientsNamed(names []string) ([]client, error) {
	var wanted []string
	for _, given := range names {
		name := strings.ToLower(strings.TrimSpace(given))
		if name != "" && !slices.Contains(Names(), name) {
			return nil, hint.Errorf("--agents does not know %s", text.Quote(given)).Fix("use some of these, with commas between: %s", strings.Join(Names(), ","))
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
	return hint.Errorf("no agent is named").Fix("name yours, as in --agents %s", strings.Join(Names(), ","))
}
