package evidence

import (
	"strings"
	"time"
)

// Step is a step of a job as its log shows it, or the command of a receipt.
type Step struct {
	// Origin is the step's first line.
	Origin Origin
	// Name is the display name. A raw log does not hold it; the API does.
	Name    string
	Started time.Time
	// Script and Shell are set for a run step, Action ("owner/repo@ref") otherwise.
	Script string
	Shell  string
	Action string
	// Post is set, and none of those three, for an action's clean-up at the end of the job.
	Post bool
	// Failed is set when the step ended in an error, whether or not the job minded.
	Failed bool
	// ExitCode is the code of a failed step. It is 0 when the log gives none.
	ExitCode int
	// Stopped is set on a failed step that was cancelled or timed out.
	Stopped bool
	// Concurrent is set when it ran beside other steps, with which it shares its part of the log.
	Concurrent bool
	// Masked is set when a secret turned the braces or brackets of its output into "***".
	Masked bool
	// FailureLine is a line that counts failed tests, whatever the runner. It is sought only where no exit code would tell.
	FailureLine string
	// Checkout is what the step says that it checked out.
	Checkout Checkout
}

// Checkout is a commit as git names it when it checks it out.
type Checkout struct {
	// Commit is a short SHA. If GitHub made it to test a pull request, it Merges that one's head Into a commit of the base branch.
	Commit, Merges, Into string
}

// Title is the step's name or, failing that, what it ran first.
func (s Step) Title() string {
	if s.Name != "" {
		return s.Name
	}
	if s.Action != "" {
		return s.Action
	}
	if s.Post {
		return "Post job cleanup"
	}
	first, _, _ := strings.Cut(strings.TrimSpace(s.Script), "\n")
	return first
}
