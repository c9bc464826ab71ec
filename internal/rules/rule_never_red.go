package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var neverRed = Rule{
	ID:            "never-red",
	Level:         report.Warn,
	When:          "Neither a receipt of `greenproof prove` nor an earlier commit of the pull request shows the oracle failing.",
	Harm:          "A test that passes without the change proves nothing about it.",
	Remedy:        "Run `greenproof prove` in CI and upload its receipt, or push the test first and let CI fail before you push the fix.",
	PolicyKeys:    []string{"template.applies", "template.fields"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		// An oracle that did not pass has a finding of its own. One red oracle is proof enough.
		oracles := list.Filter(c.Proof.PresentOracles(), func(o proof.Oracle) bool {
			outcome := c.Proof.RunOf(o).Outcome
			return outcome == proof.Passed || outcome == proof.Unknown
		})
		if len(oracles) == 0 || slices.ContainsFunc(oracles, func(o proof.Oracle) bool { _, ok := c.Proof.RedOf(o); return ok }) {
			return nil
		}
		finding := report.Finding{
			Subject: oracles[0].Written,
			Message: fmt.Sprintf("Nothing shows that the oracle %s fails without this change.%s", report.Code(oracles[0].Written), whyNeverRed(c, oracles[0])),
			Fix: fmt.Sprintf("Run %s in CI and upload its receipt, or push the test alone first and let CI fail.",
				report.Code("greenproof prove -- "+firstTestCommand(c))),
		}
		annotate(oracles[0], &finding)
		return []report.Finding{finding}
	},
}

// whyNeverRed tells of the nearest thing to a proof, as a sentence after a space.
func whyNeverRed(c *Case, o proof.Oracle) string {
	for _, receipt := range c.Evidence.Receipts {
		switch proof := receipt.Proof; {
		case proof == nil:
		case proof.Result == evidence.NeverRed:
			return fmt.Sprintf(" %s passes on the base code too.", report.Code(shell.Quote(receipt.Argv)))
		case proof.Result == evidence.Inconclusive:
			return fmt.Sprintf(" The proof was inconclusive: %s.", report.Code(proof.Cause))
		default:
			return " The proof was red because of other tests."
		}
	}
	for _, commit := range c.Earlier {
		switch outcome := o.RunIn(commit.Evidence).Outcome; {
		case outcome == proof.Broken:
			return fmt.Sprintf(" On %s it only failed to load, which says nothing about behaviour.", report.ShortSHA(commit.SHA))
		case commit.OverBudget:
			return fmt.Sprintf(" Not every log of %s was read.", report.ShortSHA(commit.SHA))
		}
	}
	return ""
}

func firstTestCommand(c *Case) string {
	for _, step := range c.Evidence.Steps {
		if tests := purpose.Parse(step.Script, step.Shell).Tests(); len(tests) > 0 {
			return shell.Quote(tests[0].Program)
		}
	}
	return "COMMAND"
}
