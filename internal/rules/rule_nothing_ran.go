package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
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
		case c.Exempt() || !c.RunnersStarted():
			return nil
		case c.TestsRan():
			return emptyAmongOthers(c)
		case failureBlocks(c):
			return nil
		default:
			return []report.Finding{unlessNothingToTest(c, noTestExecuted(c))}
		}
	},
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
		Subject: first.Title(),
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
				note(e.Origin, e.Title())
			} else {
				note(e.Origin, e.Origin.File)
			}
		}
	}
	for _, run := range c.Evidence.TaskRuns {
		if run.Counted && run.Total == 0 && slices.ContainsFunc(run.Targets, analysis.IsTestTarget) {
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
		Message: fmt.Sprintf("Other tests ran, but %s executed none.", report.CodeList(names, 5)),
		Fix:     "Check its paths and filters, if it should have tests.",
	})}
}
