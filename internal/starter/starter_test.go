package starter_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestEveryLessonIsCompleteAndPassesItsExamples(t *testing.T) {
	var all []*catalog.File
	for _, name := range starter.Names {
		files := starter.Read(name)
		all = append(all, files...)
		if lessons := len(files) - 1; lessons < 6 || lessons > 10 || files[0].Layer == nil {
			t.Errorf("pack %s has %d files; want a context and six to ten lessons", name, len(files))
		}
		for _, f := range files[1:] {
			l := f.Lesson
			if l == nil {
				t.Fatal(f.Problem)
			}
			if l.Advice == "" || l.Question == lesson.DefaultQuestion || len(l.FiresOn) == 0 || len(l.QuietOn) == 0 || !strings.HasPrefix(l.ID, name+"-") {
				t.Errorf("%s needs advice, a question, both kinds of example, and its pack's name in front", f.Path)
			}
		}
	}
	together := catalog.New(catalog.Settings{Contexts: "packs"}, all)
	testkit.Equal(t, "lint", fmt.Sprint(together.Errors(), together.Warnings()), "[] []")
}

func TestPacksAreChosenInAnyCaseAndOnce(t *testing.T) {
	names, err := starter.Choose([]string{"Shell", " sql", "SQL"})
	testkit.Equal(t, "chosen", fmt.Sprint(names, err), "[sql shell] <nil>")
}

func TestAPackFitsWhereItHasSomethingToWatch(t *testing.T) {
	for want, names := range map[string][]string{
		"":                  {"main.go", "mkdocs.yml", "testdata/schema.sql", "examples/main.tf", ".github/workflows/multidim.yml", "pkg/migrations/runner.py"},
		"sql":               {"shop/migrations/0001_initial.py"},
		"terraform shell":   {"infra/main.tf", "scripts/deploy.sh"},
		"sql actions":       {"db/001.sql", ".github/workflows/ci.yaml"},
		"kubernetes":        {"charts/web/Chart.yaml"},
		"kubernetes shell":  {"run.bash", "overlays/prod/kustomization.yml"},
		"terraform actions": {"live/terragrunt.hcl", ".github/workflows/plan.yml"},
	} {
		testkit.Equal(t, fmt.Sprint(names), strings.Join(starter.Fitting(fstest.MapFS{}, names), " "), want)
	}
}

func TestAPlainManifestIsKnownByItsContent(t *testing.T) {
	for how, saved := range testkit.AsSaved("kind: Deployment\napiVersion: apps/v1\n") {
		files := fstest.MapFS{"a.yml": {Data: []byte("site_name: Docs\n")}, "deploy/web.yaml": {Data: []byte(saved)}}
		testkit.Equal(t, how, fmt.Sprint(starter.Fitting(files, slices.Sorted(maps.Keys(files)))), "[kubernetes]")
	}
}

func TestEachPackThatWasAddedWithoutALockIsKnown(t *testing.T) {
	for _, name := range starter.Names {
		testkit.Equal(t, name+" has a record", len(starter.BeforeLocks(name).Items) > 1, true)
	}
}
