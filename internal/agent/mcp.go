package agent

import (
	"encoding/json"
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

// A serverForm is how the server's entry is added to a client's settings, and taken out if nobody has edited it.
type serverForm struct {
	add, remove func(f *settingsFile, s site) error
}

var (
	jsonServer = serverForm{addJSONServer, func(f *settingsFile, s site) error { return removeServerEntry(f, s.folder) }}

	cursorServer = serverForm{
		add:    func(f *settingsFile, s site) error { return addServerEntry(f, folderForCursor(s)) },
		remove: func(f *settingsFile, s site) error { return removeServerEntry(f, folderForCursor(s)) },
	}

	codexServer = serverForm{addCodexServer, removeCodexServer}
)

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

// folderForCursor names a project's folder, since Cursor does not start a server there. The user's
// own entry names none, because a repository that is named gets commits without having opted in.
func folderForCursor(s site) string {
	if s.scope == User {
		return "."
	}
	return path.Join(cursorsFolder, s.folder)
}

// addServerEntry adds the server to settings in JSON. An entry of that name stays as it is.
func addServerEntry(f *settingsFile, folder string) error {
	return inJSON(func(editor *value.JSONEditor) error {
		return editor.AddFirst(serverEntry(folder), "mcpServers", serverName)
	})(f)
}

func removeServerEntry(f *settingsFile, folder string) error {
	return inJSON(func(editor *value.JSONEditor) error {
		if !says(editor.Value().Get("mcpServers").Get(serverName), serverEntry(folder)) {
			return nil
		}
		return editor.Remove("mcpServers", serverName)
	})(f)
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
