package testkit

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// AsSaved returns a text in each of the ways that editors and shells save one.
func AsSaved(s string) map[string]string {
	crlf := strings.ReplaceAll(s, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s)
	return map[string]string{
		"clean": s, "CRLF": crlf, "CR": strings.ReplaceAll(s, "\n", "\r"), "BOM": "\ufeff" + s, "no last newline": strings.TrimSuffix(s, "\n"),
		"UTF-16LE": little, "UTF-16BE": big,
	}
}
