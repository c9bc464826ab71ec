package rules

import "github.com/greenproof/greenproof/internal/evidence"

// Case is the facts as the rules see them. Its Evidence is without what the
// policy ignores, and without the failures that a retry repaired.
type Case struct {
	Facts
	// Pending is set while a run that matters has not ended. Logs may be unread then.
	Pending bool
	// Retries are the failures that a later run in the same job repaired.
	Retries []Retry
	// Skips are the skipped groups that no other execution ran.
	Skips []Skip
}

// Retry is a failure that passed when it was tried again.
type Retry struct {
	Origin evidence.Origin
	// Names are the tests or tasks that failed at first, where they are known.
	Names []string
}

// Skip is a group of tests that nothing ran.
type Skip struct {
	evidence.SkipGroup
	// Name is the group's path in the repository or, failing that, its suite,
	// package or task.
	Name string
	// Execution is the first one that skipped the group.
	Execution *evidence.Execution
	// Tests are the group's tests, where the evidence names them.
	Tests []evidence.Test
}

// NewCase prepares facts for judging.
func NewCase(facts Facts) *Case { return &Case{Facts: facts} }
