package text

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// ErrNotText is returned for a file that no text encoding explains.
var ErrNotText = errors.New("the file is not text")

// A Source is a text file as an editor shows it, and the way it was saved.
type Source struct {
	Text string // UTF-8 with "\n" line ends and no byte order mark

	raw      []byte
	bom      int
	encoding encoding.Encoding // nil for UTF-8
	newline  string
}

// Decode reads UTF-8, UTF-16 and Windows-1252, with any line ends.
func Decode(data []byte) (Source, error) {
	s := Source{raw: data, newline: "\n"}
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		s.encoding, s.bom = little, 2
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		s.encoding, s.bom = big, 2
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		s.encoding = little
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		s.encoding = big
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		s.bom = 3
	case !utf8.Valid(data) && IsASCII(strings.ToValidUTF8(string(data), "")):
		s.encoding = charmap.Windows1252
	}
	body := data[s.bom:]
	if s.encoding != nil {
		var err error
		body, err = s.encoding.NewDecoder().Bytes(body)
		if err != nil {
			return Source{}, ErrNotText
		}
	}
	if isBinary(body) {
		return Source{}, ErrNotText
	}
	s.Text = strings.TrimLeft(repair(body), "\ufeff")
	if i := strings.IndexAny(s.Text, "\r\n"); i >= 0 && s.Text[i] == '\r' {
		s.newline = "\r"
		if strings.HasPrefix(s.Text[i:], "\r\n") {
			s.newline = "\r\n"
		}
	}
	s.Text = strings.ReplaceAll(strings.ReplaceAll(s.Text, "\r\n", "\n"), "\r", "\n")
	return s, nil
}

// Bytes returns the file as it was read.
func (s Source) Bytes() []byte { return s.raw }

// repair reads the stray bytes of a UTF-8 file as Windows-1252, which is where
// pasted text usually got them.
func repair(body []byte) string {
	if utf8.Valid(body) {
		return string(body)
	}
	var b strings.Builder
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(body[0])
		}
		b.WriteRune(r)
		body = body[size:]
	}
	return b.String()
}

// Text may hold a few stray control characters, or one in fifty bytes. Binary data has about one in ten.
const maxStrayControls, bytesPerControl = 2, 50

func isBinary(body []byte) bool {
	controls := 0
	for _, b := range body {
		if b == 0 {
			return true
		}
		if b < '\t' || b > '\r' && b < 0x1b {
			controls++
		}
	}
	return controls > maxStrayControls && controls*bytesPerControl > len(body)
}

// Insert returns the file with addition put before the given line, or at the
// end if there is no such line. Every other byte stays as it was. Characters
// that the file's encoding lacks become character references.
func (s Source) Insert(line int, addition string) []byte {
	lf, cr := s.encode("\n"), s.encode("\r")
	at := s.bom
	for at < len(s.raw) && line > 1 {
		unit := s.raw[at:min(at+len(lf), len(s.raw))]
		at += len(unit)
		if bytes.Equal(unit, lf) || bytes.Equal(unit, cr) && !bytes.HasPrefix(s.raw[at:], lf) {
			line--
		}
	}
	if at == len(s.raw) && s.Text != "" && !strings.HasSuffix(s.Text, "\n") {
		addition = "\n" + addition
	}
	added := s.encode(strings.ReplaceAll(addition, "\n", s.newline))
	return bytes.Join([][]byte{s.raw[:at], added, s.raw[at:]}, nil)
}

func (s Source) encode(text string) []byte {
	if s.encoding == nil {
		return []byte(text)
	}
	out, err := encoding.HTMLEscapeUnsupported(s.encoding.NewEncoder()).Bytes([]byte(strings.ToValidUTF8(text, "?")))
	if err != nil {
		panic(fmt.Sprintf("encoding valid text: %v", err))
	}
	return out
}

// Rewrite returns text as UTF-8 with this file's line ends.
func (s Source) Rewrite(text string) []byte {
	if s.newline == "\r\n" {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text)
}
