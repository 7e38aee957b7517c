package catalog

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// DeriveID names a lesson after its statement. Two people who learn the same
// lesson get the same file, which git merges without a conflict.
func DeriveID(statement string) string {
	key := words.Key(statement)
	return words.WithHash(words.Slug(key, 4, true), key)
}

// checkNewName keeps a subject or a sentence from becoming a context by mistake.
func checkNewName(name string) error {
	const maxLetters, maxWords = 40, 4 // more than the name of any domain needs
	const banned = `.,;:!?()[]{}"'`
	if utf8.RuneCountInString(name) > maxLetters || len(strings.Fields(name)) > maxWords ||
		strings.ContainsAny(name, banned) || text.Printable(name) != name {
		return hint.Errorf("context %s cannot be the name of a new context", text.Quote(name)).
			Fix("name the domain, such as \"databases\": at most %d characters and %d words, and none of %s", maxLetters, maxWords, banned)
	}
	return nil
}

// SafePath reports whether a store file's own name is safe on Linux, macOS and Windows.
func SafePath(name string) bool { return words.FileName(path.Base(name)) == path.Base(name) }

// FolderFor returns where the files of a context lie, or would.
func (c *Catalog) FolderFor(name string) string {
	if context := c.byName[words.NameKey(name)]; context != nil {
		return context.folder
	}
	return path.Join(c.Settings.Contexts, words.FileName(name))
}
