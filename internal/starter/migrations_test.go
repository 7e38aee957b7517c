package starter_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/starter"
	"github.com/multidim-go/multidim/internal/testkit"
)

// askedOf returns the SQL lessons that a new migration sets off, without the pack's name.
func askedOf(t *testing.T, name, content string) string {
	t.Helper()
	var lessons []*lesson.Lesson
	for _, f := range starter.Read("sql")[1:] {
		lessons = append(lessons, f.Lesson)
	}
	folder := testkit.Folder(t)
	folder.Write(name, content)
	fired, err := lesson.NewSet(lessons...).OnChange(source.Adding(source.Working(folder.Dir, nil), []string{name}))
	testkit.Must(t, err)
	var ids []string
	for _, f := range fired {
		ids = append(ids, strings.TrimPrefix(f.Lesson.ID, "sql-"))
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

// Each migration is tried forwards, where the risky step runs, and backwards, where it only undoes the creation of a table.
func TestOnlyTheWayUpIsAskedAbout(t *testing.T) {
	for name, c := range map[string]struct{ frame, drop, create string }{
		"migrations/goose.sql":  {"-- +goose Up\nUP\n-- +goose Down\nDOWN\n", "DROP TABLE IF EXISTS carts;", "CREATE TABLE carts (id int);"},
		"migrations/dbmate.sql": {"-- migrate:up\nUP\n-- migrate:down\nDOWN\n", "drop table carts;", "create table public.carts (id int);"},
		"db/migrate/rails.rb":   {"class A < Migration\n  def up\n    UP\n  end\n  def down\n    DOWN\n  end\nend\n", "drop_table :carts", "create_table :carts"},
		"versions/alembic.py":   {"def upgrade():\n    UP\n\ndef downgrade():\n    DOWN\n", `op.drop_table("carts")`, `op.create_table("carts")`},
		"migrations/django.py":  {"operations = [RunSQL(sql=UP, reverse_sql=DOWN)]\n", `"DROP TABLE carts"`, `"CREATE TABLE carts (id int)"`},
		"migrations/knex.js":    {"exports.up = (knex) => {\n  UP\n};\nexports.down = (knex) => {\n  DOWN\n};\n", `knex.schema.dropTable("carts");`, `knex.schema.createTable("carts", (t) => { t.integer("id").notNullable().index(); });`},
		"migrations/knex.ts":    {"export async function up(k: Knex): Promise<void> {\n  UP\n}\nexport async function down(k: Knex): Promise<void> {\n  DOWN\n}\n", `await k.schema.dropTableIfExists("carts");`, `await k.schema.createTable("carts", columns);`},
		"migrations/goose.go":   {"func upCarts(tx *sql.Tx) {\n\tUP\n}\nfunc downCarts(tx *sql.Tx) {\n\tDOWN\n}\n", "tx.Exec(`drop table carts`)", "tx.Exec(`create table carts (id int)`)"},
	} {
		testkit.Equal(t, name+" forwards", askedOf(t, name, strings.NewReplacer("UP", c.drop, "DOWN", c.create).Replace(c.frame)), "drop-table")
		testkit.Equal(t, name+" backwards", askedOf(t, name, strings.NewReplacer("UP", c.create, "DOWN", c.drop).Replace(c.frame)), "")
	}
}

func TestANewOrRebuiltTableAsksNothing(t *testing.T) {
	const work = `CREATE UNIQUE INDEX by_name ON "User"("name");
ALTER TABLE "User" ADD CONSTRAINT of_team FOREIGN KEY ("team") REFERENCES "Team"("id");
`
	for before, want := range map[string]string{
		`CREATE TABLE "Team" (id int);`: "blocking-index new-constraint",
		`CREATE TABLE "User" (id int);`: "",
		`CREATE TABLE "new_User" (id int); INSERT INTO "new_User" SELECT id FROM "User"; DROP TABLE "User"; ALTER TABLE "new_User" RENAME TO "User";`: "",
	} {
		testkit.Equal(t, before, askedOf(t, "prisma/migrations/1/migration.sql", before+"\n"+work), want)
	}
}
