package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/interrupt"
	"github.com/multidim-go/multidim/internal/text"
)

const (
	// A git that takes longer than this is taken to hang.
	localTimeout   = time.Minute
	networkTimeout = 10 * time.Minute

	// git says what went wrong last, and an error should stay a short paragraph.
	complaintLines, complaintLength = 6, 600
)

// HasGit reports whether the git program is on PATH.
func HasGit() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

func needGit(what string) error {
	return hint.Errorf("%s needs the git program, which is not on PATH", what).Fix("install git")
}

// A call is one run of the git program.
type call struct {
	args     []string
	stdin    string
	env      []string
	lock     *os.File  // kept held for as long as the child lives
	stream   *stream   // the ends of the pipes that a long-lived git reads and writes
	network  bool      // it talks to a remote, and the user's hooks apply
	terminal io.Writer // where progress goes, if a person is watching and may be asked for a password
}

type stream struct{ in, out *os.File }

// A gitError is git's own complaint.
type gitError struct {
	command string
	status  int
	stderr  string
}

func (e *gitError) Error() string { return fmt.Sprintf("git %s: %s", e.command, e.stderr) }

func exitStatus(err error) int {
	if e, ok := errors.AsType[*gitError](err); ok {
		return e.status
	}
	return -1
}

// redirects are the variables with which a hook that runs us would point git elsewhere.
var redirects = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}

// hookEvents are those that our own commands raise. A hook that is set in git's settings runs whatever core.hooksPath says.
var hookEvents = []string{"reference-transaction", "post-index-change"}

func (r *Repo) git(args ...string) (string, error) {
	out, err := r.run(call{args: args})
	return strings.TrimSpace(out), err
}

// run never lets git touch our stdin or stdout, which may carry the protocol.
func (r *Repo) run(c call) (string, error) {
	timeout, args := networkTimeout, []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "i18n.logOutputEncoding=UTF-8"}
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(redirects, name)
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	if r.objectsElsewhere() {
		dir, _ := filepath.Abs(os.Getenv("GIT_OBJECT_DIRECTORY"))
		env = append(env, "GIT_OBJECT_DIRECTORY="+dir)
		if quarantine := os.Getenv("GIT_QUARANTINE_PATH"); quarantine != "" {
			env = append(env, "GIT_QUARANTINE_PATH="+quarantine)
		}
	}
	if r.bareIsMeant {
		// --git-dir would satisfy safe.bareRepository too, but makes git skip its check of the owner.
		args = append(args, "-c", "safe.bareRepository=all")
	}
	if !c.network {
		timeout, args = localTimeout, append(args, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=false")
		for _, event := range hookEvents {
			args = append(args, "-c", "hook."+event+".enabled=false")
		}
		if !r.MayFetch {
			env = append(env, "GIT_NO_LAZY_FETCH=1")
		}
	}
	if c.stream != nil {
		timeout = networkTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	ended := make(chan struct{})
	if c.network {
		defer interrupt.OnExit(func() { cancel(); <-ended })() // a detached git would outlive us
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = r.Root, &stdout, &stderr, time.Second
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	if c.stream != nil {
		cmd.Stdin, cmd.Stdout = c.stream.in, c.stream.out
	}
	if c.terminal != nil {
		cmd.Stderr = io.MultiWriter(&stderr, redacting{c.terminal})
	} else {
		env = append(env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
		detach(cmd, c.lock)
	}
	cmd.Env = append(env, c.env...)

	err := cmd.Run()
	close(ended)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), nil
	}
	failure := &gitError{command: c.command(), status: -1, stderr: cmp.Or(lastLines(stderr.String()), err.Error())}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failure.status = exit.ExitCode()
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		failure.stderr = fmt.Sprintf("no answer after %v", timeout)
	}
	return stdout.String(), failure
}

// command returns the name of the git command, past the options before it.
func (c call) command() string {
	for i, arg := range c.args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || c.args[i-1] != "-c") {
			return arg
		}
	}
	return ""
}

// lastLines keeps the end of git's output, without progress, advice or passwords.
func lastLines(stderr string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(stderr), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "hint:") || strings.Contains(strings.TrimSpace(line), "\r") || strings.TrimSpace(line) == ""
	})
	return text.Clip(text.WithoutCredentials(strings.Join(lines[max(0, len(lines)-complaintLines):], " ")), complaintLength)
}

// fields splits output that git ended with NUL bytes.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
