package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

// Each client asks its user before it runs what a repository brings, and notes the
// answer in the user's own files. These are only read: approving is the user's act.

// notes returns what one of those files holds, or nothing if it cannot be read.
func notes(name string) value.Value {
	f := site{read: readSettings}.open(name, true)
	if f.text == "" {
		return value.Value{}
	}
	settings, _ := f.parse()
	return settings
}

func isTrue(v value.Value) bool { return v.Kind == value.Bool && v.Text == "true" }

// holds reports whether folder is the repository's top, or above it.
func (s site) holds(folder string) bool {
	if !filepath.IsAbs(folder) {
		return false
	}
	below, err := filepath.Rel(store.Absolute(folder, ""), s.root)
	return err == nil && filepath.IsLocal(below)
}

func trustFolder(command string) string {
	return "start `" + command + "` in this repository, and trust the folder"
}

// claudesLocalPath holds one person's settings for a repository, which lie over the team's.
const claudesLocalPath = ".claude/settings.local.json"

func unapprovedInClaude(s site, found Wiring) (steps []string) {
	if s.scope == User {
		return nil
	}
	own := claudeFiles(s.home)
	projects := notes(own.servers).Get("projects")
	if !slices.ContainsFunc(projects.Fields, func(f value.Field) bool { return s.holds(f.Name) && isTrue(f.Value.Get("hasTrustDialogAccepted")) }) {
		steps = append(steps, trustFolder("claude"))
	}
	allowsServer := func(settings value.Value) bool {
		return isTrue(settings.Get("enableAllProjectMcpServers")) ||
			slices.ContainsFunc(settings.Get("enabledMcpjsonServers").Items, func(v value.Value) bool { return v.Text == serverName })
	}
	settings := []value.Value{projects.Get(filepath.ToSlash(s.root)), notes(own.hooks),
		notes(filepath.Join(s.root, ".claude", "settings.json")), notes(filepath.Join(s.root, claudesLocalPath))}
	if found.Server && !slices.ContainsFunc(settings, allowsServer) {
		steps = append(steps, "allow the multidim server when Claude Code asks")
	}
	return steps
}

func unapprovedInCodex(s site, _ Wiring) (steps []string) {
	own := codexFiles(s.home)
	config, hooksFile := notes(own.servers), own.hooks
	if s.scope == Project {
		hooksFile = filepath.Join(s.root, ".codex", "hooks.json")
		if !slices.ContainsFunc(config.Get("projects").Fields, func(f value.Field) bool {
			return store.Absolute(f.Name, s.root) == s.root && f.Value.Get("trust_level").Text == "trusted"
		}) {
			steps = append(steps, trustFolder("codex"))
		}
	}
	states := config.Get("hooks").Get("state")
	var waiting []string
	for _, e := range notes(hooksFile).Get("hooks").Fields {
		for i, group := range e.Value.Items {
			for j, hook := range group.Get("hooks").Items {
				if runsHook(hook, "codex") && !codexApproves(states, hooksFile, fmt.Sprintf(":%s:%d:%d", snakeCase(e.Name), i, j)) {
					waiting = append(waiting, e.Name)
				}
			}
		}
	}
	if len(waiting) > 0 {
		steps = append(steps, "approve the hooks for "+strings.Join(waiting, ", ")+" under /hooks; until then Codex skips them without a word")
	}
	return steps
}

// codexApproves looks for the approval of the hook at a position in a file. It does not
// compare Codex's hash of the hook, so one that was edited since still counts.
func codexApproves(states value.Value, file, position string) bool {
	return slices.ContainsFunc(states.Fields, func(state value.Field) bool {
		name, isHere := strings.CutSuffix(state.Name, position)
		return isHere && store.Absolute(name, "") == store.Absolute(file, "") &&
			state.Value.Get("trusted_hash").Text != "" && state.Value.Get("enabled").Text != "false"
	})
}

// snakeCase turns PreToolUse into pre_tool_use.
func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

func unapprovedInGemini(s site, _ Wiring) []string {
	own := geminiFiles(s.home).hooks
	if s.scope == User || notes(own).Get("security").Get("folderTrust").Get("enabled").Text == "false" {
		return nil
	}
	// The rule for the nearest folder decides.
	nearest, isTrusted := "", false
	for _, rule := range notes(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(filepath.Dir(own), "trustedFolders.json"))).Fields {
		folder := rule.Name
		if rule.Value.Text == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if s.holds(folder) && len(rule.Name) > len(nearest) {
			nearest, isTrusted = rule.Name, rule.Value.Text != "DO_NOT_TRUST"
		}
	}
	if isTrusted {
		return nil
	}
	return []string{trustFolder("gemini")}
}

func unapprovedInCopilot(s site, _ Wiring) []string {
	if s.scope == User {
		return nil
	}
	config := notes(filepath.Join(filepath.Dir(copilotFiles(s.home).servers), "config.json"))
	trusted := slices.Concat(config.Get("trustedFolders").Items, config.Get("trusted_folders").Items)
	if slices.ContainsFunc(trusted, func(folder value.Value) bool { return s.holds(folder.Text) }) {
		return nil
	}
	return []string{trustFolder("copilot")}
}

// unapprovedInCursor cannot tell what is approved, since Cursor keeps that in a database of its own.
func unapprovedInCursor(s site, _ Wiring) []string {
	if s.scope == User {
		return nil
	}
	return []string{"unless you have, trust the workspace and switch the multidim server on in Cursor's settings"}
}
