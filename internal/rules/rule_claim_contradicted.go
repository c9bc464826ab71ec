package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/rulings"
	"github.com/greenproof/greenproof/internal/report"
)

var claimContradicted = Rule{
	ID:    "claim-contradicted",
	Level: report.Block,
	When: "The evidence refutes a claim: green over a failure, clearly more passes than an unfiltered run of the whole suite has tests, " +
		"or none skipped over skips.",
	Harm:          "A reviewer who trusts the description approves a result that never happened.",
	Remedy:        "Fix the tests, or rewrite the claim to say what ran. `greenproof verify --format markdown` prints a true report.",
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		refuted := c.Claims.With(report.Contradicted)
		if len(refuted) == 0 {
			return nil
		}
		finding := claimFinding(refuted, "contradicts")
		finding.Fix = "Fix the tests, or correct the text to say what really ran. `greenproof claims -` shows how a text is read."
		return []report.Finding{finding}
	},
}

// claimFinding words one finding about any number of claims.
func claimFinding(judged []rulings.Claim, verdict string) report.Finding {
	first := judged[0]
	finding := at(first.Origin, report.Finding{
		Subject: first.Text,
		Message: fmt.Sprintf("The evidence %s the claim %s. Observed: %s.", verdict, report.Code(strings.TrimSuffix(first.Text, ".")), first.Observed),
	})
	if len(judged) > 1 {
		finding.Message = fmt.Sprintf("The evidence %s %d claims.", verdict, len(judged))
		for _, claim := range judged {
			finding.Items = append(finding.Items, fmt.Sprintf("Claimed \"%s\"; observed: %s", claim.Text, strings.ReplaceAll(claim.Observed, "`", "")))
		}
	}
	return finding
}
