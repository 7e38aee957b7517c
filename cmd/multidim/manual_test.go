package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	mustFail    = regexp.MustCompile(`(?m)^(.*\S) +# fails$`)
	pageLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	pageHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testkit.ModuleRoot(), name))
	testkit.Must(t, err)
	return string(page)
}

// The page's sh blocks run in one shell. A line that ends in "# fails" must exit
// with 1, and a text block must be in what the sh block before it printed.
func TestTheFirstPageWorksAsWritten(t *testing.T) {
	testkit.NeedsUnix(t)
	const nextBlock = "=== next block ==="
	var script string
	var promised [][]string
	for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, "docs/start.md"), -1) {
		if block[1] == "sh" {
			script += mustFail.ReplaceAllString(block[2], `status=0; $1 || status=$$?; test $$status = 1`) + "echo " + nextBlock + "\n"
			promised = append(promised, nil)
		} else {
			promised[len(promised)-1] = append(promised[len(promised)-1], block[2])
		}
	}
	testkit.Contains(t, script, "multidim learn", "multidim check --changed || status")

	shell := exec.Command("sh", "-ec", script)
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "PATH="+filepath.Dir(testkit.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	printed := strings.Split(string(output), nextBlock)
	for i, texts := range promised {
		testkit.Contains(t, printed[i], texts...)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := []string{"README.md"}
	for _, folder := range []string{"docs", "docs/decisions"} {
		files, err := filepath.Glob(filepath.Join(testkit.ModuleRoot(), folder, "*.md"))
		testkit.Must(t, err)
		for _, file := range files {
			pages = append(pages, path.Join(folder, filepath.Base(file)))
		}
	}
	for _, page := range pages {
		if path.Dir(page) == "docs" && !strings.Contains(readPage(t, "README.md"), "("+page+")") {
			t.Errorf("the README does not lead to %s", page)
		}
		for _, link := range pageLink.FindAllStringSubmatch(proseOf(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			_, err := os.Stat(filepath.Join(testkit.ModuleRoot(), target))
			if err != nil || anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

// proseOf returns a page without its blocks of code.
func proseOf(t *testing.T, page string) string {
	return fencedBlock.ReplaceAllString(readPage(t, page), "")
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, heading := range pageHeading.FindAllStringSubmatch(proseOf(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
