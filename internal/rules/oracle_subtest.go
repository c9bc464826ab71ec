package rules

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

// runOfSubtest judges a subtest that the execution does not name. Of Go's and
// node's subtests it names those that failed or were skipped, so the parent
// stands for one that the source shows to exist.
func (o Oracle) runOfSubtest(e *evidence.Execution) (oracleRun, bool) {
	parent, ok := o.parentIn(e)
	switch name := report.Code(parent.Name); {
	case !ok:
		return oracleRun{}, false
	case parent.Outcome == evidence.Skipped:
		return oracleRun{fate: fateSkipped, reason: parent.Message}, true
	case parent.Outcome != evidence.Passed:
		return oracleRun{fate: fateFailed}, true
	case e.Runner == evidence.NodeTest || o.CaseInSource:
		return oracleRun{fate: fatePassed}, true
	case e.Subtests.Passed == 0:
		return oracleRun{fate: fateNotRun, because: name + " passed without such a subtest"}, true
	default:
		return oracleRun{fate: fateUnknown, because: name + " passed, but its file does not spell out a subtest of this name"}, true
	}
}

// parentIn returns the execution's result for the test that holds the oracle as a subtest.
func (o Oracle) parentIn(e *evidence.Execution) (evidence.Test, bool) {
	i := slices.IndexFunc(e.Tests, func(test evidence.Test) bool {
		switch {
		case !o.Named:
			return false
		case e.Runner == evidence.GoTest:
			return o.Case != "" && test.FullName() == o.Tests[0].Name
		default:
			return e.Runner == evidence.NodeTest && e.Subtests.Passed > 0 && slices.Contains(o.Tests[0].Suites, test.Name)
		}
	})
	if i < 0 {
		return evidence.Test{}, false
	}
	return e.Tests[i], true
}
