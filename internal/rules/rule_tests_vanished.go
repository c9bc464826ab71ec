package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var testsVanished = Rule{
	ID:    "tests-vanished",
	Level: report.Warn,
	When: "Tests that ran on the base commit are gone, by name where both runs give names and otherwise by count. " +
		"Tests that were renamed, moved or removed with their code do not count.",
	Harm:          "A deleted test, a stray `.only` or a narrower pattern makes a suite green by making it smaller.",
	Remedy:        "Bring the tests back, or say in the description why they went.",
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		findings := absentBase(c)
		for _, pair := range c.Reach.Comparisons() {
			if lost, items := c.Reach.Vanished(pair); lost > 0 {
				findings = append(findings, at(pair.Head.Runs[0].Origin, report.Finding{
					Subject: pair.Title, Items: items,
					Message: fmt.Sprintf("This run of %s lacks %s that base commit %s had.",
						report.Code(pair.Title), words.Count(lost, "test"), report.Code(report.ShortSHA(c.Base.SHA))),
					Fix: "Look for a deleted test, a `.only`, or a changed pattern or filter. If they went on purpose, say so in the description.",
				}))
			}
		}
		return findings
	},
}

func absentBase(c *Case) []report.Finding {
	if c.Base == nil || !c.KnowsChange() || len(c.Evidence.Executions) == 0 {
		return nil
	}
	finding := report.Finding{Level: report.Note, Subject: "base commit"}
	switch sha := report.Code(report.ShortSHA(c.Base.SHA)); {
	case c.Base.OverBudget:
		finding.Message = "Some jobs of base commit " + sha + " were not read, to save requests, so their tests were not compared."
		finding.Fix = "Nothing needs to be done."
	case len(c.Base.Evidence.Runs) == 0:
		finding.Message = "There is no run of base commit " + sha + ", so vanished and newly skipped tests cannot be told."
		finding.Fix = "Also run the test workflow on pushes to the base branch."
	case len(c.Base.Evidence.Executions) == 0 && len(c.Reach.Packages()) > 0:
		finding.Message = "The runs of base commit " + sha + " hold no test result to compare with."
		finding.Fix = "Nothing needs to be done."
	default:
		return nil
	}
	return []report.Finding{finding}
}
