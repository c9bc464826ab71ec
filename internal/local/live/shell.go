package live

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

const (
	// maxOutput bounds each stream of a command.
	maxOutput = 16 << 20
	// grace is how long a process gets to end before it is made to.
	grace = 2 * time.Second
	tick  = 20 * time.Millisecond
)

// shell runs the commands of one trial, and keeps track of what they leave running.
type shell struct {
	// dir is where commands run, and spool where their output waits.
	dir, spool string
	env        []string
	timeout    time.Duration
	background []started
}

// started is the processes of a step.
type started struct {
	step string
	group
}

// output is a command that has ended.
type output struct {
	stdout, stderr string
	// fault completes "the command ...". It is empty when the command exited with 0.
	fault string
	// refused is set when the fault is the command's own answer, not a failure to get one.
	refused bool
}

// shellArgv chooses as GitHub Actions does for "shell: bash", so that a failure
// anywhere in a script or a pipe is the command's.
func shellArgv() []string {
	if _, err := exec.LookPath("bash"); err == nil {
		return []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"}
	}
	return []string{"sh", "-ec"}
}

// run runs a script until it exits, its time is up, or stopped names a signal.
// Its output goes to files: a server that it leaves running would hold a pipe
// open, and would die when that was closed.
func (s *shell) run(step, script string, env []string, stopped func() string) output {
	var streams [2]*os.File
	for i := range streams {
		file, err := os.CreateTemp(s.spool, "")
		if err != nil {
			return output{fault: "could not be started: " + err.Error()}
		}
		// Nothing is written through this handle, so closing it loses nothing.
		defer func() { _ = file.Close() }()
		streams[i] = file
	}
	argv := shellArgv()
	cmd := exec.Command(argv[0], append(argv[1:], script)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, slices.Concat(s.env, env), streams[0], streams[1]
	processes, err := startGroup(cmd)
	if err != nil {
		return output{fault: "could not be started: " + err.Error()}
	}
	out := s.await(cmd, processes, func() string {
		if signal := stopped(); signal != "" {
			return "was interrupted by " + signal
		}
		return overflow(streams)
	})
	// The id of a group that has ended may go to another, so it is forgotten.
	s.background = slices.DeleteFunc(append(s.background, started{step, processes}), func(p started) bool { return !p.alive() })
	var errs [2]error
	out.stdout, errs[0] = contentOf(streams[0])
	out.stderr, errs[1] = contentOf(streams[1])
	if err := errors.Join(errs[:]...); err != nil {
		out.fault, out.refused = "left output that cannot be read: "+err.Error(), false
	} else if out.fault == "" {
		out.fault = overflow(streams)
	}
	return out
}

func (s *shell) await(cmd *exec.Cmd, processes group, reasonToStop func() string) output {
	exited := make(chan struct{})
	go func() {
		// The state tells all that the error does.
		_ = cmd.Wait()
		close(exited)
	}()
	for deadline := time.Now().Add(s.timeout); ; {
		select {
		case <-exited:
			return outputOf(cmd.ProcessState)
		case <-time.After(tick):
		}
		fault := reasonToStop()
		if fault == "" && time.Now().After(deadline) {
			fault = "timed out after " + s.timeout.String()
		}
		if fault != "" {
			stop(processes)
			<-exited
			return output{fault: fault}
		}
	}
}

func outputOf(state *os.ProcessState) output {
	const notExecutable, notFound = 126, 127
	switch code := state.ExitCode(); {
	case code == 0:
		return output{}
	case code < 0:
		return output{fault: fmt.Sprintf("was killed (%s)", state)}
	case code == notExecutable || code == notFound:
		return output{fault: fmt.Sprintf("names a program that cannot be run (exit %d)", code)}
	default:
		return output{fault: fmt.Sprintf("exited with %d", code), refused: true}
	}
}

func overflow(streams [2]*os.File) string {
	for _, file := range streams {
		if info, err := file.Stat(); err == nil && info.Size() > maxOutput {
			return fmt.Sprintf("printed more than %d MiB", maxOutput>>20)
		}
	}
	return ""
}

// contentOf leaves the file's position alone, at which a server may still be writing.
func contentOf(file *os.File) (string, error) {
	content, err := io.ReadAll(io.NewSectionReader(file, 0, maxOutput))
	return string(content), err
}

// stopBackground ends what is still running after patience, and returns the steps that started it.
func (s *shell) stopBackground(patience time.Duration) (steps []string) {
	for _, left := range s.background {
		if !endsWithin(left.group, patience) {
			stop(left.group)
			steps = append(steps, left.step)
		}
	}
	s.background = nil
	return steps
}

func stop(g group) {
	if g.terminate(); !endsWithin(g, grace) {
		g.kill()
	}
}

func endsWithin(g group, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); g.alive(); time.Sleep(tick) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
