package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// RunFacts is what the workflow files say of the runs that a commit lacks.
type RunFacts struct {
	// Absent holds the workflows that may run tests and have no run that counts.
	Absent []AbsentWorkflow
	// TriggersKnown is set when no test run can start besides those of Absent.
	TriggersKnown bool
	// Unheard holds the ids of unfinished runs whose end will not start the gate
	// again, once the gate has waited for as long as it can.
	Unheard []int64
}

// AbsentWorkflow is a workflow without a run that counts.
type AbsentWorkflow struct {
	Path, Name string
	Outlook    Outlook
	// Cause is a clause that says what keeps it from starting, if that is known.
	Cause string
}

// Outlook is what a workflow's triggers say of its run.
type Outlook uint8

// The outlooks.
const (
	// LeftOut will not start.
	LeftOut Outlook = iota
	// LeftOutByPaths will not start, since its path filter takes none of the changed files.
	LeftOutByPaths
	// Possible may start, and is worth a short wait.
	Possible
	// Due must start.
	Due
)

// AbsentWith returns the absent workflows that have one of these outlooks.
func (f *RunFacts) AbsentWith(outlooks ...Outlook) []AbsentWorkflow {
	return list.Filter(f.Absent, func(w AbsentWorkflow) bool { return slices.Contains(outlooks, w.Outlook) })
}
