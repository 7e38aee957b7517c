package catalog

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// An Answer is what a file in the folder of answers says. The folder that it lies in names its trap.
type Answer struct {
	Text     string
	Question string    // as it was asked
	Files    []string  // where the trap fired, from the repository's top; none means anywhere
	Time     time.Time // zero if the file gives none
}

// AnswersOf returns the folder that holds the answers to a trap, from the store's root.
func (s Settings) AnswersOf(id string) string { return path.Join(s.AnswersFolder(), fileName(id)) }

// IsAnswerTo reports whether the file at name, from the store's root, lies where the answers to a trap do.
func (s Settings) IsAnswerTo(id, name string) bool { return SameName(path.Dir(name), s.AnswersOf(id)) }

// ParseAnswer reads the answer file at name.
func ParseAnswer(name string, data []byte) (Answer, *Problem) {
	var a Answer
	problem := read(name, data, func(r *value.Reader) {
		a = Answer{Text: strings.TrimSpace(r.String("answer")), Question: r.String("question"), Files: r.Strings("files"), Time: readTime(r, "time")}
		if !r.Has("answer") {
			r.Missing("answer")
		}
	})
	return a, problem
}

func readTime(r *value.Reader, key string) time.Time {
	written := r.String(key)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, written); err == nil {
			return t
		}
	}
	if written != "" {
		r.Fail(key, "is no time: "+text.Quote(written), "write it like 2026-05-03T09:12:00Z, or leave it out")
	}
	return time.Time{}
}

// Covers reports whether the answer was given for a firing in that file.
func (a Answer) Covers(name string) bool {
	return len(a.Files) == 0 || slices.Contains(a.Files, strings.ToValidUTF8(name, "\ufffd")) ||
		slices.ContainsFunc(a.Files, func(given string) bool { return tidyPath(given) == strings.TrimSpace(name) })
}

// Bytes returns the answer's file.
func (a Answer) Bytes() []byte {
	file := "answer = " + value.TOMLString(a.Text) + "\nquestion = " + value.TOMLString(a.Question) + "\n"
	if len(a.Files) > 0 {
		file += "files = " + value.TOMLStrings(a.Files) + "\n"
	}
	return []byte(file + "time = " + a.Time.UTC().Format(time.RFC3339) + "\n")
}

// FileName starts with the day, so that a folder lists its answers in order. The
// rest is a hash, so that two branches do not pick the same name.
func (a Answer) FileName() string {
	sum := sha256.Sum256(a.Bytes())
	return fmt.Sprintf("%s-%x.toml", a.Time.UTC().Format(time.DateOnly), sum[:3])
}
