package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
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
		oracles := list.Filter(c.presentOracles(), func(o Oracle) bool {
			fate := c.oracleRun(o).fate
			return fate == fatePassed || fate == fateUnknown
		})
		if len(oracles) == 0 || slices.ContainsFunc(oracles, func(o Oracle) bool { _, ok := c.redProof(o); return ok }) {
			return nil
		}
		finding := report.Finding{
			Subject: oracles[0].Written,
			Message: fmt.Sprintf("Nothing shows that the oracle %s fails without this change.%s", report.Code(oracles[0].Written), c.whyNeverRed(oracles[0])),
			Fix: fmt.Sprintf("Run %s in CI and upload its receipt, or push the test alone first and let CI fail.",
				report.Code("greenproof prove -- "+c.firstTestCommand())),
		}
		oracles[0].annotate(&finding)
		return []report.Finding{finding}
	},
}

// redRun is evidence that something failed before the change.
type redRun struct {
	phrase string
	origin evidence.Origin
}

// redProof finds the oracle failing without the change.
func (c *Case) redProof(o Oracle) (redRun, bool) {
	for _, receipt := range c.Evidence.Receipts {
		if proof := receipt.Proof; proof != nil && proof.Result == evidence.Proven && o.failedIn(receipt) {
			return redRun{"failed on the code of " + shortSHA(proof.Base) + " under `greenproof prove`", receipt.Origin}, true
		}
	}
	for _, commit := range c.Earlier {
		if run := o.runIn(commit.Evidence); run.fate == fateFailed {
			return redRun{"failed on " + shortSHA(commit.SHA), run.origin}, true
		}
	}
	return redRun{}, false
}

// failedIn reports whether the red half of a proof was the oracle's doing.
func (o Oracle) failedIn(receipt evidence.Receipt) bool {
	if len(receipt.Proof.RedTests) == 0 {
		return slices.ContainsFunc(receipt.Argv, func(arg string) bool {
			file, _, _ := strings.Cut(strings.TrimPrefix(arg, "./"), "::")
			return evidence.SameFile(file, o.Path)
		})
	}
	red := &evidence.Execution{Dir: "."}
	ran := purpose.FromArgv(receipt.Argv)
	for _, runner := range catalog.All.Runners {
		started := o.Folder && ran.Has(func(c purpose.Command) bool { return c.Runner() == runner.Name })
		if runner.Unit == tool.ByFolder && (started || runner.Language == catalog.LanguageOf(o.Path)) {
			red.Runner = runner.Name
		}
	}
	return slices.ContainsFunc(receipt.Proof.RedTests, func(test evidence.Test) bool { return o.includes(red, test) })
}

// whyNeverRed tells of the nearest thing to a proof, as a sentence after a space.
func (c *Case) whyNeverRed(o Oracle) string {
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
		switch fate := o.runIn(commit.Evidence).fate; {
		case fate == fateBroken:
			return fmt.Sprintf(" On %s it only failed to load, which says nothing about behaviour.", shortSHA(commit.SHA))
		case commit.OverBudget:
			return fmt.Sprintf(" Not every log of %s was read.", shortSHA(commit.SHA))
		}
	}
	return ""
}

func (c *Case) firstTestCommand() string {
	for _, step := range c.Evidence.Steps {
		if tests := purpose.Parse(step.Script, step.Shell).Tests(); len(tests) > 0 {
			return shell.Quote(tests[0].Program)
		}
	}
	return "COMMAND"
}

// redOnCI finds the run behind "Reproduced on CI": the oracle or the pinned script failing there.
func (c *Case) redOnCI() (redRun, bool) {
	for _, oracle := range c.presentOracles() {
		if red, ok := c.redProof(oracle); ok {
			return redRun{"the oracle " + red.phrase, red.origin}, true
		}
	}
	if c.Pin == nil || c.Pin.Presence != Present {
		return redRun{}, false
	}
	for _, commit := range c.Earlier {
		if run := scriptRunIn(commit.Evidence, c.Pin.Script); run.fate == scriptFailed {
			return redRun{"the pinned script failed on " + shortSHA(commit.SHA), run.origin}, true
		}
	}
	return redRun{}, false
}
