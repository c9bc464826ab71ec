// Package tally gathers the tests of a report in bounded memory. It is what
// the readers of JUnit XML and of JSON reports have in common.
package tally

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// What one report may keep, in bytes. Passed tests lose their names first.
// Counts are never lost.
const (
	passedBudget = 24 << 20
	othersBudget = 16 << 20
	filesBudget  = 16 << 20

	testSize = 72
	fileSize = 192
	// longestStride is the most tests that the list grows by at once.
	longestStride = 1 << 18
	// maxFaults keeps a report with a fault in every suite from repeating itself.
	maxFaults = 10
)

// Budget is the memory that the tallies of one report have used.
type Budget struct{ passed, others, files int }

// Tally gathers one execution.
type Tally struct {
	// Tests may be revised in place until Execution is called.
	Tests []evidence.Test

	budget *Budget
	// unnamed counts the tests that are not in Tests.
	unnamed   evidence.Counts
	files     []evidence.TestFile
	fileIndex map[string]int
	// unplaced is set when a test has no entry in files.
	unplaced bool
	faults   []evidence.Fault
}

// New returns an empty tally that draws on budget.
func New(budget *Budget) *Tally {
	return &Tally{budget: budget}
}

// Add counts a test, and reports whether it also found room in Tests.
func (t *Tally) Add(test evidence.Test) bool {
	file := t.file(test.File)
	used, limit := &t.budget.others, othersBudget
	if test.Outcome == evidence.Passed && !test.Flaky {
		used, limit = &t.budget.passed, passedBudget
	} else if test.Outcome.Bad() {
		// A flood of skips leaves room for the failures.
		limit += othersBudget / 2
	}
	if *used >= limit {
		record(&t.unnamed, test)
		if file != nil {
			record(&file.Counts, test)
		}
		return false
	}
	*used += testSize + len(test.Name) + len(test.Message)
	if last := len(t.Tests) - 1; last < 0 || t.Tests[last].Suite != test.Suite || t.Tests[last].File != test.File {
		*used += len(test.Suite) + len(test.File)
	}
	if len(t.Tests) == cap(t.Tests) {
		// Long strides leave little garbage, and pages that are never written cost no memory.
		room := min(max(2, 16*len(t.Tests)), len(t.Tests)+longestStride)
		t.Tests = append(make([]evidence.Test, 0, room), t.Tests...)
	}
	t.Tests = append(t.Tests, test)
	return true
}

// AddUnnamed counts tests that the report declares but does not list.
func (t *Tally) AddUnnamed(counts evidence.Counts) {
	t.unnamed = t.unnamed.Plus(counts)
	t.unplaced = true
}

// AddFile notes a collected file, which may hold no test.
func (t *Tally) AddFile(path string, failed bool) {
	if file := t.file(path); file != nil && failed {
		file.Failed = true
	}
}

// AddFault notes something wrong with the execution as a whole.
func (t *Tally) AddFault(kind evidence.FaultKind, detail string) {
	known := slices.ContainsFunc(t.faults, func(f evidence.Fault) bool { return f.Kind == kind })
	if len(t.faults) < maxFaults || !known {
		t.faults = append(t.faults, evidence.Fault{Kind: kind, Detail: detail})
	}
}

// file returns the entry for path, or nil when there is none and no room for one.
func (t *Tally) file(path string) *evidence.TestFile {
	if last := len(t.files) - 1; last >= 0 && t.files[last].Path == path {
		return &t.files[last]
	}
	if i, ok := t.fileIndex[path]; ok {
		return &t.files[i]
	}
	if path == "" || t.budget.files >= filesBudget {
		t.unplaced = true
		return nil
	}
	if t.fileIndex == nil {
		t.fileIndex = map[string]int{}
	}
	t.budget.files += fileSize + len(path)
	t.fileIndex[path] = len(t.files)
	t.files = append(t.files, evidence.TestFile{Path: path})
	return &t.files[len(t.files)-1]
}

// Execution ends the tally. AllFiles says only that every test has a file: a
// reader clears it where its format leaves out files.
func (t *Tally) Execution() evidence.Execution {
	if len(t.Tests) < cap(t.Tests)/4 {
		t.Tests = slices.Clone(t.Tests)
	}
	run := evidence.Execution{Counts: t.unnamed, Tests: t.Tests, Faults: t.faults}
	for _, test := range t.Tests {
		record(&run.Counts, test)
		if file := t.file(test.File); file != nil {
			record(&file.Counts, test)
		}
	}
	for i := range t.files {
		file := &t.files[i]
		file.Failed = file.Failed || file.Counts.Failed+file.Counts.Errors > 0
	}
	run.Files, run.AllFiles, run.AllTests = t.files, !t.unplaced, t.unnamed == evidence.Counts{}
	return run
}

func record(counts *evidence.Counts, test evidence.Test) {
	counts.Record(test.Outcome)
	if test.Flaky {
		counts.Flaky++
	}
}

// Partial marks an execution whose report broke off. It reports false when
// nothing was read that is worth keeping.
func Partial(run evidence.Execution) (evidence.Execution, bool) {
	worthKeeping := run.Counts.Total() > 0 || run.Failed()
	run.AllTests, run.AllFiles, run.NoTestFiles = false, false, false
	run.Faults = append(run.Faults, evidence.Fault{Kind: evidence.Incomplete, Detail: "its report could not be read to the end"})
	return run, worthKeeping
}
