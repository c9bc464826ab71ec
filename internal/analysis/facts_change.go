package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
)

// ChangeFacts is what the repository's files say about the change.
type ChangeFacts struct {
	// Workspace holds the packages after the change.
	Workspace workspace.Workspace
	// Sources holds, by path, the test files that changed, that may hold a skip, or that the change may leave out.
	Sources map[string]*TestSource
	// Removals are the tests that the change takes away.
	Removals []testdiff.Edit
	Settings Settings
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
	// Edits has an entry for each of Tests, unless the change bears on none of them.
	Edits []testdiff.Edit
	// Covers holds the source files that it is named after or imports, and whose code changed.
	Covers []string
}

// EditOf says what the change does to one of Tests.
func (s *TestSource) EditOf(test int) testdiff.Edit {
	if test < len(s.Edits) {
		return s.Edits[test]
	}
	return testdiff.Edit{Kind: testdiff.Untouched, After: testdiff.Site{Test: s.Tests[test]}}
}

// IsWritten reports whether the change adds or edits the test.
func (s *TestSource) IsWritten(test testsource.Test) bool {
	return slices.ContainsFunc(s.Edits, func(edit testdiff.Edit) bool {
		return edit.IsWritten() && edit.After.Span == test.Span && edit.After.Name == test.Name
	})
}

// Settings is what the repository's workflows, scripts and settings say about which tests run.
type Settings struct {
	// Changed is of the files that the change edits.
	Changed selection.Revision
	// Selectors is of those, and of the others that were worth reading. Texts holds each file by its path.
	Selectors []selection.Selector
	Texts     map[string]string
	// Whole is set when every workflow was read.
	Whole bool
}
