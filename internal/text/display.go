package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxQuoted    = 80 // characters: enough to know a text or a name by
	maxSuggested = 30 // names that a remedy lists
	slipEdits    = 2  // edits that are a slip in any name; a long one may have one in three characters
)

// OneLine makes s safe to put in a line of a log, a terminal or a commit
// message: it has no line break, control character or direction override.
func OneLine(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) && !strings.Contains(s, "  ") {
		return strings.TrimSpace(s)
	}
	return strings.Join(strings.Fields(Printable(s)), " ")
}

// Printable replaces what a terminal would obey with a space, and drops what a reader cannot see.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, Visible(s))
}

// Clip is OneLine, cut to at most n characters.
func Clip(s string, n int) string {
	const bytesPerCharacter = 16 // leaves room for what OneLine drops, and spares it a huge text
	return Cut(OneLine(start(s, bytesPerCharacter*n)), n)
}

// longestSecret is how far past a cut the end of a secret is looked for.
const longestSecret = 4 << 10

// start returns the first n bytes of s, and enough more for a secret that begins in them to be whole.
func start(s string, n int) string { return s[:min(len(s), n+longestSecret)] }

// Excerpt returns at most n bytes of a line of someone's file, masked, in memory of their own.
func Excerpt(line string, n int) string {
	shown := MaskCode(start(line, n))
	return strings.Clone(strings.ToValidUTF8(shown[:min(len(shown), n)], ""))
}

// Cut returns at most n characters of s, the last an ellipsis if there were more. It masks secrets first.
func Cut(s string, n int) string {
	s = Mask(s)
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return strings.TrimRight(Visible(string([]rune(s)[:n-1])), " ") + "…"
}

// Quote shows the start of a user's text inside a message.
func Quote(s string) string { return `"` + Clip(s, maxQuoted) + `"` }

// Count writes "1 lesson" or "3 lessons".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	if stem, ok := strings.CutSuffix(noun, "is"); ok {
		return fmt.Sprintf("%d %ses", n, stem)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins at most limit names with commas, and counts the rest.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// Distance counts the single-character edits between a and b, once folded.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(Fold(Clip(a, maxQuoted)), Fold(Clip(b, maxQuoted)))
}

// Closest returns the name that got is most likely a slip for, or "".
func Closest(got string, names []string) string {
	best, bestDistance := "", max(slipEdits, len(got)/3)+1
	for _, name := range names {
		d := Distance(got, name)
		if a, b := Fold(got), Fold(name); min(len(a), len(b)) > 1 && (strings.HasSuffix(b, "_"+a) || strings.HasPrefix(b, a) || strings.HasPrefix(a, b)) {
			d = min(d, slipEdits)
		}
		if d < bestDistance && d < utf8.RuneCountInString(name) {
			best, bestDistance = name, d
		}
	}
	return best
}

// Suggest is the remedy for a name that is none of names.
func Suggest(got string, names []string) string {
	if name := Closest(got, names); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "use one of: " + List(names, maxSuggested)
}

// AsSentence ends s with a full stop, unless it has an end already.
func AsSentence(s string) string {
	if last, _ := utf8.DecodeLastRuneInString(s); strings.ContainsRune(".!?。！？", last) {
		return s
	}
	return s + "."
}

// ShellWord writes s so that a shell takes it as one word, and as text. It uses
// single quotes, since between double ones an interactive shell still obeys "!".
func ShellWord(s string) string {
	if s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:=@,") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// WithoutSpace returns s with all its white space taken out.
func WithoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }
