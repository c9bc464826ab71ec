package fakehub

import (
	"cmp"
	"io"
	"slices"
	"time"
)

// State is the status of a run, job or step, or its conclusion once it is completed.
type State string

// The states, in GitHub's words.
const (
	Queued         State = "queued"
	InProgress     State = "in_progress"
	Waiting        State = "waiting"
	Success        State = "success"
	Failure        State = "failure"
	Skipped        State = "skipped"
	Cancelled      State = "cancelled"
	TimedOut       State = "timed_out"
	StartupFailure State = "startup_failure"
	ActionRequired State = "action_required"
)

func (s State) completed() bool { return s != Queued && s != InProgress && s != Waiting }

// Run declares a workflow run. Only SHA is required.
type Run struct {
	ID  int64
	SHA string
	// Workflow is a file in .github/workflows and defaults to "ci.yml". The file
	// itself exists only if a commit adds it.
	Workflow, Name string
	// Event defaults to "pull_request", and Branch to one whose tip is SHA.
	Event, Branch string
	// State follows from the jobs unless it is set.
	State State
	// Jobs are those of the first attempt. Change them with UpdateJobs and Rerun.
	Jobs []Job

	created   time.Time
	attempts  []attempt
	artifacts []Artifact
}

type attempt struct {
	started time.Time
	jobs    []Job
}

// Job declares a job.
type Job struct {
	ID   int64
	Name string
	// State follows from the steps unless it is set.
	State State
	// ContinueOnError lets the run succeed although this job fails.
	ContinueOnError bool
	Steps           []Step
	// Log replaces the log that is written from the steps.
	Log string
	// LogStatus, 404 or 410, makes the log missing or expired.
	LogStatus int
	// NotInRunLogs leaves the log out of the run's zip.
	NotInRunLogs bool
	// CheckRun makes it a check run from the API, which is listed without steps or labels.
	CheckRun  bool
	Artifacts []Artifact
	Runner    string

	started time.Time
}

// Step declares a step: a script in Run, or an action in Uses.
type Step struct {
	Name, Run, Uses string
	// Shell is the log's shell line. It defaults to GitHub's, which has no pipefail.
	Shell string
	// With holds an action's inputs, and Env the step's variables.
	With, Env map[string]string
	Output    string
	ExitCode  int
	// ContinueOnError lists the step as a success, whatever its exit code.
	ContinueOnError bool
	// Always runs the step after a failure too.
	Always  bool
	Skipped bool
}

// PipefailShell is the shell line of a step with "shell: bash".
const PipefailShell = "/usr/bin/bash --noprofile --norc -e -o pipefail {0}"

// ScriptJob is a job that checks out the code and runs one script, which succeeds.
func ScriptJob(name, script, output string) Job {
	return Job{Name: name, Steps: []Step{{Uses: "actions/checkout@v5"}, {Run: script, Output: output}}}
}

// Failing returns the job with its last step exiting 1.
func (j Job) Failing() Job {
	j.Steps = slices.Clone(j.Steps)
	j.Steps[len(j.Steps)-1].ExitCode = 1
	return j
}

// In returns the job in another state.
func (j Job) In(state State) Job {
	j.State = state
	return j
}

// Uploading returns the job with one more artifact, a zip of the files.
func (j Job) Uploading(name string, files Files) Job {
	j.Artifacts = append(slices.Clone(j.Artifacts), Artifact{Name: name, Files: files})
	return j
}

// Artifact declares an upload.
type Artifact struct {
	Name string
	// Files are zipped. Raw, if it is set, is served as it is instead.
	Files Files
	Raw   []byte
	// Stream, if it is set, is served instead by Listen, for an upload too large to hold. It needs a Size.
	Stream io.ReaderAt
	// Size replaces the size that the listing gives.
	Size    int64
	Expired bool

	id      int64
	created time.Time
}

// AddRun adds a run. A later run is a newer one.
func (h *Hub) AddRun(run Run) *Run {
	h.mu.Lock()
	defer h.mu.Unlock()
	run.ID = cmp.Or(run.ID, h.nextID())
	run.Workflow, run.Event = cmp.Or(run.Workflow, "ci.yml"), cmp.Or(run.Event, "pull_request")
	if run.Branch == "" {
		for branch, tip := range h.branches {
			if tip.sha == run.SHA {
				run.Branch = branch
			}
		}
	}
	run.created = h.tick(time.Hour)
	run.attempts = []attempt{{started: run.created}}
	for _, job := range run.Jobs {
		run.attempts[0].jobs = append(run.attempts[0].jobs, h.start(&run, job))
	}
	h.runs = append(h.runs, &run)
	return &run
}

// UpdateJobs replaces jobs of the newest attempt by name, and adds the others.
func (h *Hub) UpdateJobs(run *Run, jobs ...Job) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.update(run, jobs)
}

func (h *Hub) update(run *Run, jobs []Job) {
	latest := run.latest()
	for _, job := range jobs {
		if i := slices.IndexFunc(latest.jobs, func(j Job) bool { return j.Name == job.Name }); i >= 0 {
			job.ID = cmp.Or(job.ID, latest.jobs[i].ID)
			latest.jobs[i] = h.start(run, job)
		} else {
			latest.jobs = append(latest.jobs, h.start(run, job))
		}
	}
}

// Rerun starts a new attempt in which these jobs run again. The others are
// carried over with new ids and their old times, and all artifacts stay. With
// no jobs the attempt is queued and lists none.
func (h *Hub) Rerun(run *Run, jobs ...Job) {
	h.mu.Lock()
	defer h.mu.Unlock()
	next := attempt{started: h.tick(time.Hour)}
	if len(jobs) > 0 {
		for _, job := range run.latest().jobs {
			job.ID = h.nextID()
			next.jobs = append(next.jobs, job)
		}
	}
	run.State, run.attempts = "", append(run.attempts, next)
	h.update(run, jobs)
}

// start gives a job its id and times, and stores its artifacts.
func (h *Hub) start(run *Run, job Job) Job {
	job.ID, job.started = cmp.Or(job.ID, h.nextID()), run.latest().started.Add(5*time.Second)
	for _, artifact := range job.Artifacts {
		artifact.id, artifact.created = h.nextID(), job.stepStart(len(job.Steps))
		if artifact.Raw == nil {
			artifact.Raw = Zip(artifact.Files)
		}
		run.artifacts = append(run.artifacts, artifact)
	}
	return job
}

func (r *Run) latest() *attempt { return &r.attempts[len(r.attempts)-1] }

func (r *Run) state() State {
	var states []State
	for _, job := range r.latest().jobs {
		if state := job.state(); state == Failure && job.ContinueOnError {
			states = append(states, Success)
		} else {
			states = append(states, state)
		}
	}
	switch {
	case r.State != "":
		return r.State
	case len(states) == 0:
		return Queued
	case slices.Contains(states, InProgress) || slices.Contains(states, Queued):
		return InProgress
	}
	for _, state := range []State{Waiting, Failure, TimedOut, Cancelled, Success} {
		if slices.Contains(states, state) {
			return state
		}
	}
	return Skipped
}

func (j Job) state() State {
	if j.State == "" && slices.Contains(j.stepStates(), Failure) {
		return Failure
	}
	return cmp.Or(j.State, Success)
}

// stepStates is empty for a job that never reached a runner.
func (j Job) stepStates() []State {
	if j.State == Skipped || j.State == Queued || j.State == Waiting {
		return nil
	}
	states := make([]State, len(j.Steps))
	failed := false
	for i, step := range j.Steps {
		last := i == len(j.Steps)-1
		switch {
		case step.Skipped || failed && !step.Always:
			states[i] = Skipped
		case step.ExitCode != 0 && !step.ContinueOnError:
			states[i], failed = Failure, true
		case last && j.State == InProgress:
			states[i] = InProgress
		case last && (j.State == Cancelled || j.State == TimedOut):
			states[i] = Cancelled
		default:
			states[i] = Success
		}
	}
	return states
}

// stepStart is when a step begins. Index -1 is "Set up job".
func (j Job) stepStart(index int) time.Time {
	return j.started.Add(time.Duration(index+1) * 10 * time.Second)
}
