package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var noEvidence = Rule{
	ID:    "no-evidence",
	Level: report.Block,
	When: "No test result is found, or a test step shows none that greenproof can read. A build or lint task is not a test. It " +
		"only warns when the change touches no package that has tests, or when other tests did leave results and nothing tells of a failure. " +
		"It is then a note if path filters that the change leaves alone kept the tests from starting, or the step was as silent on the base commit.",
	Harm: "A green job proves only that its commands exited 0, not that a test runner started.",
	Remedy: "Run the tests in CI with their output in the log. For a runner that greenproof cannot read, " +
		"upload its JUnit XML as an artifact, or describe its summary line under `runners` in the policy.",
	PolicyKeys:    []string{"exempt", "runners", "steps.ignore"},
	needsWholeRun: true,
	ofIntentIf:    onlyPathsKeptTestsOut,
	check: func(c *Case) []report.Finding {
		switch {
		case c.Exempt():
			return nil
		case c.TestsRan():
			return slices.Concat(uncounted(c), silentTasks(c), tasksWithoutCounts(c))
		case c.RunnersStarted() || failureBlocks(c):
			return uncounted(c)
		default:
			return []report.Finding{absentEvidence(c)}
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

const (
	uploadAdvice = "Have the runner write JUnit XML, and upload it with `actions/upload-artifact`."
	teachAdvice  = "describe its summary line under `runners` in the policy"
)

// silenceAdvice says how to get results from a test step that shows none.
func silenceAdvice(c *Case, s analysis.Silence) string {
	runner := catalog.Runner(s.Command.Runner())
	upload := uploadAdvice
	switch c.Subject {
	case analysis.WorkTree:
		upload = "Have the runner write JUnit XML."
	case analysis.Files:
		upload = "Pass the runner's whole output, or its JUnit XML."
	default:
		upload = cmp.Or(s.Command.Known.Upload, upload)
	}
	isTaught := slices.ContainsFunc(c.Policy.Runners, func(r policy.Runner) bool { return r.Name == string(s.Command.Runner()) })
	switch {
	case len(s.Command.Filters) > 0:
		return fmt.Sprintf("Let its output reach the log: %s keeps it out. Or upload a JUnit report as an artifact.", report.Code(s.Command.Filters[0]))
	case s.Step.Masked:
		return "Store the secret on one line, or in base64: GitHub masks each line of a secret by itself. Otherwise: " + upload
	case isTaught:
		return "Check that it ran to its end, and that its `summary` under `runners` in the policy matches what it prints. " +
			"Try that with `greenproof read --policy`."
	case len(runner.Logs) > 0:
		return upload
	default:
		return upload + " Or " + teachAdvice + "."
	}
}

// silent is the finding on a silence. The message goes on with its consequence.
func silent(c *Case, s analysis.Silence, consequence string) report.Finding {
	finding := report.Finding{
		Subject: s.Title, Fix: silenceAdvice(c, s),
		Message: fmt.Sprintf("%s printed no test result that greenproof can read, %s.", report.Code(s.Title), consequence),
	}
	if s.Step.Masked {
		finding.Message += " A secret turned the braces or brackets of its log into `***`, which may be why."
	}
	if s.FailureLine != "" {
		finding.Message += fmt.Sprintf(" It seems to have failed: it printed %s, and no exit code says otherwise.", report.Code(s.FailureLine))
		finding.Fix = "Fix the failure. " + finding.Fix
	}
	return at(s.Step.Origin, finding)
}

func absentEvidence(c *Case) report.Finding {
	silences := c.Silences()
	if i := slices.IndexFunc(silences, func(s analysis.Silence) bool { return s.FailureLine != "" }); i >= 0 {
		return silent(c, silences[i], "and no report was found")
	} else if len(silences) > 0 && silences[0].Step.Origin.Step > 0 {
		return unlessNothingToTest(c, silent(c, silences[0], "and no report was found"))
	}
	finding := report.Finding{Subject: "tests"}
	switch {
	case c.Subject == analysis.Files && len(c.Evidence.Coverage) > 0 && len(c.Evidence.Steps) == 0:
		finding.Message = "The files hold coverage and no test result. Coverage tells which lines ran, not whether the tests passed."
		finding.Fix = "Pass the runner's output or its JUnit XML too."
	case c.Subject == analysis.Files:
		finding.Message = "The files hold no result of a test runner that greenproof can read."
		finding.Fix = "Pass the runner's whole output, or its JUnit XML. For a runner of your own, " + teachAdvice + ", and pass that with `--policy`."
	case c.Subject == analysis.WorkTree:
		finding.Message = "No receipt of this working tree holds a test result that greenproof can read."
		finding.Fix = "Run the tests through `greenproof run -- COMMAND`."
		if len(c.Evidence.Receipts) > 0 {
			finding.Fix += " If they did run, have the runner write JUnit XML, or " + teachAdvice + "."
		}
	case len(c.Evidence.Runs) == 0:
		finding.Message = fmt.Sprintf("No workflow ran for commit %s.", report.Code(report.ShortSHA(c.SHA)))
		finding.Fix = "Check the test workflow's triggers and path filters, and that the pull request has no merge conflict. " +
			"Paths that need no tests belong under `exempt` in the policy."
	default:
		finding.Message = fmt.Sprintf("The logs and artifacts of %s for commit %s hold no test result that greenproof can read.",
			words.Count(len(c.Evidence.Runs), "run"), report.Code(report.ShortSHA(c.SHA)))
		finding.Fix = absenceAdvice(c)
		finding.URL = c.Evidence.Runs[0].URL
	}
	if causes := absenceCauses(c); causes != "" && c.Subject == analysis.Commit {
		finding.Message += " " + causes
		finding.Fix = "Start the tests for this change, or list paths that need no tests under `exempt` in the policy."
		if c.Reach.TouchesNoTestedPackage() && c.Before.FiltersLeftTestsOut() && !asksForAll(c, "no-evidence") {
			finding.Message = causes + " The change touches no package that has tests."
			return asNote(finding)
		}
	}
	return unlessNothingToTest(c, finding)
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
	return "Run the tests in a workflow. If they did run, have the runner write JUnit XML and upload it with " +
		"`actions/upload-artifact`, or " + teachAdvice + "."
}

// unlessNothingToTest lowers a finding about absent tests when the change needs none.
func unlessNothingToTest(c *Case, finding report.Finding) report.Finding {
	if c.Subject != analysis.WorkTree && c.Reach.TouchesNoTestedPackage() {
		finding.Level = report.Warn
		finding.Message += " The change touches no package that has tests, so this does not block."
	}
	return finding
}

// uncounted names the tests that left no result, beside others that did.
func uncounted(c *Case) []report.Finding {
	var findings []report.Finding
	blocks := func(f report.Finding) bool { return f.Level == "" }
	for _, s := range c.Silences() {
		finding := silent(c, s, "so its tests are not counted")
		if s.FailureLine == "" {
			finding.Level = report.Warn
		}
		// The legs of a matrix share their steps.
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Subject == finding.Subject && blocks(f) == blocks(finding) }) {
			if !blocks(finding) && !asksForAll(c, "no-evidence") && c.Before.HadSilence(s) {
				finding = asNote(finding)
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// silentTasks warns when test tasks are all that shows that tests ran.
func silentTasks(c *Case) []report.Finding {
	if slices.ContainsFunc(c.Evidence.Executions, evidence.Execution.Ran) {
		return nil
	}
	run := c.Evidence.TaskRuns[max(0, slices.IndexFunc(c.Evidence.TaskRuns, c.AskedForTests))]
	fix := "Upload the runner's JUnit XML with `actions/upload-artifact`."
	if output := analysis.TaskRunner(run).Output; output != "" {
		fix = output + ", or upload the runner's JUnit XML with `actions/upload-artifact`."
	}
	return []report.Finding{at(run.Origin, report.Finding{
		Level: report.Warn, Subject: "tests", Fix: fix + " For a runner of your own, " + teachAdvice + ".",
		Message: "The test tasks succeeded, but no runner's summary is in the log, so the tests and their skips are not counted.",
	})}
}

// tasksWithoutCounts tells how to get the numbers from a build tool that prints none when green.
func tasksWithoutCounts(c *Case) []report.Finding {
	tasks := list.Filter(c.Evidence.Executions, func(e evidence.Execution) bool {
		builder := catalog.Runner(e.Runner).Tasks
		return e.Uncounted && e.Clean() && !e.Replayed && builder != nil && builder.Output != ""
	})
	if len(tasks) == 0 {
		return nil
	}
	titles := slices.Compact(slices.Sorted(slices.Values(list.Map(tasks, evidence.Execution.Title))))
	return []report.Finding{at(tasks[0].Origin, report.Finding{
		Level: report.Note, Subject: "counts",
		Message: fmt.Sprintf("%s ran tests, but %s does not print how many, or whether any was skipped.", report.CodeList(titles, 3), tasks[0].Runner),
		Fix:     catalog.Runner(tasks[0].Runner).Tasks.Output + ", or upload the runner's JUnit XML with `actions/upload-artifact`.",
	})}
}
