// Package testkit is what the tests share: real repositories judged by the git
// program, the real binary, and the validator's cases. Only tests import it.
package testkit

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
	scratch     string
)

// Main runs a package's tests with none of the developer's git settings or stores in reach.
func Main(m *testing.M) int {
	var err error
	scratch, err = os.MkdirTemp("", "multidim-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	for _, v := range startEnv {
		name, _, _ := strings.Cut(v, "=")
		for _, prefix := range []string{"CI", "GIT_", "GITHUB_", "INPUT_", "MULTIDIM_", "PRE_COMMIT", "XDG_", "EMAIL", "SSH_AUTH_SOCK", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_"} {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	config := filepath.Join(scratch, ".gitconfig")
	err = errors.Join(os.WriteFile(config, []byte(GitConfig), 0o666), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"), os.Setenv("NO_PROXY", "127.0.0.1"),
		os.Setenv("HOME", scratch), os.Setenv("USERPROFILE", scratch), os.Setenv("LOCALAPPDATA", scratch))
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"rapid.seed": "20261225", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value) // only where the package has property tests; the command line overrides it
	}
	return m.Run()
}

// GitConfig is the test user's.
const GitConfig = `[user]
	name = Tester
	email = tester@example.com
[init]
	defaultBranch = main
[protocol "file"]
	allow = always
[gc]
	auto = 0
[maintenance]
	auto = false
`

// ModuleRoot is the folder of go.mod.
func ModuleRoot() string {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("tests must run inside the module")
}

var binary = sync.OnceValues(func() (string, error) {
	name := filepath.Join(scratch, "bin", "multidim")
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-o", name, "./cmd/multidim")
	build.Dir, build.Env = ModuleRoot(), startEnv
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building multidim: %w\n%s", err, out)
	}
	return name, nil
})

// Binary builds multidim once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	name, err := binary()
	Must(t, err)
	return name
}

// Run runs the binary in dir, and returns what it printed and its exit status.
func Run(t testing.TB, dir string, env []string, args ...string) (string, int) {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Error(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless got holds every one of the parts.
func Contains(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

// Lacks fails the test if got holds any of the parts.
func Lacks(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%q is in:\n%s", part, got)
		}
	}
}

// Equal fails the test if got is not want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// Golden compares got with a file. With UPDATE=1 in the environment it writes the file.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		Must(t, os.WriteFile(name, []byte(got), 0o666))
	}
	want, err := os.ReadFile(name)
	Must(t, err)
	if string(want) != got {
		t.Errorf("%s is out of date; run the tests with UPDATE=1, and review the difference", name)
	}
}

// NeedsUnix skips a test that relies on shell scripts, links or signals.
func NeedsUnix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a Unix system")
	}
}

// StartEnv returns a variable as it was before Main cleared it.
func StartEnv(name string) string {
	for _, v := range startEnv {
		if value, ok := strings.CutPrefix(v, name+"="); ok {
			return value
		}
	}
	return ""
}

// Seeds returns how many seeds a property test tries: the usual few, or as many as SEEDS says.
func Seeds(usual int) int {
	if n, err := strconv.Atoi(os.Getenv("SEEDS")); err == nil {
		return n
	}
	return usual
}
