package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/inherited"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

var policyChanged = Rule{
	ID:    "policy-changed",
	Level: report.Warn,
	When: "The change edits the policy, the gate's workflow or a workflow that the verdict rests on, or removes a workflow. " +
		"New versions of actions, and edits to a workflow that runs no tests, are a note, unless the policy gives this rule a level.",
	Harm:   "A pull request runs its own copy of a workflow, so it can weaken the tests that judge it.",
	Remedy: "Have a maintainer read that part of the diff. A policy takes effect only once it is on the base branch.",
	check: func(c *Case) []report.Finding {
		if c.Change == nil {
			return nil
		}
		var findings []report.Finding
		var harmless []string
		for _, file := range c.Change.Files {
			before := cmp.Or(file.OldPath, file.Path)
			finding := report.Finding{Subject: before, Fix: "Have a maintainer read this part of the diff."}
			if file.Status != change.Removed {
				finding.Path = file.Path
			}
			switch policyPath := cmp.Or(c.PolicyPath, policy.DefaultPath); {
			case before == policyPath || file.Path == policyPath:
				finding.Message = fmt.Sprintf("The change edits the policy, %s. This verdict follows the base branch's.", report.Code(policyPath))
			case !change.InWorkflows(before):
				continue
			case file.Status != change.Removed && !verdictRestsOn(c, file):
				continue
			case leavesTestsAlone(c, file) && !asksForAll(c, "policy-changed"):
				harmless = append(harmless, before)
				continue
			case file.Status == change.Removed:
				finding.Message = fmt.Sprintf("The change removes the workflow %s.", report.Code(before))
			default:
				finding.Message = fmt.Sprintf("The change edits %s, which this verdict rests on.", report.Code(file.Path))
			}
			findings = append(findings, finding)
		}
		if len(harmless) > 0 {
			findings = append(findings, asNote(report.Finding{
				Subject: harmless[0], Fix: "Nothing needs to be done.",
				Message: fmt.Sprintf("The change to %s only sets versions of actions, or is to a workflow without tests.", report.CodeList(harmless, 3)),
			}))
		}
		return findings
	},
}

// leavesTestsAlone reports whether the edit of a workflow has no bearing on which tests run, or on the gate.
func leavesTestsAlone(c *Case, file change.File) bool {
	required := slices.ContainsFunc(c.Evidence.Runs, func(run evidence.Run) bool { return run.Workflow == file.Path && c.Matters(run) })
	idle := slices.Contains(c.IdleWorkflows, file.Path) && !required && !mentionsGate(file)
	return idle || inherited.OnlyBumpsActions(file)
}

func mentionsGate(file change.File) bool { return strings.Contains(file.Path+file.Patch, "greenproof") }

// verdictRestsOn also covers a workflow that ran on the base commit, since an
// edit to its triggers can keep it from running here.
func verdictRestsOn(c *Case, file change.File) bool {
	runs := c.Evidence.Runs
	if c.Base != nil {
		runs = slices.Concat(runs, c.Base.Evidence.Runs)
	}
	return mentionsGate(file) || slices.ContainsFunc(runs, func(run evidence.Run) bool {
		// An edit can be the very reason that a workflow now runs no tests.
		return run.Workflow == file.Path || run.Workflow == file.OldPath
	})
}
