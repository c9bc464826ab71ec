// Package repeats keeps a log that tells the same thing thousands of times as
// small as one that tells it once.
package repeats

import (
	"cmp"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Verbatim is how many steps and results a List keeps before it looks for repeats.
const Verbatim = 500

// List gathers the parts of a log, such as its steps, in order. The zero value is ready.
type List struct {
	first  evidence.Set
	latest map[uint64]part
	added  int
}

type part struct {
	evidence.Set
	position int
}

// Add appends a part. If it differs from an earlier one only in where and when
// it was printed, it takes that one's place and count, and the earlier one is
// returned. The later one stays because a pass repairs only the failures before it.
// The list owns the part from then on.
func (l *List) Add(set evidence.Set) (replaced evidence.Set) {
	if l.first.Size() < Verbatim || set.Size() == 0 {
		l.first.Take(set)
		return evidence.Set{}
	}
	if l.latest == nil {
		l.latest = map[uint64]part{}
	}
	key := fingerprint(set)
	replaced = l.latest[key].Set
	for i, earlier := range replaced.Executions {
		set.Executions[i].Repeats += earlier.Repeats + 1
	}
	for i, earlier := range replaced.TaskRuns {
		set.TaskRuns[i].Repeats += earlier.Repeats + 1
	}
	l.added++
	l.latest[key] = part{set, l.added}
	return replaced
}

// Close returns all that is kept.
func (l *List) Close() evidence.Set {
	if len(l.latest) == 0 {
		return l.first
	}
	executions := 0
	for _, p := range l.latest {
		executions += len(p.Executions)
	}
	l.first.Executions = slices.Grow(l.first.Executions, executions)
	for _, p := range slices.SortedFunc(maps.Values(l.latest), func(a, b part) int { return cmp.Compare(a.position, b.position) }) {
		l.first.Add(p.Set)
	}
	l.latest = nil
	return l.first
}

// Fold does to executions what a List would do to each as a part, in place.
func Fold(executions []evidence.Execution) []evidence.Execution {
	if len(executions) <= Verbatim {
		return executions
	}
	latest := map[uint64]int{}
	for i := Verbatim; i < len(executions); i++ {
		key := fingerprint(evidence.Set{Executions: executions[i : i+1]})
		if earlier, ok := latest[key]; ok {
			executions[i].Repeats += executions[earlier].Repeats + 1
		}
		latest[key] = i
	}
	kept := executions[:Verbatim]
	for _, i := range slices.Sorted(maps.Values(latest)) {
		kept = append(kept, executions[i])
	}
	clear(executions[len(kept):])
	return kept
}
