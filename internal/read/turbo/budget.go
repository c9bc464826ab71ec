package turbo

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
)

const (
	// maxNames is how many task and package names are kept of one log.
	maxNames       = 2 * maxTasks
	maxInvocations = 50_000
)

// Budget bounds the memory of all the Logs of one file. The zero value is ready.
type Budget struct{ names, invocations int }

// Release gives back what results took that are no longer kept.
func (b *Budget) Release(set evidence.Set) {
	for _, run := range set.TaskRuns {
		b.names -= len(run.Tasks) + len(run.Scope)
	}
	if b.invocations <= maxInvocations {
		b.invocations -= len(set.TaskRuns)
	}
}

// trim drops the names from invocations past the budget. Their counts stay, and
// so does the verdict on each.
func (b *Budget) trim(set evidence.Set) evidence.Set {
	before := b.invocations
	if b.invocations += len(set.TaskRuns); b.invocations > maxInvocations && len(set.TaskRuns) > 0 {
		if before <= maxInvocations {
			set.Problems = append(set.Problems, evidence.Problem{
				Origin: set.TaskRuns[0].Origin, Kind: evidence.OverLimit,
				Detail: fmt.Sprintf("the log shows more than %d runs of turbo", maxInvocations),
			})
		}
		set.TaskRuns = nil
	}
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
