package hook

import (
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAForbiddenCommandStaysHeld(t *testing.T) {
	a := newAgent(t, lessonFile("push"), commandLesson("git push --force", "medium")+"\nforbid = true\nadvice = 'Use a lease.'\n",
		lessonFile("tidy"), commandLesson("git clean", "low")+"\nforbid = true\n")
	a.personal.Write("multidim.toml", "format = 1\n", lessonFile("npm"), commandLesson("npm install", "medium")+"\nforbid = true\n")
	for range 3 {
		held := a.run("git push --force")
		a.holds(held, "It stays held", "forbidden)\n  Advice: Use a lease.")
		testkit.Lacks(t, held, "Question", "multidim answer")
		a.holds(a.run("npm install"), "It stays held")
	}
	a.says(a.run("git clean"), "tidy (low")
}

func TestMendingComesBeforeAnswering(t *testing.T) {
	a := newAgent(t, lessonFile("eval"), "statement = 'It ran user input.'\nadds = ['eval']\nforbid = true\n")
	a.start("startup")
	a.says(a.edit("a.sql", drop), "Mending the code clears a lesson. If it is right as it is, `multidim answer drop")
	said := a.edit("a.py", "eval(x)\n")
	a.says(said, "eval (medium; forbidden)", "takes no answer")
	testkit.Lacks(t, said, "multidim answer")
	a.holds(a.stop(), "eval (medium; forbidden)", "multidim answer drop")
}

func TestTheSkillIsOfferedOnceForACorrection(t *testing.T) {
	a := newAgent(t)
	for _, prompt := range []string{"No, never do that", "Do you remember the bug?", "Add a Remember me box", "Rename remember_token"} {
		a.quiet(a.prompt(prompt))
	}
	a.quiet(a.edit("README.md", "Remember this.\n"))
	a.says(a.prompt("From now on, drain the node group"), "nodes (medium)", "the remember skill")
	a.quiet(a.prompt("Remember this"))
	a.quiet(a.edit("AGENTS.md", "Use pnpm.\n"))
	for _, name := range []string{"docs/CLAUDE.md", ".claude/projects/shop/memory/style.md"} {
		other := a.with("session_id", name)
		other.says(other.edit(name, "Use pnpm.\n"), "the remember skill")
	}
}
