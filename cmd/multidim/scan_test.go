package main

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

const wrappedCall = "def rates():\n    return requests.get(\n        url,\n    )\n"

func withTimeoutLesson(t *testing.T) checkout {
	t.Parallel()
	c := newCheckout(t)
	c.learn("timeout", "--statement", "A call hung every worker.", "--path", "*.py", "--match", "code", "--adds", "requests.get(...)", "--unless", "timeout=")
	return c
}

func TestScanListsTheMistakesThatStand(t *testing.T) {
	c := withTimeoutLesson(t)
	c.Commit("a.py", wrappedCall, "b.py", "requests.get(u, timeout=1)\n", "vendor/c.py", wrappedCall, ".gitignore", "built\n")
	c.Write("new.py", "requests.get(u, password='hunter2hunter2')\n", "built/d.py", wrappedCall)
	out := c.run("scan")
	testkit.Contains(t, out, "adding requests.get(...) without timeout=", "a.py:2:", "    3 |         url,", "new.py:1:", "Found 2 places in 3 files")
	testkit.Lacks(t, out, "hunter2")
	testkit.Contains(t, strings.Join(strings.Fields(c.run("scan", "timeout", "--format", "json")), " "), `"trap_id": "timeout", "path": "a.py", "line": 2, "end_line": 4`)
	testkit.Contains(t, c.exits(2, "scan", "timout"), `did you mean "timeout"`)
}

func TestAnAnswerCoversAStatementInAnyLayout(t *testing.T) {
	c := withTimeoutLesson(t)
	c.Git("switch", "--quiet", "--create", "change")
	c.Write("a.py", wrappedCall)
	testkit.Contains(t, c.exits(1, "check", "--changed"), "without timeout=", "    4 |     )")
	c.run("answer", "timeout", "The proxy in front ends each call after 5 seconds.")
	c.Write("a.py", "def rates():\n    return requests.get(url)  # short\n")
	c.run("check", "--changed")
	c.Write("a.py", "def rates():\n    return requests.get(other)\n")
	c.exits(1, "check", "--changed")
}

func TestAnUpdateIsReadAsTheLessonSays(t *testing.T) {
	c := withTimeoutLesson(t)
	c.learn("timeout", "--adds", "httpx.get(")
	testkit.Contains(t, c.exits(2, "learn", "--id", "timeout", "--adds", `\bget`), "is no regular expression", "/\\bget/")
	testkit.Contains(t, c.exits(2, "learn", "--id", "timeout", "--match", "regex"), "does not compile")
	testkit.Contains(t, c.run("learn", "--id", "timeout", "--outside", "def test_*"), "weaken")
}
