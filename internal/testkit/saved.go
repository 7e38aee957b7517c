package testkit

import (
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// AsSaved returns a text in each of the ways that editors and shells save one.
// It must hold no character that Windows-1252 lacks.
func AsSaved(s string) map[string]string {
	crlf := strings.ReplaceAll(s, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s)
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(s)
	windows, _ := charmap.Windows1252.NewEncoder().String(crlf)
	return map[string]string{
		"clean": s, "CRLF": crlf, "CR": strings.ReplaceAll(s, "\n", "\r"), "BOM": "\ufeff" + s, "no last newline": strings.TrimSuffix(s, "\n"),
		"UTF-16LE": little, "UTF-16BE": big, "UTF-16 without a BOM": unmarked, "Windows-1252": windows,
	}
}
