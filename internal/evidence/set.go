// Package evidence is the model of what really happened on one commit: which
// runs, jobs and steps there were, and what the test runners inside them did.
// It does no I/O. Readers and collectors fill it; rules judge it.
package evidence

import "slices"

// Set is everything known about one commit, working tree or pile of files.
// The lists are flat, and each item's Origin says where it belongs.
type Set struct {
	Runs       []Run
	Steps      []Step
	Executions []Execution
	TaskRuns   []TaskRun
	Problems   []Problem
	Receipts   []Receipt
}

// Add appends other's items. Call Join once everything has been added.
func (s *Set) Add(other Set) {
	s.Runs = append(s.Runs, other.Runs...)
	s.Steps = append(s.Steps, other.Steps...)
	s.Executions = append(s.Executions, other.Executions...)
	s.TaskRuns = append(s.TaskRuns, other.TaskRuns...)
	s.Problems = append(s.Problems, other.Problems...)
	s.Receipts = append(s.Receipts, other.Receipts...)
}

// Take is Add for a set that nobody uses afterwards. It spares a copy of the
// executions, of which one log can hold thousands.
func (s *Set) Take(other Set) {
	if len(s.Executions) == 0 && len(other.Executions) > cap(s.Executions) {
		s.Executions, other.Executions = slices.Clip(other.Executions), nil
	}
	s.Add(other)
}

// EachOrigin lets a collector complete the origins that a reader left, for
// example with links.
func (s *Set) EachOrigin(visit func(*Origin)) {
	for i := range s.Steps {
		visit(&s.Steps[i].Origin)
	}
	for i := range s.Executions {
		visit(&s.Executions[i].Origin)
	}
	for i := range s.TaskRuns {
		visit(&s.TaskRuns[i].Origin)
	}
	for i := range s.Problems {
		visit(&s.Problems[i].Origin)
	}
	for i := range s.Receipts {
		visit(&s.Receipts[i].Origin)
	}
}

// StepAt returns the step that printed the line at origin.
func (s *Set) StepAt(origin Origin) (Step, bool) {
	for _, step := range s.Steps {
		if step.Origin.SameStep(origin) {
			return step, true
		}
	}
	return Step{}, false
}

// JobAt returns the job that origin lies in, and that job's run.
func (s *Set) JobAt(origin Origin) (Run, Job, bool) {
	for _, run := range s.Runs {
		if run.ID != origin.Job.Run {
			continue
		}
		for _, job := range run.Jobs {
			if job.Ref == origin.Job {
				return run, job, true
			}
		}
	}
	return Run{}, Job{}, false
}

// Problem is a log, report or archive that could not be read in full.
type Problem struct {
	Origin Origin
	Kind   ProblemKind
	// Detail names the cause: "the XML ends inside <testcase>".
	Detail string
}

// ProblemKind says why a source was not read.
type ProblemKind uint8

// The kinds of Problem.
const (
	// Malformed is a broken, empty or cut-off source.
	Malformed ProblemKind = iota
	// Unavailable is a source that expired or was never stored.
	Unavailable
	// OverLimit is a source that passed one of the readers' limits.
	OverLimit
	// Unread is a source that was passed over, such as an artifact that looks
	// like build output. It matters only when nothing else gives the evidence.
	Unread
)
