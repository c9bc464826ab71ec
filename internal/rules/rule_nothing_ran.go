package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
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
		run := c.Evidence.TaskRuns[slices.IndexFunc(c.Evidence.TaskRuns, c.AskedForTests)]
		return at(run.Origin, report.Finding{
			Subject: "tasks",
			Message: "The task runner started, but ran no test task." + whySkipped(skippedTestTasks(run)),
			Fix:     cmp.Or(analysis.TaskRunner(run).Empty, "Check which tasks the command asks for, and their conditions."),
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
	var skipped []evidence.Task
	fix := "Check its paths and filters, if it should have tests."
	succeeded := succeededTasks(c)
	for _, run := range c.Evidence.TaskRuns {
		if run.Counted && run.Total == 0 && len(run.Tasks) == 0 && slices.ContainsFunc(run.Targets, analysis.IsTestTarget) {
			note(run.Origin, string(run.Runner))
		}
		for _, task := range skippedTestTasks(run) {
			if !succeeded[task.ID] {
				note(run.Origin, task.ID)
				skipped, fix = append(skipped, task), cmp.Or(analysis.TaskRunner(run).Empty, fix)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return []report.Finding{at(first, report.Finding{
		Level: report.Warn, Subject: names[0],
		Message: fmt.Sprintf("Other tests ran, but %s executed none.", report.CodeList(names, 5)) + whySkipped(skipped),
		Fix:     fix,
	})}
}

// skippedTestTasks returns the tasks that were passed over on purpose, and might have run tests.
func skippedTestTasks(run evidence.TaskRun) []evidence.Task {
	return list.Filter(run.Tasks, func(task evidence.Task) bool {
		return task.State == evidence.TaskSkipped && (task.Role == evidence.RoleMayTest || analysis.IsTestTask(task))
	})
}

// succeededTasks holds the tasks that some job ran, as each leg of a matrix skips those of the others.
func succeededTasks(c *Case) map[string]bool {
	succeeded := map[string]bool{}
	for _, run := range c.Evidence.TaskRuns {
		for _, task := range run.Tasks {
			succeeded[task.ID] = succeeded[task.ID] || task.State.Successful()
		}
	}
	return succeeded
}

// whySkipped is a further sentence with the first reason that is known, or "".
func whySkipped(tasks []evidence.Task) string {
	for _, task := range tasks {
		if task.Reason != "" {
			return fmt.Sprintf(" %s was skipped: %s.", report.Code(task.ID), report.Code(task.Reason))
		}
	}
	return ""
}
