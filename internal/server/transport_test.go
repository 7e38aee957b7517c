package server_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// exchange pipes lines to the server, ends its input at once, and returns the replies by id.
func exchange(t *testing.T, dir string, lines ...string) map[string]string {
	t.Helper()
	replies := map[string]string{}
	for line := range strings.Lines(serve(t, dir, lines...)) {
		var reply struct {
			Version string `json:"jsonrpc"`
			ID      json.RawMessage
		}
		if json.Unmarshal([]byte(line), &reply) != nil || reply.Version != "2.0" {
			t.Errorf("not JSON-RPC: %s", line)
		}
		replies[string(reply.ID)] += line
	}
	return replies
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"old","version":"1"}}}`

func toolCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"multidim_%s","arguments":%s}}`, id, tool, arguments)
}

func TestTheNextRequestWorksAfterABadOne(t *testing.T) {
	huge := `{"subject":"` + strings.Repeat("x", 5<<20) + `"}`
	replies := exchange(t, testkit.NewStore(t).Dir,
		"\ufeff"+`{"jsonrpc":"2.0","id":0,"method":"server/discover"}`, initialize, "", `{"jsonrpc":`,
		toolCall(2, "analyze", huge), `{"method":"tools/call","params":`+huge+`,"jsonrpc":"2.0","id":"last"}`,
		toolCall(3, "analyze", `{"subject":"Bees"}`))
	for id, want := range map[string]string{"0": `"id":0`, "1": `"name":"multidim"`, "null": "Parse error", "2": "4 MiB", `"last"`: "4 MiB", "3": "CONTEXT: generic"} {
		testkit.Contains(t, replies[id], want)
	}
}

func TestANoisyHookOrSignerCannotReachTheProtocol(t *testing.T) {
	testkit.NeedsUnix(t)
	const noisy = "cat >/dev/null; echo noise; echo noise >&2"
	repo := testkit.NewStore(t)
	for _, hook := range []string{"pre-commit", "post-commit", "reference-transaction", "post-index-change"} {
		repo.Script(".git/hooks/"+hook, noisy+"; exit 1")
	}
	learn := func(id string) string {
		return toolCall(2, "learn", strings.ReplaceAll(testkit.JSON(t, lesson(id)), "\n", ""))
	}
	testkit.Contains(t, exchange(t, repo.Dir, initialize, learn("a"))["2"], "Committed")

	head := repo.Head()
	repo.Git("config", "commit.gpgsign", "true")
	repo.Git("config", "gpg.program", repo.Script(".git/signer", noisy))
	replies := exchange(t, repo.Dir, initialize, learn("b"), toolCall(3, "contexts", "{}"))
	testkit.Contains(t, replies["2"]+replies["3"], "could not be signed", "sign = false", "lesson a")
	testkit.Equal(t, "state", repo.Head()+repo.Git("-c", "core.hooksPath=none", "status", "--short"), head)
}

func TestACallSeesTheWritesThatWereSentBeforeIt(t *testing.T) {
	learn := `{"context": "generic", "traps": [{"trap_id": "tyres", "statement": "Summer tyres stranded nine vans.", "mandatory_question": "Which tyres are on?", "triggers": ["winter"]}]}`
	replies := exchange(t, testkit.NewStore(t).Dir, initialize, toolCall(2, "learn", learn),
		toolCall(3, "analyze", `{"subject": "Van routes in winter"}`), request(4, "prompts/get", `{"name": "analyze", "arguments": {"subject": "winter"}}`),
		toolCall(5, "learn", `{"context": "generic", "traps": [{"trap_id": "tyres", "advice": "Fit chains."}]}`), toolCall(6, "lessons", `{"task": "winter"}`))
	testkit.Contains(t, replies["3"], "Which tyres")
	testkit.Contains(t, replies["4"], `"result"`)
	testkit.Contains(t, replies["6"], "Fit chains")
}
