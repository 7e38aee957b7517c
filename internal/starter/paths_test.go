package starter_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/testkit"
)

// A lesson's own examples are lines and commands, so they cannot show which files it reads.
func TestLessonsReadTheFilesThatMatter(t *testing.T) {
	lessons := map[string]*lesson.Lesson{}
	for _, name := range starter.Names {
		for _, f := range starter.Read(name)[1:] {
			lessons[f.Lesson.ID] = f.Lesson
		}
	}
	for id, files := range map[string]struct{ read, skipped string }{
		"sql-drop-column": {
			"db/002.sql db/7_add_age.sql migrations/7/migration.sql db/migrate/7_age.rb shop/migrations/0004_auto.py alembic/versions/a1.py db/knex_migrations/7.js",
			"migrations/7/down.sql db/7.down.sql sql/U7__age.sql testdata/x.sql app/models.py migrations/7_test.go"},
		"sql-data-in-migration": {"db/migrations/3.sql", "db/queries/orders.sql"},
		"terraform-in-place-upgrade": {
			"envs/production/rds.tfvars live/eu/db/terragrunt.hcl prod.tfvars db-prod.tf prod_db.tf",
			"envs/staging/rds.tfvars products.tf main.tf"},
		"terraform-no-way-back":      {"main.tf modules/db/main.tf", "infra-staging/main.tf examples/basic/main.tf"},
		"kubernetes-floating-image":  {"apps/web/deployment.yaml values.yml", ".github/workflows/ci.yml overlays/dev/web.yaml"},
		"actions-privileged-trigger": {".github/workflows/label.yml", "docs/label.yml"},
		"actions-cancelled-deploy":   {".github/workflows/deploy-web.yaml", ".github/workflows/test.yml"},
		"shell-force-push":           {"install.sh images/Dockerfile.web", ".devcontainer/Dockerfile README.md"},
	} {
		for name := range strings.FieldsSeq(files.read) {
			testkit.Equal(t, id+" reads "+name, lessons[id].Takes(name), true)
		}
		for name := range strings.FieldsSeq(files.skipped) {
			testkit.Equal(t, id+" reads "+name, lessons[id].Takes(name), false)
		}
	}
}
