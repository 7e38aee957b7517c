package gitrepo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// An index ends in a checksum, and an extension starts with a name and a size of four bytes each.
const checksumSize, extensionHeader = 20, 8

// readIndex decodes the index, and reports whether encoding it again would lose nothing.
func (r *Repo) readIndex() (idx *index.Index, lossless bool, err error) {
	idx = &index.Index{Version: 2}
	data, err := os.ReadFile(r.indexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return idx, true, nil
	} else if err != nil {
		return idx, false, err
	}
	var again bytes.Buffer
	if index.NewDecoder(bytes.NewReader(data)).Decode(idx) != nil || index.NewEncoder(&again).Encode(idx) != nil {
		return idx, false, nil //nolint:nilerr // a form of index that only git knows
	}
	rest, same := bytes.CutPrefix(data[:len(data)-checksumSize], again.Bytes()[:again.Len()-checksumSize])
	// The cached trees are all that may go: git rebuilds them.
	onlyCache := len(rest) >= extensionHeader && string(rest[:4]) == "TREE" && int(binary.BigEndian.Uint32(rest[4:])) == len(rest)-extensionHeader
	return idx, same && (len(rest) == 0 || onlyCache), nil
}

func (r *Repo) losslessIndex() (*index.Index, error) {
	idx, lossless, err := r.readIndex()
	if err == nil && !lossless {
		err = needGit("this repository's index holds more than multidim can keep, so a commit")
	}
	return idx, err
}

func (r *Repo) stagedWithoutGit() (map[string]Blob, error) {
	idx, err := r.losslessIndex()
	staged := map[string]Blob{}
	for _, e := range idx.Entries {
		staged[e.Name] = Blob{Hash(e.Hash.String()), fmt.Sprintf("%o", uint32(e.Mode))}
	}
	return staged, err
}

func (r *Repo) writeIndexWithoutGit(to string, files []fileNote) error {
	idx, err := r.losslessIndex()
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, f := range files {
		changed[f.Path] = true
	}
	idx.Entries = slices.DeleteFunc(idx.Entries, func(e *index.Entry) bool { return changed[e.Name] })
	for _, f := range files {
		if f.New.Hash != "" { // with no times or size, git compares the content
			mode, _ := filemode.New(f.New.Mode)
			idx.Entries = append(idx.Entries, &index.Entry{Name: f.Path, Hash: f.New.Hash.binary(), Mode: mode})
		}
	}
	var b bytes.Buffer
	if err := cmp.Or(index.NewEncoder(&b).Encode(idx), os.WriteFile(to, b.Bytes(), 0o666)); err != nil {
		return cannotWrite(r.gitDir, err)
	}
	if info, err := os.Stat(r.indexFile()); err == nil {
		return os.Chtimes(to, time.Time{}, info.ModTime())
	}
	return nil
}

// updateRefWithoutGit follows git's own protocol, which go-git's does not.
func (s *session) updateRefWithoutGit(n *note, old Hash, reason string) error {
	file := filepath.Join(s.commonDir, filepath.FromSlash(n.Ref))
	if err := writeTo(file+".lock", os.O_EXCL, string(n.Commit)+"\n"); err != nil {
		return err
	}
	if now, err := s.ref(n.Ref); err != nil || now != old {
		return errors.Join(errMoved, err, os.Remove(file+".lock"))
	}
	var line bytes.Buffer
	fmt.Fprintf(&line, "%s %s ", cmp.Or(string(old), plumbing.ZeroHash.String()), n.Commit)
	committer := s.settings().signature("committer")
	_ = committer.Encode(&line) // to memory
	fmt.Fprintf(&line, "\t%s\n", reason)
	logs := []string{filepath.Join(s.commonDir, "logs", filepath.FromSlash(n.Ref))}
	if len(n.Files) > 0 {
		logs = append(logs, filepath.Join(s.gitDir, "logs", "HEAD"))
	}
	for _, name := range logs {
		if err := writeTo(name, os.O_APPEND, line.String()); err != nil {
			return err
		}
		s.share(name)
	}
	s.share(file + ".lock")
	return os.Rename(file+".lock", file)
}
