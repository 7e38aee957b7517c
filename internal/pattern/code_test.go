package pattern_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/multidim-go/multidim/internal/code"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestPaths(t *testing.T) {
	for _, c := range []struct{ patterns, takes, leaves string }{
		{"*.tf", "a.tf x/y/a.tf .hidden/a.tf", "a.tfvars a.TF tf"},
		{"!**/examples/** *.tf", "a.tf examples.tf", "examples/a.tf x/examples/y/a.tf"},
		{"db/*.sql", "db/a.sql", "x/db/a.sql db/x/a.sql"},
		{"migrations", "migrations/a db/migrations/x/a", "migrations.md"},
		{"migrations/", "migrations/a db/migrations/a", "a"},
		{"/Makefile ./ci/run", "Makefile ci/run", "x/Makefile x/ci/run"},
		{`deploy\*.yml`, "deploy/a.yml", "a.yml"},
		{`app/\[id\]/** *.{yml,yaml}`, "app/[id]/page.tsx a.yaml", "app/i/page.tsx"},
		{"!*.md", "a.go", "x/a.md"},
	} {
		paths := pattern.NewPaths(strings.Fields(c.patterns))
		for _, name := range strings.Fields(c.takes + " " + c.leaves) {
			testkit.Equal(t, c.patterns+" takes "+name, paths.Takes(name), slices.Contains(strings.Fields(c.takes), name))
		}
	}
	testkit.Contains(t, fmt.Sprint(pattern.CheckPath("a[b"), pattern.CheckPath("!../x")), "not closed", "leads out")
}

// Paths turns most names away by their literals alone. That must never change the answer.
func TestPathsAgreesWithTheGlobLibrary(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "b", "ab", ".", "*", "?", "{a,b}", "{,a}", "{a*b,ba}", "{a,{b,ab}}", "[ab]", "{a,[,b]}", `\{`})
	rapid.Check(t, func(t *rapid.T) {
		written := "x" + strings.Join(rapid.SliceOfN(pieces, 1, 3).Draw(t, "pattern"), "")
		paths := pattern.NewPaths([]string{written})
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`x[ab.{]{0,3}`), 30, 30).Draw(t, "names") {
			if want := doublestar.MatchUnvalidated(written, name); paths.Takes(name) != want || paths.Takes("y/"+name+"/z") != want {
				t.Fatalf("%s on %s is not %t", written, name, want)
			}
		}
	})
}

func TestLinePatternsThatCannotWorkAreRefused(t *testing.T) {
	for expr, want := range map[string]string{
		"a(":         "does not compile",
		"(?<!a)b":    "does not compile",
		".":          "every line",
		".*":         "every line",
		`\S+`:        "every line",
		"^":          "every line",
		"DROP|":      "every line",
		"(DROP)?":    "every line",
		"\bDROP":     "control character",
		`DROP\nLAST`: "no single line",
		"(.a){900}":  "repeats too much",
		`^\s*$`:      "<nil>",
		`\d`:         "<nil>",
	} {
		_, err := pattern.New(expr, false)
		testkit.Contains(t, expr+": "+fmt.Sprint(err), want)
	}
}

// FuzzLinePattern holds the search for literals to the answer of the regular expression alone.
func FuzzLinePattern(f *testing.F) {
	f.Add(`(?i)drop\s+(table|column)`, "Drop  TABLE x")
	f.Add(`foo|ba(r|z)+`, "bazz")
	f.Add(`(abc)?d{0,2}e`, "e")
	f.Add(`(?i)straße|kiss`, "KIſS")
	f.Fuzz(func(t *testing.T, expr, line string) {
		if p, err := pattern.New(expr, false); err == nil && !strings.ContainsAny(line, "\r\n") {
			line = strings.ToValidUTF8(line, "?")
			matches, _ := p.FindIn(pattern.NewText(line+"\n", code.Lines))
			testkit.Equal(t, expr+" on "+line, len(matches) > 0, regexp.MustCompile(expr).MatchString(line))
		}
	})
}

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		written      string
		fires, quiet []string
	}{
		{"git push --force", []string{
			"git push --force", "git -C x push origin main --force", "make && git push --force | cat", "A=1 /usr/bin/git push '--force'",
			"x=$(git push --force)", "echo \"`git push --force`\"", "sudo -u ci env -i A=b git push --force", `bash -euo pipefail -lc "cd x; git push --force"`,
			"if true; then (git push \\\n --force); fi", "timeout 5 git push --force", "sh <<EOF\ngit push --force\nEOF", `eval "git push --force"`, "git push --force\necho '",
		}, []string{
			`echo "git push --force"`, "echo git push --force", "git push --force-with-lease", "git push; echo --force", "# git push --force",
			"cat <<EOF\ngit push --force\nEOF", `git commit -m "push --force"`, "sh deploy.sh -c 'git push --force'", "bash --norc 'git push --force'", "command -v git push --force", "'", "",
		}},
		{"kubectl delete *prod*", []string{"kubectl delete -f deploy/prod/a.yaml", "kubectl delete ns prod"}, []string{"kubectl delete ns test", "kubectl get prod"}},
		{"git clean -fd", []string{"git clean -d -f", "git clean -xdf a", "git clean -fd --dry-run=false"}, []string{"git clean -f", "git clean -fd --help", "git clean -fd --dry-run"}},
		{"kubectl delete --all -n prod*", []string{"kubectl -n production delete pods --all=true"}, []string{"kubectl delete --all=false -n prod", "kubectl delete --all -n test"}},
		{"helm --namespace=prod", []string{"helm up --namespace prod"}, []string{"helm --namespace test prod"}},
		{"find -delete", []string{"find . -delete"}, []string{"find . -depth -ls -type f"}},
		{`rm -rf \*`, []string{"rm -fr *"}, []string{"rm -rf build"}},
		{"manage.py flush", []string{
			"python3.12 manage.py flush", "uv run --with x python -m manage.py flush", "docker compose -f a.yml exec -T web python manage.py flush",
			"ssh -p 22 db 'cd app && ./manage.py flush'", "kubectl exec web -- python manage.py flush", "ssh db <<E\n./manage.py flush\nE",
		}, []string{"uv run grep manage.py flush", "git log -- manage.py flush", "echo python manage.py flush", "docker exec web echo manage.py flush"}},
		{"psql *DROP*", []string{"echo 'DROP x' | psql", "cat <<E | docker exec -i db psql\nDROP x\nE"}, []string{"grep DROP a | psql", "echo DROP; psql"}},
		{`psql "*DROP TABLE *"`, []string{"rtk psql -c 'Drop table x'"}, []string{"psql -c 'select drop_table'"}},
		{"terraform apply -auto-approve", []string{"terraform apply --auto-approve"}, []string{"terraform apply -auto-approve -help"}},
		{`rm "$DIR/"`, []string{`rm "${DIR}/"`, `rm "${DIR:-x}/"`}, []string{`rm "${DIR:?}/"`}},
		{"sudo rm", []string{"sudo rm x"}, []string{"rm x"}},
	} {
		written, err := pattern.NewCommand(c.written)
		testkit.Must(t, err)
		for _, line := range slices.Concat(c.fires, c.quiet) {
			testkit.Equal(t, c.written+" on "+line, slices.ContainsFunc(pattern.ReadScript(line).Calls, written.Matches), slices.Contains(c.fires, line))
		}
	}
	for _, written := range []string{"*", "* *", "a | b", "a && b", "a 'b", "A=1", "a > b"} {
		_, err := pattern.NewCommand(written)
		testkit.Equal(t, written+" is refused", err != nil, true)
	}
}

func FuzzCommand(f *testing.F) {
	f.Add("sudo -u")
	f.Add("$&$\x80")
	f.Add(strings.Repeat("$(", 1000))
	f.Add(strings.Repeat("sudo ", 100) + "sh -c 'eval \"${a:-b}\"' <<< x")
	f.Fuzz(func(t *testing.T, line string) {
		for _, call := range pattern.ReadScript(line).Calls {
			testkit.Equal(t, "a call has a program", len(call) > 0, true)
		}
	})
}

func TestWhatAFormatterChangesDoesNotCount(t *testing.T) {
	for _, same := range [][2]string{
		{"f('a', b)", "f(\n  \"a\",\n  b,\n);"}, {"x = a + b", "x = (a + b)"}, {"for a, b in c:", "for (a, b) in c:"}, {"f(x => 1)", "f((x) => 1)"},
		{"{'a': 1}", "{ a: 1 }"}, {`'it\'s'`, `u"it's"`}, {"if a {", "if a {}"}, {"a && <B />", "a && (<B />)"},
	} {
		testkit.Equal(t, same[1], pattern.DigestOf(same[0]), pattern.DigestOf(same[1]))
	}
	for _, other := range [][2]string{{"(a + b) * c", "a + b * c"}, {"f((a, b))", "f(a, b)"}, {"x = f()", "x = f"}, {"a and (b or c)", "a and b or c"}, {"f('a')", "f(a)"}} {
		testkit.Equal(t, other[1], pattern.DigestOf(other[0]) == pattern.DigestOf(other[1]), false)
	}
}

func TestBracketsInAPathMatchBothWays(t *testing.T) {
	for written, name := range map[string]string{"app/[id]/a.ts": "app/[id]/a.ts", "[0-9]*.sql": "db/1.sql", "app/[[...all]]": "app/[[...all]]/a.ts"} {
		testkit.Must(t, pattern.CheckPath(written))
		testkit.Equal(t, written, pattern.NewPaths([]string{written}).Takes(name), true)
	}
}

func TestAlternatives(t *testing.T) {
	for written, want := range map[string]string{`a|b`: "a b", `(?i)a|b`: "(?i)a (?i)b", `(a|b)c|[|]|\|`: `(a|b)c [|] \|`} {
		testkit.Equal(t, written, strings.Join(pattern.Alternatives(written, false), " "), want)
	}
}
