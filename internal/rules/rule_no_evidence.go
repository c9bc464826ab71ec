package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var noEvidence = Rule{
	ID:    "no-evidence",
	Level: report.Block,
	When: "No test execution is found. A build or lint task is not a test. It only warns when the change touches no " +
		"package that has tests, or when other tests did leave results.",
	Harm:          "A green job proves only that its commands exited 0, not that a test runner started.",
	Remedy:        "Run the tests in CI with their output in the log. For a runner that greenproof cannot read, upload its JUnit XML as an artifact.",
	PolicyKeys:    []string{"exempt"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		switch {
		case c.Exempt():
			return nil
		case c.TestsRan():
			return partlySilent(c)
		case c.RunnersStarted() || failureBlocks(c):
			return nil
		default:
			return []report.Finding{unlessNothingToTest(c, absentEvidence(c))}
		}
	},
}

// failureBlocks reports whether a failure both explains why no test ran, and
// blocks. One that only warns must not let a commit without tests pass.
func failureBlocks(c *Case) bool {
	return c.SomethingWentWrong() && slices.ContainsFunc([]Rule{testsFailed, testsIncomplete, tasksIncomplete}, func(rule Rule) bool {
		return slices.ContainsFunc(rule.Apply(c), func(f report.Finding) bool { return f.Level == report.Block })
	})
}

const uploadAdvice = "Have the runner write JUnit XML, and upload it with `actions/upload-artifact`."

// silenceAdvice says how to get results from a test step that shows none.
func silenceAdvice(c *Case, step evidence.Step) string {
	command := c.Script(step).Tests()[0]
	if len(command.Filters) > 0 {
		return fmt.Sprintf("Let its output reach the log: %s keeps it out. Or upload a JUnit report as an artifact.", report.Code(command.Filters[0]))
	}
	return cmp.Or(command.Known.Upload, uploadAdvice)
}

func absentEvidence(c *Case) report.Finding {
	if steps := c.SilentTestSteps(); len(steps) > 0 && c.Subject != analysis.WorkTree {
		return at(steps[0].Origin, report.Finding{
			Subject: steps[0].Title(), Fix: silenceAdvice(c, steps[0]),
			Message: fmt.Sprintf("%s printed no test result that greenproof can read, and no report was found.", report.Code(steps[0].Title())),
		})
	}
	finding := report.Finding{Subject: "tests"}
	switch {
	case c.Subject == analysis.Files:
		finding.Message = "The files hold no result of a test runner that greenproof can read."
		finding.Fix = "Pass the runner's whole output, or its JUnit XML."
	case c.Subject == analysis.WorkTree:
		finding.Message = "No receipt of this working tree shows a test running."
		finding.Fix = "Run the tests through `greenproof run -- COMMAND`."
	case len(c.Evidence.Runs) == 0:
		finding.Message = fmt.Sprintf("No workflow ran for commit %s.", report.Code(report.ShortSHA(c.SHA)))
		finding.Fix = "Check the test workflow's triggers and path filters, and that the pull request has no merge conflict. " +
			"Paths that need no tests belong under `exempt` in the policy."
	default:
		finding.Message = fmt.Sprintf("The logs and artifacts of %s for commit %s show no test running.",
			words.Count(len(c.Evidence.Runs), "run"), report.Code(report.ShortSHA(c.SHA)))
		finding.Fix = absenceAdvice(c)
		finding.URL = c.Evidence.Runs[0].URL
	}
	return finding
}

// absenceAdvice looks for the reason why runs that have ended show no test.
func absenceAdvice(c *Case) string {
	for _, problem := range c.Evidence.Problems {
		if problem.Kind == evidence.Unread && problem.Origin.Job.ID != 0 && problem.Origin.File == "" {
			return fmt.Sprintf("Job %s does not count: %s.", report.Code(problem.Origin.Job.Name), problem.Detail)
		}
	}
	if obstacle := obstacle(c); obstacle != "" {
		return obstacle
	}
	return "Run the tests in a workflow. If they did run, have the runner write JUnit XML, and upload it with `actions/upload-artifact`."
}

// unlessNothingToTest lowers a finding about absent tests when the change needs none.
func unlessNothingToTest(c *Case, finding report.Finding) report.Finding {
	if c.Subject != analysis.WorkTree && c.Reach.TouchesNoTestedPackage() {
		finding.Level = report.Warn
		finding.Message += " The change touches no package that has tests, so this does not block."
	}
	return finding
}

// partlySilent warns of tests that left no result, beside others that did.
func partlySilent(c *Case) []report.Finding {
	var findings []report.Finding
	for _, step := range c.SilentTestSteps() {
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Subject == step.Title() }) {
			findings = append(findings, at(step.Origin, report.Finding{
				Level: report.Warn, Subject: step.Title(), Fix: silenceAdvice(c, step),
				Message: fmt.Sprintf("%s printed no test result that greenproof can read, so its tests are not counted.", report.Code(step.Title())),
			}))
		}
	}
	if !slices.ContainsFunc(c.Evidence.Executions, evidence.Execution.Ran) {
		findings = append(findings, at(c.Evidence.TaskRuns[0].Origin, report.Finding{
			Level: report.Warn, Subject: "tests",
			Message: "The test tasks succeeded, but no runner's summary is in the log, so the tests and their skips are not counted.",
			Fix:     catalog.Runner(c.Evidence.TaskRuns[0].Runner).Tasks.Output + ", or upload the runner's JUnit XML with `actions/upload-artifact`.",
		}))
	}
	return findings
}
