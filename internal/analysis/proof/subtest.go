package proof

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// runOfSubtest judges a subtest that neither failed nor was skipped. Where the
// names of passed subtests were not kept, the parent stands for one that the
// source shows to exist.
func (o Oracle) runOfSubtest(e *evidence.Execution) (Run, bool) {
	parent, ok := o.parentIn(e)
	switch name := report.Code(parent.Name); {
	case !ok:
		return Run{}, false
	case parent.Outcome == evidence.Skipped:
		return Run{Outcome: Skipped, reason: parent.Message}, true
	case slices.ContainsFunc(e.PassedSubtests, o.startsSubtest):
		return Run{Outcome: Passed}, true
	case parent.Outcome != evidence.Passed && e.Subtests.Failed > 0:
		return Run{Outcome: Unknown, because: name + " failed in other subtests"}, true
	case parent.Outcome != evidence.Passed:
		return Run{Outcome: Failed}, true
	case len(e.PassedSubtests) == e.Subtests.Passed && (e.Subtests.Passed > 0 || !o.CaseInSource):
		return Run{Outcome: NotRun, because: name + " passed without such a subtest"}, true
	case catalog.Runner(e.Runner).Subtests == tool.Nested || o.CaseInSource:
		return Run{Outcome: Passed}, true
	default:
		return Run{Outcome: Unknown, because: name + " passed, but its file does not spell out a subtest of this name"}, true
	}
}

// startsSubtest reports whether the oracle is this subtest's name or, as -run takes it, the start of it.
func (o Oracle) startsSubtest(name string) bool {
	return strings.HasPrefix(name, strings.NewReplacer(" ", "_", "^", "", "$", "", "*", "").Replace(o.Case))
}

// parentIn returns the execution's result for the test that holds the oracle as a subtest.
func (o Oracle) parentIn(e *evidence.Execution) (evidence.Test, bool) {
	i := slices.IndexFunc(e.Tests, func(test evidence.Test) bool {
		switch subtests := catalog.Runner(e.Runner).Subtests; {
		case !o.Named:
			return false
		case subtests == tool.Slashed:
			return o.Case != "" && test.FullName() == o.Tests[0].Name
		default:
			return subtests == tool.Nested && e.Subtests.Passed > 0 && slices.Contains(o.Tests[0].Suites, test.Name)
		}
	})
	if i < 0 {
		return evidence.Test{}, false
	}
	return e.Tests[i], true
}
