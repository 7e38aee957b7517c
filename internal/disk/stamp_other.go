//go:build !unix

package disk

import "os"

// StampsAreSure is false, since here a program can edit a file and put its time back.
const StampsAreSure = false

// StampOf looks at what a path leads to.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
}

// CanWriteIn only sees that there is such a folder: here its mode does not tell who may write.
func CanWriteIn(folder string) bool {
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}
