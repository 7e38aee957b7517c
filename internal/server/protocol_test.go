package server_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/multidim-go/multidim/internal/testkit"
)

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

// serve returns all that the server writes for these lines.
func serve(t *testing.T, dir string, lines ...string) string {
	t.Helper()
	cmd := exec.Command(testkit.Binary(t), "serve")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(strings.Join(lines, "\r\n"))
	out, err := cmd.Output()
	testkit.Must(t, err)
	return string(out)
}

func TestAClientsMistakeIsInvalidParams(t *testing.T) {
	replies := exchange(t, testkit.NewStore(t).Dir, initialize,
		request(2, "resources/read", `{"uri":"multidim://contexts/decizion"}`),
		request(3, "prompts/get", `{"name":"analyze","arguments":{"subject":"Move billing","depth":"shallow"}}`),
		request(4, "prompts/get", `{"name":"analyze"}`),
		toolCall(5, strings.Repeat("x", 1<<20), "{}"))
	for id, want := range map[string]string{"2": "did you mean", "3": "core", "4": "subject is blank", "5": "x…"} {
		testkit.Contains(t, replies[id], `"code":-32602`, want)
	}
}

func TestABatchIsAnsweredAsOne(t *testing.T) {
	dir := testkit.NewStore(t).Dir
	var replies []struct {
		ID     int
		Result json.RawMessage
	}
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	out := serve(t, dir, "["+notification+"]", "["+request(1, "ping", "{}")+","+notification+","+toolCall(2, "analyze", `{"subject":"Bees"}`)+"]")
	testkit.Must(t, json.Unmarshal([]byte(out), &replies))
	testkit.Equal(t, "replies", fmt.Sprint(len(replies), replies[0].ID, replies[1].ID), "2 1 2")
	testkit.Contains(t, string(replies[1].Result), "SUBJECT: Bees")
	testkit.Contains(t, serve(t, dir, "[]"), `"code":-32600`)
}

func TestASubscriptionIsAcknowledgedOnceBeforeItEnds(t *testing.T) {
	const params = `{"notifications":{"toolsListChanged":true},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`
	var requests []string
	for id := range 20 {
		requests = append(requests, request(id, "subscriptions/listen", params))
	}
	out := serve(t, testkit.NewStore(t).Dir, requests...)
	testkit.Equal(t, "acknowledgements", strings.Count(out, "subscriptions/acknowledged"), len(requests))
	for id := range requests {
		before, _, ended := strings.Cut(out, fmt.Sprintf(`"id":%d,"result"`, id))
		testkit.Equal(t, "ended", ended, true)
		testkit.Contains(t, before, fmt.Sprintf(`subscriptionId":%d},"notifications":{}`, id))
	}
}

func TestAnEmptyStringIsLeftOut(t *testing.T) {
	repo := testkit.NewStore(t)
	c := connect(t, repo.Dir)
	testkit.Equal(t, "the frame", c.call("analyze", args{"subject": "x", "context": "", "depth": "", "format": ""}).first, c.call("analyze", args{"subject": "x"}).first)
	c.call("validate", args{"frame": args{"subject": "x", "depth": "", "context": "", "frame_id": ""}, "analysis": args{}})
	c.call("contexts", args{"context": "", "query": "", "cursor": ""})
	c.call("history", args{"trap_id": "", "context": "", "limit": ""})
	c.call("check", args{"path": "", "content": "# A"})
	c.call("learn", lesson("a"))
	c.call("learn", args{"context": "decision", "axes": []args{{"name": "Cost", "question": "", "sublenses": ""}}})
	update := args{"context": "decision", "description": "", "keywords": "", "axes": "", "branch": "", "traps": []args{{"trap_id": "a", "statement": "",
		"mandatory_question": "", "triggers": "", "severity": "", "active": "", "source": "", "fires_on": "", "quiet_on": ""}}}
	testkit.Contains(t, c.call("learn", update).first, "nothing was committed")
	repo.Write("lesson.json", testkit.JSON(t, update))
	out, _ := testkit.Run(t, repo.Dir, nil, "learn", "--file", "lesson.json")
	testkit.Contains(t, out, "nothing was committed")

	c.refused("analyze", args{"subject": ""}, "subject is blank")
	c.refused("revert", args{"commit": ""}, "commit is blank")
	c.refused("validate", args{"frame": args{"subject": "x"}, "analysis": ""}, "analysis is blank")
	c.refused("learn", args{"context": "x", "axes": []args{{"name": ""}}}, "axes[0].name is blank")
	testkit.Contains(t, c.call("learn", args{"context": "x", "traps": []string{""}}).first, "traps[0] is a string")
	out, _ = testkit.Run(t, repo.Dir, nil, "learn", "--id", "a", "--severity", "")
	testkit.Contains(t, out, "--severity is blank")
	repo.Write("contexts/db/traps/t.toml", testkit.Trap("One.", "one")+`severity = ""`)
	testkit.Contains(t, connect(t, repo.Dir).call("contexts", args{"query": "one"}).all, "severity is blank")
}

func (c client) prompt(name string, arguments map[string]string) string {
	c.t.Helper()
	prompt, err := c.GetPrompt(c.t.Context(), &mcp.GetPromptParams{Name: name, Arguments: arguments})
	testkit.Must(c.t, err)
	return prompt.Messages[0].Content.(*mcp.TextContent).Text
}

func TestPromptsSurviveSplittingAtSpaces(t *testing.T) {
	c := connect(t, testkit.NewStore(t).Dir)
	const cut = "If I typed more"
	testkit.Contains(t, c.prompt("analyze", map[string]string{"subject": "move", "depth": "billing"}), "SUBJECT: move billing\n", "DEPTH: deep", cut)
	testkit.Contains(t, c.prompt("learn_from_incident", map[string]string{"incident": "disk"}), cut)
	testkit.Lacks(t, c.prompt("analyze", map[string]string{"subject": "move billing", "depth": ""})+c.prompt("learn_from_incident", nil), cut)
}

func TestTheEntryThatInitWritesWorksFromAnyFolder(t *testing.T) {
	repo := testkit.NewRepo(t)
	repo.Commit("docs/index.md", "", "service/docs/index.md", "", "tools/a/b", "")
	out, status := testkit.Run(t, repo.Dir, nil, "init", "docs", "--mcp")
	testkit.Equal(t, out, status, 0)
	var settings struct {
		MCPServers map[string]struct{ Args []string }
	}
	testkit.Must(t, json.Unmarshal([]byte(repo.Read(".mcp.json")), &settings))
	for _, folder := range []string{".", "docs", "service", "tools/a"} {
		listing := connect(t, repo.Path(folder), settings.MCPServers["multidim"].Args[1:]...).call("contexts", nil)
		testkit.Equal(t, "from "+folder, decode(t, listing.structured)["store"], any(repo.Path("docs")))
	}
}
