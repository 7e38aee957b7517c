//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

func canStandIn(*os.Root, string, fs.FileInfo) bool { return true }
