package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

// nameKey is what names and ids compare by. It ignores case because the file
// systems of macOS and Windows do.
func nameKey(name string) string {
	return strings.ToLower(norm.NFC.String(strings.TrimSpace(name)))
}

// SameName reports whether two context names, or two trap ids, are one.
func SameName(a, b string) bool { return nameKey(a) == nameKey(b) }

var windowsDevice = text.LazyRegexp(`(?i)^(con|prn|aux|nul|com.|lpt.) *(\.|$)`)

// maxFileName leaves room for the folders within the 260 characters that Windows allows a path.
const maxFileName = 100

// fileName returns name if it is safe as a file name on Linux, macOS and
// Windows, and otherwise a safe one that no other name gets.
func fileName(name string) string {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _.-+", r)
	}
	if len(name) <= maxFileName && !strings.ContainsFunc(name, unsafe) && strings.Trim(name, " .-") == name &&
		norm.NFC.IsNormalString(name) && !windowsDevice().MatchString(name) {
		return name
	}
	return withHash(words.Slug(name, 6, false), nameKey(name))
}

// DeriveID names a trap after its statement. Two people who learn the same
// lesson get the same file, which git merges without a conflict.
func DeriveID(statement string) string {
	key := words.Key(statement)
	return withHash(words.Slug(key, 4, true), key)
}

func withHash(slug, of string) string {
	sum := sha256.Sum256([]byte(of))
	return cmp.Or(slug, "x") + "-" + hex.EncodeToString(sum[:3])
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
func SafePath(name string) bool { return fileName(path.Base(name)) == path.Base(name) }

// FolderFor returns where the files of a context lie, or would.
func (c *Catalog) FolderFor(name string) string {
	if context := c.byName[nameKey(name)]; context != nil {
		return context.folder
	}
	return path.Join(c.Settings.Contexts, fileName(name))
}
