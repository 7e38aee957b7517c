package agent

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// maxSettingsSize is generous because Claude Code keeps its history beside its servers.
const maxSettingsSize = 64 << 20

const byteOrderMark = "\ufeff"

// A settingsFile is one of a client's files, as text to edit, and the way it was saved.
type settingsFile struct {
	name     string
	comments bool // whether its JSON may hold them
	text     string
	original string // the text before any edit
	read     []byte // the file itself; nil if there was none

	lineEnd          string
	hasBOM, wasUTF16 bool

	isSpent bool  // all that it held has been taken out, so it goes
	err     error // why it must be left alone
}

// readSettings returns a file on disk, or fs.ErrNotExist.
func readSettings(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	return disk.ReadAtMost(os.DirFS(filepath.Dir(name)), filepath.Base(name), maxSettingsSize)
}

// newSettingsFile takes what a read returned. A file that does not exist is an empty one.
func newSettingsFile(name string, data []byte, readErr error) *settingsFile {
	f := &settingsFile{name: name, read: data, lineEnd: "\n"}
	if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		f.err = errors.New(disk.Reason(readErr))
		return f
	}
	if bytes.Contains(data, []byte{0}) {
		// No client reads UTF-16, so hooks in such a file would never run.
		source, err := text.Decode(data)
		data, f.wasUTF16, f.err = source.Rewrite(source.Text), true, err
	}
	f.text, f.hasBOM = strings.CutPrefix(string(data), byteOrderMark)
	// Mixed line ends stay as they are, since they could not be put back.
	lines := strings.Count(f.text, "\n")
	if lines == 0 && strings.Contains(f.text, "\r") {
		f.lineEnd = "\r"
	} else if lines > 0 && strings.Count(f.text, "\r\n") == lines {
		f.lineEnd = "\r\n"
	}
	f.text = strings.ReplaceAll(f.text, f.lineEnd, "\n")
	f.original = f.text
	return f
}

// saved returns the text with the file's own line ends and byte order mark, or nil if the file goes.
func (f *settingsFile) saved() []byte {
	if f.isSpent {
		return nil
	}
	saved := strings.ReplaceAll(f.text, "\n", f.lineEnd)
	if f.hasBOM {
		saved = byteOrderMark + saved
	}
	return []byte(saved)
}

// inJSON makes a change to a file of a change to its JSON. If that takes all out, the file goes.
func inJSON(change func(*value.JSONEditor) error) func(*settingsFile) error {
	return func(f *settingsFile) error {
		editor, err := value.EditJSON(f.text, f.comments)
		if err != nil {
			return err
		}
		before := editor.Text()
		if err := change(editor); err != nil || editor.Text() == before {
			return err
		}
		f.text, f.isSpent = editor.Text(), editor.IsBare()
		return nil
	}
}

// parse returns what the file holds.
func (f *settingsFile) parse() (value.Value, error) {
	if f.err != nil {
		return value.Value{}, f.err
	}
	if filepath.Ext(f.name) == ".toml" {
		return value.ParseTOML(f.text)
	}
	editor, err := value.EditJSON(f.text, f.comments)
	if err != nil {
		return value.Value{}, err
	}
	return editor.Value(), nil
}

// hasServer reports whether settings, in JSON or in TOML, have the server's entry.
func hasServer(settings value.Value) bool {
	return settings.Get("mcpServers").Get(serverName).Kind == value.Object || settings.Get("mcp_servers").Get(serverName).Kind == value.Object
}
