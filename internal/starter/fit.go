package starter

import (
	"io/fs"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// signs are the files whose names show that a pack has something to watch.
var signs = []struct {
	pack  string
	paths []string
}{
	{"sql", []string{"*.sql", "**/db/migrate/*.rb", "**/*migrations/[0-9]*.{py,js,ts}", "alembic.ini"}},
	{"terraform", []string{"*.tf", "terragrunt.hcl"}},
	{"kubernetes", []string{"Chart.yaml", "kustomization.{yaml,yml}"}},
	{"actions", []string{".github/workflows/*.{yml,yaml}", "!.github/workflows/multidim*"}},
	{"shell", []string{"*.{sh,bash}"}},
}

// samples are the folders whose files no pack asks about.
const samples = "{test,tests,testdata,fixtures,example,examples}"

// maxManifestsRead bounds the search for plain Kubernetes manifests, which only their content gives away.
const maxManifestsRead = 500

var workloadKind = text.LazyRegexp(`(?m)^kind:[ \t]*["']?(Deployment|StatefulSet|DaemonSet|CronJob|Pod|Service|Ingress|Namespace|HelmRelease)\b`)

// Fitting returns the packs that have something to watch among the named files of a repository, in the order of Names.
func Fitting(repository fs.FS, names []string) []string {
	names = slices.DeleteFunc(slices.Clone(names), pattern.NewPaths([]string{samples}).Takes)
	fitting := []string{}
	for _, sign := range signs {
		if slices.ContainsFunc(names, pattern.NewPaths(sign.paths).Takes) || sign.pack == "kubernetes" && holdsManifest(repository, names) {
			fitting = append(fitting, sign.pack)
		}
	}
	return fitting
}

func holdsManifest(repository fs.FS, names []string) bool {
	yaml, read := pattern.NewPaths([]string{"*.{yaml,yml}"}), 0
	for _, name := range names {
		if read == maxManifestsRead || !yaml.Takes(name) {
			continue
		}
		read++
		// A file that cannot be read shows nothing, and that only costs a suggestion.
		data, _ := disk.ReadAtMost(repository, name, value.MaxFileSize)
		if content, err := text.Decode(data); err == nil && workloadKind().MatchString(content.Text) {
			return true
		}
	}
	return false
}

// IsIn reports whether a store has any lesson of the pack, even a retired or a moved one.
func IsIn(c *catalog.Catalog, name string) bool {
	return slices.ContainsFunc(Read(name), func(f *catalog.File) bool { return f.Lesson != nil && c.LessonFile(f.Lesson.ID) != nil })
}
