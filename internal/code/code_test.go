package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/testkit"
)

func find(t *testing.T, name, written, content string) (*code.File, []code.Match) {
	t.Helper()
	p, err := code.NewPattern(written)
	testkit.Must(t, err)
	f := code.NewFile(content, code.LanguageOf(name, content))
	matches, err := p.FindIn(f)
	testkit.Must(t, err)
	return f, matches
}

func TestWhatAPatternMatches(t *testing.T) {
	for _, c := range [][4]string{ // file, pattern, content, matches
		{"a.py", "get", "get; forget; a.get; get_all; 'get' # get", "get|get"},
		{"a.py", "test_*(...)", "test_a(1); latest_b(); test_ * (2)", "test_a(1)"},
		{"a.py", "x=", "x=1; x==1; x>=1", "x="},
		{"a.py", "f(a, b)", "f(\n  a,  # one\n  b,\n)", "f(\n  a,  # one\n  b,\n)"},
		{"a.py", "f(..., k=..., ...)", "f(k=1); f(a, k=g(b), c); f(g(k=1)); f(a.k)", "f(k=1)|f(a, k=g(b), c)"},
		{"a.py", "f(a, ...)", "f(a); f(a.b); f(a, b)", "f(a)|f(a, b)"},
		{"a.py", "f($X, $X)", "f(a.b, a .b); f(a, b); f('k', \"k\")", "f(a.b, a .b)|f('k', \"k\")"},
		{"a.py", "f($_, $_)", "f(a, -1); f(a + b, c)", "f(a, -1)"},
		{"a.py", "$X.close()", "a.b(1)[2].close()", "a.b(1)[2].close()"},
		{"a.py", "x = $V", "x = a.b(1)", "x = a.b"},
		{"a.py", "api.$M(...)", "api.get(1).json()", "api.get(1)"},
		{"a.py", `f("...DROP...")`, `f('a DROP b'); f("drop"); f(r"DROP"); f("""DROP""")`, `f('a DROP b')|f("""DROP""")`},
		{"a.py", `f("..." % ...)`, "f('a'\n  f'b' % c)", "f('a'\n  f'b' % c)"},
		{"a.py", "return $X", "return\nx = 1\nreturn (\n  y\n)", "return (\n  y\n)"},
		{"a.py", "x = get()", "x = (\n  get()\n)", "x = (\n  get()"},
		{"a.py", "lock() ... free()", "lock()\nfree()\nif lock():\n  free()", "lock():\n  free()"},
		{"a.py", "f(...)", "f(a,\nx = 1\ny = 'open\nf(b)", "f(a,|f(b)"},
		{"a.py", "f(x", "f(x, y)", "f(x"},
		{"a.js", "eval(...)", "`${`eval(a)`}`; /eval(b)/; c / eval(d) / 2", "eval(d)"},
		{"a.js", "a.b()", "a?.b(); a!.b()", "a?.b()|a!.b()"},
		{"a.js", "a(); b()", "a()\nb()", "a()\nb()"},
		{"a.js", "catch (...) {}", "try {} catch (e) { x() } try {} catch (e) {\n// no\n}", "catch (e) {\n// no\n}"},
		{"a.jsx", "eval(...)", "x = <p>Don't eval(a) // :) {eval(b)}</p>; eval(c)", "eval(b)|eval(c)"},
		{"a.jsx", "<img ... />", "x = <a><img onLoad={() => 1} /></a>", "<img onLoad={() => 1} />"},
		{"a.tsx", "eval(...)", "f = <T,>(x: T) => eval(x); g = <T extends U>(y) => eval(y)", "eval(x)|eval(y)"},
		{"a.go", "panic(...)", "s := `\\` + panic(a) + '\"' + panic(b)", "panic(a)|panic(b)"},
		{"a.rb", "save!", "save; save!; \"#{h[\"save!\"]}\"; x = <<~SQL\n save!\nSQL\n=begin\nsave!\n=end\n", "save!"},
		{"a.rb", `execute("...DROP...")`, "execute(<<~SQL)\n DROP x\nSQL\n", "execute(<<~SQL)"},
		{"a.rs", ".unwrap()", "fn f<'a>(s: &'a str) { r#\"\".unwrap()\"#.unwrap() }", ".unwrap()"},
		{"a.php", "exec($_GET[...])", "<?php # exec($_GET['a'])\n#[A] exec($_GET['b']) ?> exec($_GET['c'])", "exec($_GET['b'])"},
		{"a.php", "eval(...)", "<p>Don't</p><a href=\"<?php eval($a); ?>\">isn't eval(b)", "eval($a)"},
		{"a.cc", "run()", "s = R\"(a \"run()\"\nrun())\"; run()", "run()"},
		{"a.ts", "get(...)", "get<Map<A, B[]>>(u); get < a > (b)", "get<Map<A, B[]>>(u)"},
		{"a.js.erb", "eval(...)", "// eval(a)\neval(b)", "eval(b)"},
		{"a.yml", "mounts: ... a ... b", "mounts:\n- a\n- b\nc: d", "mounts:\n- a\n- b"},
		{"a.sql", "ADD ... NOT NULL", "ALTER TABLE t ADD a int, ADD b int NOT NULL", "ADD b int NOT NULL"},
		{"a.sql", "TABLE $_ ... ADD $_ ... NOT NULL", "ALTER TABLE t ADD a int; ALTER TABLE u ADD COLUMN b int NOT NULL", "TABLE u ADD COLUMN b int NOT NULL"},
		{"a.sql", "TABLE t ... ADD a ... NOT NULL", "ALTER TABLE t ADD a int, ADD b int NOT NULL", ""},
		{"a.sql", "DROP TABLE t", `DROP TABLE IF EXISTS "public".t; DROP TABLE other.t`, `DROP TABLE IF EXISTS "public".t`},
		{"a.sql", "TABLE IF EXISTS $_", "DROP TABLE t; DROP TABLE IF EXISTS u", "TABLE IF EXISTS u"},
		{"Makefile", "push --force", "ship:\n\t# push --force\n\tgit push --force-with-lease && git push --force", "push --force"},
		{"a.cs", "Run()", `@"c:\"; Run()`, "Run()"},
		{"a.sql", "DROP TABLE users", "drop\ntable \"Users\"; -- DROP TABLE users\nDROP TABLE 'users'", "drop\ntable \"Users\""},
		{"a.sql", "ALTER TABLE ... NOT NULL", "ALTER TABLE a ADD b; CREATE c NOT NULL", ""},
		{"a.yml", "image: app", "name: Don't\nimage: 'app' # image: app\nimage: app-2", "image: 'app'"},
		{"a.sh", "rm -rf", "echo ${#a} a#b; rm \\\n -rf; rm -rfv\ncat <<'E'\nrm -rf\nE\n", "rm \\\n -rf"},
		{"tool", "os.system(...)", "#!/usr/bin/env python3\n# os.system(a)\nos.system(b)", "os.system(b)"},
	} {
		f, matches := find(t, c[0], c[1], c[2])
		var got []string
		for _, m := range matches {
			got = append(got, f.At(m.Span))
		}
		testkit.Equal(t, c[0]+": "+c[1], strings.Join(got, "|"), c[3])
	}
}

func TestWhatStandsAroundAMatch(t *testing.T) {
	around := map[string]func(*code.File, code.Span) string{
		"part":      func(f *code.File, s code.Span) string { return f.At(f.Part(s)) },
		"block":     func(f *code.File, s code.Span) string { return f.At(f.Block(s)) },
		"region":    func(f *code.File, s code.Span) string { return f.At(f.Region(s)) },
		"statement": func(f *code.File, s code.Span) string { return f.TextOf(f.StatementOf(s)) },
	}
	for _, c := range [][5]string{ // what, file, pattern, content, result
		{"part", "a.py", "x", "f(a, g(x) + x, b)", "x"},
		{"part", "a.py", "def f", "@a\n@b(1)\ndef f():\n  c\nd", "@a\n@b(1)\ndef f():\n  c"},
		{"part", "a.py", "try", "try:\n  a\nfinally:\n  b\nc", "try:\n  a\nfinally:\n  b"},
		{"part", "a.go", "x", "func f() {\n\ta, b = x, y\n}", "a, b = x, y"},
		{"part", "a.go", "x", "v := T{\n\tA: x,\n\tB: y,\n}", "A: x"},
		{"part", "a.go", "x", "var (\n\ta = x\n\tb = y\n)", "a = x"},
		{"part", "a.go", "x", "switch {\ncase a:\n\tx()\n\ty()\n}", "x()"},
		{"part", "a.go", "x", "if err := x(); err != nil {\n\treturn\n}", "if err := x(); err != nil {\n\treturn\n}"},
		{"part", "a.cs", "void F", "[Test]\nvoid F()\n{\n  a();\n}\nb();", "[Test]\nvoid F()\n{\n  a();\n}"},
		{"part", "a.js", "x", "x()\n  .then(a)\ny()", "x()\n  .then(a)"},
		{"part", "a.jsx", "<img", "r = <p><img src={a} /><img alt='' /></p>", "<img src={a} />"},
		{"part", "a.rb", "add_index", "add_index :a,\n  unique: true\nb", "add_index :a,\n  unique: true"},
		{"part", "a.sql", "DELETE", "DELETE FROM a\nWHERE b, c;\n  UPDATE d", "DELETE FROM a\nWHERE b, c;"},
		{"part", "a.sql", "NOT NULL", "alter table t add a int default 1, add b numeric(1, 2) not null;", "add b numeric(1, 2) not null"},
		{"part", "a.sql", "DELETE", "DELETE FROM a\nGO\nSELECT 1 WHERE b", "DELETE FROM a\nGO"},
		{"part", "a.yml", "steps", "steps:\n- a: 1\n  b: 2\nc: 3", "steps:\n- a: 1\n  b: 2"},
		{"block", "a.yml", "b", "- a: 1\n  b: 2\n- c: 3", "- a: 1\n  b: 2"},
		{"block", "a.js", "x", "f({a: g(x), b: 1}, c)", "{a: g(x), b: 1}"},
		{"block", "a.py", "x", "def f():\n  if a:\n    g(x)\n  b", "if a:\n    g(x)"},
		{"block", "a.toml", "x", "[a]\nx = 1\n[b]\ny = 2", "[a]\nx = 1\n"},
		{"region", "a.js", "if (a)", "if (a) { b } else { c }", "if (a) { b }"},
		{"region", "a.js", "DEBUG", "if (DEBUG) { b }\nc", "DEBUG) { b }"},
		{"region", "a.js", ".map", "a.map(b).filter(c)", ".map(b)"},
		{"region", "a.py", "with", "with a(b).c():\n  d\ne", "with a(b).c():\n  d"},
		{"region", "a.rb", "def", "def f\n  a\nrescue E\n  b\nend\nc", "def f\n  a\nrescue E\n  b\nend"},
		{"region", "a.sh", "for", "for a in b; do\n  c\ndone\nd", "for a in b; do\n  c\ndone"},
		{"region", "a.kt", "@Test", "@Test fun a() {\n  b()\n}\nfun c() {}", "@Test fun a() {\n  b()\n}"},
		{"region", "Dockerfile", "FROM a", "FROM a\nRUN b\nFROM c\n", "FROM a\nRUN b\n"},
		{"statement", "a.py", "x", "r = f(\n  x,  # one\n  b,\n)", "r = f(x, b)"},
		{"statement", "a.py", "x", "if a: x()", "x()"},
		{"statement", "a.js", "x", "x(() => {\n  a();\n}, 1);", "x(() => {}, 1);"},
		{"statement", "a.json", `"x"`, `{"a": {"x": 1, "y": 2}}`, `"x": 1,`},
		{"statement", "a.py", "x", "routes = [" + strings.Repeat("p(a), ", 60) + "p(x)]", "p(x)"},
	} {
		f, matches := find(t, c[1], c[2], c[3])
		testkit.Equal(t, fmt.Sprint(c[:4]), around[c[0]](f, matches[0].Span), c[4])
	}
}

func TestAWrongPatternIsRefusedWithItsPlace(t *testing.T) {
	for written, want := range map[string]string{`f("a`: "column 3 that is not closed", "a)": "column 2", "...": "all code", "$X ...": "all code", " ": "all code"} {
		_, err := code.NewPattern(written)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestASearchThatWouldNotEndSaysSo(t *testing.T) {
	p, err := code.NewPattern("a ... b")
	testkit.Must(t, err)
	_, err = p.FindIn(code.NewFile(strings.Repeat("a ", 20_000), code.Other))
	testkit.Equal(t, "the error", err, code.ErrTooHard)
}

// FuzzMatcher wants no panic, every span within the file, and the same matches further down in a file.
func FuzzMatcher(f *testing.F) {
	f.Add(uint8(0), "f(..., $X, ...)", "@a\ndef g(:\n  f(1, 'b', [c\nelse: f(x)")
	f.Add(uint8(1), "<a ... $X", "x = <a b={`${c}`}>d{e}</a> /f/ ? {g: 1} : h?.i")
	f.Add(uint8(4), `$X.y "...z..."`, "a.y <<~Z\nz\nZ\nend\n\"#{'")
	f.Add(uint8(13), "k: $V", "---\n- k: 'v'\n  - (a\nb)")
	f.Fuzz(func(t *testing.T, language uint8, written, content string) {
		p, err := code.NewPattern(written)
		if err != nil || len(written) > 100 {
			return
		}
		file := code.NewFile(content, code.Languages[int(language)%len(code.Languages)])
		matches, _ := p.FindIn(file)
		shifted, _ := p.FindIn(code.NewFile("\n\n"+content, file.Language))
		testkit.Equal(t, "matches below two empty lines", len(shifted), len(matches))
		for i := 0; i < len(content) && i < 200; i++ { // as a regular expression might match
			matches = append(matches, code.Match{Span: code.Span{Start: i, End: min(len(content), i+1+i%7)}})
		}
		for _, m := range matches {
			statement := file.StatementOf(m.Span)
			above, behind := file.CommentsAround(m.Span)
			for _, s := range []code.Span{m.Span, statement.Span, file.Part(m.Span), file.Block(m.Span), above, behind} {
				testkit.Equal(t, fmt.Sprint(s, " is in the file"), 0 <= s.Start && s.Start <= s.End && s.End <= len(content), true)
			}
			_, _, _ = file.TextOf(statement), file.CommentsOf(statement), file.Region(m.Span)
			file.Setting(statement)
		}
	})
}
