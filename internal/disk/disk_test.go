package disk_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/testkit"
)

func listing(t *testing.T, dir testkit.Repo) string {
	t.Helper()
	var names []string
	testkit.Must(t, fs.WalkDir(os.DirFS(dir.Dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return fmt.Sprint(names[1:])
}

func editAsRead(dir, name string, data []byte) error {
	old, _ := os.ReadFile(filepath.Join(dir, name))
	return disk.Edit(dir, name, old, data)
}

func TestCreateNeverOverwrites(t *testing.T) {
	dir := testkit.Folder(t)
	testkit.Must(t, disk.Create(dir.Dir, "a/b", []byte("first"), disk.Shared))
	if err := disk.Create(dir.Dir, "a/b", []byte("second"), disk.Shared); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	testkit.Equal(t, "files", dir.Read("a/b")+listing(t, dir), "first[a a/b]")
}

func TestAWriteKeepsTheMode(t *testing.T) {
	testkit.NeedsUnix(t)
	for name, write := range map[string]func(dir, name string, data []byte) error{"Replace": disk.Replace, "Edit": editAsRead} {
		dir := testkit.Folder(t)
		dir.Script("a", "old")
		testkit.Must(t, write(dir.Dir, "a", []byte("new")))
		info, err := os.Stat(dir.Path("a"))
		testkit.Must(t, err)
		testkit.Equal(t, name, fmt.Sprint(info.Mode(), " ", dir.Read("a"), listing(t, dir)), "-rwxrwxrwx new[a]")
	}
}

func TestEditKeepsHardLinksAndRefusesAReadOnlyFile(t *testing.T) {
	testkit.NeedsUnix(t)
	dir := testkit.Folder(t)
	dir.Write("a", "old")
	testkit.Must(t, os.Link(dir.Path("a"), dir.Path("b")))
	for _, content := range []string{"much longer", "short"} {
		testkit.Must(t, editAsRead(dir.Dir, "a", []byte(content)))
		testkit.Equal(t, "the other name", dir.Read("b"), content)
	}
	testkit.Must(t, os.Chmod(dir.Path("a"), 0o444))
	if err := editAsRead(dir.Dir, "a", []byte("no")); !errors.Is(err, disk.ErrReadOnly) {
		t.Errorf("got %v", err)
	}
	testkit.Equal(t, "files", dir.Read("a")+listing(t, dir), "short[a b]")
}

func TestNothingGoesThroughALinkThatLeadsOut(t *testing.T) {
	testkit.NeedsUnix(t)
	dir, outside := testkit.Folder(t), testkit.Folder(t)
	outside.Write("a", "theirs")
	testkit.Must(t, os.Symlink(outside.Dir, dir.Path("out")))
	for i, err := range []error{disk.Create(dir.Dir, "out/b", nil, disk.Shared), disk.Replace(dir.Dir, "out/a", nil), editAsRead(dir.Dir, "out/a", nil), disk.Remove(dir.Dir, "out/a")} {
		if err == nil {
			t.Errorf("call %d succeeded", i)
		}
	}
	testkit.Equal(t, "outside", outside.Read("a")+listing(t, outside), "theirs[a]")
}

func TestRemovalLeavesNoEmptyFolder(t *testing.T) {
	dir := testkit.Folder(t)
	dir.Write("a/b/c/gone", "", "a/stays", "", "a/"+disk.TempPrefix+"x", "")
	testkit.Must(t, disk.Remove(dir.Dir, "a/b/c/gone"))
	testkit.Must(t, disk.Remove(dir.Dir, "a/absent"))
	disk.RemoveLeftovers(dir.Dir, "a")
	testkit.Equal(t, "files", listing(t, dir), "[a a/stays]")
}

func TestEditRefusesAFileThatChangedAfterItWasRead(t *testing.T) {
	dir := testkit.Folder(t)
	dir.Write("a", "saved by another program")
	for _, name := range []string{"a", "deleted"} {
		if err := disk.Edit(dir.Dir, name, []byte("as read"), []byte("edited")); !errors.Is(err, disk.ErrChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	testkit.Equal(t, "files", dir.Read("a")+listing(t, dir), "saved by another program[a]")
}

func TestAWriteClearsWhatAKilledOneLeftAndSparesARunningOne(t *testing.T) {
	testkit.NeedsUnix(t)
	dir := testkit.Folder(t)
	dir.Write(disk.TempPrefix+"file", "half", disk.TempPrefix+"folder/a", "")
	testkit.Must(t, disk.Create(dir.Dir, "a", nil, disk.Shared))
	testkit.Equal(t, "files", listing(t, dir), "[a]")

	dir = testkit.Folder(t)
	running, remove, err := disk.Scratch(dir.Dir)
	testkit.Must(t, err)
	other := testkit.Folder(t)
	other.Link("same", dir.Dir) // a name under which this process has not cleared the folder yet
	testkit.Must(t, disk.Create(other.Path("same"), "a", nil, disk.Shared))
	testkit.Equal(t, "the running one's folder", dir.Has(filepath.Base(running)), true)
	remove()
	testkit.Equal(t, "files", listing(t, dir), "[a]")
}

func TestAFailedWriteLeavesNoFolderThatItMade(t *testing.T) {
	dir := testkit.Folder(t)
	testkit.Must(t, os.Mkdir(dir.Path("theirs"), 0o777))
	if disk.Create(dir.Dir, "theirs/new/"+strings.Repeat("long", 100), nil, disk.Shared) == nil {
		t.Fatal("the name was taken")
	}
	testkit.Equal(t, "files", listing(t, dir), "[theirs]")
}
