package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

// ErrUnknownEvent means that the hook was called for something that it has no use for.
var ErrUnknownEvent = errors.New("it was not checked; 'greenproof init --hook AGENT' installs the events that are")

func unknownEvent(name string) error {
	return fmt.Errorf("the event %q is none that greenproof knows, so %w", name, ErrUnknownEvent)
}

// Kind is what happened.
type Kind uint8

// The kinds of event.
const (
	// Ignored is understood and asks for nothing, such as the call of another tool than the shell.
	Ignored Kind = iota
	// Starting comes before a shell command, and before the user is asked to permit it.
	Starting
	// Returned comes after a shell command's tool call.
	Returned
	// Spoke brings the message of an agent whose Stopping has none.
	Spoke
	// Stopping comes when the agent wants to end its turn.
	Stopping
)

// Event is a call of the hook, whichever agent made it.
type Event struct {
	Agent                    *Agent
	Kind                     Kind
	Session, Dir, Transcript string

	// Call is set for Starting and Returned.
	Call Call

	// Message reads what the agent said last. It is nil when the event does not lead to it.
	Message  func() (string, error)
	Subagent bool
	// Continuing is set when a stop hook has already sent the agent back in this turn.
	Continuing bool
}

// Call is one use of the agent's shell.
type Call struct {
	// ID is empty where the agent gives none.
	ID      string
	Command string
	// Job is set on a Starting call for which no Returned may come.
	Job string
	// Result reads how a Returned call ended. Most commands are no tests, and are spared that work.
	Result func() (Result, error)
}

// Job is a command that went on after its tool call.
type Job struct {
	// Handle is what the agent knows it by.
	Handle  string
	Started time.Time
}

// Result is what an agent knows of a command's end.
type Result struct {
	// Absent is set when the command never started, or still runs. Job then names it, if it can be collected.
	Absent bool
	Job    string

	Output string
	Exit   receipt.Exit
	// Cut is set when the agent dropped part of Output.
	Cut bool
}

var (
	exitUnknown = receipt.Exit{Unknown: true}
	// exitFailed stands for a failure whose code the agent does not give.
	exitFailed      = receipt.Exit{Code: 1}
	exitInterrupted = receipt.Exit{Code: 1, Interrupted: "the agent"}
)

func exitWith(digits string) receipt.Exit {
	code, err := strconv.Atoi(digits)
	if err != nil {
		return exitFailed
	}
	return receipt.Exit{Code: code}
}

// maxSavedOutput bounds memory. Claude Code stops saving at the same size.
const maxSavedOutput = 64 << 20

// restoreFrom replaces a preview with the whole output, which the agent saved in a file.
func (r *Result) restoreFrom(path string) {
	r.Cut = true
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() >= maxSavedOutput {
		return
	}
	if whole, err := os.ReadFile(path); err == nil {
		r.Output, r.Cut = string(whole), false
	}
}

// Said returns an Event's Message for a text that is at hand.
func Said(message string) func() (string, error) {
	return func() (string, error) { return message, nil }
}

// commandIn returns the command in the arguments of a shell tool.
func commandIn(arguments json.RawMessage) (string, error) {
	var shell struct {
		Command string `json:"command"`
	}
	if json.Unmarshal(arguments, &shell) != nil || shell.Command == "" {
		return "", fmt.Errorf("the event names no command, so %w", ErrUnknownEvent)
	}
	return shell.Command, nil
}

func joinStreams(stdout, stderr string) string {
	if stdout == "" || stderr == "" {
		return stdout + stderr
	}
	return strings.TrimSuffix(stdout, "\n") + "\n" + stderr
}

// lastLines is the part of an output in which an agent's closing remark can stand.
func lastLines(output string) string { return output[max(0, len(output)-1024):] }

// within returns the folder that a tool call names, which may be relative to the session's.
func within(dir, named string) string {
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(dir, named)
}
