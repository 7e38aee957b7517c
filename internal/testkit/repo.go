package testkit

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// gitProgram is found once, so that a test may hide git from the code that it tests.
var gitProgram, _ = exec.LookPath("git")

// A Repo is a folder that a test works in with the git program.
type Repo struct {
	Dir string
	t   testing.TB
}

// Folder returns a new, empty folder.
func Folder(t testing.TB) Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	return Repo{dir, t}
}

// NewRepo returns a repository without commits.
func NewRepo(t testing.TB, initArgs ...string) Repo {
	t.Helper()
	r := Folder(t)
	r.Git(append([]string{"init", "--quiet", "--template="}, initArgs...)...)
	return r
}

// NewStore returns a repository whose one commit holds multidim.toml.
func NewStore(t testing.TB) Repo {
	t.Helper()
	r := NewRepo(t)
	r.Commit("multidim.toml", "format = 1\n")
	return r
}

// Sub returns a folder inside this one.
func (r Repo) Sub(name string) Repo { return Repo{r.Path(name), r.t} }

// Path returns the path of a file.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// URL is the repository's file URL, over which git makes shallow and partial clones.
func (r Repo) URL() string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(r.Dir), "/") }

// Try runs git, and returns its output and error.
func (r Repo) Try(args ...string) (string, error) {
	cmd := exec.Command(gitProgram, args...)
	cmd.Dir, cmd.Env = r.Dir, append(os.Environ(), "PATH="+startPath)
	out, err := cmd.CombinedOutput()
	return strings.TrimRight(string(out), "\n"), err
}

var startPath = os.Getenv("PATH")

// Git runs git, which must succeed.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Write writes files, given as names and contents in turn.
func (r Repo) Write(namesAndContents ...string) {
	r.t.Helper()
	for i := 0; i < len(namesAndContents); i += 2 {
		name := r.Path(namesAndContents[i])
		Must(r.t, os.MkdirAll(filepath.Dir(name), 0o777))
		Must(r.t, os.WriteFile(name, []byte(namesAndContents[i+1]), 0o666))
	}
}

// Script writes a shell script, and returns its path.
func (r Repo) Script(name, body string) string {
	r.t.Helper()
	r.Write(name, "#!/bin/sh\n"+body+"\n")
	Must(r.t, os.Chmod(r.Path(name), 0o777))
	return r.Path(name)
}

// Read returns a file.
func (r Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(name))
	Must(r.t, err)
	return string(data)
}

// Has reports whether a file exists.
func (r Repo) Has(name string) bool {
	_, err := os.Lstat(r.Path(name))
	return err == nil
}

// Commit writes files, commits everything, and returns the commit.
func (r Repo) Commit(namesAndContents ...string) string {
	r.t.Helper()
	r.Write(namesAndContents...)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Work by hand")
	return r.Head()
}

// Head returns the commit that is checked out.
func (r Repo) Head() string {
	r.t.Helper()
	return r.Git("rev-parse", "HEAD")
}

// Status is all that `git status` knows, without touching the index.
func (r Repo) Status() string {
	r.t.Helper()
	return r.Git("--no-optional-locks", "status", "--porcelain=v2", "--untracked-files=all")
}

// Fsck fails the test if git finds anything wrong with the repository.
func (r Repo) Fsck() {
	r.t.Helper()
	if out := r.Git("fsck", "--strict", "--no-dangling", "--no-progress"); strings.Contains(out, "error") || strings.Contains(out, "warning") || strings.Contains(out, "missing") {
		r.t.Errorf("git fsck: %s", out)
	}
}

// Clone clones the repository at url.
func Clone(t testing.TB, url string, args ...string) Repo {
	t.Helper()
	r := Folder(t)
	r.Git(append(append([]string{"clone", "--quiet", "--template="}, args...), url, ".")...)
	return r
}

// Serve offers a bare repository through git's own HTTP backend on loopback,
// to the user "tester" with that password, and returns its URL with both.
func (r Repo) Serve(password string) string {
	r.t.Helper()
	r.Git("config", "http.receivepack", "true")
	backend := &cgi.Handler{Path: gitProgram, Args: []string{"http-backend"}, InheritEnv: []string{"HOME", "GIT_CONFIG_NOSYSTEM"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.Dir), "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, given, _ := request.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	r.t.Cleanup(server.Close)
	return fmt.Sprintf("http://tester:%s@%s/%s", password, server.Listener.Addr(), filepath.Base(r.Dir))
}

// Trap is the file of a trap with that question, which fires on trigger.
func Trap(statement, trigger string) string {
	return fmt.Sprintf("statement = %q\nmandatory_question = \"When was the rollback last rehearsed?\"\ntriggers = [%q]\n", statement, trigger)
}

// Link makes symbolic links, given as names and targets in turn. Where there are none, it skips the test.
func (r Repo) Link(namesAndTargets ...string) {
	r.t.Helper()
	NeedsUnix(r.t)
	for i := 0; i < len(namesAndTargets); i += 2 {
		name := r.Path(namesAndTargets[i])
		Must(r.t, os.MkdirAll(filepath.Dir(name), 0o777))
		Must(r.t, os.RemoveAll(name))
		Must(r.t, os.Symlink(namesAndTargets[i+1], name))
	}
}

// Incidents returns a store whose history has one commit that drops a table, on a branch that was merged.
func Incidents(t testing.TB) (r Repo, harmless, cause, merge string) {
	r = NewStore(t)
	harmless = r.Commit("a.sql", "SELECT 1;\n", "docs/adr/1.md", "# The cutover\n\n## Context\n\nMySQL ends.\n\n## Decision\n\nUse PostgreSQL.\n\n## Consequences\n\nTwo hours off.\n")
	r.Git("switch", "--quiet", "--create", "feature")
	cause = r.Commit("b.sql", "SELECT 1;\nDROP TABLE a;\n")
	r.Git("switch", "--quiet", "main")
	r.Git("merge", "--quiet", "--no-ff", "--no-edit", "feature")
	merge = r.Head()
	r.Git("mv", "b.sql", "c.sql")
	r.Commit()
	return r, harmless, cause, merge
}
