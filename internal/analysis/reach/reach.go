// Package reach lays the evidence beside the repository: which packages, test
// files and tests the runs reached, and how that differs from the base commit.
package reach

import (
	"slices"
	"sync"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/report"
)

// Change is what the evidence says of the change's packages and test files.
type Change struct {
	*analysis.Results
	// records is made on first use, since a verdict on files needs none.
	records *Records
	// baseRuns and comparisons are too.
	baseRuns    func() []PlacedRun
	comparisons func() []Comparison
}

// Of prepares the questions about a change.
func Of(results *analysis.Results) *Change {
	c := &Change{Results: results}
	c.baseRuns = sync.OnceValue(func() []PlacedRun { return placeRuns(c.comparableBase(), c.Workspace) })
	c.comparisons = sync.OnceValue(c.compare)
	return c
}

// DescribeSkip is the skip as the report shows it, with its condition and allowance.
func (c *Change) DescribeSkip(skip analysis.Skip) report.SkipGroup {
	group := report.SkipGroup{Name: skip.Name, Reason: skip.Reason, Count: skip.Count, Condition: c.SkipCondition(skip)}
	texts := []string{group.Name, group.Reason, group.Condition, skip.Suite}
	if len(skip.Tests) == 1 {
		texts = append(texts, skip.Tests[0].FullName())
	}
	if allowance, ok := c.Policy.Skips.Find(c.Now, texts...); ok {
		group.Allowance = &report.Allowance{Why: allowance.Why, Expired: allowance.Expired(c.Now)}
		if !allowance.Until.IsZero() {
			group.Allowance.Until = allowance.Until.Format(time.DateOnly)
		}
	}
	return group
}

// SkipCondition returns the switch in the source that skipped the group, or "".
func (c *Change) SkipCondition(skip analysis.Skip) string {
	if len(c.Sources) == 0 {
		return ""
	}
	var texts []string
	for _, record := range c.Records().BySkip[Identify(skip)] {
		for _, condition := range record.ConditionsOf(skip) {
			if !slices.Contains(texts, condition.Text) {
				texts = append(texts, condition.Text)
			}
		}
	}
	return JoinConditions(texts)
}
