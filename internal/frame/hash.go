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

	"github.com/multidim-go/multidim/internal/analysis"
)

const idPrefix = "frame_"

func idOf(hash string) string { return idPrefix + hash[:24] }

func (f *Frame) seal() {
	f.Hash = hashOf(f.value())
	f.ID = idOf(f.Hash)
}

// value is the frame as a client receives it.
func (f *Frame) value() analysis.Value {
	data, err := json.Marshal(f)
	if err != nil {
		panic(err) // a frame is strings, numbers and lists of them
	}
	v, _ := analysis.ParseJSON(string(data), false)
	return v
}

// hashOf is the SHA-256 of a frame without its hash and id, written as JSON
// with sorted keys, no spaces and nothing but ASCII.
func hashOf(frame analysis.Value) string {
	frame.Fields = slices.DeleteFunc(slices.Clone(frame.Fields), func(f analysis.Field) bool {
		return f.Name == "frame_hash" || f.Name == "frame_id"
	})
	sum := sha256.Sum256(appendCanonical(make([]byte, 0, 8<<10), frame))
	return hex.EncodeToString(sum[:])
}

func appendCanonical(b []byte, v analysis.Value) []byte {
	switch v.Kind {
	case analysis.String:
		return appendString(b, v.Text)
	case analysis.Number:
		// Some clients hand 2 back as 2.0.
		n, _ := strconv.ParseFloat(v.Text, 64)
		return strconv.AppendFloat(b, n, 'f', -1, 64)
	case analysis.Bool:
		return append(b, v.Text...)
	case analysis.List:
		b = append(b, '[')
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendCanonical(b, item)
		}
		return append(b, ']')
	case analysis.Object:
		b = append(b, '{')
		byName := func(a, b analysis.Field) int { return strings.Compare(a.Name, b.Name) }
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
