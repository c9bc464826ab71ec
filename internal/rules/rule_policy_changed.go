package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

var policyChanged = Rule{
	ID:     "policy-changed",
	Level:  report.Warn,
	When:   "The change edits the policy, the gate's workflow or a workflow that the verdict rests on, or removes a workflow.",
	Harm:   "A pull request runs its own copy of a workflow, so it can weaken the tests that judge it.",
	Remedy: "Have a maintainer read that part of the diff. A policy takes effect only once it is on the base branch.",
	check: func(c *Case) []report.Finding {
		if c.Change == nil {
			return nil
		}
		var findings []report.Finding
		for _, file := range c.Change.Files {
			before := cmp.Or(file.OldPath, file.Path)
			finding := report.Finding{Subject: before, Fix: "Have a maintainer read this part of the diff."}
			if file.Status != change.Removed {
				finding.Path = file.Path
			}
			switch policyPath := cmp.Or(c.PolicyPath, policy.DefaultPath); {
			case before == policyPath || file.Path == policyPath:
				finding.Message = fmt.Sprintf("The change edits the policy, %s. This verdict follows the base branch's.", report.Code(policyPath))
			case path.Dir(before) != ".github/workflows":
				continue
			case file.Status == change.Removed:
				finding.Message = fmt.Sprintf("The change removes the workflow %s.", report.Code(before))
			case verdictRestsOn(c, file):
				finding.Message = fmt.Sprintf("The change edits %s, which this verdict rests on.", report.Code(file.Path))
			default:
				continue
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

// verdictRestsOn also covers a workflow that ran on the base commit, since an
// edit to its triggers can keep it from running here.
func verdictRestsOn(c *Case, file change.File) bool {
	runs := c.Evidence.Runs
	if c.Base != nil {
		runs = slices.Concat(runs, c.Base.Evidence.Runs)
	}
	return strings.Contains(file.Path+file.Patch, "greenproof") || slices.ContainsFunc(runs, func(run evidence.Run) bool {
		// An edit can be the very reason that a workflow now runs no tests.
		return run.Workflow == file.Path || run.Workflow == file.OldPath
	})
}
