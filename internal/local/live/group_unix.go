//go:build unix

package live

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// group is a command and all that it started, even after the command has exited.
type group struct{ id int }

// startGroup gives the command a session of its own, so that Ctrl-C reaches
// only greenproof, and a prompt fails in place of waiting for the terminal.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{cmd.Process.Pid}, nil
}

// A signal fails only when the group has just ended.
func (g group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
func (g group) kill()      { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

func (g group) alive() bool {
	if syscall.Kill(-g.id, 0) != nil {
		return false
	}
	if runtime.GOOS != "linux" {
		return true
	}
	// In a container, nobody may collect the processes that have ended.
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		// After the name come the state, the parent and the group.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 2 && string(fields[2]) == strconv.Itoa(g.id) && string(fields[0]) != "Z" {
			return true
		}
	}
	return len(paths) == 0
}
