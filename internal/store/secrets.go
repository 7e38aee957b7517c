package store

import (
	"bytes"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

// newSecret names a secret that f adds to its old content. One that is already in history must not block retiring it.
func newSecret(old []byte, f gitrepo.File) string {
	if f.Data == nil || bytes.Equal(old, f.Data) {
		return ""
	}
	if text.SecretIn(string(old)) != "" {
		return text.SecretIn(addedLines(old, f.Data))
	}
	return text.SecretIn(f.Path + "\n" + string(f.Data))
}

func addedLines(old, now []byte) string {
	isOld := func(line string) bool { return bytes.Contains(old, []byte(line)) }
	return strings.Join(slices.DeleteFunc(strings.Split(string(now), "\n"), isOld), "\n")
}
