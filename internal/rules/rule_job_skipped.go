package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var jobSkipped = Rule{
	ID:    "job-skipped",
	Level: report.Warn,
	When: "A job that the policy does not require was skipped, or a step that is named like a test step. " +
		"A job for other work, such as publishing, and one that the base commit skipped too, are notes, unless the policy gives this rule a level.",
	Harm:          "GitHub counts a skipped job as passed, so its tests can be absent from a green run.",
	Remedy:        "Check the job's `if` and `needs`. Require it in the policy if it must run, or ignore it if it holds no tests.",
	PolicyKeys:    []string{"jobs.require", "jobs.ignore"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		// A workflow that listens to two events often runs each job for only one.
		ran := map[string]bool{}
		for _, run := range c.Evidence.Runs {
			for _, job := range run.Jobs {
				ran[run.Workflow+"\n"+job.Ref.Name] = ran[run.Workflow+"\n"+job.Ref.Name] || job.State != evidence.StateSkipped
			}
		}
		var findings []report.Finding
		mayLower := !asksForAll(c, "job-skipped")
		for _, run := range c.Evidence.Runs {
			var names, usual []string
			for _, job := range run.Jobs {
				switch name := job.Ref.Name; {
				case ran[run.Workflow+"\n"+name] || c.RequiresJob(job):
					names = append(names, skippedTestSteps(c, job)...)
				case mayLower && (job.RunsNoTests || run.RunsNoTests || c.Before.SkippedJob(run.Workflow, name)):
					usual = append(usual, name)
				default:
					names = append(names, name)
				}
			}
			if len(names) > 0 {
				findings = append(findings, skippedJobs(run, names))
			}
			if len(usual) > 0 {
				findings = append(findings, asNote(skippedJobs(run, usual)))
			}
		}
		return findings
	},
}

func skippedJobs(run evidence.Run, names []string) report.Finding {
	slices.Sort(names)
	return report.Finding{
		Subject: names[0], URL: run.URL, Where: fmt.Sprintf("run %d", run.ID),
		Message: fmt.Sprintf("%s skipped %s.", report.Code(run.Title()), report.CodeList(names, 8)),
		Fix:     "Check the `if` and `needs` conditions. A job without tests can go under `jobs.ignore` in the policy.",
	}
}

// skippedTestSteps names the test steps that a green job left out while running no other tests.
func skippedTestSteps(c *Case, job evidence.Job) []string {
	if job.State != evidence.StateSucceeded || len(c.Evidence.ExecutionsOf(job.Ref)) > 0 {
		return nil
	}
	var names []string
	for _, step := range job.Steps {
		if step.State == evidence.StateSkipped && catalog.NamesTests(step.Name) && !c.Policy.Steps.Ignore.Matches(step.Name) {
			names = append(names, job.Ref.Name+" > "+step.Name)
		}
	}
	return names
}
