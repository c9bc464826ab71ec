package repeats

import (
	"hash/maphash"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
)

// seed is random, so that no log can be written to collide.
var seed = maphash.MakeSeed()

// fingerprint covers all of a log's part but its positions, times and Repeats.
func fingerprint(set evidence.Set) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	write(&h, [...]int{len(set.Steps), len(set.Executions), len(set.TaskRuns), len(set.Problems)})
	for _, step := range set.Steps {
		step.Origin, step.Started = source(step.Origin), time.Time{}
		write(&h, step)
	}
	for _, problem := range set.Problems {
		problem.Origin = source(problem.Origin)
		write(&h, problem)
	}
	for i := range set.Executions {
		e := &set.Executions[i]
		write(&h, source(e.Origin))
		write(&h, e.Forms)
		write(&h, [...]string{string(e.Runner), e.Task, e.Package, e.Variant, e.Format, e.Dir})
		write(&h, [...]evidence.Counts{e.Counts, e.Subtests})
		write(&h, [...]bool{e.Uncounted, e.AllTests, e.AllFiles, e.Replayed, e.Filtered, e.RerunsFailures, e.NoTestFiles})
		writeAll(&h, e.Tests)
		writeAll(&h, e.PassedSubtests)
		writeAll(&h, e.Files)
		writeAll(&h, e.Shares)
		writeAll(&h, e.Skips)
		writeAll(&h, e.Faults)
	}
	for i := range set.TaskRuns {
		run := &set.TaskRuns[i]
		write(&h, source(run.Origin))
		write(&h, run.Forms)
		write(&h, [...]string{string(run.Runner), run.SummaryID, run.Commit})
		write(&h, run.Counted)
		write(&h, [...]int{run.Total, run.Successful, run.Cached})
		writeAll(&h, run.Targets)
		writeAll(&h, run.Scope)
		writeAll(&h, run.Tasks)
		writeAll(&h, run.Faults)
	}
	return h.Sum64()
}

func source(origin evidence.Origin) evidence.Origin {
	return evidence.Origin{Job: origin.Job, File: origin.File}
}

func write[T comparable](h *maphash.Hash, value T) { maphash.WriteComparable(h, value) }

func writeAll[T comparable](h *maphash.Hash, values []T) {
	write(h, len(values))
	for _, value := range values {
		write(h, value)
	}
}
