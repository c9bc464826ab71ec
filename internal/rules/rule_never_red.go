package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/proof"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var neverRed = Rule{
	ID:    "never-red",
	Level: report.Warn,
	When: "The oracle was not seen to fail without the change, and there is a reason to think that it would not: `greenproof prove` did not " +
		"turn it red, or the change leaves it alone and it passed on the base commit. If the policy gives this rule a level, no reason is needed.",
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
		why, doubted := whyNeverRed(c, oracles)
		if !doubted && !asksForAll(c, "never-red") {
			return nil
		}
		finding := report.Finding{
			Subject: oracles[0].Written, Fix: RedAdvice(c),
			Message: fmt.Sprintf("Nothing shows that the oracle %s fails without this change.%s", report.Code(oracles[0].Written), why),
		}
		if doubted {
			finding.Fix = "Name a test that fails without the change, or write one. " + finding.Fix
		}
		annotate(oracles[0], &finding)
		return []report.Finding{finding}
	},
}

// RedAdvice says how to show that the oracle fails without the change.
func RedAdvice(c *Case) string {
	prove := report.Code("greenproof prove -- " + firstTestCommand(c))
	if c.Subject == analysis.WorkTree {
		return "Run " + prove + "."
	}
	return "Run " + prove + " in CI and upload its receipt, or push the test alone first and let CI fail."
}

// whyNeverRed tells of the nearest thing to a proof, as a sentence after a space. doubted is set
// when that speaks against the oracles, or a proof was tried and came to nothing.
func whyNeverRed(c *Case, oracles []proof.Oracle) (why string, doubted bool) {
	for _, receipt := range c.Evidence.Receipts {
		switch proof := receipt.Proof; {
		case proof == nil:
		case proof.Result == evidence.NeverRed:
			return fmt.Sprintf(" %s passes on the base code too.", report.Code(shell.Quote(receipt.Argv))), true
		case proof.Result == evidence.Inconclusive:
			return fmt.Sprintf(" The proof was inconclusive: %s.", report.Code(proof.Cause)), true
		default:
			return " The proof was red because of other tests.", true
		}
	}
	if list.All(oracles, c.Proof.PassedUnchanged) {
		return fmt.Sprintf(" The change leaves it alone, and it passed on base commit %s.", report.Code(report.ShortSHA(c.Base.SHA))), true
	}
	for _, commit := range c.Earlier {
		switch outcome := oracles[0].RunIn(commit.Evidence).Outcome; {
		case outcome == proof.Broken:
			return fmt.Sprintf(" On %s it only failed to load, which says nothing about behaviour.", report.ShortSHA(commit.SHA)), false
		case commit.OverBudget:
			return fmt.Sprintf(" Not every log of %s was read.", report.ShortSHA(commit.SHA)), false
		}
	}
	return "", false
}

func firstTestCommand(c *Case) string {
	for _, step := range c.Evidence.Steps {
		if tests := purpose.Parse(step.Script, step.Shell).Tests(); len(tests) > 0 {
			return shell.Quote(tests[0].Program)
		}
	}
	return "COMMAND"
}
