package rulings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// meansWrittenTests reports whether the claim picks its tests only by their being new.
func meansWrittenTests(claim claims.Claim) bool {
	return claim.Command == "" && len(claim.Topics) > 0 && !slices.ContainsFunc(claim.Topics, func(topic string) bool {
		return !slices.Contains([]string{"new", "newly", "added", "wrote", "updated"}, strings.ToLower(topic))
	})
}

// ruleOnWritten holds "the new tests pass" against the tests that the change adds
// or edits. It never contradicts: other rules block on a failure or a skip among them.
func (rs *Rulings) ruleOnWritten(claim claims.Claim) ruling {
	written := rs.ledger.Written()
	if len(written) == 0 {
		return ruling{status: report.Unverified, Observed: "no test that the change adds or edits was found"}
	}
	passed := list.Filter(written, func(e ledger.Entry) bool { return e.Fate == ledger.Passed })
	result := ruling{status: report.Unverified, Observed: fmt.Sprintf("%s added or edited, %d seen to pass", words.Count(len(written), "test"), len(passed))}
	if len(passed) > 0 {
		result.Origin = passed[0].Origin
	}
	sameNumber := claim.Passes() == len(written)
	if claim.Kind != claims.Count {
		sameNumber = len(written) > 1 || !slices.Contains(strings.Fields(strings.ToLower(claim.Text)), "both")
	}
	if len(passed) == len(written) && claim.Succeeds() && sameNumber {
		result.status = report.Confirmed
	}
	return result
}

// despiteLedger keeps a success from being confirmed while a test that it speaks for
// did not run or was lost. The rules about those tests report them.
func (rs *Rulings) despiteLedger(claim claims.Claim, result ruling) ruling {
	if result.status != report.Confirmed || !claim.Succeeds() {
		return result
	}
	admitsSkips := claim.Skipped != nil && *claim.Skipped > 0
	fates := []ledger.Fate{ledger.NotRun, ledger.Lost}
	if !admitsSkips {
		fates = append(fates, ledger.Skipped, ledger.SwitchedOff)
	}
	for _, fate := range fates {
		gaps := list.Filter(rs.ledger.With(fate), func(e ledger.Entry) bool { return claim.Scope == claims.Suite || namesTopic(e.Path, claim.Topics) })
		if len(gaps) > 0 {
			result.status, result.Doubt = report.Unverified, Slight
			result.Observed += fmt.Sprintf("; %s: %s", fate, labels(gaps))
			return result
		}
	}
	unstarted := list.Filter(rs.reach.Packages(), func(p reach.ChangedPackage) bool {
		return !p.Loose && p.ChangesCode() && rs.reach.ResultOf(p.Package).Row.Status == report.PackageNeverStarted
	})
	if len(unstarted) > 0 && claim.Scope == claims.Suite {
		result.status, result.Doubt = report.Unverified, Slight
		result.Observed += "; never started: " + report.CodeList(list.Map(unstarted, reach.ChangedPackage.Title), 2)
	}
	return result
}

func labels(tests []ledger.Entry) string {
	return report.CodeList(list.Map(tests, ledger.Entry.Label), 2)
}
