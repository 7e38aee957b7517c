package adopt_test

import (
	"fmt"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/multidim-go/multidim/internal/adopt"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestTheWorkflowRunsOnPushesToTheDefaultBranch(t *testing.T) {
	withBranch := func(name string) testkit.Repo {
		r := testkit.NewRepo(t, "--initial-branch="+name)
		r.Git("-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "--quiet", "--allow-empty", "--message=First")
		return r
	}
	clone, local := testkit.Clone(t, withBranch("develop").Dir), withBranch("master")
	clone.Git("switch", "--quiet", "--create", "main")
	local.Git("switch", "--quiet", "--create", "feature")
	slashed := withBranch("release/v1")
	slashed.Git("config", "init.defaultBranch", "release/v1")
	for want, r := range map[string]testkit.Repo{"release/v1": slashed, "develop": clone, "master": local, "1.0": testkit.NewRepo(t, "--initial-branch=1.0")} {
		place, err := (&store.Store{Root: r.Dir}).Place()
		testkit.Must(t, err)
		var workflow struct {
			On struct{ Push struct{ Branches []any } }
		}
		written, _ := adopt.Workflows("a/b@c", place.DefaultBranchName(), ".")
		testkit.Must(t, yaml.Unmarshal(written, &workflow))
		testkit.Contains(t, string(written), "reopened, edited]")
		testkit.Lacks(t, string(written), "if:", "schedule")
		testkit.Equal(t, "branches", fmt.Sprintf("%q", workflow.On.Push.Branches), `["`+want+`"]`)
	}
}

func TestTheAdviceShowsNoHiddenCharacter(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("multidim.toml", `contexts = "a\U000E0048b"`)
	testkit.Contains(t, adopt.Protection(&store.Store{Root: r.Dir}), "/ab/ @")
}
