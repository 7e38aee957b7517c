package answer

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/pattern"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// An Entry is one thing that an answer covers: a match, a file, a command, or with no field at all the whole change.
type Entry struct {
	Path    string         // from the top of the repository
	Text    string         // the statement
	Hash    pattern.Digest // for a statement that cannot be stored, for many together, or for a file's content
	Removed bool           // the change takes it out
	Command string
}

// Everything covers every match in the change.
var Everything = []Entry{{}}

func readEntry(r *value.Reader) Entry {
	e := Entry{Path: r.String("path"), Text: r.String("text"), Removed: r.IsTrue("removed"), Command: r.String("command")}
	written := strings.TrimSpace(r.String("hash"))
	hash, isHash := pattern.ParseDigest(written)
	if written != "" && !isHash {
		r.Fail("hash", "is no hash: "+text.Quote(written), "delete the file, and run `multidim answer` again")
	}
	r.IgnoreRest()
	e.Hash = hash
	return e
}

func (e Entry) table() string {
	table := "\n[[covers]]\n"
	for _, field := range [][2]string{{"path", e.Path}, {"text", e.Text}, {"command", e.Command}} {
		if field[1] != "" {
			table += field[0] + " = " + value.TOMLString(field[1]) + "\n"
		}
	}
	if e.Hash != 0 {
		table += `hash = "` + e.Hash.String() + "\"\n"
	}
	if e.Removed {
		table += "removed = true\n"
	}
	return table
}

// IsCommand reports whether the entry covers a command, and so no code.
func (e Entry) IsCommand() bool { return e.Command != "" }

// NamesCode reports whether the entry is about a certain file or statement.
func (e Entry) NamesCode() bool { return !e.IsCommand() && (e.Path != "" || e.Digest() != 0) }

// Digest is that of the code which the entry names, or zero.
func (e Entry) Digest() pattern.Digest {
	if e.Text != "" {
		return pattern.DigestOf(e.Text)
	}
	return e.Hash
}

// FilesOf lists the files that entries name, each once.
func FilesOf(entries []Entry) []string {
	names := slice.Without(slice.Map(entries, func(e Entry) string { return e.Path }), []string{""})
	slices.Sort(names)
	return slices.Compact(names)
}

const (
	maxListed = 20  // matches in one file that get an entry each
	maxQuoted = 300 // bytes of a statement that is stored as text
)

// Groups parts places, which are in order, into those that one entry covers: one each, or all of a file that has many.
func Groups(places []lesson.Place) (groups [][]lesson.Place) {
	for len(places) > 0 {
		inFile := 1
		for inFile < len(places) && places[inFile].Path == places[0].Path {
			inFile++
		}
		if inFile > maxListed && places[0].Path != "" {
			groups = append(groups, places[:inFile])
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(places[:inFile], 1))
		}
		places = places[inFile:]
	}
	return groups
}

// EntriesFor returns the entries that cover just these places.
func EntriesFor(places []lesson.Place) []Entry { return slice.Map(Groups(places), EntryFor) }

// EntryFor returns the entry for one of those groups.
func EntryFor(group []lesson.Place) Entry {
	p, sum := group[0], pattern.Digest(0)
	for _, member := range group {
		sum += member.Digest
	}
	if p.Command != "" {
		return Entry{Command: p.Command}
	}
	e := Entry{Path: strings.ToValidUTF8(p.Path, "\ufffd"), Text: p.Statement, Removed: p.Removed}
	if len(e.Text) > maxQuoted || e.Digest() != sum || text.Visible(e.Text) != e.Text {
		e.Text, e.Hash = "", sum
	}
	return e
}

// fileKey is the same for a path as git has it, and as someone types it.
func fileKey(name string) string {
	if name == "" {
		return ""
	}
	return norm.NFC.String(pattern.Tidy(strings.TrimSpace(strings.ToValidUTF8(name, "\ufffd"))))
}

// IsBorneOutBy reports whether the files still hold some of the code that an answer names, if it names any. One that was
// merged after its code had been mended is no model for the next author.
func (a Answer) IsBorneOutBy(top *source.Tree) bool {
	const maxTried, maxRead = 20, 4 << 20
	return slices.ContainsFunc(slice.First(a.Covers, maxTried), func(e Entry) bool {
		if !e.NamesCode() || e.Text == "" || e.Path == "" {
			return true
		}
		data, err := disk.ReadAtMost(top, e.Path, maxRead)
		head, _, _ := strings.Cut(e.Text, "{ }") // the file has a block there
		stands := strings.Contains(wordsOf(text.Code(data)), wordsOf(head))
		return stands != e.Removed || errors.Is(err, disk.ErrTooLarge)
	})
}

// wordsOf drops all that a formatter may change.
func wordsOf(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`()[]{},;'"\`, r) {
			return -1
		}
		return r
	}, code)
}
