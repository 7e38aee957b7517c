package adopt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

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
	wanted, err := clientsNamed(names)
	if err != nil {
		return UserResult{}, err
	}
	home, err := userSite()
	if err != nil {
		return UserResult{}, err
	}
	e, written := editing{site: home, notices: []string{}}, []string{}
	e.wire(wanted)
	e.save(func(name string, data []byte) error {
		if err := saveUserFile(name, data); err != nil {
			return hint.Errorf("%s", disk.Reason(err)).Fix("make it a file that you may write")
		}
		written = append(written, name)
		return nil
	})
	wired := home.wiringOf(wanted)
	return UserResult{Files: written, Wired: wired, Notices: append(e.notices, noticesOn(wired)...)}, nil
}

// saveUserFile writes through a link, since many people keep their settings in a
// folder of dotfiles. A new file is private, since clients put credentials in theirs.
func saveUserFile(name string, data []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err == nil {
		return disk.Edit(filepath.Dir(target), filepath.Base(target), data)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := os.Lstat(name); err == nil {
		return errors.New("it is a link that leads nowhere")
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := disk.Create(filepath.Dir(name), filepath.Base(name), data); err != nil {
		return err
	}
	_ = os.Chmod(name, 0o600) // some file systems have no modes
	return nil
}
