// Package testdiff says what a change does to each test, going by the source alone.
package testdiff

// Kind is what a change does to a test.
type Kind string

// The kinds of edit.
const (
	Untouched Kind = "untouched"
	Added     Kind = "added"
	Edited    Kind = "edited"
	// Moved is also for a test that is only renamed.
	Moved   Kind = "moved"
	Removed Kind = "removed"
)
