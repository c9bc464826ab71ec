package join

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// AddCopies adds what a saved log showed, leaving out the results that s holds
// already. Either side may lack its start, as after "| tee log | tail".
func AddCopies(s *evidence.Set, saved evidence.Set) {
	fresh := evidence.Set{Coverage: saved.Coverage}
	for _, e := range saved.Executions {
		if i := indexOf(s.Executions, isCopy(&e)); i >= 0 {
			absorb(&s.Executions[i], &e)
		} else {
			fresh.Executions = append(fresh.Executions, e)
		}
	}
	for _, run := range saved.TaskRuns {
		if i := slices.IndexFunc(s.TaskRuns, func(known evidence.TaskRun) bool { return sameInvocation(run, known) }); i >= 0 {
			s.TaskRuns[i] = mergeRuns(s.TaskRuns[i], run)
		} else {
			fresh.TaskRuns = append(fresh.TaskRuns, run)
		}
	}
	s.Add(fresh)
}

// WithoutReplay leaves out the results at the end that show earlier ones again,
// each at most this many times. Equal results that others follow are runs of their own.
func WithoutReplay(executions []evidence.Execution, times int) []evidence.Execution {
	copies := make([]int, len(executions))
	end := len(executions)
	for ; end > 0 && copies[end-1] == 0; end-- {
		last, original := &executions[end-1], 0
		for original < end-1 && (copies[original] == times || !isCopy(last)(&executions[original])) {
			original++
		}
		if original >= end-1 {
			break
		}
		copies[original]++
		absorb(&executions[original], last)
	}
	return executions[:end]
}

// indexOf is slices.IndexFunc without a copy of each item.
func indexOf[T any](items []T, match func(*T) bool) int {
	for i := range items {
		if match(&items[i]) {
			return i
		}
	}
	return -1
}

// dropSavedCopies leaves out the executions of a saved log that a job's log or
// a receipt of the same run shows too. Each of those stands for one copy, so
// that a matrix leg known only by its saved log stays apart from an equal leg.
func dropSavedCopies(s evidence.Set) evidence.Set {
	isSaved := func(e *evidence.Execution) bool {
		return e.Forms == evidence.FromLog && recordOf(e.Origin, e.Forms) == savedLog
	}
	if indexOf(s.Executions, isSaved) < 0 {
		return s
	}
	type result struct {
		run    int64
		runner evidence.Runner
		counts evidence.Counts
	}
	resultOf := func(e *evidence.Execution) result { return result{e.Origin.Job.Run, e.Runner, e.Counts} }
	all := sorted(s.Executions, func(a, b evidence.Execution) int { return a.Origin.Compare(b.Origin) })
	unmatched := map[result][]*evidence.Execution{}
	for i := range all {
		if e := &all[i]; recordOf(e.Origin, e.Forms) < savedLog {
			unmatched[resultOf(e)] = append(unmatched[resultOf(e)], e)
		}
	}
	copies := make([]bool, len(all))
	for i := range all {
		e := &all[i]
		if !isSaved(e) {
			continue
		}
		originals := unmatched[resultOf(e)]
		if at := slices.IndexFunc(originals, isCopy(e)); at >= 0 {
			absorb(originals[at], e)
			copy(originals[1:], originals[:at])
			unmatched[resultOf(e)], copies[i] = originals[1:], true
		}
	}
	s.Executions = all[:0]
	for i := range all {
		if !copies[i] {
			s.Executions = append(s.Executions, all[i])
		}
	}
	return s
}

// record ranks the things that can tell of one run, the most direct first.
type record uint8

const (
	jobLog record = iota
	receiptRecord
	savedLog
	reportRecord
)

func recordOf(origin evidence.Origin, forms evidence.Form) record {
	switch {
	case forms.Has(evidence.FromReceipt):
		return receiptRecord
	case !forms.Has(evidence.FromLog):
		return reportRecord
	case origin.File == "", origin.Step > 0 && origin.Job.Run == 0:
		return jobLog
	default:
		return savedLog
	}
}

func isCopy(e *evidence.Execution) func(original *evidence.Execution) bool {
	return func(original *evidence.Execution) bool {
		return sameSource(original, e) && sameResult(original, e) && !namesOtherTests(original, e)
	}
}

// namesOtherTests reports whether both list all of their tests, and b's first is not among a's.
func namesOtherTests(a, b *evidence.Execution) bool {
	if !a.AllTests || !b.AllTests || len(b.Tests) == 0 {
		return false
	}
	return !slices.ContainsFunc(a.Tests, func(test evidence.Test) bool { return test.Name == b.Tests[0].Name })
}

// absorb takes the detail that only a copy has.
func absorb(e, other *evidence.Execution) {
	if len(other.Tests)+len(other.Files)+len(other.Skips) > len(e.Tests)+len(e.Files)+len(e.Skips) {
		e.Tests, e.AllTests, e.Skips = other.Tests, other.AllTests, other.Skips
		e.Files, e.AllFiles = other.Files, other.AllFiles
	}
	e.Dir, e.Package, e.Shares = cmp.Or(e.Dir, other.Dir), cmp.Or(e.Package, other.Package), fuller(e.Shares, other.Shares)
}

// sameSource reports whether nothing shows that the two ran different tests.
func sameSource(e, other *evidence.Execution) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	if e.Runner != other.Runner || !agree(e.Package, other.Package) || !agree(e.Task, other.Task) || !agree(e.Variant, other.Variant) {
		return false
	}
	return len(e.Files) == 0 || len(other.Files) == 0 || slices.ContainsFunc(e.Files, func(file evidence.TestFile) bool {
		return file.Path == other.Files[0].Path
	})
}

// sameResult reports whether other has the same numbers and tells nothing worse.
func sameResult(e, other *evidence.Execution) bool {
	return e.Counts == other.Counts && e.Uncounted == other.Uncounted &&
		(e.Failed() || !other.Failed()) && (e.HasFault(evidence.Incomplete) || !other.HasFault(evidence.Incomplete))
}
