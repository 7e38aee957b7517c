package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type args = map[string]any

// A client is the official SDK, connected to the built binary.
type client struct {
	*mcp.ClientSession
	t *testing.T
}

func connect(t *testing.T, dir string, flags ...string) client {
	t.Helper()
	cmd := exec.Command(testkit.Binary(t), append([]string{"serve"}, flags...)...)
	cmd.Dir = dir
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return client{session, t}
}

type answer struct {
	first, all, structured string
	isError                bool
}

func (c client) try(tool string, arguments args) answer {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "multidim_" + tool, Arguments: arguments})
	if err != nil {
		c.t.Error(err)
		return answer{}
	}
	structured, _ := json.Marshal(result.StructuredContent)
	a := answer{first: result.Content[0].(*mcp.TextContent).Text, structured: string(structured), isError: result.IsError}
	for _, block := range result.Content {
		a.all += block.(*mcp.TextContent).Text + "\n"
	}
	return a
}

func (c client) call(tool string, arguments args) answer {
	c.t.Helper()
	a := c.try(tool, arguments)
	if a.isError {
		c.t.Errorf("%s: %s", tool, a.all)
	}
	return a
}

func (c client) refused(tool string, arguments args, parts ...string) {
	c.t.Helper()
	a := c.try(tool, arguments)
	testkit.Equal(c.t, a.all+" is an error", a.isError, true)
	testkit.Contains(c.t, a.first, append(parts, "\nhint: ")...)
}

func decode(t *testing.T, s string) (object args) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(s), &object))
	return object
}

func lesson(id string) args {
	return args{"context": "decision", "traps": []args{{"trap_id": id, "statement": "Cutover " + id + " cost four hours.",
		"mandatory_question": "When was the rollback last rehearsed?", "triggers": []string{"migration"}}}}
}

func TestTheMainJob(t *testing.T) {
	repo, cases := testkit.NewRepo(t), testkit.LoadCases(t)
	c := connect(t, testkit.Folder(t).Dir, "--repo", repo.Dir)
	testkit.Contains(t, c.call("analyze", args{"subject": cases.Subject}).first, "CONTEXT: decision\n", "1. Real question")
	v2 := args{"subject": cases.Subject, "format": "v2"}
	reply := c.call("analyze", v2)
	frame := decode(t, reply.first)
	testkit.Equal(t, "both halves", testkit.JSON(t, decode(t, reply.structured)), testkit.JSON(t, frame))
	testkit.Golden(t, "testdata/frame.json", testkit.JSON(t, frame)+"\n")

	verdict := c.call("validate", args{"frame": frame, "analysis": cases.Analysis}).first
	testkit.Contains(t, verdict, `{"verdict":"ACCEPT","frame_hash":"`+frame["frame_hash"].(string), `{"section":"alternatives","verdict":"ACCEPT","error_codes":[],"details":"ok"},{"section":"contradictions"`, `"findings":[]`)
	testkit.Contains(t, c.call("validate", args{"frame": frame, "analysis": cases.Analysis.Set("facts", "null")}).first, `"verdict":"REJECT"`, `"error_codes":["SECTION_MISSING"]`)
	c.refused("validate", args{"frame": strings.Replace(reply.first, `"min_alternatives":2`, `"min_alternatives":0`, 1), "analysis": cases.Analysis}, "tampered")

	learned := c.call("learn", lesson("cutover"))
	testkit.Contains(t, learned.first, "traps: 1 added", repo.Head()[:10], "on branch main of "+repo.Dir)
	testkit.Equal(t, "the commit", repo.Git("show", "--name-only", "--format=")+repo.Status(), "contexts/decision/traps/cutover.toml")
	c.refused("validate", args{"frame": frame, "analysis": cases.Analysis}, "stale", "lesson cutover was added")

	again := c.call("analyze", v2).first
	clone := testkit.Clone(t, repo.Dir, "--config=core.autocrlf=true")
	testkit.Equal(t, "a clone's frame", connect(t, clone.Dir, "--repo", ".").call("analyze", v2).first, again)

	short := args{"subject": cases.Subject, "depth": "deep", "frame_id": decode(t, again)["frame_id"]}
	testkit.Contains(t, c.call("validate", args{"frame": short, "analysis": cases.Analysis}).first, "TRAP_UNANSWERED")
	short["context"] = "decision" // copied from the frame, though it was not forced
	answered := cases.Analysis.Set("trap_answers", `[{"trap_id": "cutover", "answer": "On 3 May, in 19 minutes."}]`)
	testkit.Contains(t, c.call("validate", args{"frame": short, "analysis": answered}).first, `{"verdict":"ACCEPT"`)

	testkit.Contains(t, c.call("contexts", nil).first, "lesson cutover (medium)", "axis Reversibility")
	testkit.Contains(t, c.call("history", args{"trap_id": "cutover", "limit": "5"}).first, "lesson cutover: added")
	c.call("revert", args{"commit": decode(t, learned.structured)["commit"]})
	testkit.Equal(t, "after the revert", c.call("analyze", v2).first, reply.first)
}

func TestArgumentsSentAsStrings(t *testing.T) {
	cases := testkit.LoadCases(t)
	c := connect(t, testkit.NewStore(t).Dir)
	frame := c.call("analyze", args{"subject": cases.Subject, "format": "v2", "context": " GENERIC "}).first
	testkit.Contains(t, c.call("validate", args{"frame": frame, "analysis": testkit.JSON(t, cases.Analysis)}).first, `{"verdict":"ACCEPT"`)
	c.call("learn", args{"context": "decision", "traps": testkit.JSON(t, lesson("a")["traps"]), "keywords": `["vote"]`})
	testkit.Contains(t, c.call("learn", args{"context": "decision", "traps": []args{{"trap_id": "a", "active": "false"}}}).first, "lesson a: retired")
}

func TestAMistakeNamesTheArgumentAndTheRemedy(t *testing.T) {
	repo := testkit.NewStore(t)
	c := connect(t, repo.Dir)
	c.refused("analyze", nil, "subject is missing")
	c.refused("analyze", args{"subject": " "}, "subject is blank")
	c.refused("analyze", args{"subject": 7}, "subject is a number")
	c.refused("analyze", args{"subject": strings.Repeat("x", 4097)}, "4 KiB")
	c.refused("analyze", args{"subjet": "x"}, `did you mean "subject"?`)
	c.refused("analyze", args{"subject": "x", "depht": "core"}, `did you mean "depth"?`)
	c.refused("analyze", args{"subject": "x", "depth": "shallow"}, "core, deep, full")
	c.refused("analyze", args{"subject": "x", "context": "decizion"}, `did you mean "decision"?`)
	c.refused("validate", args{"frame": args{"subject": "x"}}, "analysis is missing", "required_sections")
	c.refused("learn", args{"context": "x", "statement": "y"}, "inside an item of traps")
	c.refused("validate", args{"frame": args{"subject": "x"}, "analysis": `{"facts": [}`}, "not valid JSON")
	c.refused("validate", args{"frame": args{"subject": "x"}, "analysis": json.RawMessage(strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40))}, "32 levels")
	c.refused("learn", args{"context": "x", "keywords": "one"}, "keywords is a string, not a list")
	c.refused("contexts", args{"cursor": "soon"}, "next_cursor")
	c.refused("history", args{"limit": -1}, "whole number")
	c.refused("revert", args{"commit": "--all"}, "names no commit")
	c.refused("check", nil, "path is missing")
	c.refused("check", args{"path": "../elsewhere.md"}, "not in a repository")
	testkit.Equal(t, "written", repo.Status()+repo.Git("rev-list", "--count", "HEAD"), "1")
}

func TestEverySchemaSuitsStrictClients(t *testing.T) {
	c := connect(t, testkit.NewStore(t).Dir)
	list, err := c.ListTools(t.Context(), nil)
	testkit.Must(t, err)
	testkit.Golden(t, "testdata/tools.json", testkit.JSON(t, list.Tools)+"\n")
	var walk func(name string, schema args, described bool)
	walk = func(name string, schema args, described bool) {
		kind, plain := schema["type"].(string)
		if !plain || schema["oneOf"] != nil || schema["anyOf"] != nil || kind == "array" && schema["items"] == nil || described && schema["description"] == nil {
			t.Errorf("%s: %v", name, schema)
		}
		if items, ok := schema["items"].(args); ok {
			walk(name+"[]", items, false)
		}
		properties, _ := schema["properties"].(args)
		for property, child := range properties {
			walk(name+"."+property, child.(args), true)
		}
	}
	for _, tool := range list.Tools {
		walk(tool.Name, tool.InputSchema.(args), false)
		testkit.Contains(t, tool.Description, "Call this")
		testkit.Equal(t, tool.Name+" only reads", tool.Annotations.ReadOnlyHint, !strings.Contains("multidim_learn multidim_revert multidim_answer", tool.Name))
	}
	readOnly, err := connect(t, testkit.NewStore(t).Dir, "--read-only").ListTools(t.Context(), nil)
	testkit.Must(t, err)
	testkit.Equal(t, "tools", fmt.Sprint(len(list.Tools), len(readOnly.Tools)), "9 6")
}

func TestPromptsAndResources(t *testing.T) {
	c := connect(t, testkit.NewStore(t).Dir)
	testkit.Contains(t, c.InitializeResult().Instructions, "multidim_analyze", "write the decision, then check")
	for name, want := range map[string]string{"analyze": "CONTEXT: decision", "learn_from_incident": "The disk filled."} {
		prompt, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"subject": "Tea or coffee?", "incident": "The disk filled."}})
		testkit.Must(t, err)
		testkit.Contains(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, want)
	}
	c.call("learn", args{"context": "C++ café/bar", "keywords": []string{"espresso"}})
	var all string
	for resource, err := range c.Resources(t.Context(), nil) {
		testkit.Must(t, err)
		read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
		testkit.Must(t, err)
		all += read.Contents[0].Text
	}
	testkit.Contains(t, all, "espresso", "axis Emergence", "axis Rhythm")
}

func TestCheckShowsWhatThePullRequestWillSee(t *testing.T) {
	repo := testkit.NewStore(t)
	c := connect(t, repo.Dir)
	c.call("learn", lesson("cutover"))
	fresh := c.call("analyze", args{"subject": "A migration", "format": "markdown"}).first
	repo.Write("docs/adr/1.md", fresh)
	command, _ := testkit.Run(t, repo.Dir, nil, "check", "--format=json")
	testkit.Contains(t, command, "TRAP_UNANSWERED")
	for _, arguments := range []args{{"path": "docs/adr/1.md"}, {"path": "docs/adr/1.md", "content": fresh}} {
		testkit.Equal(t, "result", testkit.JSON(t, decode(t, c.call("check", arguments).first)), testkit.JSON(t, decode(t, command)))
	}
}

func TestOutsideAStoreThePersonalOneIsNamed(t *testing.T) {
	home, project := testkit.Folder(t), testkit.NewRepo(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	for i, dir := range []string{project.Dir, "/"} {
		testkit.Contains(t, connect(t, dir).call("learn", lesson(fmt.Sprint("t", i))).first, home.Path("repo")+" (the personal store)")
	}
	testkit.Equal(t, "the project", project.Status()+project.Git("rev-list", "--all"), "")
}

func TestABrokenFileIsNamedInEveryReply(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit("contexts/db/traps/t.toml", testkit.Trap("One.", "cutover"))
	repo.Write("contexts/db/traps/t.toml", "statement = \"One.\"\n=======\n")
	c := connect(t, repo.Dir)
	frame := c.call("analyze", args{"subject": "A cutover", "format": "v2"})
	testkit.Contains(t, frame.first, `"trap_id":"t"`)
	for _, a := range []answer{frame, c.call("contexts", nil), c.call("learn", lesson("x")), c.call("validate", args{"frame": frame.structured, "analysis": args{}})} {
		testkit.Contains(t, a.all, "contexts/db/traps/t.toml:2:")
		testkit.Contains(t, a.structured, "contexts/db/traps/t.toml:2:")
	}
}

func TestRepliesAreBounded(t *testing.T) {
	repo := testkit.NewStore(t)
	for i := range 2000 {
		repo.Write(fmt.Sprintf("contexts/c%d/traps/t%d.toml", i/2, i), testkit.Trap(fmt.Sprint("Lesson ", i), "cutover"))
	}
	repo.Commit()
	c := connect(t, repo.Dir)
	for want, a := range map[string]answer{
		`"traps_omitted":1975`: c.call("analyze", args{"subject": "A cutover", "format": "v2"}),
		`"contexts_left":`:     c.call("contexts", nil),
		`"changes_left":`:      c.call("history", nil),
		`"findings_omitted":`:  c.call("validate", args{"frame": args{"subject": "x"}, "analysis": args{"facts": make([]int, 500)}}),
	} {
		testkit.Contains(t, a.structured, want)
		if len(a.all)+len(a.structured) > 45<<10 {
			t.Errorf("%s: %d bytes", want, len(a.all)+len(a.structured))
		}
	}
	listed := 0
	for _, err := range c.Resources(t.Context(), nil) {
		testkit.Must(t, err)
		listed++
	}
	testkit.Equal(t, "resources, over their pages", listed, 1004)
}

func TestOverlappingLearnsAllLand(t *testing.T) {
	repo := testkit.NewStore(t)
	c := connect(t, repo.Dir)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() { c.call("learn", lesson(fmt.Sprint("t", i))) })
		calls.Go(func() { c.call("learn", args{"context": "db", "keywords": []string{fmt.Sprint("k", i)}}) })
	}
	calls.Wait()
	testkit.Equal(t, "in HEAD", fmt.Sprint(strings.Count(repo.Git("ls-tree", "-r", "HEAD"), "/traps/"), strings.Count(repo.Git("show", "HEAD:contexts/db/context.toml"), `"k`), repo.Status()), "20 20")
}

func TestValidateAsksTheLessonsOfTheConclusionWithoutAStaleFrame(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit("contexts/db/traps/keys.toml", testkit.Trap("A foreign key locked orders.", "foreign key")+"severity = 'high'\n")
	c := connect(t, repo.Dir)
	frame := decode(t, c.call("analyze", args{"subject": "Where should jobs live?", "format": "v2"}).structured)
	judged := c.call("validate", args{"frame": frame, "analysis": args{"synthesis": args{"statement": "In a table with a foreign key to orders."}}})
	testkit.Contains(t, judged.structured, "lesson keys has no answer")
}
