package rules

import (
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

var newlySkipped = Rule{
	ID:    "newly-skipped",
	Level: report.Block,
	When: "The change switches off a test that ran: by a skip on it, on its suite or in its helper, or by marking it as expected to fail. " +
		"A new skip that the change did not cause only warns.",
	Harm:          "A skip, or a switch that no longer reaches the job, turns tests off without turning anything red.",
	Remedy:        "Turn the tests back on. If they are off on purpose, a person accepts the finding, or the policy allows the skip with a reason.",
	PolicyKeys:    []string{"skips.allow", "accept.by"},
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		_, hasOwnLevel := c.LevelOf("newly-skipped")
		// One finding is enough for a test, unless the policy weighs this rule by itself.
		untold := list.Filter(c.Ledger.With(ledger.SwitchedOff), func(e ledger.Entry) bool { return hasOwnLevel || !isWrittenAndSkipped(e) })
		return givenUpFindings(c, "newly-skipped", untold, wordsOfLoss{
			sure: "This change switches off %s that ran before", doubted: "This change may switch off %s that ran before",
			fix: "Turn the tests back on, and make them pass.", check: "Check that some job still runs them: look for a new skip, or for a variable that no longer reaches the job.",
		})
	},
}
