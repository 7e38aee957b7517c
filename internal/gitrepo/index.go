package gitrepo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
)

func (r *Repo) checkoutUnreadable(err error) error {
	return hint.Errorf("%w", err).Fix("see that `git status` works in %s", r.Root)
}

func (r *Repo) indexFile() string { return filepath.Join(r.gitDir, "index") }

// maxPathArguments is how many paths surely fit a command line. For more, the whole index is listed.
const maxPathArguments = 50

// staged returns the index's blob for each of the paths that it has.
func (r *Repo) staged(paths []string) (map[string]Blob, error) {
	if !HasGit() {
		return r.stagedWithoutGit()
	}
	args := []string{"--literal-pathspecs", "ls-files", "--stage", "-z", "--"}
	if len(paths) <= maxPathArguments {
		args = append(args, paths...)
	}
	out, err := r.run(call{args: args})
	if err != nil {
		return nil, r.checkoutUnreadable(err)
	}
	staged := map[string]Blob{}
	for _, line := range fields(out) {
		meta, name, _ := strings.Cut(line, "\t")
		if parts := strings.Fields(meta); parts[2] == "0" {
			staged[name] = Blob{Hash(parts[1]), parts[0]}
		} else {
			staged[name] = Blob{Hash: "conflicted"}
		}
	}
	return staged, nil
}

// updateIndexCopy records the files' new blobs in a private copy of the index.
// With onDisk they are the working files, whose times git can then note too.
func (s *session) updateIndexCopy(files []fileNote, onDisk bool) error {
	if len(files) == 0 {
		return nil
	}
	if !HasGit() {
		s.removeIndexCopy()
		return s.writeIndexWithoutGit(s.own("index"), files)
	}
	if err := s.copyIndex(); err != nil {
		return err
	}
	var entries strings.Builder
	for _, f := range files {
		if f.New.Hash == "" {
			fmt.Fprintf(&entries, "0 %s\t%s\x00", f.Old.Hash, f.Path)
		} else {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", f.New.Mode, f.New.Hash, f.Path)
		}
	}
	// With core.filemode off git keeps the committed mode, and stages no chmod of the user's.
	update := func(stdin string, args ...string) error {
		command := []string{"-c", "core.safecrlf=false", "-c", "core.filemode=false", "update-index"}
		return s.runOn(s.own("index"), stdin, append(command, args...)...)
	}
	// Entries are set by hash first: git would not look at a file that is marked as left out of the checkout or as unchanged.
	if !onDisk || slices.ContainsFunc(files, func(f fileNote) bool { return f.Old.Hash != "" }) {
		if err := update(entries.String(), "-z", "--index-info"); err != nil || !onDisk {
			return err
		}
	}
	return update(strings.Join(pathsOf(files), "\x00")+"\x00", "--add", "--remove", "-z", "--stdin")
}

// copyIndex makes a new private copy of the index, if there is an index.
func (s *session) copyIndex() error {
	s.removeIndexCopy()
	if err := copyKeepingTime(s.indexFile(), s.own("index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(s.gitDir, err)
	}
	return nil
}

// runOn runs git on another index than the repository's.
func (s *session) runOn(index, stdin string, args ...string) error {
	_, err := s.run(call{args: args, stdin: stdin, env: []string{"GIT_INDEX_FILE=" + index}, lock: s.lock})
	return err
}

// copyKeepingTime copies an index with its time. git trusts an entry only if it is older than
// the index: a copy with a new time could hide an edit from `git status`.
func copyKeepingTime(from, to string) error {
	if os.Link(from, to) == nil {
		return nil // git replaces an index and never writes into it
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, data, 0o666), os.Chtimes(to, time.Time{}, info.ModTime()))
}

func (s *session) installIndexCopy() error {
	defer s.removeIndexCopy()
	s.share(s.own("index"))
	return s.replaceIndex(s.own("index"))
}

func (s *session) replaceIndex(with string) error {
	err := os.Rename(with, s.indexFile())
	s.indexReplaced = time.Now()
	return err
}

// stage gives the index the files' new blobs, and leaves the working tree alone.
func (s *session) stage(files []fileNote) error {
	if len(files) == 0 {
		return nil
	}
	if err := s.updateIndexCopy(files, false); err != nil {
		return err
	}
	return s.installIndexCopy()
}

// keptIndex is the index from before a commit, or an empty file if there was none.
// It may be put back only while index.lock has been ours ever since.
const keptIndex = "index.before"

func (s *session) keepIndex() error {
	temp := s.own(disk.TempPrefix + keptIndex)
	if err := copyKeepingTime(s.indexFile(), temp); errors.Is(err, fs.ErrNotExist) {
		return disk.Replace(s.own(""), keptIndex, nil)
	} else if err != nil {
		return err
	}
	return os.Rename(temp, s.own(keptIndex))
}

// restoreIndex needs no room on the disk, and loses none of the index's flags.
func (s *session) restoreIndex() error {
	if info, err := os.Stat(s.own(keptIndex)); err != nil || info.Size() > 0 {
		return s.replaceIndex(s.own(keptIndex))
	}
	if err := os.Remove(s.indexFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *session) removeIndexCopy() {
	_ = os.Remove(s.own("index"))
	_ = os.Remove(s.own("index.lock"))
}

// updateRef moves the branch to the noted commit, if it is still at old.
func (s *session) updateRef(n *note, old Hash, reason string) error {
	if !HasGit() {
		return s.updateRefWithoutGit(n, old, reason)
	}
	_, err := s.run(call{args: []string{"-c", "core.filesRefLockTimeout=2000", "update-ref", "-m", reason, n.Ref, string(n.Commit), string(old)},
		env: s.settings().identity(), lock: s.lock})
	if isLocked(err) {
		return lockedRef(err)
	}
	return err
}

func isLocked(err error) bool { return err != nil && strings.Contains(err.Error(), ".lock'") }

func lockedRef(err error) error {
	return hint.Errorf("%w", err).Fix("if no git process is running, delete that lock file; nothing was changed")
}
