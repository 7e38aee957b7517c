//go:build !unix

package hook

import "os"

// stampOf gives no stamp, so nothing is cached: here a program can edit a file and put its time back.
func stampOf(string) stamp { return stamp{} }

// canWriteIn only sees that there is such a folder: here its mode does not tell who may write.
func canWriteIn(folder string) bool {
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}
