package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
)

// ChangeFacts is what the repository's files say about the change.
type ChangeFacts struct {
	// Workspace holds the packages after the change.
	Workspace workspace.Workspace
	// Sources holds, by path, the test files that changed or may hold a skip.
	Sources map[string]*TestSource
	// Departures are the tests that the change takes out of a file.
	Departures []Departure
	// IdleWorkflows are the changed workflows that run no tests, before or after.
	IdleWorkflows []string
}

// TestSource is a file of tests after the change.
type TestSource struct {
	testsource.File
	// Read is false when the file, or its version before the change, could not be read.
	Read bool
	// Status is empty for a file that the change leaves alone.
	Status change.Status
	// Written are the tests that the change adds or edits. A test that is only
	// renamed, moved or reformatted is not among them.
	Written []testsource.Test
	// Covers holds the source files that it is named after or imports, and whose code changed.
	Covers []string
}

// IsWritten reports whether the change adds or edits the test.
func (s *TestSource) IsWritten(test testsource.Test) bool {
	return slices.ContainsFunc(s.Written, func(written testsource.Test) bool { return written.Span == test.Span && written.Name == test.Name })
}

// Departure is a test that its file no longer holds under that name.
type Departure struct {
	// Path is where it was before the change.
	Path string
	Test testsource.Test
	// Explained is set when it was renamed or moved, or went with the code that it tested.
	Explained bool
}
