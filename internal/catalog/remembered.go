package catalog

import "path"

// FileOf returns the file at name for a trap that was read from it earlier, without a fault. It has no Data.
func FileOf(name string, trap *Trap) *File {
	f := &File{Path: name, folder: path.Dir(path.Dir(name))}
	f.setTrap(trap)
	return f
}
