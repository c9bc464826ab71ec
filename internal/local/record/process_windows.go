package record

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

var relayedSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// catchBrokenPipe has nothing to do: a write to a closed pipe is a plain error here.
func catchBrokenPipe(chan<- os.Signal) {}

func asksToStop(os.Signal) bool { return true }

func signalName(s os.Signal) string {
	if s == os.Interrupt {
		return "SIGINT"
	}
	return "SIGTERM"
}

// forward has nothing to do: the console sends its events to the command itself.
func forward(target, os.Signal, io.Reader) {}

// inOwnGroup has nothing to do: taskkill finds a process's children by itself.
func inOwnGroup(*exec.Cmd) {}

// It fails only when the process has just ended.
func (t target) kill() { _ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(t.Pid)).Run() }

func exitOf(state *os.ProcessState) receipt.Exit { return receipt.Exit{Code: state.ExitCode()} }
