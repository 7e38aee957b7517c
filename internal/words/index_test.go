package words_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/words"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		key          string
		fires, quiet []string
	}{
		{"migration", []string{"Migrations", "we migrate it", "MIGRATED", "migrating", "the migration's cost", "post-migration", "db_migration"}, []string{"immigration", "migraine"}},
		{"author", []string{"two authors", "authored"}, []string{"authorization", "authority"}},
		{"authorization", []string{"authorise", "authorized"}, []string{"author"}},
		{"post", []string{"posts", "posting"}, []string{"postal", "postgres", "compost"}},
		{"deploy", []string{"deployment", "deployments", "deployed"}, []string{"employ"}},
		{"policy", []string{"policies"}, []string{"police"}},
		{"state", []string{"states"}, []string{"station", "statement", "status"}},
		{"plan", []string{"planned", "planning"}, []string{"plane", "plant"}},
		{"new", []string{"a new one"}, []string{"news"}},
		{"cache", []string{"caching", "cached", "caches"}, []string{"cash"}},
		{"retry", []string{"retries", "retried", "retrying"}, []string{"retreat"}},
		{"index", []string{"indexes", "indices", "indexing"}, []string{"indeed"}},
		{"encrypt", []string{"encryption"}, []string{"decrypt"}},
		{"rollback", []string{"rolled back", "roll-back", "rollbacks"}, []string{"roll the dice back", "payroll"}},
		{"cut over", []string{"the cutover"}, []string{"cut. Over there"}},
		{"drop column", []string{"dropping columns", "drop\ncolumn"}, []string{"drop the idea of a column", "a drop. Columns stay"}},
		{"=versioning", []string{"API Versioning"}, []string{"version", "versions"}},
		{"c++", []string{"in C++.", "C++17", "用C++写"}, []string{"in C", "in C#"}},
		{"c#", []string{"(C#)"}, []string{"C", "C++"}},
		{"c", []string{"in C."}, []string{"C++", "C#"}},
		{"node.js", []string{"on Node.js 20"}, []string{"node", "one node. JS is slow"}},
		{"!=", []string{"a != b", "a!=b", "a ≠ b"}, []string{"a = b"}},
		{"==", []string{"a == b"}, []string{"a = b"}},
		{"données", []string{"DONNEES", "les donne\u0301es", "d'données"}, []string{"donner"}},
		{"迁移", []string{"数据库迁移方案"}, []string{"迁就移动"}},
		{"移行", []string{"データベースを移行する"}, []string{"実行"}},
		{"마이그레이션", []string{"마이그레이션을 한다"}, []string{"마이크"}},
		{"ย้าย", []string{"การย้ายข้อมูล"}, []string{"ยาย"}},
	} {
		index := words.NewIndex[string](1)
		index.Add(words.Compile(c.key), c.key)
		for _, s := range c.fires {
			if len(index.Find(s)) != 1 {
				t.Errorf("%q should match %q", c.key, s)
			}
		}
		for _, s := range c.quiet {
			if len(index.Find(s)) != 0 {
				t.Errorf("%q should not match %q", c.key, s)
			}
		}
	}
}

func TestAPhraseIsFoundAnywhereInALongText(t *testing.T) {
	index := words.NewIndex[int](1)
	index.Add(words.Compile("drop column"), 0)
	for lines := 32760; lines < 32775; lines++ { // around the edge of a piece
		if hits := index.Find(strings.Repeat("x\n", lines) + "drop column and so on"); len(hits) != 1 || hits[0].Line != lines {
			t.Errorf("after %d lines: %+v", lines, hits)
		}
	}
}

func TestHitKnowsItsLine(t *testing.T) {
	index := words.NewIndex[int](1)
	index.Add(words.Compile("cutover"), 7)
	if hits := index.Find("one\ntwo\nthe cutover\ncutover"); len(hits) != 1 || hits[0].Line != 2 || hits[0].Value != 7 {
		t.Errorf("got %+v", hits)
	}
}
