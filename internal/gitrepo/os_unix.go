//go:build unix

package gitrepo

import (
	"os"
	"os/exec"
	"syscall"
)

// detach gives the child a session of its own, so that nothing it starts can
// prompt on a terminal, and all of it can be ended at the deadline.
func detach(cmd *exec.Cmd, lock *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// git removes its locks on this signal. If it does not end, cmd.WaitDelay kills it.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if lock != nil {
		cmd.ExtraFiles = []*os.File{lock}
	}
}
