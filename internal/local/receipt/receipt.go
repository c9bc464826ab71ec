// Package receipt is the stored record of a command, and the folder that holds
// such records.
//
// The format is public (docs/receipts.md) and every release reads every earlier
// version: fields may be added, but never renamed, removed or given another
// meaning. For that reason the types here are shared with no other package.
package receipt

import (
	"fmt"
	"strings"
	"time"
)

// Version is the version of the format that this release writes.
const Version = 1

// Receipt is everything in a receipt except the bytes of its output and reports.
type Receipt struct {
	Header
	Reports []Report
	// End is nil while the command runs, and stays so when greenproof is killed.
	End *End
}

// Succeeded reports whether the command ran undisturbed and exited with 0.
func (r Receipt) Succeeded() bool { return r.End != nil && r.End.Succeeded() }

// Outcome is a few words for a person: "exit 0", "proven".
func (r Receipt) Outcome() string {
	switch {
	case r.End == nil:
		return "not finished"
	case r.End.Proof != nil:
		return r.End.Proof.Result
	case r.End.Live != nil:
		return r.End.Live.Result
	default:
		return r.End.String()
	}
}

// Kind is the greenproof command that wrote a receipt.
type Kind string

// The kinds of receipt. One of another kind decodes, but is no test evidence.
const (
	KindRun   Kind = "run"
	KindProve Kind = "prove"
)

// Header is the first line: what was known before the command started.
type Header struct {
	// Version comes first, so that the first bytes identify the format.
	Version int  `json:"greenproof_receipt"`
	Kind    Kind `json:"kind"`
	// Name tells apart receipts of one kind that share a command.
	Name string `json:"name,omitempty"`
	// Writer is the version of greenproof.
	Writer string `json:"writer"`
	// Agent is the coding agent that ran the command and told greenproof's hook of it.
	Agent string   `json:"agent,omitempty"`
	Argv  []string `json:"argv"`
	// Executable is empty when the command was not found.
	Executable string `json:"executable,omitempty"`
	// Dir and Root are absolute, with forward slashes. Root is empty outside a repository.
	Dir  string `json:"dir"`
	Root string `json:"root,omitempty"`
	// Sandbox is the throw-away copy of Root that the command really ran in.
	Sandbox string    `json:"sandbox,omitempty"`
	Started time.Time `json:"started"`
	// Tree is nil outside a repository.
	Tree *Tree `json:"tree,omitempty"`
	// Scenario is set on a live receipt.
	Scenario *Scenario `json:"scenario,omitempty"`
	// Variables names the environment variables that were set, and not to off. It holds no values.
	Variables []string `json:"variables,omitempty"`
}

// Folder is Dir relative to Root. It is empty for the root itself, and outside it.
func (h Header) Folder() string {
	if folder, inside := strings.CutPrefix(h.Dir, h.Root+"/"); inside && h.Root != "" {
		return folder
	}
	return ""
}

// Tree is the state of a working tree: a commit, and how the files differ from it.
type Tree struct {
	// Hash is the id that git would give the tree if everything were committed.
	Hash string `json:"hash"`
	// Commit is empty on a branch that has no commit yet.
	Commit      string   `json:"commit,omitempty"`
	Parents     []string `json:"parents,omitempty"`
	Uncommitted []File   `json:"uncommitted,omitempty"`
}

// File is a file that differs from the commit. A deleted one has no Mode and no Object.
type File struct {
	Path      string `json:"path"`
	Mode      string `json:"mode,omitempty"`
	Object    string `json:"object,omitempty"`
	Untracked bool   `json:"untracked,omitempty"`
}

// Stream names the source of a piece of content.
type Stream string

// The streams. The base streams hold the red half of a proof.
const (
	Stdout     Stream = "stdout"
	Stderr     Stream = "stderr"
	BaseStdout Stream = "base-stdout"
	BaseStderr Stream = "base-stderr"
	// ReportData is the content of the report that was last announced.
	ReportData Stream = "report"
)

// Report is a test report that the command wrote or named.
type Report struct {
	// Path is relative to the repository's root, or absolute outside it.
	Path string `json:"path"`
	// Made is when the report was made, by its own account or the file's.
	Made time.Time `json:"made"`
	// Named is set when the command line holds the path.
	Named bool `json:"named,omitempty"`
	// Predates is set when the report is older than the run. Its content is not kept.
	Predates bool `json:"predates,omitempty"`
	// Log is set for a file to which the command line sent the command's output.
	Log bool `json:"log,omitempty"`
}

// End is the last line.
type End struct {
	Ended time.Time `json:"ended"`
	Exit
	// Cut is set when part of the output was dropped before greenproof saw it.
	Cut bool `json:"cut,omitempty"`
	// Tree is the working tree afterwards, and Wrote how it differs from the one before.
	Tree  *Tree   `json:"tree,omitempty"`
	Wrote []Write `json:"wrote,omitempty"`
	Proof *Proof  `json:"proof,omitempty"`
	Live  *Live   `json:"live,omitempty"`
	// Bytes is the size of all content, by which a reader tells that none was lost.
	Bytes int64 `json:"bytes"`
}

// Exit is how a command ended.
type Exit struct {
	// PID is 0 when the command could not be started.
	PID int `json:"pid,omitempty"`
	// Code is what a shell would report: 128 + n after signal n.
	Code int `json:"exit_code"`
	// Unknown is set when an agent did not say how the tests exited. Code is then 0.
	Unknown bool `json:"exit_unknown,omitempty"`
	// Signal killed the command. Interrupted is a signal that greenproof got
	// meanwhile, after which some runners exit with 0.
	Signal      string `json:"signal,omitempty"`
	Interrupted string `json:"interrupted,omitempty"`
	// StartError says why the command could not be started.
	StartError string `json:"start_error,omitempty"`
}

// Succeeded reports whether the command ran undisturbed and exited with 0.
func (e Exit) Succeeded() bool { return e.Code == 0 && !e.Stopped() }

// Stopped reports whether a signal cut the command short.
func (e Exit) Stopped() bool { return e.Signal != "" || e.Interrupted != "" }

// String is a few words for a person: "exit 0", "killed by SIGTERM".
func (e Exit) String() string {
	switch {
	case e.Signal != "":
		return "killed by " + e.Signal
	case e.Interrupted != "":
		return fmt.Sprintf("interrupted by %s, exit %d", e.Interrupted, e.Code)
	case e.StartError != "":
		return fmt.Sprintf("never started (%s), exit %d", e.StartError, e.Code)
	case e.Unknown:
		return "exit code unknown"
	default:
		return fmt.Sprintf("exit %d", e.Code)
	}
}

// Write is a file that changed while the command ran.
type Write struct {
	Path   string `json:"path"`
	Effect Effect `json:"effect"`
}

// Effect is what a Write means for the result.
type Effect string

// The effects of a write.
const (
	// ByProduct is a report, or an untracked file that is not source code.
	ByProduct Effect = "by-product"
	// Generated is source code that was not there before.
	Generated Effect = "generated"
	// Updated is a tracked file that is not source code, such as a lock file.
	Updated Effect = "updated"
	// Rewritten is source code that was changed or deleted.
	Rewritten Effect = "rewritten"
)

// Proof is the result of greenproof prove.
type Proof struct {
	// Result is "proven", "never red" or "inconclusive".
	Result   string `json:"result"`
	Cause    string `json:"cause,omitempty"`
	Base     string `json:"base"`
	BaseExit Exit   `json:"base_exit"`
	// Setup is the shell command that prepared each half.
	Setup    string    `json:"setup,omitempty"`
	Carried  []string  `json:"carried,omitempty"`
	RedTests []RedTest `json:"red_tests,omitempty"`
}

// RedTest is a test that failed on the base code.
type RedTest struct {
	File    string `json:"file,omitempty"`
	Suite   string `json:"suite,omitempty"`
	Name    string `json:"name"`
	Message string `json:"message,omitempty"`
}

// line is any line after the header. One of Stream, Report and End is set.
type line struct {
	Stream Stream `json:"stream,omitempty"`
	// Text holds content that is UTF-8, and Base64 any other.
	Text   string  `json:"text,omitempty"`
	Base64 []byte  `json:"base64,omitempty"`
	Report *Report `json:"report,omitempty"`
	End    *End    `json:"end,omitempty"`
}
