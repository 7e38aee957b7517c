// Package answer is what people say to a lesson: the file that holds an answer, the standard that
// it must meet, and the ledger that says how a firing stands. It never asks whether an answer is true.
package answer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/parallel"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
	"github.com/multidim-go/multidim/internal/words"
)

// An Answer is what a file in the folder of answers, or a document, says to one lesson.
type Answer struct {
	Text     string    `json:"text"`
	Path     string    `json:"path"`            // of what holds it, from the top of the repository
	Time     time.Time `json:"time,omitzero"`   // zero if it gives none
	Files    []string  `json:"files,omitempty"` // that its entries name, from the top too
	Covers   []Entry   `json:"-"`               // what it was given for; with none, it covers nothing
	Question string    `json:"-"`               // as it was asked
	Line     int       `json:"-"`               // in a document
	Why      string    `json:"-"`               // it is known not to count, for this reason
}

// A Folder holds a store's answers, in a folder for each lesson. It is named from the store's root.
type Folder string

// Of returns the folder of one lesson's answers.
func (f Folder) Of(id string) string { return path.Join(string(f), words.FileName(id)) }

// Holds reports whether the file at name is an answer, to whichever lesson.
func (f Folder) Holds(name string) bool {
	return source.Within(name, string(f)) && strings.EqualFold(path.Ext(name), ".toml")
}

// List returns the names of the answers to some lessons, or to any if none is given.
func (f Folder) List(files *source.Tree, lessons ...*lesson.Lesson) (names []string) {
	wanted := map[string]bool{}
	for _, l := range lessons {
		wanted[words.NameKey(f.Of(l.ID))] = true
	}
	_ = fs.WalkDir(files, string(f), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // a folder that is not there holds no answers
		case entry.IsDir() && name != string(f) && len(lessons) > 0 && !wanted[words.NameKey(name)]:
			return fs.SkipDir
		case entry.Type().IsRegular() && f.Holds(name):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// Filed are answers by their lesson, which the folder of each file names.
type Filed map[string][]Answer

// To returns the answers to a lesson.
func (all Filed) To(l *lesson.Lesson) []Answer { return all[words.NameKey(words.FileName(l.ID))] }

// Add files one more answer to a lesson.
func (all Filed) Add(l *lesson.Lesson, a Answer) {
	all[words.NameKey(words.FileName(l.ID))] = append(all.To(l), a)
}

// Read reads the named files of the folder, and returns the faults of those that are broken.
func (f Folder) Read(files *source.Tree, names []string) (all Filed, broken []*value.Problem) {
	answers := make([]Answer, len(names))
	problems := parallel.Map(len(names), func(i int) *value.Problem {
		data, err := disk.ReadAtMost(files, names[i], value.MaxFileSize)
		if err != nil {
			return value.NewProblem(names[i], disk.Reason(err), "make it a readable file of a few sentences")
		}
		return value.ReadFile(names[i], data, answers[i].read)
	})
	all = Filed{}
	for i, name := range names {
		if problems[i] != nil {
			broken = append(broken, problems[i])
			continue
		}
		key := words.NameKey(strings.TrimPrefix(path.Dir(name), string(f)+"/"))
		answers[i].Path = files.FromTop(name)
		all[key] = append(all[key], answers[i])
	}
	return all, broken
}

// Broken words a notice for each of the first few broken files, and counts the rest.
func Broken(problems []*value.Problem) []string {
	const maxNamed = 5
	notices := slice.Map(slice.First(problems, maxNamed), func(p *value.Problem) string {
		return fmt.Sprintf("this answer is broken, and does not count: %v; %s", p, p.Fix)
	})
	if len(problems) > maxNamed {
		notices = append(notices, fmt.Sprintf("%d more answers are broken", len(problems)-maxNamed))
	}
	return notices
}

func (a *Answer) read(r *value.Reader) {
	a.Text, a.Question, a.Files = strings.TrimSpace(r.String("answer")), r.String("question"), r.Strings("files")
	a.Time = readTime(r, "time")
	if !r.Has("answer") {
		r.Missing("answer")
	}
	r.Objects("covers", func(r *value.Reader) { a.Covers = append(a.Covers, readEntry(r)) })
	r.IgnoreRest()
	switch {
	case len(a.Covers) > 0:
		a.Files = FilesOf(a.Covers)
	case len(a.Files) > 0:
		a.Covers = slice.Map(a.Files, func(name string) Entry { return Entry{Path: name} })
	default:
		a.Covers = Everything
	}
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

// Bytes returns the answer's file.
func (a Answer) Bytes() []byte {
	file := "answer = " + value.TOMLString(a.Text) + "\nquestion = " + value.TOMLString(text.Mask(a.Question)) + "\n"
	return []byte(file + "time = " + a.Time.UTC().Format(time.RFC3339) + "\n" + strings.Join(slice.Map(a.Covers, Entry.table), ""))
}

// Split returns the answer in as many parts as it takes for each to fit in a file.
func (a Answer) Split() (parts []Answer) {
	const room = value.MaxFileSize / 2 // the rest is for the words, and for longer line ends
	for rest := a.Covers; len(rest) > 0; rest = rest[len(a.Covers):] {
		n, size := 1, len(rest[0].table())
		for ; n < len(rest) && size < room; n++ {
			size += len(rest[n].table())
		}
		a.Covers = rest[:n]
		parts = append(parts, a)
	}
	return parts
}

// Extend returns an answer's file with more entries, and all else as it was. It reports false if the file cannot take them.
func Extend(file []byte, more []Entry) ([]byte, bool) {
	extended := slices.Concat(bytes.TrimRight(file, "\r\n"), []byte("\n"+strings.Join(slice.Map(more, Entry.table), "")))
	var was, now Answer
	problem := cmp.Or(value.ReadFile("", file, was.read), value.ReadFile("", extended, now.read))
	return extended, problem == nil && len(extended) < value.MaxFileSize/2 && len(now.Covers) == len(was.Covers)+len(more)
}

// FileName starts with the day, so that a folder lists its answers in order. The
// rest is a hash, so that two branches do not pick the same name.
func (a Answer) FileName() string {
	sum := sha256.Sum256(a.Bytes())
	return fmt.Sprintf("%s-%x.toml", a.Time.UTC().Format(time.DateOnly), sum[:3])
}

// Command is the command line that answers a lesson. Each of the flags starts with a space.
func Command(id, flags string) string {
	return "multidim answer " + text.ShellWord(text.OneLine(id)) + ` "..."` + flags
}

// RepoFlag is what a command line needs to find the store at repo, which is "." if it finds that by itself.
func RepoFlag(repo string) string {
	if repo == "." {
		return ""
	}
	return " --repo " + text.ShellWord(text.OneLine(repo))
}

// WhatToSay tells an author what an answer is.
const WhatToSay = `the facts of this case, or "Does not apply, because ..."`
