package disk

import "time"

// A Stamp stands for one state of a file, or of a folder's list. The zero value is that of a path that is not there.
type Stamp struct {
	Inode             uint64
	Size              int64
	Modified, Changed int64 // in nanoseconds
}

// A file system counts time in steps, and a second change within one step gets the same stamp.
const (
	fineStep   = 50 * time.Millisecond // where times have fractions of a second; the clock's tick is shorter still
	coarseStep = 2 * time.Second       // FAT's
)

// Settled reports whether any change after now must alter the stamp. Only then may what was read under it be kept.
func (s Stamp) Settled(now time.Time) bool {
	step := fineStep
	if s.Changed%int64(time.Second) == 0 {
		step = coarseStep
	}
	return now.Sub(time.Unix(0, s.Changed)) > step
}
