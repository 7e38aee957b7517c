package main

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestOnlyChangingTheCodeClearsWhatIsForbidden(t *testing.T) {
	c := withTimeoutLesson(t)
	c.learn("timeout", "--forbid", "--advice", "Pass timeout=5", "--command", "curl")
	c.Git("switch", "--quiet", "--create", "change")
	c.Write("a.py", wrappedCall, ".answers/timeout/a.toml", `answer = "The proxy ends each call after 5 seconds."`)
	out := c.exits(1, "check", "--changed")
	testkit.Contains(t, out, "REJECT TRAP_REPEATED: Pass timeout=5. Lesson timeout forbids it", "1 forbidden mistake repeated")
	testkit.Lacks(t, out, "Why is it safe", "multidim answer")
	testkit.Contains(t, c.exits(1, "check", "--changed", "--format", "json"), `"state": "repeated"`)
	testkit.Contains(t, c.run("lessons"), "repeated", "no answer clears it")
	for _, more := range [][]string{nil, {"--command", "curl example.com"}} {
		testkit.Contains(t, c.exits(1, append([]string{"answer", "timeout", "The proxy ends each call after 9 seconds."}, more...)...), "takes no answer")
	}

	testkit.Contains(t, c.run("learn", "--id", "timeout", "--forbid=false"), "no longer forbids", "(weakened)")
	testkit.Contains(t, c.exits(1, "check", "--changed"), "TRAP_REPEATED")
	c.Write("a.py", "requests.get(url, timeout=5)\n")
	c.run("check", "--changed")
}

func TestALowLessonThatForbidsOnlyWarns(t *testing.T) {
	c := withTimeoutLesson(t)
	c.learn("timeout", "--forbid", "--severity", "low")
	c.Write("a.py", wrappedCall)
	testkit.Contains(t, c.run("check", "--changed"), "WARNING TRAP_REPEATED")
}

func TestAFileThatWasNotReadCanBeAnsweredForThoughItsLessonForbids(t *testing.T) {
	c := withTimeoutLesson(t)
	c.learn("timeout", "--forbid")
	c.Write("a.py", wrappedCall+strings.Repeat("x = 1\n", 800_000))
	testkit.Contains(t, c.exits(1, "check", "--changed"), "TRAP_UNANSWERED", "could not be read")
	c.run("answer", "timeout", "The table is generated, and its 1 call is never reached.")
	c.run("check", "--changed")
}
