package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// TestScripts drives the built binary through testdata/*.txtar.
// "exits N ARGUMENT…" runs it and wants that exit status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(testkit.Binary(t))+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(os.Getenv("HOME"), ".gitconfig"))
			env.Setenv("MULTIDIM_MCP_HOME", filepath.Join(env.WorkDir, "data"))
			env.Setenv("BIN", filepath.Dir(testkit.Binary(t)))
			env.Setenv("MODULE", testkit.ModuleRoot())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("multidim", args[1:]...)); ok {
					status = exit.ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d", status)
				}
			},
		},
	})
}

func TestEveryCommandHasAnExample(t *testing.T) {
	dir := t.TempDir()
	help, _ := testkit.Run(t, dir, nil, "--help")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(help, -1)
	testkit.Equal(t, "commands", len(commands) >= 20, true)
	for _, command := range commands {
		help, _ := testkit.Run(t, dir, nil, command[1], "--help")
		_, examples, _ := strings.Cut(help, "Examples:")
		testkit.Contains(t, examples, "multidim "+command[1])
	}
}

func TestUnderThePythonServersNameItServes(t *testing.T) {
	testkit.NeedsUnix(t)
	name := filepath.Join(t.TempDir(), "multidim-mcp")
	testkit.Must(t, os.Symlink(testkit.Binary(t), name))
	server := exec.Command(name)
	server.Dir, server.Stdin = t.TempDir(), strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n")
	reply, err := server.Output()
	testkit.Must(t, err)
	testkit.Contains(t, string(reply), "multidim_analyze")
}
