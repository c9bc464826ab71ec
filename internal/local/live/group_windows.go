package live

import (
	"os"
	"os/exec"
	"syscall"
)

// group is only the command itself here. What it starts is left to the clean-up.
type group struct{ process *os.Process }

// startGroup keeps Ctrl-C from the command, so that it cannot cut the clean-up short.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	err := cmd.Start()
	return group{cmd.Process}, err
}

func (g group) terminate() { g.kill() }

// kill fails only when the process has just ended.
func (g group) kill() { _ = g.process.Kill() }

func (group) alive() bool { return false }
