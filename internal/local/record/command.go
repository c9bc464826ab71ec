package record

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

// The exit codes that a shell gives to a command that it could not start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Command is a program to run, with its surroundings.
type Command struct {
	Argv []string
	// Dir is absolute.
	Dir            string
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Timeout, unless it is 0, is how long the command may take. Then it is killed, with all that it started.
	Timeout time.Duration
}

// Getenv returns a variable of the command's environment.
func (c Command) Getenv(name string) string {
	for _, entry := range slices.Backward(c.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (c Command) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// resolve finds the program as a shell would, by the command's own PATH and folder.
func (c Command) resolve() (string, error) {
	name := c.Argv[0]
	if filepath.Base(name) != name {
		return exec.LookPath(c.abs(name))
	}
	failure := exec.ErrNotFound
	for _, dir := range filepath.SplitList(cmp.Or(c.Getenv("PATH"), "/usr/bin:/bin")) {
		candidate := filepath.Join(c.abs(dir), name)
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() {
			failure = fs.ErrPermission
		}
	}
	return "", failure
}

// run runs the command to its end. Each stream goes unchanged to the command's
// own writer, and also to its record, which is then closed.
func (c Command) run(signals *Signals, stdoutRecord, stderrRecord io.WriteCloser) receipt.Exit {
	// Linux ties the child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd, outputs, err := c.start()
	if err != nil {
		return notStarted(err)
	}
	process := target{Process: cmd.Process, group: c.Timeout > 0}
	if c.Timeout > 0 {
		defer time.AfterFunc(c.Timeout, process.kill).Stop()
	}
	exited, drained := make(chan struct{}), make(chan struct{})
	var pumps sync.WaitGroup
	pumps.Go(func() { pump(outputs[0], c.Stdout, stdoutRecord, exited) })
	pumps.Go(func() { pump(outputs[1], c.Stderr, stderrRecord, exited) })
	go func() {
		// The state tells all that the error does.
		_ = cmd.Wait()
		close(exited)
		pumps.Wait()
		close(drained)
	}()

	interrupted := signals.relay(process, c.Stdin, exited, drained)
	exit := exitOf(cmd.ProcessState)
	exit.PID, exit.Interrupted = cmd.Process.Pid, interrupted
	return exit
}

// target is where signals go: a process or, if it leads a group of its own, all of that group.
type target struct {
	*os.Process
	group bool
}

// start returns the running command and the pipes of its stdout and stderr.
func (c Command) start() (cmd *exec.Cmd, outputs [2]*os.File, err error) {
	path, err := c.resolve()
	if err != nil {
		return nil, outputs, err
	}
	var inputs [2]*os.File
	defer func() {
		for i := range inputs {
			// Closing a nil file does nothing.
			_ = inputs[i].Close()
			if err != nil {
				_ = outputs[i].Close()
			}
		}
	}()
	for i := range inputs {
		if outputs[i], inputs[i], err = os.Pipe(); err != nil {
			return nil, outputs, err
		}
	}
	launch := func(path string, argv []string) error {
		cmd = &exec.Cmd{
			Path: path, Args: argv, Dir: c.Dir, Env: c.Env,
			Stdin: c.Stdin, Stdout: inputs[0], Stderr: inputs[1], SysProcAttr: dieWithParent(),
		}
		if c.Timeout > 0 {
			inOwnGroup(cmd)
		}
		return cmd.Start()
	}
	// A shell runs a file without a #! line as a script.
	if err = launch(path, c.Argv); errors.Is(err, syscall.ENOEXEC) {
		err = launch("/bin/sh", slices.Concat([]string{"sh", path}, c.Argv[1:]))
	}
	return cmd, outputs, err
}

func notStarted(err error) receipt.Exit {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return receipt.Exit{Code: exitNotFound, StartError: "command not found"}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return receipt.Exit{Code: exitNotExecutable, StartError: err.Error()}
}
