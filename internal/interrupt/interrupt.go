// Package interrupt decides what Ctrl-C, a closed terminal or a request to terminate
// does: writes that have begun are finished, scratch work is cleared away, and then the
// process ends by that signal. It knows nothing of what is written.
package interrupt

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// exitInterrupted is the status that shells give a program ended by Ctrl-C.
const exitInterrupted = 130

var (
	mu       sync.Mutex
	changed  = sync.NewCond(&mu)
	holds    int       // writes in progress
	ending   bool      // no further write may begin
	cleanUps []*func() // oldest first

	brokenPipe = make(chan os.Signal, 1)
)

// Hold keeps the process alive until done is called, short of a kill. Holds may nest.
func Hold() (done func()) {
	listen()
	mu.Lock()
	defer mu.Unlock()
	waitIfEnded()
	holds++
	if holds == 1 && !signal.Ignored(syscall.SIGPIPE) {
		signal.Notify(brokenPipe, syscall.SIGPIPE) // a write to a closed stdout now fails instead of killing
	}
	return func() {
		mu.Lock()
		defer mu.Unlock()
		holds--
		if holds == 0 {
			signal.Stop(brokenPipe)
			changed.Broadcast()
		}
	}
}

// OnExit has cleanUp run if the process ends before forget is called. The latest runs first.
func OnExit(cleanUp func()) (forget func()) {
	listen()
	mu.Lock()
	defer mu.Unlock()
	waitIfEnded()
	cleanUps = append(cleanUps, &cleanUp)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		waitIfEnded() // or the caller would report the failure that cleanUp has caused
		cleanUps = slices.DeleteFunc(cleanUps, func(other *func()) bool { return other == &cleanUp })
	}
}

// Finish waits for the writes in progress, lets no other begin, and cleans up. A program
// calls it before it exits. Only the first call returns, so a signal decides the exit status.
func Finish() {
	mu.Lock()
	defer mu.Unlock()
	for ending {
		changed.Wait()
	}
	ending = true
	for holds > 0 {
		changed.Wait()
	}
	for _, cleanUp := range slices.Backward(cleanUps) {
		(*cleanUp)()
	}
}

// waitIfEnded stops its caller for good once the last write is over. The caller holds mu.
func waitIfEnded() {
	for ending && holds == 0 {
		changed.Wait()
	}
}

// listen takes over the signals at the first write. Until then they end the process at once.
var listen = sync.OnceFunc(func() {
	incoming := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(sig) {
			signal.Notify(incoming, sig)
		}
	}
	go func() {
		sig := <-incoming
		Finish()
		signal.Stop(incoming)
		if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(sig) != nil {
			os.Exit(exitInterrupted)
		}
	}()
})
