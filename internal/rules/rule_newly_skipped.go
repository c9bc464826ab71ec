package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var newlySkipped = Rule{
	ID:            "newly-skipped",
	Level:         report.Warn,
	When:          "Tests that ran on the base commit are skipped now, by name where both runs give names and otherwise by count.",
	Harm:          "A new skip mark, or a switch that no longer reaches the job, turns tests off without turning anything red.",
	Remedy:        "Turn the tests back on, or allow the skip in the policy with a reason.",
	PolicyKeys:    []string{"skips.allow"},
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, pair := range c.Reach.Comparisons() {
			skips := list.Filter(c.Reach.SkipsOf(pair.Head), func(skip analysis.Skip) bool { return !c.Reach.GroupAllowance(skip).Holds })
			if n, items := pair.NewSkips(skips); n > 0 {
				findings = append(findings, at(skips[0].Execution.Origin, report.Finding{
					Subject: pair.Title, Items: items,
					Message: fmt.Sprintf("This run of %s skipped %s that ran on base commit %s.",
						report.Code(pair.Title), words.Count(n, "test"), report.Code(report.ShortSHA(c.Base.SHA))),
					Fix: "Look for a new skip mark, or for a variable that no longer reaches the job.",
				}))
			}
		}
		return findings
	},
}
