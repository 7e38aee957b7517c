package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/share"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/testkit"
)

func released(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/released/" + name)
	testkit.Must(t, err)
	return string(data)
}

func decode[T any](t *testing.T, s string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(s), &v); err != nil {
		t.Fatalf("%v in:\n%s", err, s)
	}
	return v
}

// keeps fails the test unless now holds all that was held. An object may gain
// fields, and the sentences that are meant for people may be reworded.
func keeps(t *testing.T, at string, was, now any) {
	t.Helper()
	switch was := was.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range was {
			if _, isText := fields[name].(string); !isText || !slices.Contains([]string{"message", "fix", "when", "questions_to_add"}, name) {
				keeps(t, at+"."+name, value, fields[name])
			}
		}
	case []any:
		items, _ := now.([]any)
		testkit.Equal(t, at+": length", len(items), len(was))
		for i := range min(len(was), len(items)) {
			keeps(t, fmt.Sprint(at, ".", i), was[i], items[i])
		}
	default:
		testkit.Equal(t, at, now, was)
	}
}

// imported returns the repository that a released file holds.
func imported(t *testing.T, name string) testkit.Repo {
	r := testkit.NewRepo(t)
	load := exec.Command("git", "fast-import", "--quiet")
	load.Dir, load.Stdin = r.Dir, strings.NewReader(released(t, name))
	testkit.Must(t, load.Run())
	r.Git("reset", "--quiet", "--hard")
	return r
}

func TestAStoreOfEachReleaseOpensWhole(t *testing.T) {
	type run struct {
		Args   []string
		Status int
		Output any
	}
	for _, release := range []string{"2a124aa", "f6b49d4"} {
		r := imported(t, release+"/store.fast-export")
		for _, was := range decode[[]run](t, released(t, release+"/runs.json")) {
			out, status := testkit.Run(t, r.Dir, nil, was.Args...)
			testkit.Equal(t, release+" "+was.Args[0]+": status", status, was.Status)
			keeps(t, release+" "+was.Args[0], was.Output, decode[any](t, strings.ReplaceAll(out, r.Dir, "STORE")))
		}
		testkit.Equal(t, "what reading changed", r.Status(), "")
	}
}

func TestTheFirstReleasesFlagsRemain(t *testing.T) {
	for line := range strings.Lines(released(t, "2a124aa/flags.txt")) {
		words := strings.Fields(line)
		help, _ := testkit.Run(t, t.TempDir(), nil, words[0], "--help")
		for _, flag := range words[1:] {
			testkit.Contains(t, help, " "+flag+" ")
		}
	}
}

func TestTheFirstReleasesToolsRemain(t *testing.T) {
	serve := exec.Command(testkit.Binary(t), "serve")
	serve.Dir, serve.Stdin = testkit.NewStore(t).Dir, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n")
	out, err := serve.Output()
	testkit.Must(t, err)
	type reply struct {
		Result struct{ Tools []map[string]any }
	}
	schemas := map[string]any{}
	for _, tool := range decode[reply](t, string(out)).Result.Tools {
		schemas[tool["name"].(string)] = tool["inputSchema"]
	}
	keeps(t, "tools", decode[any](t, released(t, "2a124aa/tools.json")), schemas)
}

// The store follows a source and has a starter pack, and has edited, retired and deleted lessons of both.
func TestAStoreWithoutALockUpdatesWhole(t *testing.T) {
	const platform, sql = "contexts/platform/traps/", "contexts/sql/traps/"
	for _, historyIsRewritten := range []bool{false, true} {
		service := checkout{imported(t, "f6b49d4/store.fast-export"), t}
		source := checkout{imported(t, "f6b49d4/source.fast-export"), t}
		t.Setenv("GIT_CONFIG_COUNT", "1")
		t.Setenv("GIT_CONFIG_KEY_0", "url."+source.URL()+".insteadOf")
		t.Setenv("GIT_CONFIG_VALUE_0", "https://example.com/platform/lessons.git")
		source.learn("cutover", "--owner", "@acme/network")
		source.learn("old-queue", "--owner", "@acme/queues")
		source.learn("dns", "--context", "platform", "--statement", "A zero TTL flooded the resolver.", "--adds", "TTL")
		source.delete(platform + "force-push.toml")
		if historyIsRewritten {
			source.Git("reset", "--quiet", source.Git("commit-tree", "-m", "Start again", "HEAD^{tree}"))
		}

		service.exits(1, "add", "--check")
		service.run("add")
		service.run("add", "--starter", "sql")
		testkit.Contains(t, service.Read(platform+"cutover.toml"), "switchover", "@acme/network")
		testkit.Contains(t, service.Read(platform+"old-queue.toml"), "active = false", "@acme/queues")
		testkit.Contains(t, service.Read(sql+"sql-drop-column.toml"), "@acme/data")
		testkit.Contains(t, service.Read(sql+"sql-blocking-index.toml"), "active = false")
		testkit.Equal(t, "what is new, and what was deleted here", fmt.Sprint(service.Has(platform+"dns.toml"), service.Has(sql+"sql-rename.toml")), "true false")
		testkit.Equal(t, "what they deleted is still here", service.Has(platform+"force-push.toml"), false)

		drift := decode[struct{ Drift []share.Drift }](t, service.run("status", "--format", "json")).Drift
		kinds := slice.Map(drift, func(d share.Drift) string { return d.Lesson + " " + string(d.Kind) })
		testkit.Equal(t, "drift", strings.Join(slices.Sorted(slices.Values(kinds)), ", "),
			"cutover edited, old-queue retired, sql-blocking-index retired, sql-drop-column edited, sql-rename deleted")
		head := service.Head()
		service.run("add", "--check")
		service.run("add")
		service.run("add", "--starter", "sql")
		testkit.Equal(t, "after a second add", service.Head()+service.Status(), head)
	}
}
