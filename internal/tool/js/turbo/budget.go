package turbo

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/output"
)

const (
	// maxNames is how many task and package names are kept of one log.
	maxNames       = 2 * maxTasks
	maxInvocations = 50_000
)

// splitter bounds the memory of all the invocations of one file.
type splitter struct {
	tools              output.Tools
	names, invocations int
}

// NewSplitter starts on a log.
func NewSplitter(tools output.Tools) output.Splitter { return &splitter{tools: tools} }

// Release gives back what results took that are no longer kept.
func (s *splitter) Release(set evidence.Set) {
	for _, run := range set.TaskRuns {
		if run.Runner != Name {
			continue
		}
		if s.names -= len(run.Tasks) + len(run.Scope); s.invocations <= maxInvocations {
			s.invocations--
		}
	}
}

// trim drops the names from invocations past the budget. Their counts stay, and
// so does the verdict on each.
func (s *splitter) trim(set evidence.Set) evidence.Set {
	before := s.invocations
	if s.invocations += len(set.TaskRuns); s.invocations > maxInvocations && len(set.TaskRuns) > 0 {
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
		if s.names += len(run.Tasks) + len(run.Scope); s.names <= maxNames {
			continue
		}
		wasComplete := run.Complete()
		if run.Tasks, run.Scope = nil, nil; run.Complete() && !wasComplete {
			addFault(run, evidence.Failure, "a task failed")
		}
	}
	return set
}
