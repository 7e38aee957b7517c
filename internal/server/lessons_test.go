package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/multidim-go/multidim/internal/testkit"
)

const (
	cluster    = "terraform/cluster.tf"
	smallNodes = "name = \"main\"\ninstance_types = [\"t3.small\"]\n"
	largeNodes = "name = \"main\"\ninstance_types = [\"m5.large\"]\n"
	nodeLesson = `statement = "Changing the instance type replaced all 60 nodes."
mandatory_question = "How many nodes does this replace at once?"
triggers = ["node group"]
paths = ["*.tf"]
touches = ['instance_types\s*=']
commands = ["terraform apply -auto-approve"]
advice = "Add a second group, then drain the first."
source = "postmortem 12"
evidence = ["figure"]
`
)

func platform(t *testing.T) testkit.Repo {
	t.Setenv("MULTIDIM_MCP_HOME", testkit.Folder(t).Dir)
	repo := testkit.NewStore(t)
	repo.Commit("contexts/ops/traps/nodes.toml", nodeLesson, cluster, smallNodes)
	return repo
}

func TestLessonsSaysWhatAppliesBeforeTheWork(t *testing.T) {
	repo := platform(t)
	repo.Commit(".answers/nodes/2026-03-02-a.toml", `answer = "Only 3, onto the new group."`,
		"docs/adr/18.md", "# Resize the node group in place\n\nStatus: rejected\n\n## Context\n\nPods wait.\n\n## Decision\n\nWe will not resize in place.\n")
	c := connect(t, repo.Dir, "--read-only")
	for why, arguments := range map[string]args{
		`the task mentions "node group"`:                                      {"task": "Resize the node groups"},
		`the command runs "terraform apply -auto-approve"`:                    {"command": "cd terraform && terraform apply -auto-approve"},
		`in terraform/cluster.tf, it is set off by changing instance_types =`: {"paths": []string{repo.Path(cluster), "README.md"}},
	} {
		reply := c.call("lessons", arguments)
		testkit.Contains(t, reply.first, "Lesson nodes (medium): "+why, "replaced all 60 nodes. (postmortem 12)", "How many nodes", "then drain", "must hold: a figure",
			`from elsewhere: "Only 3, onto the new group." (.answers/nodes/2026-03-02-a.toml, 2026-03-02)`, "multidim answer nodes")
		testkit.Contains(t, reply.structured, `"trap_id":"nodes"`, `"source":"postmortem 12"`, `"evidence":["figure"]`, `"how_to_answer":`, `"last_answer":{`)
		testkit.Lacks(t, reply.structured, "frame")
	}
	testkit.Contains(t, c.call("lessons", args{"task": "Resize the node groups"}).structured,
		`"related":[{"path":"docs/adr/18.md","status":"rejected","title":"Resize the node group in place"}]`)
	testkit.Contains(t, c.call("check", args{"content": "# A node group\n## Context\nPods wait.\n## Decision\nAdd 3.\n## Consequences\nCosts rise by 9%.\n"}).first, `"last_answer":{"answer":"Only 3`)
	c.refused("lessons", args{"path": cluster}, `did you mean "paths"?`)
	c.refused("lessons", args{"task": strings.Repeat("node ", 20000)}, "64 KiB")
}

func TestWhenNothingAppliesTheWholeReplyIsShort(t *testing.T) {
	for _, dir := range []string{platform(t).Dir, testkit.NewRepo(t).Dir, testkit.Folder(t).Dir} {
		for _, arguments := range []string{`{}`, `{"task":"Rename a button","paths":["ui/button.go"],"command":"echo terraform apply -auto-approve"}`} {
			reply := exchange(t, dir, initialize, toolCall(2, "lessons", arguments))["2"]
			testkit.Contains(t, reply, "No lesson applies.", `"lessons":[]`, `"related":[]`)
			if len(reply) >= 400 {
				t.Errorf("%d bytes: %s", len(reply), reply)
			}
		}
	}
}

func TestTheLoopOfEditLessonsAndAnswer(t *testing.T) {
	repo := platform(t)
	c := connect(t, repo.Sub("terraform").Dir)
	repo.Write(cluster, largeNodes)
	asked := c.call("lessons", nil)
	testkit.Contains(t, asked.first, "Lesson nodes (medium, unanswered): it is set off by cluster.tf:2", "multidim_answer")
	testkit.Contains(t, asked.structured, `"state":"unanswered"`, `"path":"terraform/cluster.tf"`)

	c.refused("answer", args{"trap_id": "nodes", "answer": "TBD"}, "refused")
	c.refused("answer", args{"trap_id": "nodes", "answer": "The pods move to the spare group first."}, "a figure")
	c.refused("answer", args{"trap_id": "node", "answer": "Only 3, onto the new group."}, `did you mean "nodes"?`)
	c.refused("answer", args{"trap_id": "nodes"}, "answer is missing")
	testkit.Equal(t, "after the refusals", repo.Has(".answers"), false)

	head := repo.Head()
	written := decode(t, c.call("answer", args{"trap_id": "nodes", "answer": "Only 3, onto the new group."}).structured)
	testkit.Contains(t, repo.Read(written["path"].(string)), `answer = "Only 3, onto the new group."`, `path = "terraform/cluster.tf"`)
	testkit.Equal(t, "committed or staged", repo.Head()+repo.Git("diff", "--cached", "--name-only"), head)
	testkit.Contains(t, c.call("lessons", nil).structured, `"state":"answered"`, `"answer":"Only 3, onto the new group."`)
	for _, path := range []string{"cluster.tf", cluster, "."} {
		ahead := c.call("lessons", args{"paths": []string{path}}).first
		testkit.Contains(t, ahead, "in terraform/cluster.tf")
		testkit.Lacks(t, ahead, "Only 3") // it is the change's own
	}
}

func TestLearnTakesALessonOnCodeAndTriesItFirst(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit(cluster, smallNodes)
	cause := repo.Commit(cluster, largeNodes)
	harmless := repo.Commit("README.md", "Platform\n")
	c := connect(t, repo.Dir)
	trap := args{"trap_id": "nodes", "statement": "A new instance type replaced all 60 nodes.", "paths": []string{"*.tf"}, "touches": []string{`instance_types\s*=`},
		"adds": []string{"force_destroy"}, "removes": []string{"prevent_destroy"}, "commands": []string{"terraform destroy"},
		"advice": "Drain first.", "evidence": []string{"figure"}, "owner": "@acme/platform", "caused_by": harmless}
	call := args{"context": "ops", "traps": []args{trap}, "dry_run": true}
	c.refused("learn", call, "does not fire on commit")

	trap["caused_by"] = cause[:8]
	tried := c.call("learn", call)
	testkit.Contains(t, tried.first, "dry run", "would have questioned 2 of the last")
	testkit.Contains(t, tried.structured, `"dry_run":true`, cause)
	testkit.Equal(t, "after the dry run", repo.Head()+repo.Status(), harmless)

	delete(call, "dry_run")
	testkit.Contains(t, c.call("learn", call).first, "traps: 1 added")
	testkit.Contains(t, repo.Git("show", "HEAD:contexts/ops/traps/nodes.toml"), `"*.tf"`, "instance_types", "force_destroy", "prevent_destroy",
		`"terraform destroy"`, `"Drain first."`, `"figure"`, `"@acme/platform"`, cause)
	trap["touches"] = []string{"("}
	testkit.Contains(t, c.call("learn", call).first, "1 refused", "touches", "regular expression")
}

func TestPersonalLessonsLieOverTheTeams(t *testing.T) {
	repo := platform(t)
	head, c := repo.Head(), connect(t, repo.Dir)
	subject := args{"subject": "A migration", "format": "v2"}
	before := c.call("analyze", subject)

	own := lesson("mine")
	own["personal"] = true
	testkit.Contains(t, c.call("learn", own).structured, `"personal_store":true`)
	testkit.Equal(t, "the team's repository", repo.Head()+repo.Status(), head)
	said := c.call("lessons", args{"task": "A migration of the node group"})
	testkit.Contains(t, said.first, "Lesson nodes (medium)", "Lesson mine (personal, medium)", "needs no answer")
	testkit.Equal(t, "marked as personal", strings.Count(said.structured, `"personal":true`), 1)

	after := c.call("analyze", subject)
	testkit.Equal(t, "the frame", after.first, before.first)
	testkit.Contains(t, after.all, "notice: your personal lesson mine applies too", "When was the rollback")
	testkit.Lacks(t, c.call("validate", args{"frame": after.structured, "analysis": args{}}).first, "mine")
	testkit.Lacks(t, c.call("check", args{"content": "# A migration\n"}).all+c.call("contexts", nil).all, "mine")
	testkit.Contains(t, c.call("contexts", args{"personal": true}).first, "lesson mine", "(the personal store)")

	retire := args{"context": "decision", "traps": []args{{"trap_id": "mine", "active": false}}}
	testkit.Contains(t, c.call("learn", retire).all, "1 refused", "set personal to true")
	retire["personal"] = true
	c.call("learn", retire)
	testkit.Equal(t, "once retired", c.call("lessons", args{"task": "A migration"}).all, "No lesson applies.\n")
}

func TestManyLessonsAreCutToFit(t *testing.T) {
	repo := platform(t)
	for i := range 300 {
		repo.Write(fmt.Sprintf("contexts/ops/traps/t%d.toml", i), testkit.Trap(fmt.Sprint("Lesson ", i), "cutover"))
	}
	repo.Write("contexts/ops/traps/z.toml", testkit.Trap("The gravest.", "cutover")+`severity = "high"`, "contexts/ops/traps/broken.toml", "statement = ")
	reply := connect(t, repo.Dir).call("lessons", args{"task": "A cutover"})
	testkit.Contains(t, reply.structured, `"lessons_omitted":`, "The gravest.")
	testkit.Contains(t, reply.first, "more did not fit")
	testkit.Equal(t, "notices of the broken file", strings.Count(reply.all, "broken.toml:1"), 1)
	if size := len(reply.all) + len(reply.structured); size > 45<<10 {
		t.Errorf("%d bytes", size)
	}
}

// An agent pays for the tool list and the instructions in every conversation.
func TestWhatEveryConversationCarriesStaysSmall(t *testing.T) {
	dir := testkit.NewStore(t).Dir
	list := exchange(t, dir, initialize, request(2, "tools/list", "{}"))["2"]
	testkit.Contains(t, list, "multidim_lessons", "multidim_learn")
	if len(list) >= 13_500 {
		t.Errorf("the tool list takes %d bytes", len(list))
	}
	c := connect(t, dir)
	instructions := c.InitializeResult().Instructions
	if !strings.HasPrefix(instructions, "Call multidim_lessons before") || len(instructions) >= 2000 {
		t.Errorf("%d bytes: %s", len(instructions), instructions)
	}
	prompt, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "learn_from_incident"})
	testkit.Must(t, err)
	testkit.Contains(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, "caused_by", "dry_run", "touches")
}

func TestAnAgentProvesALessonOnItsFix(t *testing.T) {
	repo := testkit.NewStore(t)
	repo.Commit("a.py", "get(a)\n", "b.py", "get(b)\n")
	repo.Commit("a.py", "get(a, timeout=5)\n")
	c := connect(t, repo.Dir)
	testkit.Contains(t, c.prompt("learn_from_fix", map[string]string{"fixed_by": "HEAD"}), "# From a fix to a lesson", "+get(a, timeout=5)")
	trap := args{"trap_id": "slow", "fixed_by": "HEAD", "match": "code", "adds": []string{"get(...)"}, "forbid": true}
	c.refused("learn", args{"context": "web", "traps": []args{trap}}, "does not fire when")
	trap["unless"] = []string{"timeout="}
	testkit.Contains(t, c.call("learn", args{"context": "web", "traps": []args{trap}}).structured, `"proof":{`, `"text":"get(b)"`, `"forbid":true`)
}

func TestTheToolsFollowAnAgentIntoAWorktree(t *testing.T) {
	repo, moved := testkit.NewStore(t), testkit.Folder(t)
	repo.Commit("contexts/db/traps/drop.toml", "statement = 'A dropped table lost the invoices.'\nadds = ['DROP']")
	repo.Git("worktree", "add", "--quiet", "-b", "moved", moved.Dir)
	moved.Write("a.sql", "DROP TABLE a;")
	c := connect(t, repo.Dir)
	testkit.Lacks(t, c.call("lessons", nil).structured, "drop")
	testkit.Contains(t, c.call("lessons", args{"folder": moved.Dir}).structured, `"state":"unanswered"`)
	c.call("answer", args{"folder": moved.Dir, "trap_id": "drop", "answer": "Payroll stopped reading it in May."})
	testkit.Contains(t, moved.Status(), ".answers/drop/")
	testkit.Equal(t, "the first worktree", repo.Status(), "")
	c.refused("lessons", args{"folder": testkit.NewStore(t).Dir}, "no folder of the repository")
}
