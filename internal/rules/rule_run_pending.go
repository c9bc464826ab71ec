package rules

import (
	"fmt"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

var runPending = Rule{
	ID:    "run-pending",
	Level: report.Note,
	When: "A run is queued, running, awaiting approval or not yet registered. The verdict is pending, whatever level " +
		"the policy gives this rule. A waiting workflow that plainly runs no tests only warns. A run whose end would not " +
		"start the gate again blocks, once the gate has waited for it in vain.",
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
			if slices.Contains(c.Unheard, run.ID) {
				finding.Level, finding.Pending = report.Block, false
				finding.Message += " Nothing will start the gate when its tests end, and the gate cannot wait longer."
				finding.Fix = fmt.Sprintf("Name %s under `workflow_run` in the gate's workflow on the default branch, "+
					"and let none of its jobs wait for all checks. For this commit, wait for the tests and %s", report.Code(run.Name), recheckAdvice)
			}
			findings = append(findings, unlessIrrelevant(c, run, finding))
		}
		if c.Pending && !waiting {
			findings = append(findings, unregistered(c)...)
		}
		return findings
	},
}

func unregistered(c *Case) []report.Finding {
	finding := report.Finding{
		Subject: report.ShortSHA(c.SHA), Pending: true,
		Message: fmt.Sprintf("No test run has registered for commit %s yet.", report.Code(report.ShortSHA(c.SHA))),
		Fix:     "Wait for one with `greenproof check --wait 10m`. A pull request with a merge conflict starts none.",
	}
	awaited := c.AbsentWith(analysis.Possible, analysis.Due)
	if len(awaited) == 0 {
		return []report.Finding{finding}
	}
	return list.Map(awaited, func(w analysis.AbsentWorkflow) report.Finding {
		finding.Subject, finding.Fix = path.Base(w.Path), "Wait for it with `greenproof check --wait 10m`."
		finding.Message = fmt.Sprintf("No run of %s has registered yet.", report.Code(finding.Subject))
		if w.Cause != "" {
			finding.Message += fmt.Sprintf(" It may never start: %s.", w.Cause)
		}
		return finding
	})
}
