//go:build unix

package record

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

var relayedSignals = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2}

func catchBrokenPipe(to chan<- os.Signal) { signal.Notify(to, unix.SIGPIPE) }

func asksToStop(s os.Signal) bool { return s != unix.SIGUSR1 && s != unix.SIGUSR2 }

func signalName(s os.Signal) string {
	if number, ok := s.(syscall.Signal); ok && unix.SignalName(number) != "" {
		return unix.SignalName(number)
	}
	return s.String()
}

func inOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, new(syscall.SysProcAttr))
	cmd.SysProcAttr.Setpgid = true
}

// A signal fails only when the group has just ended.
func (t target) kill() { _ = unix.Kill(-t.Pid, unix.SIGKILL) }

func forward(process target, s os.Signal, stdin io.Reader) {
	if number, ok := s.(syscall.Signal); ok && process.group {
		_ = unix.Kill(-process.Pid, number)
		return
	}
	// A terminal sends these to the command itself, and a second Ctrl-C would cut
	// its clean-up short.
	if (s == unix.SIGINT || s == unix.SIGQUIT) && inForeground(stdin) {
		return
	}
	// It fails only when the process has just ended.
	_ = process.Signal(s)
}

func inForeground(stdin io.Reader) bool {
	terminal, ok := stdin.(*os.File)
	if !ok {
		return false
	}
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func exitOf(state *os.ProcessState) receipt.Exit {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return receipt.Exit{Code: 128 + int(status.Signal()), Signal: signalName(status.Signal())}
	}
	return receipt.Exit{Code: state.ExitCode()}
}
