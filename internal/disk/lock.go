package disk

import (
	"math/rand/v2"
	"time"
)

// maxPause is the longest pause between two tries for a lock. Each is random, so that waiters do not move in step.
const maxPause = 4 * time.Millisecond

// Retry calls try until it succeeds, fails or the time is up.
func Retry(wait time.Duration, try func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(wait); ; time.Sleep(rand.N(maxPause)) {
		if done, err := try(); done || err != nil || time.Now().After(deadline) {
			return done, err
		}
	}
}
