package server_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestEachToolSaysWhatItMayDo(t *testing.T) {
	listed, err := connect(t, testkit.NewStore(t).Dir).ListTools(t.Context(), nil)
	testkit.Must(t, err)
	var writing, destructive []string
	for _, tool := range listed.Tools {
		if !tool.Annotations.ReadOnlyHint {
			writing = append(writing, tool.Name)
		}
		if *tool.Annotations.DestructiveHint {
			destructive = append(destructive, tool.Name)
		}
	}
	testkit.Equal(t, "tools", fmt.Sprint(writing, destructive), "[multidim_answer multidim_learn multidim_revert] [multidim_learn multidim_revert]")
}

func TestALearnBeforeInitSaysThatNoCheckAsksIt(t *testing.T) {
	t.Setenv("MULTIDIM_MCP_HOME", testkit.Folder(t).Dir)
	c, meant := connect(t, testkit.NewRepo(t).Dir), lesson("b")
	meant["personal"] = true
	testkit.Contains(t, c.call("learn", lesson("a")).structured, "`check` does not ask it")
	testkit.Lacks(t, c.call("learn", meant).all, "does not ask it")
}

func TestEveryReplyNamesAFailedImportUntilItSucceeds(t *testing.T) {
	home := testkit.Folder(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	home.Write("multidim/store.json", "{")
	c := connect(t, home.Dir)
	testkit.Contains(t, c.call("contexts", nil).all, "store.json are not imported yet")
	testkit.Contains(t, c.call("learn", lesson("a")).structured, "store.json are not imported yet")
	home.Write("multidim/store.json", string(testkit.Data(t, "store.json")))
	testkit.Contains(t, c.call("analyze", args{"subject": "the cutover"}).all, "rollback last rehearsed", "into the personal store")
	testkit.Lacks(t, c.call("contexts", nil).all, "store.json")
}

func TestAReadOnlyServerImportsNothing(t *testing.T) {
	home := testkit.Folder(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	home.Write("multidim/store.json", string(testkit.Data(t, "store.json")))
	testkit.Contains(t, connect(t, home.Dir, "--read-only").call("contexts", nil).all, "this server is read-only")
	testkit.Equal(t, "a store was made", home.Has("repo"), false)
}

func TestAFrameWithASecretIsMaskedAndStillValid(t *testing.T) {
	const address = "postgres://app:correcthorse@db/app"
	repo := testkit.NewStore(t)
	repo.Commit("contexts/db/traps/a.toml", testkit.Trap("We wrote to "+address+".", "cutover"),
		"contexts/generic/context.toml", "[[axes]]\nname = \"Cost\"\nquestion = \"Is "+address+" full?\"\n")
	c := connect(t, repo.Dir)
	given := c.call("analyze", args{"subject": "The cutover of " + address, "format": "v2"})
	frame := decode(t, given.structured)
	said := given.all + given.structured + c.call("contexts", nil).all + c.call("history", nil).structured
	for _, claim := range []args{frame, {"subject": frame["subject"], "depth": "deep", "frame_id": frame["frame_id"]}} {
		said += c.call("validate", args{"frame": claim, "analysis": args{}}).all
	}
	testkit.Contains(t, said, "postgres://app:***@db/app")
	testkit.Lacks(t, said, "correcthorse")
}

func TestAFirstImportsNoticesWaitForSomeoneToSeeThem(t *testing.T) {
	home := testkit.Folder(t)
	t.Setenv("MULTIDIM_MCP_HOME", home.Dir)
	home.Write("multidim/store.json", string(testkit.Data(t, "store.json")))
	serve(t, home.Dir, initialize)
	testkit.Contains(t, connect(t, home.Dir).call("contexts", nil).all, `severity "critical" became high`)
}
