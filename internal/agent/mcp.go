package agent

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/value"
)

// ClientPath is where Claude Code and Copilot look for a project's servers.
const ClientPath = ".mcp.json"

// serverName is the server's key in every client's settings.
const serverName = "multidim"

// cursorsFolder is what Cursor replaces with the folder that is open.
const cursorsFolder = "${workspaceFolder}"

// serverVariables are those that choose the store, say who commits, and sign. Codex passes on only what is listed.
var serverVariables = []string{
	"MULTIDIM_REPO", "MULTIDIM_MCP_HOME", "MULTIDIM_MCP_EXTRA_FORBIDDEN", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
	"GIT_CONFIG_GLOBAL", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GNUPGHOME", "SSH_AUTH_SOCK",
}

// serveArguments serve the store in folder, or with "." the one where the client starts.
func serveArguments(folder string) []string {
	if folder == "." {
		return []string{"serve"}
	}
	return []string{"serve", "--repo", folder}
}

// serverEntry is the server's value under mcpServers.
func serverEntry(folder string) string {
	arguments := slice.Map(serveArguments(folder), func(argument string) string { return writtenJSON(argument) })
	return `{"command": "multidim", "args": [` + strings.Join(arguments, ", ") + `]}`
}

// copilotsOtherPath is where Copilot looks for a project's servers if ClientPath does not exist.
const copilotsOtherPath = ".github/mcp.json"

func addJSONServer(f *settingsFile, s site) error {
	if f.name == ClientPath && f.text == "" {
		if other, _ := s.open(copilotsOtherPath, true).parse(); len(other.Get("mcpServers").Fields) > 0 || hasBareServers(other) {
			return hint.Errorf("it would hide the servers in %s from Copilot", copilotsOtherPath).Fix("run `git mv %s %s`, and commit", copilotsOtherPath, ClientPath)
		}
	}
	if settings, _ := f.parse(); f.name == ClientPath && hasBareServers(settings) {
		return hint.Errorf("its servers are not under mcpServers, and that key would hide them from Copilot").Fix(`put them under "mcpServers", and commit`)
	}
	return addServerEntry(f, s.folder)
}

// hasBareServers reports whether settings list their servers at the top, which Copilot reads only in the absence of mcpServers.
func hasBareServers(settings value.Value) bool {
	return !slices.Contains(settings.Names(), "mcpServers") && slices.ContainsFunc(settings.Fields, func(f value.Field) bool {
		return f.Value.Get("command").Kind == value.String || f.Value.Get("url").Kind == value.String
	})
}

// addCursorServer names a project's folder, since Cursor does not start a server there. The user's
// own entry names none, because a repository that is named gets commits without having opted in.
func addCursorServer(f *settingsFile, s site) error {
	if s.scope == User {
		return addServerEntry(f, ".")
	}
	return addServerEntry(f, path.Join(cursorsFolder, s.folder))
}

// addServerEntry adds the server to settings in JSON. An entry of that name stays as it is.
func addServerEntry(f *settingsFile, folder string) error {
	editor, err := value.EditJSON(f.text, f.comments)
	if err == nil {
		err = editor.AddFirst(serverEntry(folder), "mcpServers", serverName)
	}
	if err == nil {
		f.text = editor.Text()
	}
	return err
}

// addCodexServer adds the server to a config.toml. An entry of that name gains env_vars, if it has none.
func addCodexServer(f *settingsFile, s site) error {
	settings, err := value.ParseTOML(f.text)
	if err != nil {
		return err
	}
	editor, variables := value.EditTOML(f.text), value.TOMLStrings(serverVariables)
	servers := settings.Get("mcp_servers")
	if entry := servers.Get(serverName); entry.Kind != value.Null {
		if entry.Get("command").Kind == value.String && !slices.Contains(entry.Names(), "env_vars") {
			editor.Set(variables, "mcp_servers", serverName, "env_vars")
		}
		// An entry without a header of its own cannot take a line.
		if edited, err := value.ParseTOML(editor.Text()); err == nil && edited.Get("mcp_servers").Get(serverName).Get("env_vars").Kind == value.List {
			f.text = editor.Text()
		}
		return nil
	}
	edited := f.text
	for edited != "" && !strings.HasSuffix(edited, "\n\n") {
		edited += "\n"
	}
	edited += "[mcp_servers." + serverName + "]\ncommand = \"multidim\"\nargs = " + value.TOMLStrings(serveArguments(s.folder)) + "\nenv_vars = " + variables + "\n"
	if _, err := value.ParseTOML(edited); err != nil || servers.Kind == value.List || editor.Inline("mcp_servers") {
		return errors.New("mcp_servers is written in a form that takes no further table")
	}
	f.text = edited
	return nil
}

// ServedStore returns the store that the server entries of dir's repository name, or nil. A hook's
// command names none, so this is how it finds a store that does not lie above the agent's work.
func ServedStore(dir string) *store.Store {
	repo, err := gitrepo.Open(dir)
	if err != nil || repo.Bare {
		return nil
	}
	for _, c := range clients {
		settings := notes(filepath.Join(repo.Root, c.project.servers))
		arguments := slices.Concat(settings.Get("mcpServers").Get(serverName).Get("args").Items, settings.Get("mcp_servers").Get(serverName).Get("args").Items)
		flag := slices.IndexFunc(arguments, func(v value.Value) bool { return v.Text == "--repo" })
		if flag < 0 || flag == len(arguments)-1 {
			continue
		}
		folder := strings.Replace(arguments[flag+1].Text, cursorsFolder, ".", 1)
		if !filepath.IsLocal(folder) || filepath.Clean(folder) == "." {
			continue
		}
		if s, _, err := store.NewSearch(folder, repo.Root).OnDisk(); err == nil {
			return s
		}
	}
	return nil
}

// writtenJSON writes strings and structs as a value.JSONEditor takes them.
func writtenJSON(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(v) // plain data, to memory
	return strings.TrimSpace(b.String())
}
