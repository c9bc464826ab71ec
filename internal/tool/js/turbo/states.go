package turbo

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// settle gives each named task its state. turbo prints no line when a task
// succeeds or is stopped, so those are worked out from the footer's numbers,
// and stay unknown where the numbers allow more than one answer.
func (r *invocation) settle() {
	var named, open []*task
	failedAt := 0
	for _, t := range r.tasks {
		if t.label == "" {
			continue
		}
		named = append(named, t)
		switch {
		case slices.Contains(r.failed, t.ID):
			t.State = evidence.TaskFailed
			if failedAt == 0 || t.last < failedAt {
				failedAt = t.last
			}
		case t.State != evidence.TaskCached:
			open = append(open, t)
		}
	}
	if r.Counted {
		unfinished := r.Total - r.Successful - len(r.failed)
		deduce(open, unfinished, failedAt, len(named) == r.Total)
	}
	for _, t := range named {
		r.Tasks = append(r.Tasks, t.Task)
	}
	for _, id := range r.failed {
		if !slices.ContainsFunc(named, func(t *task) bool { return t.ID == id }) {
			r.Tasks = append(r.Tasks, evidence.Task{ID: id, State: evidence.TaskFailed})
		}
	}
}

// deduce finds the unfinished ones among the open tasks, by the strongest sign first.
func deduce(open []*task, unfinished, failedAt int, allNamed bool) {
	signs := []func(*task) bool{
		// Package managers echo the script, so silence means that it never began.
		func(t *task) bool { return !t.printed && t.opened > failedAt },
		func(t *task) bool { return !t.printed },
		func(t *task) bool { return t.aborted || slices.ContainsFunc(t.results.Executions, isCutOff) },
		func(t *task) bool { return allNamed && len(t.results.Executions) == 0 },
		func(*task) bool { return allNamed },
	}
	for _, shows := range signs {
		suspects := slices.DeleteFunc(slices.Clone(open), func(t *task) bool { return !shows(t) })
		if len(suspects) > unfinished {
			break
		}
		for _, t := range suspects {
			if t.State = evidence.TaskNeverStarted; t.printed {
				t.State = evidence.TaskInterrupted
			}
		}
		unfinished -= len(suspects)
		open = slices.DeleteFunc(open, shows)
	}
	for _, t := range open {
		if unfinished <= 0 {
			t.State = evidence.TaskSucceeded
		}
	}
}

func isCutOff(e evidence.Execution) bool { return e.HasFault(evidence.Incomplete) }
