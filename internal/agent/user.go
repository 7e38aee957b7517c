package agent

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/hint"
)

// A UserResult is what an init did to the user's own settings.
type UserResult struct {
	Files   []string `json:"files"`
	Wired   []Wiring `json:"agents"`
	Notices []string `json:"notices"`
}

// InitUser wires up the named clients in the user's own settings. It makes no store, and touches no repository.
func InitUser(names []string) (UserResult, error) {
	if len(names) == 0 {
		return UserResult{}, errNoClient()
	}
	return editUser(names, func(e *editing, wanted []client) {
		e.adds = true
		e.wire(wanted)
	})
}

// RemoveFromUser undoes InitUser, for the named clients or else for all.
func RemoveFromUser(names []string) (UserResult, error) {
	if names == nil {
		names = Names()
	}
	result, err := editUser(names, func(e *editing, wanted []client) {
		e.unwire(wanted)
		e.nameWhatIsLeft()
	})
	result.Wired = slices.DeleteFunc(result.Wired, func(w Wiring) bool { return !w.Hooks && !w.Server })
	return result, err
}

func editUser(names []string, change func(e *editing, wanted []client)) (UserResult, error) {
	wanted, err := clientsNamed(names)
	if err != nil {
		return UserResult{}, err
	}
	home, err := userSite()
	if err != nil {
		return UserResult{}, err
	}
	result := UserResult{Files: []string{}}
	for attempt := 1; ; attempt++ {
		e := editing{site: home}
		change(&e, wanted)
		e.save(result.save)
		changed := slices.ContainsFunc(e.files, func(f *settingsFile) bool { return errors.Is(f.err, disk.ErrChanged) })
		if !changed || attempt == maxAttempts {
			result.Wired = home.wiringOf(wanted)
			result.Notices = append(append([]string{}, e.notices...), NoticesOn(result.Wired)...)
			return result, nil
		}
	}
}

// maxAttempts is how often init starts over because a file changed after it was read. A running
// client saves its own settings, and two clients' files may be links to one.
const maxAttempts = 20

func (r *UserResult) save(f *settingsFile) error {
	err := saveUserFile(f)
	if errors.Is(err, disk.ErrChanged) {
		return hint.Errorf("%w", err).Fix("close the agent that keeps saving it")
	} else if err != nil {
		return hint.Errorf("%s", disk.Reason(err)).Fix("make it a file that you may write")
	}
	r.Files = append(r.Files, f.name)
	return nil
}

// saveUserFile writes through a link, since many people keep their settings in a
// folder of dotfiles. A new file is private, since clients put credentials in theirs.
func saveUserFile(f *settingsFile) error {
	target, err := filepath.EvalSymlinks(f.name)
	f.isSpent = f.isSpent && !isLink(f.name) // a link is the user's, and needs its target
	switch {
	case err == nil && f.isSpent:
		return removeUserFile(f)
	case err == nil:
		return disk.Edit(filepath.Dir(target), filepath.Base(target), f.read, f.saved())
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case f.read != nil:
		return disk.ErrChanged // it was deleted
	}
	if isLink(f.name) {
		return errors.New("it is a link that leads nowhere")
	}
	if err := os.MkdirAll(filepath.Dir(f.name), 0o700); err != nil {
		return err
	}
	err = disk.Create(filepath.Dir(f.name), filepath.Base(f.name), f.saved(), disk.Private)
	if errors.Is(err, fs.ErrExist) {
		return disk.ErrChanged
	}
	return err
}

// removeUserFile also removes the folders that init made for it, if they are empty. A client's own folder stays.
func removeUserFile(f *settingsFile) error {
	if now, _ := readSettings(f.name); !bytes.Equal(now, f.read) {
		return disk.ErrChanged
	}
	top := filepath.Dir(f.name)
	for slices.Contains([]string{"remember", "skills", ".agents", "hooks"}, filepath.Base(top)) && !isLink(top) {
		top = filepath.Dir(top)
	}
	name, _ := filepath.Rel(top, f.name) // top lies above it
	return disk.Remove(top, filepath.ToSlash(name))
}

func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}

// savingTime is how long a client may take between emptying its file and filling it again.
const savingTime = time.Second

// readOnceSaved does not take a file that a client is saving in place for an empty one.
func readOnceSaved(name string) (data []byte, err error) {
	_, _ = disk.Retry(savingTime, func() (bool, error) {
		data, err = readSettings(name)
		return len(data) > 0 || !justWritten(name), nil
	})
	return data, err
}

func justWritten(name string) bool {
	info, err := os.Stat(name)
	return err == nil && time.Since(info.ModTime()) <= savingTime
}
