package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var nothingRan = Rule{
	ID:    "nothing-ran",
	Level: report.Block,
	When: "The runners started, but no test executed. It only warns for an empty report or package among others " +
		"that ran tests, and when the change touches no package that has tests.",
	Harm:          "A filter that matches nothing, `--collect-only`, `--passWithNoTests` and a wholly skipped suite all exit 0.",
	Remedy:        "Correct the filter or path, or set the switch that the tests are skipped without.",
	PolicyKeys:    []string{"exempt"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		switch {
		case c.Exempt() || !c.runnersStarted():
			return nil
		case c.testsRan():
			return emptyAmongOthers(c)
		case c.failureBlocks():
			return nil
		default:
			return []report.Finding{c.unlessNothingToTest(noTestExecuted(c))}
		}
	},
}

// runnersStarted reports whether a test runner started, or a task runner was asked for tests.
func (c *Case) runnersStarted() bool {
	return len(c.Evidence.Executions) > 0 || slices.ContainsFunc(c.Evidence.TaskRuns, func(run evidence.TaskRun) bool {
		return slices.ContainsFunc(run.Targets, isTestTarget) || len(run.Targets) == 0 && run.Counted && run.Total == 0
	})
}

func noTestExecuted(c *Case) report.Finding {
	if len(c.Evidence.Executions) == 0 {
		return at(c.Evidence.TaskRuns[0].Origin, report.Finding{
			Subject: "tasks",
			Message: "The task runner started, but ran no test task.",
			Fix:     "Check its filter, and that the packages have a test script: " + catalog.Runner(c.Evidence.TaskRuns[0].Runner).Tasks.Plan + ".",
		})
	}
	var sum evidence.Counts
	for _, execution := range c.Evidence.Executions {
		sum = sum.Plus(execution.Counts)
	}
	first := c.Evidence.Executions[0]
	finding := report.Finding{
		Subject: executionTitle(first),
		Message: "The test runner started, but no test executed.",
		Fix:     "Check the paths, filters and flags of the test command.",
	}
	if sum.Skipped > 0 {
		finding.Message = fmt.Sprintf("The test runner started, but skipped %s and executed none.", words.Count(sum.Skipped, "test"))
		finding.Fix = "Check the test command's filters, and set the switch that the tests are skipped without."
	}
	return at(first.Origin, finding)
}

func emptyAmongOthers(c *Case) []report.Finding {
	var names []string
	var first evidence.Origin
	note := func(origin evidence.Origin, name string) {
		if len(names) == 0 {
			first = origin
		}
		names = append(names, name)
	}
	for _, e := range c.Evidence.Executions {
		// A wholly skipped execution is named by tests-skipped.
		if !e.Ran() && e.Clean() && !e.NoTestFiles && e.Counts.Skipped == 0 {
			if e.Forms.Has(evidence.FromLog) || e.Origin.File == "" {
				note(e.Origin, executionTitle(e))
			} else {
				note(e.Origin, e.Origin.File)
			}
		}
	}
	for _, run := range c.Evidence.TaskRuns {
		if run.Counted && run.Total == 0 && slices.ContainsFunc(run.Targets, isTestTarget) {
			note(run.Origin, string(run.Runner))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return []report.Finding{at(first, report.Finding{
		Level: report.Warn, Subject: names[0],
		Message: fmt.Sprintf("Other tests ran, but %s executed none.", codeList(names, 5)),
		Fix:     "Check its paths and filters, if it should have tests.",
	})}
}
