package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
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
func (c *Case) ruleOnWritten(claim claims.Claim) ruling {
	result := ruling{status: report.Unverified, observed: "no test that the change adds or edits was found"}
	written, passed := 0, 0
	for _, r := range c.sourceRecords().files {
		for _, i := range r.testsWhere(r.isWritten) {
			if written++; r.passed(i) {
				passed, result.origin = passed+1, r.witnesses[0].Origin
			}
		}
	}
	if written == 0 {
		return result
	}
	result.observed = fmt.Sprintf("%s added or edited, %d seen to pass", words.Count(written, "test"), passed)
	sameNumber := claim.Passes() == written
	if claim.Kind != claims.Count {
		sameNumber = written > 1 || !slices.Contains(strings.Fields(strings.ToLower(claim.Text)), "both")
	}
	if passed == written && claim.Succeeds() && sameNumber {
		result.status = report.Confirmed
	}
	return result
}

// passed reports whether a test is known to have run, by its name or by its
// file's counts, and nothing that may have collected it went wrong.
func (r *sourceRecord) passed(test int) bool {
	expectedToFail := func(ran *evidence.Test) bool {
		return ran.Outcome == evidence.XFailed && slices.Contains(r.finder.findAll(*ran), test)
	}
	if slices.ContainsFunc(r.witnesses, func(f footprint) bool {
		return !f.Clean() || slices.ContainsFunc(f.tests[r.path], expectedToFail) || slices.ContainsFunc(f.tests[""], expectedToFail)
	}) {
		return false
	}
	return r.ran[test] || slices.ContainsFunc(r.witnesses, func(f footprint) bool {
		counts := f.files[r.path]
		return !f.Filtered && counts.Passed >= len(r.Tests) && counts.Passed == counts.Total()
	})
}
