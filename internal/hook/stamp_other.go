//go:build !unix

package hook

// stampOf gives no stamp, so nothing is cached: here a program can edit a file and put its time back.
func stampOf(string) stamp { return stamp{} }
