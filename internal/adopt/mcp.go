package adopt

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// ClientPath is where Claude Code looks for a project's servers.
const ClientPath = ".mcp.json"

// ClientEntry is the member of mcpServers that serves the store in folder.
func ClientEntry(folder string) string {
	args := `"serve"`
	if folder != "." {
		args += `, "--repo", ` + quoted(folder)
	}
	return `"multidim": {"command": "multidim", "args": [` + args + `]}`
}

// WithClientEntry adds the server to a client's settings, and keeps every other byte of them.
func WithClientEntry(old []byte, folder string) ([]byte, error) {
	if len(old) == 0 {
		return []byte("{\n  \"mcpServers\": {\n    " + ClientEntry(folder) + "\n  }\n}\n"), nil
	}
	source, _ := text.Decode(old)
	settings, err := value.ParseJSON(source.Text, true)
	servers := settings.Get("mcpServers")
	if servers.Get("multidim").Kind != value.Null {
		return nil, errors.New(ClientPath + " has the server already, and was left alone")
	}
	opening := regexp.MustCompile(`"mcpServers"\s*:\s*\{`).FindAllStringIndex(source.Text, 2)
	if err != nil || servers.Kind != value.Object || len(opening) != 1 {
		return nil, fmt.Errorf("%s is not in the usual form, and was left alone; add this under mcpServers: %s", ClientPath, ClientEntry(folder))
	}
	entry, at := "\n    "+ClientEntry(folder), opening[0][1]
	if len(servers.Fields) > 0 {
		entry += ","
	}
	return source.Rewrite(source.Text[:at] + entry + source.Text[at:]), nil
}

// quoted writes s as a string of JSON, which YAML reads too.
func quoted(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string, to memory
	return strings.TrimSpace(b.String())
}
