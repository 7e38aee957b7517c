package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// Cache returns a folder of multidim's in the user's cache, which may not exist yet. With "" it is the one that holds the others.
func Cache(folder string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "multidim", folder), err
}

// NameFor names the file for a key, so that nothing of the key becomes part of a path.
func NameFor(key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return hex.EncodeToString(sum[:16])
}
