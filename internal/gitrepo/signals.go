package gitrepo

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// exitInterrupted is the status that shells give a program ended by Ctrl-C.
const exitInterrupted = 130

// writes is read-locked by each commit in progress.
var writes sync.RWMutex

// FinishWrites waits for the commits in progress, and lets no other start. A
// program calls it before it exits, since a lock left behind would stop the user's git.
func FinishWrites() { writes.Lock() }

// uninterrupted keeps a signal, a closed stdout and FinishWrites from ending the process until done is called.
func uninterrupted() (done func()) {
	writes.RLock()
	release := holdSignals(func() {})
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE) // a write to a closed stdout now fails instead of killing
	return func() {
		signal.Stop(brokenPipe)
		release()
		writes.RUnlock()
	}
}

// holdSignals puts off a signal that would end the process until release is called. It calls arrived when one comes.
func holdSignals(arrived func()) (release func()) {
	incoming, held := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(sig) {
			signal.Notify(incoming, sig)
		}
	}
	go func() {
		sig := <-incoming
		if sig != nil {
			arrived()
		}
		held <- sig
	}()
	return func() {
		signal.Stop(incoming)
		close(incoming)
		if sig := <-held; sig != nil {
			if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(sig) != nil {
				os.Exit(exitInterrupted)
			}
		}
	}
}
