package markup

import (
	"path"
	"strings"

	"github.com/multidim-go/multidim/internal/slice"
)

// A fileKind is a kind of document, by the extension of its file's name.
type fileKind struct {
	extension string
	syntax    Syntax
}

var fileKinds = []fileKind{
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
	kind, _ := slice.Find(fileKinds, func(k fileKind) bool { return strings.EqualFold(extension, k.extension) })
	return kind.syntax
}

// Extensions returns those that SyntaxOf knows, in lower case and with their dot. The first is ".md".
func Extensions() []string {
	return slice.Map(fileKinds, func(k fileKind) string { return k.extension })
}
