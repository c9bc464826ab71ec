package evidence

import (
	"fmt"
	"path"
	"time"
)

// State is how a run, job or step stands. The zero value is not a success.
type State string

// The states of a run, job or step.
const (
	StateQueued           State = "queued"
	StateRunning          State = "running"
	StateAwaitingApproval State = "awaiting approval"
	StateSucceeded        State = "succeeded"
	StateSkipped          State = "skipped"
	StateFailed           State = "failed"
	StateTimedOut         State = "timed out"
	StateCancelled        State = "cancelled"
	StateFailedToStart    State = "failed to start"
)

// Pending reports whether the outcome is still to come.
func (s State) Pending() bool {
	return s == StateQueued || s == StateRunning || s == StateAwaitingApproval
}

// Underway reports whether the outcome will come without anyone's help.
func (s State) Underway() bool { return s == StateQueued || s == StateRunning }

// Bad reports whether it ended in anything but success or a skip.
func (s State) Bad() bool {
	return !s.Pending() && s != StateSucceeded && s != StateSkipped
}

// Run is a workflow run that counts for the commit. Replaced runs and
// greenproof's own jobs are left out before a Run is made.
type Run struct {
	ID      int64
	Attempt int
	// Workflow is the file's path, and Name the workflow's display name.
	Workflow string
	Name     string
	Event    string
	URL      string
	// State disregards greenproof's own jobs.
	State State
	// RunsNoTests is set only when the workflow plainly holds no test step.
	RunsNoTests bool
	Jobs        []Job
}

// Title tells the runs of one workflow apart: "ci.yml (push)".
func (r Run) Title() string { return fmt.Sprintf("%s (%s)", path.Base(r.Workflow), r.Event) }

// Job is the attempt of a job that counts.
type Job struct {
	Ref       JobRef
	URL       string
	State     State
	Started   time.Time
	Completed time.Time
	Steps     []JobStep
	// FailedAttempts counts earlier attempts and replaced runs in which this job failed.
	FailedAttempts int
	// MayFail is set when the workflow file says continue-on-error for the job. Its
	// failure is no verdict until the run has ended.
	MayFail bool
	// RunsNoTests is set for a skipped job that is there for other work, such as publishing.
	RunsNoTests bool
	// Chore is set when the job plainly runs no tests, no test job needs it, and the policy does not require it.
	Chore bool
}

// JobStep is a step as the API lists it. A failed step that was allowed to
// fail is listed as a success; only the log's Step tells.
type JobStep struct {
	Number int
	Name   string
	State  State
}
