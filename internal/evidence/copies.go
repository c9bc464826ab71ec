package evidence

import (
	"cmp"
	"slices"
)

// AddCopies adds what a saved log showed, leaving out the results that s holds
// already. Either side may lack its start, as after "| tee log | tail".
func (s *Set) AddCopies(saved Set) {
	var fresh Set
	for _, e := range saved.Executions {
		if !absorb(s.Executions, e, func(Execution) bool { return true }) {
			fresh.Executions = append(fresh.Executions, e)
		}
	}
	for _, run := range saved.TaskRuns {
		if i := slices.IndexFunc(s.TaskRuns, run.sameInvocation); i >= 0 {
			s.TaskRuns[i] = s.TaskRuns[i].merge(run)
		} else {
			fresh.TaskRuns = append(fresh.TaskRuns, run)
		}
	}
	s.Add(fresh)
}

// dropSavedCopies leaves out the executions of a saved log that a job's log or
// a receipt of the same run shows too.
func dropSavedCopies(s Set) Set {
	var kept, saved []Execution
	for _, e := range s.Executions {
		if e.Forms == FromLog && recordOf(e.Origin, e.Forms) == savedLog {
			saved = append(saved, e)
		} else {
			kept = append(kept, e)
		}
	}
	originals := len(kept)
	slices.SortStableFunc(kept, func(a, b Execution) int { return a.Origin.Compare(b.Origin) })
	slices.SortStableFunc(saved, func(a, b Execution) int { return a.Origin.Compare(b.Origin) })
	for _, e := range saved {
		printedInRun := func(original Execution) bool {
			return original.Origin.Job.Run == e.Origin.Job.Run && recordOf(original.Origin, original.Forms) < savedLog
		}
		if !absorb(kept[:originals], e, printedInRun) {
			kept = append(kept, e)
		}
	}
	s.Executions = kept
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

func recordOf(origin Origin, forms Form) record {
	switch {
	case forms.Has(FromReceipt):
		return receiptRecord
	case !forms.Has(FromLog):
		return reportRecord
	case origin.File == "", origin.Step > 0 && origin.Job.Run == 0:
		return jobLog
	default:
		return savedLog
	}
}

// absorb reports whether e repeats one of originals, which then gains its detail.
func absorb(originals []Execution, e Execution, eligible func(Execution) bool) bool {
	for i := range originals {
		if original := &originals[i]; eligible(*original) && original.sameSource(e) && original.sameResult(e) {
			if len(e.Tests)+len(e.Files)+len(e.Skips) > len(original.Tests)+len(original.Files)+len(original.Skips) {
				original.Tests, original.AllTests, original.Skips = e.Tests, e.AllTests, e.Skips
				original.Files, original.AllFiles = e.Files, e.AllFiles
			}
			original.Dir, original.Package = cmp.Or(original.Dir, e.Dir), cmp.Or(original.Package, e.Package)
			return true
		}
	}
	return false
}

// sameSource reports whether nothing shows that the two ran different tests.
func (e Execution) sameSource(other Execution) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	if e.Runner != other.Runner || !agree(e.Package, other.Package) || !agree(e.Task, other.Task) {
		return false
	}
	return len(e.Files) == 0 || len(other.Files) == 0 || slices.ContainsFunc(e.Files, func(file TestFile) bool {
		return file.Path == other.Files[0].Path
	})
}

// sameResult reports whether other has the same numbers and tells nothing worse.
func (e Execution) sameResult(other Execution) bool {
	return e.Counts == other.Counts && e.Uncounted == other.Uncounted &&
		(e.Failed() || !other.Failed()) && (e.HasFault(Incomplete) || !other.HasFault(Incomplete))
}
