package gitrepo

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// converting are the attributes with which git stores something other than the working file.
var converting = []string{"ident", "filter", "working-tree-encoding"}

// A conversion is such an attribute on one path. The zero value is none.
type conversion struct {
	attribute string
	certain   bool // git cannot be asked whether it would leave a file as it is
}

func (conv conversion) refusal(name string) error {
	if conv.attribute == "" {
		return nil
	}
	return hint.Errorf("git converts %s on its way into a commit (the %s attribute), and multidim commits only plain text", text.OneLine(name), conv.attribute).
		Fix("add `%s -%s` to .gitattributes, or a pattern for its folder, or commit the file with git; nothing was written", text.OneLine(name), conv.attribute)
}

// conversions returns those that apply to the paths.
func (c *commit) conversions(names []string) (map[string]conversion, error) {
	found := map[string]conversion{}
	// Most stores have no such attribute anywhere near them, and are spared a run of git.
	names = slices.DeleteFunc(names, func(name string) bool { return !slices.ContainsFunc(c.attributeFiles(name), attributeFile.mayConvert) })
	if len(names) > 0 && HasGit() {
		out, err := c.run(call{args: append([]string{"check-attr", "-z", "--stdin"}, converting...), stdin: strings.Join(names, "\x00") + "\x00"})
		if err != nil {
			return nil, c.checkoutUnreadable(err)
		}
		for answer := range slices.Chunk(strings.Split(out, "\x00"), 3) {
			if len(answer) == 3 && converts(answer[2]) {
				found[answer[0]] = conversion{answer[1], answer[1] == "working-tree-encoding"}
			}
		}
		if c.base.CheckedOut {
			return found, nil
		}
	}
	// git knows the attributes of the checkout only, and may not be there at all.
	for _, name := range names {
		if attribute := c.convertingInFiles(name); attribute != "" && found[name].attribute == "" {
			found[name] = conversion{attribute, true}
		}
	}
	return found, nil
}

func converts(value string) bool {
	return !slices.Contains([]string{"unspecified", "unset", "utf-8", "utf8"}, strings.ToLower(value))
}

// An attributeFile holds rules for the paths below a folder.
type attributeFile struct {
	rules  string
	folder []string
}

func (f attributeFile) mayConvert() bool {
	return slices.ContainsFunc(converting, func(attribute string) bool { return strings.Contains(f.rules, attribute) })
}

// attributeFiles returns those that may speak of a path, the weakest first.
func (c *commit) attributeFiles(name string) []attributeFile {
	home, _ := os.UserHomeDir()
	global := cmp.Or(strings.Replace(c.settings()["core.attributesfile"], "~", home, 1), filepath.Join(xdgGitDir(), "attributes"))
	files := []attributeFile{{rules: readTrimmed("/etc/gitattributes")}, {rules: readTrimmed(resolveFrom(c.Root, global))}}
	parts := strings.Split(name, "/")
	for depth := range parts {
		file := path.Join(path.Join(parts[:depth]...), ".gitattributes")
		rules, _ := c.readWorking(file) // as git, it follows no link
		if rules == nil || !c.base.CheckedOut {
			committed, _ := c.base.Tree.Content(file)
			rules = slices.Concat(rules, lf, committed)
		}
		files = append(files, attributeFile{string(rules), parts[:depth]})
	}
	return append(files, attributeFile{rules: readTrimmed(c.commonDir, "info", "attributes")})
}

// convertingInFiles returns an attribute that converts a path, or "", without asking git.
func (c *commit) convertingInFiles(name string) string {
	active := map[string]bool{}
	for _, file := range c.attributeFiles(name) {
		for line := range strings.Lines(file.rules) {
			rule, err := gitattributes.ParseAttributesLine(line, file.folder, true)
			if err != nil || rule.Pattern == nil || !rule.Pattern.Match(strings.Split(name, "/")) {
				continue
			}
			for _, a := range rule.Attributes {
				active[a.Name()] = a.IsSet() || a.IsValueSet() && converts(a.Value())
			}
		}
	}
	if i := slices.IndexFunc(converting, func(attribute string) bool { return active[attribute] }); i >= 0 {
		return converting[i]
	}
	return ""
}
