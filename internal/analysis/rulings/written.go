package rulings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/claims"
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
	result := ruling{status: report.Unverified, Observed: "no test that the change adds or edits was found"}
	written, passed := 0, 0
	for _, r := range rs.reach.Records().Files {
		for _, i := range r.TestsWhere(r.IsWritten) {
			if written++; r.Passed(i) {
				passed, result.Origin = passed+1, r.Collectors[0].Origin
			}
		}
	}
	if written == 0 {
		return result
	}
	result.Observed = fmt.Sprintf("%s added or edited, %d seen to pass", words.Count(written, "test"), passed)
	sameNumber := claim.Passes() == written
	if claim.Kind != claims.Count {
		sameNumber = written > 1 || !slices.Contains(strings.Fields(strings.ToLower(claim.Text)), "both")
	}
	if passed == written && claim.Succeeds() && sameNumber {
		result.status = report.Confirmed
	}
	return result
}
