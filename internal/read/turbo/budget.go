package turbo

import "github.com/greenproof/greenproof/internal/evidence"

// maxNames is how many task and package names are kept of one log.
const maxNames = 2 * maxTasks

// Budget bounds the memory of all the Logs of one file. The zero value is ready.
type Budget struct{ names int }

// trim drops the names from invocations past the budget. Their counts stay, and
// so does the verdict on each.
func (b *Budget) trim(set evidence.Set) evidence.Set {
	for i := range set.TaskRuns {
		run := &set.TaskRuns[i]
		if b.names += len(run.Tasks) + len(run.Scope); b.names <= maxNames {
			continue
		}
		wasComplete := run.Complete()
		if run.Tasks, run.Scope = nil, nil; run.Complete() && !wasComplete {
			addFault(run, evidence.Failure, "a task failed")
		}
	}
	return set
}
