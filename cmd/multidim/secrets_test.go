package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAnAddressWithAPasswordIsNeverWritten(t *testing.T) {
	r := testkit.NewStore(t)
	mustRun(t, r.Dir, nil, "learn", "--id=drop", "--statement=A dropped column lost data.", "--adds=DROP COLUMN")
	head := r.Head()
	for _, address := range []string{"redis://:Hunter22xyz@cache:6379", "postgres://app:huntercorrect@db/app", "jdbc:postgresql://db/app?user=app&password=Hunter22xyz"} {
		for _, args := range [][]string{
			{"learn", "--adds=ZZ", "--statement=A deploy wrote to " + address + " for an hour."},
			{"answer", "drop", "Checked on 3 May against " + address + ", with 0 readers."},
			{"new", "Move " + address},
		} {
			out, status := testkit.Run(t, r.Dir, nil, args...)
			testkit.Contains(t, fmt.Sprint(status, " ", out), "2 multidim: ", "a URL with a password")
			testkit.Lacks(t, strings.ToLower(out), "hunter")
		}
	}
	testkit.Equal(t, "the repository", r.Head()+r.Status(), head)
	mustRun(t, r.Dir, nil, "learn", "--adds=ZZ", "--statement=A deploy wrote to postgres://app:$DB_PASSWORD@db/app for an hour.")
}

func TestNoOutputHoldsASecretThatTheRepositoryDoes(t *testing.T) {
	const secret = "a1a1a1a1"
	token := "ghp_" + strings.Repeat(secret, 5)
	r, out := testkit.NewStore(t), testkit.Folder(t)
	r.Commit("contexts/db/traps/key.toml", "statement = \"We shipped "+token+".\"\nadds = ['(?i)token']\n",
		"contexts/db/traps/drop.toml", "statement = \"A dropped column lost data.\"\nadds = ['DROP COLUMN']\n",
		".answers/key/old.toml", "answer = \"Rotated "+token+" on 3 May.\"\n")
	r.Git("switch", "--quiet", "--create", "work")
	r.Commit("a.py", strings.Repeat(" ", 85)+"TOKEN = \""+token+"\"\n", "b.py", "token = '"+secret+"'\n", "a.sql", "DROP COLUMN fax;\n",
		".answers/drop/new.toml", "answer = \"Counted 0 readers on 3 May with\\n"+token+".\"\n",
		"docs/adr/0001-keys.md", "# Use "+token+"\n\n## Context\n\nTBD "+token+"\n\n## Decision\n\nTBD\n")
	env := []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + r.Dir, "GITHUB_EVENT_NAME=workflow_dispatch", "INPUT_BASE=main",
		"GITHUB_STEP_SUMMARY=" + out.Path("summary"), "INPUT_SARIF-FILE=" + out.Path("sarif")}
	for _, command := range []string{
		"action", "check --changed", "check --changed --format=json", "check --changed --format=sarif", "check --changed --format=github",
		"lessons", "lessons --format=json", "contexts", "contexts --format=json", "report", "report --format=markdown", "log --format=json", "log " + token,
	} {
		said, _ := testkit.Run(t, r.Dir, env, strings.Fields(command)...)
		if command == "action" {
			said += out.Read("summary") + out.Read("sarif")
		}
		testkit.Contains(t, strings.ReplaceAll(command+said, `\*`, "*"), "***")
		testkit.Lacks(t, said, secret[:6])
	}
}
