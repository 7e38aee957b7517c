package words

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/text"
)

// NameKey is what names and ids compare by. It ignores case because the file
// systems of macOS and Windows do.
func NameKey(name string) string {
	return strings.ToLower(norm.NFC.String(strings.TrimSpace(name)))
}

// SameName reports whether two context names, or two lessons' ids, are one.
func SameName(a, b string) bool { return NameKey(a) == NameKey(b) }

var windowsDevice = text.LazyRegexp(`(?i)^(con|prn|aux|nul|com.|lpt.) *(\.|$)`)

// maxFileName leaves room for the folders within the 260 characters that Windows allows a path.
const maxFileName = 100

// FileName returns name if it is safe as a file name on Linux, macOS and
// Windows, and otherwise a safe one that no other name gets.
func FileName(name string) string {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _.-+", r)
	}
	if len(name) <= maxFileName && !strings.ContainsFunc(name, unsafe) && strings.Trim(name, " .-") == name &&
		norm.NFC.IsNormalString(name) && !windowsDevice().MatchString(name) {
		return name
	}
	return WithHash(Slug(name, 6, false), NameKey(name))
}

// WithHash ends a slug in six digits that stand for a text.
func WithHash(slug, of string) string {
	sum := sha256.Sum256([]byte(of))
	return cmp.Or(slug, "x") + "-" + hex.EncodeToString(sum[:3])
}

// Tidy lower-cases keywords or triggers, and drops the repeats.
func Tidy(keys []string) []string {
	tidy, seen := make([]string, 0, len(keys)), make(map[string]bool, len(keys))
	for _, key := range keys {
		key = strings.Join(strings.Fields(NameKey(key)), " ")
		if !seen[key] {
			tidy, seen[key] = append(tidy, key), true
		}
	}
	return tidy
}
