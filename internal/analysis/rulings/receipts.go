package rulings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// lackOfReceipt returns a clause when the receipts of a working tree cannot be those of the run that the claim reports.
func (rs *Rulings) lackOfReceipt(claim claims.Claim, about subject) string {
	switch {
	case claim.Excuses && len(rs.Evidence.Steps) == 0:
		return "no run of this working tree was recorded"
	case !claim.Succeeds() || claim.OtherSuite || len(rs.Evidence.Executions) == 0:
		// Where nothing at all ran, other rules say so.
		return ""
	}
	if unrun := rs.leftOutBySelection(claim, about); len(unrun) > 0 {
		return fmt.Sprintf("the run was filtered (%s), and %s, which the change adds or edits, never ran", report.CodeList(rs.recorded(), 2), labels(unrun))
	}
	if rs.HasUnseenTests() {
		return ""
	}
	if runner := namedRunner(claim); runner != nil && len(rs.executionsLike(runner)) == 0 {
		return fmt.Sprintf("no run of %s was recorded; what ran is %s", report.Code(string(runner.Name)), report.CodeList(rs.recorded(), 3))
	}
	if size, counted := rs.recordedSize(); counted && claim.Passes() > size {
		return fmt.Sprintf("all recorded runs together have only %s", words.Count(size, "test"))
	}
	return ""
}

// recordedSize adds up the tests of every receipt.
func (rs *Rulings) recordedSize() (size int, counted bool) {
	_, all := tallyOf(rs.Evidence.Executions, "")
	return all.counts.Total(), !slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool {
		return e.Uncounted || catalog.Runner(e.Runner).CountsPrograms
	})
}

func (rs *Rulings) recorded() []string {
	return list.Map(list.Filter(rs.Evidence.Steps, rs.IsTestStep), func(step evidence.Step) string { return step.Script })
}

var everyTest = lazyre.New(`(?i)\b(?:all|every(?:thing)?|full|whole|entire|suite)\b`)

// leftOutBySelection returns the change's own tests that a claim speaks for, and that filtered runs did not reach.
func (rs *Rulings) leftOutBySelection(claim claims.Claim, about subject) []ledger.Entry {
	if meansWrittenTests(claim) {
		about = subject{whole: true, executions: rs.Evidence.Executions}
	}
	if !rs.onlySelections(about) {
		return nil
	}
	// A path may well hold a test whose name the output does not give. A flag that chooses tests must name it.
	byFlag := !slices.ContainsFunc(rs.recorded(), func(script string) bool {
		return !purpose.Parse(script, "").Has(func(c purpose.Command) bool { return tool.Args(c.Args).HasFlag(catalog.AnyFlags().Selecting) })
	})
	return list.Filter(rs.ledger.Written(), func(e ledger.Entry) bool {
		unnamed := !slices.ContainsFunc(rs.recorded(), func(script string) bool { return strings.Contains(script, e.Name) })
		unseen := e.Fate == ledger.Unknown && !e.Chosen && byFlag && unnamed && everyTest.MatchString(claim.Text)
		return !e.Allowed && (e.Fate == ledger.NotRun || unseen)
	})
}
