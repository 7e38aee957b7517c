//go:build !linux

package store

// A watcher exists on Linux only. Elsewhere every file's time is looked at, at most once a second.
type watcher struct{}

func newWatcher(root, dir string) *watcher                               { return nil }
func (w *watcher) close()                                                {}
func (w *watcher) add(root, folder string)                               {}
func (w *watcher) changes(root, dir string) (paths []string, known bool) { return nil, false }
