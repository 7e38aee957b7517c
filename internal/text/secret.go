package text

import (
	"encoding/json"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
)

// masked is shown in a secret's place.
const masked = "***"

// shortestToken spares most short texts every form. A shorter secret lies in an address, beside an = or an @.
const shortestToken = 15

// SecretIn names the kind of secret that s holds, or returns "". It never repeats the secret.
func SecretIn(s string) string {
	for _, form := range secretForms() {
		for range form.spansIn(s) {
			return form.kind
		}
	}
	for _, marker := range markers() {
		// A file holds a backslash or a quote escaped.
		unescaped := strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(s)
		if strings.Contains(Fold(s+"\n"+unescaped), Fold(marker)) {
			return "a marker from " + markersVariable
		}
	}
	return ""
}

// Mask returns s with *** for each secret. It must come before any cut, which could leave a part that is not known for one.
func Mask(s string) string {
	if len(s) >= shortestToken || strings.ContainsAny(s, "=@") {
		for _, form := range secretForms() {
			s = form.mask(s)
		}
	}
	for _, marker := range markers() {
		if !isInOwnPaths(marker) {
			s = regexp.MustCompile("(?i)"+regexp.QuoteMeta(marker)).ReplaceAllLiteralString(s, masked)
		}
	}
	return s
}

// MaskCode is Mask for a quoted line of someone's file. It also hides what the line assigns to a name such as
// "password". That is a guess, and good enough to hide a value but not to refuse a lesson that gives it as an example.
func MaskCode(line string) string {
	line = Mask(line)
	for _, form := range guesses {
		line = form.mask(line)
	}
	return line
}

// MaskJSON is Mask for each string in a valid JSON text, which stays valid.
func MaskJSON(s string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(s, `"`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		end := 0
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		b.WriteString(maskLiteral(s[len(before) : len(before)+end+2]))
		s = rest[end+1:]
	}
}

func maskLiteral(literal string) string {
	plain := literal[1 : len(literal)-1]
	if strings.Contains(plain, `\`) {
		_ = json.Unmarshal([]byte(literal), &plain) // valid, as the whole text is
	}
	shown := Mask(plain)
	if shown == plain {
		return literal
	}
	encoded, _ := json.Marshal(shown) // a string always encodes
	return string(encoded)
}

func (f secretForm) mask(s string) string {
	var b strings.Builder
	done := 0
	for start, end := range f.spansIn(s) {
		b.WriteString(s[done:start] + masked)
		done = end
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// spansIn yields the start and the end of each secret of this form.
func (f secretForm) spansIn(s string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if !strings.Contains(s, f.cue) {
			return
		}
		for _, found := range f.pattern().FindAllStringSubmatchIndex(s, -1) {
			group := slices.DeleteFunc(found[2:], func(at int) bool { return at < 0 })
			start, end := group[0], group[1]
			if f.isReal(candidate{s[:start], s[start:end], s[end:]}) && !yield(start, end) {
				return
			}
		}
	}
}

// markersVariable lists further texts that the user never wants stored or shown.
const markersVariable = "MULTIDIM_MCP_EXTRA_FORBIDDEN"

func markers() (all []string) {
	for marker := range strings.FieldsFuncSeq(os.Getenv(markersVariable), func(r rune) bool { return r == ',' || r == '\n' }) {
		if !Blank(marker) {
			all = append(all, strings.ToValidUTF8(strings.TrimSpace(marker), "\ufffd"))
		}
	}
	return all
}

// isInOwnPaths reports whether a marker, such as the user's name, is part of the
// paths that multidim prints. Masking it would spoil the commands that hold them.
func isInOwnPaths(marker string) bool {
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	return strings.Contains(Lower(home+"\n"+dir), Lower(marker))
}
