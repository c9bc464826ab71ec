package rules

import (
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/report"
)

var testsVanished = Rule{
	ID:    "tests-vanished",
	Level: report.Block,
	When: "A test is gone while the code that it tested stays: it is deleted, renamed so that no runner collects it, or left out by " +
		"an ignore list, a narrower filter or `.only`. Tests that were moved, renamed, rewritten or removed with their code do not count. " +
		"A difference in counts alone only warns.",
	Harm:          "The quickest way to a green suite is to take out the test that is red.",
	Remedy:        "Bring the tests back. If they went on purpose, a person accepts the finding.",
	PolicyKeys:    []string{"skips.allow", "accept.by"},
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		return append(givenUpFindings(c, "tests-vanished", c.Ledger.With(ledger.Lost), wordsOfLoss{
			sure: "This change loses %s while the code under test stays", doubted: "This change may lose %s",
			fix: "Bring the tests back, and make them pass.", check: "Check that what they tested is gone or tested elsewhere. If it is not, bring them back.",
		}), absentBase(c)...)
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
		finding.Message = "There is no run of base commit " + sha + ", so lost and newly skipped tests are told from the diff alone."
		finding.Fix = "Also run the test workflow on pushes to the base branch."
	case len(c.Base.Evidence.Executions) == 0 && len(c.Reach.Packages()) > 0:
		finding.Message = "The runs of base commit " + sha + " hold no test result to compare with."
		finding.Fix = "Nothing needs to be done."
	default:
		return nil
	}
	return []report.Finding{finding}
}
