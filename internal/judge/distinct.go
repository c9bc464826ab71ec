package judge

import (
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/distinct"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// describeDistinct follows describeEvidence: what is unknown of the totals is unknown here too.
func describeDistinct(c *rules.Case, r *report.Report) {
	silences := c.Silences()
	once, tests := distinct.Tests(c.Results), r.Tests
	tests.Passed.N, tests.Failed.N, tests.Errors.N, tests.Skipped.N = once.Passed, once.Failed, once.Errors, once.Skipped
	tests.XFailed.N, tests.XPassed.N, tests.Todo.N = once.XFailed, once.XPassed, once.Todo
	tests.Deselected.N, tests.Flaky.N = once.Deselected, once.Flaky
	tests.Partial = tests.Partial || tests.Passed.Known && len(silences) > 0
	r.Distinct = report.Distinct{Tasks: sumTasks(distinct.TaskRuns(c.Results)), Tests: tests}
	if c.Subject == analysis.WorkTree {
		// A working tree has no matrix legs to add up, only the same tests run again.
		r.Tests = tests
	}
	if i := slices.IndexFunc(c.Evidence.Executions, func(e evidence.Execution) bool { return e.Uncounted }); i >= 0 {
		r.Distinct.Advice = catalog.Runner(c.Evidence.Executions[i].Runner).Advice.Names
	} else if len(silences) > 0 {
		r.Distinct.Advice = "Upload a JUnit report from " + report.Code(silences[0].Title) + "."
	}
}
