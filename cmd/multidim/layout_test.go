package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

// eachGoFile parses the project's code, tests too.
func eachGoFile(t *testing.T, visit func(name string, file *ast.File, positions *token.FileSet)) {
	root, positions := testkit.ModuleRoot(), token.NewFileSet()
	testkit.Must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && name[0] == '.' {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		file, err := parser.ParseFile(positions, filepath.Join(root, name), nil, parser.SkipObjectResolution)
		if err == nil {
			visit(name, file, positions)
		}
		return err
	}))
}

func TestImportsPointDownTheListInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testkit.ModuleRoot(), "docs", "contributing.md"))
	testkit.Must(t, err)
	_, table, _ := strings.Cut(string(manual), "| Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	var order []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([\\w/]+)` \\|").FindAllStringSubmatch(table, -1) {
		order = append(order, filepath.Base(row[1]))
	}
	eachGoFile(t, func(name string, file *ast.File, _ *token.FileSet) {
		own := filepath.Base(filepath.Dir(name))
		if strings.HasSuffix(name, "_test.go") || own == "testkit" || own == "bench" {
			return
		}
		if !slices.Contains(order, own) {
			t.Errorf("docs/contributing.md does not list package %s", own)
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			isOurs, isGoGit := strings.Contains(imported, "multidim-go/"), strings.Contains(imported, "go-git/")
			if isOurs && slices.Index(order, filepath.Base(imported)) < slices.Index(order, own) || isGoGit && own != "gitrepo" {
				t.Errorf("%s must not import %s", name, imported)
			}
		}
	})
}

func TestNoConditionAssignsOnTheSide(t *testing.T) {
	eachGoFile(t, func(_ string, file *ast.File, positions *token.FileSet) {
		for node := range ast.Preorder(file) {
			var side ast.Stmt
			switch node := node.(type) {
			case *ast.IfStmt:
				side = node.Init
			case *ast.SwitchStmt:
				side = node.Init
			}
			if assignment, ok := side.(*ast.AssignStmt); side != nil && (!ok || assignment.Tok != token.DEFINE) {
				t.Errorf("%s: give this statement a line of its own", positions.Position(side.Pos()))
			}
		}
	})
}
