// Package taskrun builds the task runs that a reader finds, in bounded memory.
package taskrun

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// maxRuns is the number of runs after which they are added up.
const maxRuns = 10_000

// Builder gathers the task runs of one task runner. A console.Reader embeds it, and the stream
// then asks it for them. A run that begins and does not end is incomplete.
type Builder struct {
	// out is nil for a Follower, which reads no console stream.
	out    *console.Sink
	origin evidence.Origin
	runner evidence.Runner
	budget *console.Budget
	ended  []evidence.TaskRun
	// open is nil between runs, and index finds its tasks by id.
	open  *evidence.TaskRun
	index map[string]int
	// quoted is set when the open run is only the output of a test.
	quoted bool
}

// New starts on a stream.
func New(out *console.Sink, runner evidence.Runner) *Builder {
	blank := out.Begin(runner, console.Place{})
	return &Builder{out: out, origin: blank.Origin, runner: runner, budget: blank.Budget}
}

// InTaskRun reports whether a run has begun and not ended.
func (b *Builder) InTaskRun() bool { return b.open != nil }

// TaskRun returns the open run, which begins here if there is none.
func (b *Builder) TaskRun(at console.Place) *evidence.TaskRun {
	if b.open == nil {
		b.open = &evidence.TaskRun{Origin: b.origin, Forms: evidence.FromLog, Runner: b.runner}
		b.open.Origin.Line, b.index, b.quoted = at.Number, map[string]int{}, b.out != nil && b.out.Quoting
	}
	return b.open
}

// Task returns the open run's task of this id, or nil. It is valid until the next SetTask.
func (b *Builder) Task(id string) *evidence.Task {
	if i, known := b.index[id]; known {
		return &b.open.Tasks[i]
	}
	return nil
}

// SetTask adds a task to the open run, or replaces the one of its id. Past the budget it is only counted.
func (b *Builder) SetTask(at console.Place, task evidence.Task) {
	run := b.TaskRun(at)
	task.ID, task.Of, task.Does, task.Reason = console.Keep(task.ID), console.Keep(task.Of), console.Keep(task.Does), console.Keep(task.Reason)
	limit := console.DetailBytes
	if task.State.Successful() || task.State.LeftOut() {
		limit = console.PassedBytes
	}
	switch known := b.Task(task.ID); {
	case known != nil:
		*known = task
	case b.budget.Take(sizeOf(task), limit):
		b.index[task.ID], run.Tasks = len(run.Tasks), append(run.Tasks, task)
	case task.State != evidence.TaskUnknown:
		run.Count(task.State)
	}
}

// AddScope names a package that the open run was asked for. Past the budget, the scope is unknown.
func (b *Builder) AddScope(at console.Place, pkg string) {
	run := b.TaskRun(at)
	if run.Scope = append(run.Scope, console.Keep(pkg)); !b.budget.Take(len(pkg), console.PassedBytes) {
		run.Scope = nil
	}
}

func sizeOf(task evidence.Task) int { return 3 * len(task.ID) }

// EndTasks ends the open run at its last line, and counts its tasks. Those whose state is still
// unknown get the state rest. The run that it returns may be corrected until the next one ends.
func (b *Builder) EndTasks(at console.Place, rest evidence.TaskState) *evidence.TaskRun {
	run := b.TaskRun(at)
	run.Counted, run.Origin.Line = true, at.Number
	for i := range run.Tasks {
		if run.Tasks[i].State == evidence.TaskUnknown {
			run.Tasks[i].State = rest
		}
		run.Count(run.Tasks[i].State)
	}
	return b.keep()
}

// CutOffTasks ends the open run, if there is one, as one whose end the log does not show.
func (b *Builder) CutOffTasks() {
	if run := b.open; run != nil {
		run.Total, run.Successful, run.Cached = 0, 0, 0
		run.Faults = append(run.Faults, evidence.Fault{Kind: evidence.Incomplete, Detail: fmt.Sprintf("%s started and never printed its result", run.Runner)})
		b.keep()
	}
}

// DropTasks forgets the open run, which turned out to be none.
func (b *Builder) DropTasks() { b.open, b.index = nil, nil }

func (b *Builder) keep() *evidence.TaskRun {
	run := b.open
	if b.DropTasks(); b.quoted {
		return run
	}
	if n := len(b.ended); n > maxRuns {
		addUp(&b.ended[n-2], b.ended[n-1])
		b.ended = b.ended[:n-1]
	}
	b.ended = append(b.ended, *run)
	return &b.ended[len(b.ended)-1]
}

// addUp keeps a run's numbers and its verdict, without its names.
func addUp(sum *evidence.TaskRun, run evidence.TaskRun) {
	sum.Total, sum.Successful, sum.Cached = sum.Total+run.Total, sum.Successful+run.Successful, sum.Cached+run.Cached
	if sum.Complete() && !run.Complete() {
		sum.Faults = append(sum.Faults, evidence.Fault{Kind: evidence.Incomplete, Detail: "a later run did not succeed"})
	}
}

// TaskRuns returns the runs, once the stream has ended.
func (b *Builder) TaskRuns() []evidence.TaskRun {
	b.CutOffTasks()
	return b.ended
}
