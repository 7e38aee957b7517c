package gitrepo

import "time"

// AtEachStep has do called between the steps of every commit.
func AtEachStep(do func(name string)) { step = do }

// ShortenWaits makes a held lock a quick refusal.
func ShortenWaits() (restore func()) {
	old := indexWait
	indexWait = 50 * time.Millisecond
	return func() { indexWait = old }
}

// ReadingTime is how long the lock is held after the index was replaced.
func (r *Repo) ReadingTime() time.Duration { return r.readingTime() }
