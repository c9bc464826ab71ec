package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

var runMissing = Rule{
	ID:            "run-missing",
	Level:         report.Block,
	When:          "A workflow, job or step that the policy requires is absent or was skipped.",
	Harm:          "GitHub counts a skipped job as passed, and a workflow that never starts leaves nothing to fail.",
	Remedy:        "Check the workflow's triggers, path filters and `if` conditions, or correct the name in the policy.",
	PolicyKeys:    []string{"workflows.require", "jobs.require", "steps.require", "exempt"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		if c.Subject != analysis.Commit || c.Exempt() {
			return nil
		}
		var workflows, jobs, steps []candidate
		for _, run := range c.Evidence.Runs {
			workflows = append(workflows, candidate{policy.WorkflowNames(run.Workflow, run.Name), run.State, run.URL})
			for _, job := range run.Jobs {
				jobs = append(jobs, candidate{policy.JobNames(job.Ref.Name), job.State, job.URL})
				for _, step := range job.Steps {
					steps = append(steps, candidate{[]string{step.Name}, step.State, job.URL})
				}
			}
		}
		findings := missing("workflow", c.Policy.Workflows.Require, workflows)
		findings = append(findings, missing("job", c.Policy.Jobs.Require, jobs)...)
		return append(findings, missing("step", c.Policy.Steps.Require, steps)...)
	},
}

// candidate is a workflow, job or step that may meet a requirement.
type candidate struct {
	names []string
	state evidence.State
	url   string
}

func missing(kind string, required policy.NameGlobs, candidates []candidate) []report.Finding {
	var findings []report.Finding
	for _, glob := range required {
		// What ran once, for either event, is not missing.
		ran := map[string]bool{}
		matches := list.Filter(candidates, func(c candidate) bool { return glob.Matches(c.names...) })
		for _, match := range matches {
			ran[match.names[0]] = ran[match.names[0]] || match.state != evidence.StateSkipped
		}
		finding := report.Finding{
			Subject: string(glob),
			Message: fmt.Sprintf("The policy requires the %s %s, but none ran for this commit.", kind, report.Code(string(glob))),
			Fix:     fmt.Sprintf("Check its triggers and conditions, or correct `%ss.require` on the base branch.", kind),
		}
		skipped := list.Filter(matches, func(c candidate) bool { return !ran[c.names[0]] })
		if len(skipped) > 0 {
			finding.URL = skipped[0].url
			finding.Message = fmt.Sprintf("The policy requires the %s %s, but it was skipped.", kind, report.Code(skipped[0].names[0]))
		}
		if len(matches) == 0 || len(skipped) > 0 {
			findings = append(findings, finding)
		}
	}
	return findings
}
