package main

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheCommandInTheMessageConvertsALesson(t *testing.T) {
	if _, err := exec.LookPath("iconv"); err != nil {
		t.Skip("needs iconv")
	}
	r := testkit.NewStore(t)
	r.Commit("contexts/ops/traps/the caf's.toml", "statement = \"The caf\xe9 lost \x8040.\"\npaths = [\"till\"]\n")
	out, status := testkit.Run(t, r.Dir, nil, "lint")
	testkit.Equal(t, out, status, 1)
	testkit.Contains(t, out, "not UTF-8")

	convert := exec.Command("sh", "-c", regexp.MustCompile("`(iconv .*)`").FindStringSubmatch(out)[1])
	convert.Dir = r.Path("contexts/ops/traps")
	testkit.Must(t, convert.Run())
	out, _ = testkit.Run(t, r.Dir, nil, "contexts", "ops")
	testkit.Contains(t, out, "The café lost €40.")
}
