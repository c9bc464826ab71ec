// Package evidence is the model of what really happened on one commit: which
// runs, jobs and steps there were, and what the test runners inside them did.
// It does no I/O. Readers and collectors fill it; rules judge it.
package evidence

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// Set is everything known about one commit, working tree or pile of files.
// The lists are flat, and each item's Origin says where it belongs.
type Set struct {
	Runs       []Run
	Steps      []Step
	Executions []Execution
	TaskRuns   []TaskRun
	Problems   []Problem
	Receipts   []Receipt
	SilentLogs []SilentLog
	Coverage   []Coverage
}

// kinds is the one place besides Set that names each kind of evidence. The first
// kind, the runs, has no origins.
var kinds = []kind{
	kindOf(func(s *Set) *[]Run { return &s.Runs }, nil),
	kindOf(func(s *Set) *[]Step { return &s.Steps }, func(step *Step) *Origin { return &step.Origin }),
	kindOf(func(s *Set) *[]Execution { return &s.Executions }, func(e *Execution) *Origin { return &e.Origin }),
	kindOf(func(s *Set) *[]TaskRun { return &s.TaskRuns }, func(run *TaskRun) *Origin { return &run.Origin }),
	kindOf(func(s *Set) *[]Problem { return &s.Problems }, func(p *Problem) *Origin { return &p.Origin }),
	kindOf(func(s *Set) *[]Receipt { return &s.Receipts }, func(r *Receipt) *Origin { return &r.Origin }),
	kindOf(func(s *Set) *[]SilentLog { return &s.SilentLogs }, func(log *SilentLog) *Origin { return &log.Origin }),
	kindOf(func(s *Set) *[]Coverage { return &s.Coverage }, func(c *Coverage) *Origin { return &c.Origin }),
}

type kind struct {
	size   func(*Set) int
	add    func(to, from *Set)
	origin func(s *Set, i int) *Origin
	drop   func(*Set, func(Origin) bool)
}

func kindOf[T any](items func(*Set) *[]T, origin func(*T) *Origin) kind {
	return kind{
		size:   func(s *Set) int { return len(*items(s)) },
		add:    func(to, from *Set) { *items(to) = append(*items(to), *items(from)...) },
		origin: func(s *Set, i int) *Origin { return origin(&(*items(s))[i]) },
		drop: func(s *Set, drop func(Origin) bool) {
			var probe T
			stays := func(item T) bool { probe = item; return !drop(*origin(&probe)) }
			if *items(s) = slices.Clip(*items(s)); !list.All(*items(s), stays) {
				*items(s) = list.Filter(*items(s), stays)
			}
		},
	}
}

// Add appends other's items. Join them once everything has been added.
func (s *Set) Add(other Set) {
	for _, k := range kinds {
		k.add(s, &other)
	}
}

// Size counts the items of every kind.
func (s *Set) Size() (n int) {
	for _, k := range kinds {
		n += k.size(s)
	}
	return n
}

// Without returns a set that lacks the items at the origins which drop accepts. A list that loses nothing is shared.
func (s Set) Without(drop func(Origin) bool) Set {
	for _, k := range kinds[1:] {
		k.drop(&s, drop)
	}
	return s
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
	for _, k := range kinds[1:] {
		for i := range k.size(s) {
			visit(k.origin(s, i))
		}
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

// ExecutionsOf returns the executions in one job's log.
func (s *Set) ExecutionsOf(job JobRef) []Execution {
	return list.Filter(s.Executions, func(e Execution) bool { return e.Origin.Job == job })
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

// SilentLog is plain output that the user named, and in which no result was found.
type SilentLog struct {
	Origin Origin
	// FailureLine is a line near its end that counts failed tests, if there is one.
	FailureLine string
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
