package gitrepo

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/text"
)

// prepare refuses what would sweep up or overwrite the user's work, and notes what will change.
func (c *commit) prepare(files []File) (*note, error) {
	notes := make([]fileNote, len(files))
	for i, f := range files {
		if !fs.ValidPath(f.Path) || slices.Contains(strings.Split(strings.ToLower(f.Path), "/"), ".git") {
			return nil, hint.Errorf("%s is no path that a commit may hold", text.Quote(f.Path)).Fix("use another name")
		}
		old, err := c.base.Tree.Blob(f.Path)
		notes[i] = fileNote{Path: f.Path, Old: old, blob: f.Data, after: disk.File{Data: f.Data}}
		if err == nil && c.base.CheckedOut {
			notes[i].Before.Data, err = c.readWorking(f.Path)
		}
		if err != nil {
			return nil, err
		} else if old.IsSpecial() {
			return nil, inTheWayOfCommit(f.Path)
		}
	}
	// Each check runs git, so they run side by side.
	var checks sync.WaitGroup
	var ignoredErr, stagedErr error
	checks.Go(func() { ignoredErr = c.checkNotIgnored(notes) })
	checks.Go(func() { stagedErr = c.checkNotStaged(notes) })
	conversions, err := c.conversions(pathsOf(notes))
	checks.Wait()
	if err := cmp.Or(ignoredErr, stagedErr, err); err != nil {
		return nil, err
	}
	n := &note{Ref: branches + c.branch}
	for _, f := range notes {
		if err := cmp.Or(c.convert(&f, conversions[f.Path]), c.checkNotEdited(f)); err != nil {
			return nil, err
		}
		if f.blob != nil {
			f.New, f.Written = Blob{blobHash(f.blob), cmp.Or(f.Old.Mode, modeFile)}, blobHash(f.after.Data)
		}
		if f.New != f.Old {
			n.Files = append(n.Files, f)
		}
	}
	return n, nil
}

func uncommitted(name string) error {
	return hint.Errorf("%s has uncommitted changes", text.OneLine(name)).Fix("commit or discard them first, so that they are not swept into this commit")
}

func (c *commit) checkNotEdited(f fileNote) error {
	if !c.base.CheckedOut || f.Old.Hash.Holds(f.Before.Data) || f.Before.Data == nil && c.Sparse() {
		return nil
	}
	return uncommitted(f.Path)
}

func (c *commit) checkNotStaged(files []fileNote) error {
	if !c.base.CheckedOut || len(files) == 0 {
		return nil
	}
	staged, err := c.staged(pathsOf(files))
	if err != nil {
		return err
	}
	for _, f := range files {
		if staged[f.Path] != f.Old {
			return uncommitted(f.Path)
		}
	}
	return nil
}

func (c *commit) checkNotIgnored(files []fileNote) error {
	added := pathsOf(slice.Keep(files, func(f fileNote) bool { return f.Old.Hash == "" && f.blob != nil }))
	if len(added) == 0 {
		return nil
	}
	ignored, err := c.Ignored(added)
	if len(ignored) == 0 {
		return err
	}
	name := path.Clean(ignored[0])
	return hint.Errorf("%s is git-ignored, so nobody else would get it", name).Fix("`git check-ignore -v %s` shows the rule to change", text.ShellWord(name))
}

// convert gives a file the line ends that `git add` would store. It refuses one
// that git would change in any other way, since lessons are read from commits too.
func (c *commit) convert(f *fileNote, conv conversion) error {
	if f.blob != nil && f.Before.Data != nil && blobHash(f.Before.Data) != f.Old.Hash {
		// The checkout turned the line ends; each side keeps its own.
		f.blob = withLF(f.blob)
		f.after.Data = bytes.ReplaceAll(f.blob, lf, crlf)
	}
	content := f.after.Data
	if content == nil {
		content = f.Before.Data
	}
	if conv.certain {
		return conv.refusal(f.Path)
	}
	mayTurnLineEnds := f.Old.Hash == "" && bytes.Contains(content, crlf) // git leaves them alone in a file that has them already
	if content == nil || !HasGit() || conv.attribute == "" && !mayTurnLineEnds {
		return nil
	}
	out, err := c.run(call{args: []string{"hash-object", "--stdin", "--path", f.Path}, stdin: string(content)})
	stored := Hash(strings.TrimSpace(out))
	if err != nil || !stored.Holds(content) {
		return cmp.Or(conv.refusal(f.Path), err)
	}
	if mayTurnLineEnds && f.blob != nil && stored != blobHash(content) {
		f.blob = withLF(f.blob)
	}
	return nil
}
