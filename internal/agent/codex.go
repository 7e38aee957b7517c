package agent

import (
	"errors"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/value"
)

// serverVariables are those that choose the store, say who commits, and sign. Codex passes on only what is listed.
var serverVariables = []string{
	"MULTIDIM_REPO", "MULTIDIM_MCP_HOME", "MULTIDIM_MCP_EXTRA_FORBIDDEN", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
	"GIT_CONFIG_GLOBAL", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GNUPGHOME", "SSH_AUTH_SOCK",
}

func variablesLine() string { return "env_vars = " + value.TOMLStrings(serverVariables) + "\n" }

// addedMark tells a user's own entry that has gained env_vars from one that init wrote whole.
const addedMark = " # added by multidim init"

// codexTable is the server's entry in a config.toml.
func codexTable(folder string) string {
	return "[mcp_servers." + serverName + "]\ncommand = \"multidim\"\nargs = " + value.TOMLStrings(serveArguments(folder)) + "\n" + variablesLine()
}

// editLines changes a text of whole lines. A file whose last line has no end keeps it so, and so can be put back as it was.
func (f *settingsFile) editLines(change func(lines string) string) {
	if f.text == "" || strings.HasSuffix(f.text, "\n") {
		f.text = change(f.text)
		return
	}
	f.text = strings.TrimSuffix(change(f.text+"\n"), "\n")
}

// addCodexServer adds the server to a config.toml. An entry of that name gains env_vars, if it has none.
func addCodexServer(f *settingsFile, s site) error {
	settings, err := value.ParseTOML(f.text)
	if err != nil {
		return err
	}
	servers := settings.Get("mcp_servers")
	if entry := servers.Get(serverName); entry.Kind != value.Null {
		if entry.Get("command").Kind == value.String && !slices.Contains(entry.Names(), "env_vars") {
			f.editLines(withVariables)
		}
		return nil
	}
	isInline := value.EditTOML(f.text).Inline("mcp_servers")
	f.editLines(func(lines string) string {
		if lines == "" {
			return codexTable(s.folder)
		}
		return lines + "\n" + codexTable(s.folder)
	})
	if _, err := value.ParseTOML(f.text); err != nil || servers.Kind == value.List || isInline {
		return errors.New("mcp_servers is written in a form that takes no further table")
	}
	return nil
}

func withVariables(lines string) string {
	editor := value.EditTOML(lines)
	editor.Set(value.TOMLStrings(serverVariables)+addedMark, "mcp_servers", serverName, "env_vars")
	if edited, _ := value.ParseTOML(editor.Text()); edited.Get("mcp_servers").Get(serverName).Get("env_vars").Kind != value.List {
		return lines // an entry without a header of its own cannot take a line
	}
	return editor.Text()
}

// removeCodexServer takes out the entry that init wrote. From one that is the user's own, it takes the env_vars that init added.
func removeCodexServer(f *settingsFile, s site) error {
	settings, err := value.ParseTOML(f.text)
	if err != nil {
		return err
	}
	table := codexTable(s.folder)
	ours, _ := value.ParseTOML(table)
	entry, ourEntry := settings.Get("mcp_servers").Get(serverName), ours.Get("mcp_servers").Get(serverName)
	f.editLines(func(lines string) string {
		before, after, isWhole := strings.Cut(lines, table)
		switch {
		case isWhole && entry.Equal(ourEntry) && strings.HasSuffix(before, "\n\n"):
			return strings.TrimSuffix(before, "\n") + after
		case isWhole && entry.Equal(ourEntry):
			return before + after
		}
		return strings.Replace(lines, strings.TrimSuffix(variablesLine(), "\n")+addedMark+"\n", "", 1)
	})
	f.isSpent = f.text == "" && f.original != ""
	return nil
}
