package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/rulings"
	"github.com/greenproof/greenproof/internal/report"
)

var claimUnverified = Rule{
	ID:    "claim-unverified",
	Level: report.Warn,
	When: "The evidence cannot confirm a claim: a much lower count, a subset, a count over a filtered run, or a command that never ran. " +
		"Under `verify` it blocks when no receipt can be that of the claimed run. " +
		"Tests that the text admits were not run, and that nothing else ran, get a note.",
	Harm:          "The claim may be true of the author's machine, but nothing shows it.",
	Remedy:        "Quote the command and the numbers of a run that left evidence, or have CI run that command.",
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		if unrecorded := c.Claims.Doubted(rulings.Unrecorded); len(unrecorded) > 0 {
			finding := claimFinding(unrecorded, "does not confirm")
			finding.Level, finding.Fix = report.Block, "Run what is claimed, with no filter, through `greenproof run -- COMMAND`, or correct the text to say what really ran."
			findings = append(findings, finding)
		}
		if open := c.Claims.Doubted(rulings.Open); len(open) > 0 {
			finding := claimFinding(open, "does not confirm")
			finding.Fix = "Quote the command and the numbers of this commit's CI run, or have CI run what is claimed."
			if c.Subject == analysis.WorkTree {
				finding.Fix = "Run what is claimed through `greenproof run -- COMMAND`, or quote the recorded command and its numbers."
			}
			findings = append(findings, finding)
		}
		for _, admission := range c.Claims.With(report.Untested) {
			finding := report.Finding{
				Level: report.Note, Subject: admission.Text,
				Message: fmt.Sprintf("Untested: the text says %s, and %s.", report.Code(admission.Text), admission.Observed),
				Fix:     "Run these tests where they can run, or weigh the gap in review.",
			}
			if !admission.Explained {
				finding.Fix = "Say what stopped them, with the command and its error, so that somebody can run them."
			}
			findings = append(findings, finding)
		}
		return findings
	},
}
