package agent_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/multidim-go/multidim/internal/agent"
	"github.com/multidim-go/multidim/internal/learn"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

const pluginFolder = "../../plugin"

// manifest is one client's plugin.json, with the keys that only it reads.
func manifest(version, own string) string {
	return fmt.Sprintf(`{
  "name": "multidim",
  "version": %q,
  "description": "Tells the agent the team's lessons when its work is about to repeat a mistake. Needs multidim on PATH.",
  "author": {"name": "The multidim authors"},
  "license": "Apache-2.0",
%s
}
`, version, own)
}

// The plugin holds what init writes. `UPDATE=1 go test ./internal/agent` writes it anew.
func TestThePluginHoldsWhatInitWrites(t *testing.T) {
	repo := testkit.NewStore(t)
	wire(t, repo, agent.Names()...)
	codex, err := value.ParseTOML(repo.Read(".codex/config.toml"))
	testkit.Must(t, err)
	var variables string
	for i, name := range codex.Get("mcp_servers").Get("multidim").Get("env_vars").Items {
		variables += fmt.Sprintf("%s\n        %q", ","[:min(i, 1)], name.Text)
	}
	const server = `"command": "multidim", "args": ["serve"]`
	testkit.Contains(t, repo.Read(".mcp.json"), server)
	files := map[string]string{
		"hooks/claude.json":        repo.Read(".claude/settings.json"),
		"hooks/codex.json":         repo.Read(".codex/hooks.json"),
		"hooks/copilot.json":       repo.Read(".github/hooks/multidim.json"),
		"hooks/codex-mcp.json":     "{\n  \"mcpServers\": {\n    \"multidim\": {\n      " + server + ",\n      \"env_vars\": [" + variables + "\n      ]\n    }\n  }\n}\n",
		"skills/remember/SKILL.md": learn.Skill,
	}
	// A client takes a new copy only if the version differs, so the version follows the content.
	sum := sha256.Sum256(fmt.Append(nil, files))
	version, inline := fmt.Sprintf("0.1.0-g%.4x", sum), `  "mcpServers": {"multidim": {`+server+`}}`
	files[".claude-plugin/plugin.json"] = manifest(version, `  "hooks": "./hooks/claude.json",`+"\n"+inline)
	files[".github/plugin/plugin.json"] = manifest(version, `  "hooks": "hooks/copilot.json",`+"\n"+`  "skills": "skills/",`+"\n"+inline)
	files[".codex-plugin/plugin.json"] = manifest(version,
		`  "hooks": "./hooks/codex.json",`+"\n"+`  "skills": "./skills/",`+"\n"+`  "mcpServers": "./hooks/codex-mcp.json"`)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		testkit.Golden(t, filepath.Join(pluginFolder, name), files[name])
	}
	testkit.Equal(t, "files, with the README", len(filesBelow(t, pluginFolder)), len(files)+1)
}
