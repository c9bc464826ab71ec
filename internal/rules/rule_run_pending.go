package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

var runPending = Rule{
	ID:    "run-pending",
	Level: report.Note,
	When: "A run is queued, running, awaiting approval or not yet registered. The verdict is pending, whatever level " +
		"the policy gives this rule. A waiting workflow that plainly runs no tests only warns.",
	Harm:       "A check that answers before CI has finished answers for tests that have not run.",
	Remedy:     "Wait, or approve the run.",
	PolicyKeys: []string{"workflows.ignore"},
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		waiting := false
		for _, run := range c.Evidence.Runs {
			if !run.State.Pending() {
				continue
			}
			finding := report.Finding{
				Subject: run.Title(), URL: run.URL, Where: fmt.Sprintf("run %d", run.ID), Pending: c.Matters(run),
				Message: fmt.Sprintf("The run of %s is %s.", report.Code(run.Title()), run.State),
				Fix:     fmt.Sprintf("Wait for it with `gh run watch %d`.", run.ID),
			}
			if run.State == evidence.StateAwaitingApproval {
				finding.Fix = "Someone with write access must approve the run."
			}
			waiting = waiting || finding.Pending
			findings = append(findings, unlessIrrelevant(c, run, finding))
		}
		if c.Pending && !waiting {
			findings = append(findings, report.Finding{
				Subject: report.ShortSHA(c.SHA), Pending: true,
				Message: fmt.Sprintf("No test run has registered for commit %s yet.", report.Code(report.ShortSHA(c.SHA))),
				Fix:     "Wait for one with `greenproof check --wait 10m`. A pull request with a merge conflict starts none.",
			})
		}
		return findings
	},
}
