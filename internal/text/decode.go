package text

import (
	"errors"
	"path"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is returned for a file that is in another encoding and has no mark that says which, or is no text at all.
var ErrNotUTF8 = errors.New("the file is not UTF-8 text")

// HowToConvert is the remedy for ErrNotUTF8.
func HowToConvert(name string) string {
	file := ShellWord("./" + OneLine(path.Base(name)))
	return "in its folder, run `iconv -f WINDOWS-1252 -t UTF-8 " + file + " >" + file + ".new && mv " + file + ".new " + file +
		"`, with the encoding that it was saved in after -f"
}

// ByMark turns UTF-8 or UTF-16 with a byte order mark into plain UTF-8, and passes on anything else as it is.
func ByMark() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func unmarked(data string) string {
	s, _, _ := transform.String(ByMark(), data) // what is no character becomes U+FFFD
	return s
}

func withUnixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// Sniffed is how many bytes at the start of a file say whether it is text. git looks as far.
const Sniffed = 8000

// Code returns a file of code with "\n" or "\r\n" line ends, in whichever encoding it has. A binary file gives "".
// The result may share the memory of data, which must not change afterwards: a copy would double what a large file costs.
func Code(data []byte) string {
	s := unmarked(unsafe.String(unsafe.SliceData(data), len(data)))
	if isBinary(s[:min(len(s), Sniffed)]) {
		return ""
	}
	if strings.Count(s, "\r") > strings.Count(s, "\r\n") {
		return withUnixLines(s)
	}
	return s
}

// isBinary goes by a zero byte, as git does. But a stray one among plain text must not hide that text.
func isBinary(start string) bool {
	const strayOneIn = 20 // bytes
	zeros := strings.Count(start, "\x00")
	isControl := func(r rune) bool { return r > 0 && r < '\t' || r == utf8.RuneError }
	return zeros > 0 && (zeros*strayOneIn > len(start) || strings.ContainsFunc(start[:max(0, len(start)-utf8.UTFMax)], isControl))
}

// A Source is a text file as an editor shows it, and the way it was saved.
type Source struct {
	Text string // UTF-8 with "\n" line ends and no byte order mark
	Raw  []byte
}

// Decode reads a document or a file of a store. Beside ErrNotUTF8 it still returns what can be read.
func Decode(data []byte) (Source, error) {
	s := Source{withUnixLines(strings.TrimLeft(unmarked(string(data)), "\ufeff")), data}
	if !utf8.ValidString(s.Text) || strings.Contains(s.Text, "\x00") {
		return Source{strings.ToValidUTF8(s.Text, "\ufffd"), data}, ErrNotUTF8
	}
	return s, nil
}

var lineEnd = LazyRegexp(`\r\n?|\n`)

// Insert returns the file with addition put before the given line, or at the
// end if there is no such line. Every other byte stays as it was.
func (s Source) Insert(line int, addition string) []byte {
	saved := unmarked(string(s.Raw))
	starts := append([][]int{{0, 0}}, lineEnd().FindAllStringIndex(saved, line-1)...)
	at := starts[len(starts)-1][1]
	if len(starts) < line && at < len(saved) {
		at, addition = len(saved), "\n"+addition
	}
	encoded, _ := s.encoding().NewEncoder().String(saved[:at] + s.withOwnLineEnds(addition) + saved[at:]) // each can hold any text
	return []byte(encoded)
}

func (s Source) encoding() encoding.Encoding {
	switch string(s.Raw[:min(len(s.Raw), 2)]) {
	case "\xff\xfe":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case "\xfe\xff":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case "\xef\xbb":
		return unicode.UTF8BOM
	}
	return unicode.UTF8
}

func (s Source) withOwnLineEnds(text string) string {
	if own := lineEnd().FindString(unmarked(string(s.Raw))); own != "" {
		return strings.ReplaceAll(text, "\n", own)
	}
	return text
}

// Rewrite returns text as UTF-8, with "\r\n" line ends if this file has those.
func (s Source) Rewrite(text string) []byte {
	if s.withOwnLineEnds("\n") == "\r\n" {
		text = s.withOwnLineEnds(text)
	}
	return []byte(text)
}
