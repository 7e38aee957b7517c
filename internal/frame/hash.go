package frame

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// idDigits is how much of the hash an id keeps: 96 bits, which no two frames share by chance.
const idDigits = 24

func idOf(hash string) string { return "frame_" + hash[:idDigits] }

func (f *Frame) seal() {
	f.Hash = hashOf(f.value())
	f.ID = idOf(f.Hash)
}

// value is the frame as a client receives it.
func (f *Frame) value() value.Value {
	data, _ := json.Marshal(f) // strings, numbers and lists always encode
	v, _ := value.ParseJSON(text.MaskJSON(string(data)), false)
	return v
}

// hashOf is the SHA-256 of a frame without its hash and id, written as JSON
// with sorted keys, no spaces and nothing but ASCII.
func hashOf(frame value.Value) string {
	frame.Fields = slices.DeleteFunc(slices.Clone(frame.Fields), func(f value.Field) bool {
		return f.Name == "frame_hash" || f.Name == "frame_id"
	})
	sum := sha256.Sum256(appendCanonical(make([]byte, 0, 8<<10), frame))
	return hex.EncodeToString(sum[:])
}

func appendCanonical(b []byte, v value.Value) []byte {
	switch v.Kind {
	case value.String:
		return appendString(b, v.Text)
	case value.Number:
		// Some clients hand 2 back as 2.0.
		n, _ := strconv.ParseFloat(v.Text, 64)
		return strconv.AppendFloat(b, n, 'f', -1, 64)
	case value.Bool:
		return append(b, v.Text...)
	case value.List:
		b = append(b, '[')
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendCanonical(b, item)
		}
		return append(b, ']')
	case value.Object:
		b = append(b, '{')
		byName := func(a, b value.Field) int { return strings.Compare(a.Name, b.Name) }
		for i, f := range slices.SortedFunc(slices.Values(v.Fields), byName) {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendCanonical(append(appendString(b, f.Name), ':'), f.Value)
		}
		return append(b, '}')
	}
	return append(b, "null"...)
}

func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		if r >= ' ' && r <= '~' && r != '"' && r != '\\' {
			b = append(b, byte(r))
		} else if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
			b = append(b, '\\', `"\bfnrt`[i])
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				b = fmt.Appendf(b, `\u%04x`, unit)
			}
		}
	}
	return append(b, '"')
}
