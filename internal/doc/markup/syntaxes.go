package markup

import (
	"path"
	"strings"
)

// syntaxes are the kinds of document, by the extension of a file's name.
var syntaxes = []struct {
	extension string
	syntax    Syntax
}{
	{".md", Markdown},
	{".markdown", Markdown},
	{".mdx", MDX},
	{".qmd", Markdown},
	{".adoc", AsciiDoc},
	{".asciidoc", AsciiDoc},
	{".rst", ReStructuredText},
}

// SyntaxOf returns the syntax that a file's name stands for, or nil if it is no kind of document.
func SyntaxOf(name string) Syntax {
	extension := path.Ext(name)
	for _, s := range syntaxes {
		if strings.EqualFold(extension, s.extension) {
			return s.syntax
		}
	}
	return nil
}

// Extensions returns those that SyntaxOf knows, in lower case and with their dot. The first is ".md".
func Extensions() []string {
	extensions := make([]string, len(syntaxes))
	for i, s := range syntaxes {
		extensions[i] = s.extension
	}
	return extensions
}
