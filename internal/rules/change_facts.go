package rules

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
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

	// records is made from Sources and the evidence on first use.
	records *sourceRecords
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

func (s *TestSource) isWritten(test testsource.Test) bool {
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

func describeChange(c *Case, r *report.Report) {
	if c.Pending {
		return
	}
	for _, changed := range c.changedPackages() {
		r.Packages = append(r.Packages, c.packageResult(changed.Package).row)
	}
}

// knowsChange reports whether there is a change to hold the evidence against.
func (c *Case) knowsChange() bool { return c.Subject != Files && c.Change != nil && !c.Exempt() }

// touchesNoTestedPackage reports whether the change is known to lie outside
// every package that has tests.
func (c *Case) touchesNoTestedPackage() bool {
	if !c.knowsChange() || c.Change.Truncated || len(c.Change.Files) == 0 {
		return false
	}
	weighed := c.toolWeighedChange()
	return !slices.ContainsFunc(c.Change.Paths(), func(file string) bool {
		harmless := c.Policy.Exempt.Matches(file) || slices.Contains(c.IdleWorkflows, file) || weighed && c.Workspace.IsSharedSetting(file)
		return !harmless && c.Workspace.MayAffectTests(file)
	})
}

// toolWeighedChange reports whether a tool has worked out for itself which tests the change reaches.
func (c *Case) toolWeighedChange() bool {
	return slices.ContainsFunc(c.Evidence.Steps, func(step evidence.Step) bool {
		return !step.Failed &&
			slices.ContainsFunc(c.commandsOf(step), func(command ranCommand) bool { return command.RunsTests() && command.AffectedOnly() })
	})
}

// skipCondition returns the switch in the source that skipped the group, or "".
func (c *Case) skipCondition(skip Skip) string {
	if len(c.Sources) == 0 {
		return ""
	}
	var texts []string
	for _, record := range c.sourceRecords().bySkip[identify(skip)] {
		for _, condition := range record.conditionsOf(skip) {
			if !slices.Contains(texts, condition.Text) {
				texts = append(texts, condition.Text)
			}
		}
	}
	return joinConditions(texts)
}
