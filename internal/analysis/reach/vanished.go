package reach

import (
	"fmt"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Vanished compares at the finest level that both sides have.
func (c *Change) Vanished(pair Comparison) (lost int, items []string) {
	switch {
	case pair.Head.namesEveryTest() && pair.base.namesEveryTest():
		items = c.vanishedByName(pair)
		return len(items), items
	case pair.Head.countsEveryFile() && len(pair.base.files) > 0:
		return c.vanishedByFile(pair)
	case c.ranAffectedOnly(pair.Head):
		return 0, nil
	}
	base, head, jobs := pair.sharedJobs()
	if jobs == 0 {
		return 0, nil
	}
	// Matrix legs each lose the same tests.
	return (base.Total()-head.Total()+jobs-1)/jobs - c.losses().byOwner[pair.Head.owner], nil
}

func (c *Change) vanishedByName(pair Comparison) []string {
	affectedOnly := c.ranAffectedOnly(pair.Head)
	var gone []string
	for _, test := range pair.base.tests {
		_, fileRan := pair.Head.files[test.path]
		leftOut := affectedOnly && !fileRan
		if !leftOut && !pair.Head.outcomes.Has(test.key) && !c.accountsFor(test, pair.base.owner) {
			gone = append(gone, test.label())
		}
	}
	slices.Sort(gone)
	return slices.Compact(gone)
}

func (c *Change) vanishedByFile(pair Comparison) (lost int, items []string) {
	affectedOnly := c.ranAffectedOnly(pair.Head)
	for _, file := range slices.Sorted(maps.Keys(pair.base.files)) {
		before := pair.base.files[file].Total()
		now, listed := pair.Head.files[file]
		if !listed && affectedOnly || listed && now.Total() == 0 {
			continue
		}
		if n := before - now.Total() - c.losses().byFile[file]; n > 0 {
			lost, items = lost+n, append(items, fmt.Sprintf("%s: %s, now %d", file, words.Count(before, "test"), now.Total()))
		}
	}
	return lost, items
}

// ranAffectedOnly reports whether a runner was told to choose files by what changed.
func (c *Change) ranAffectedOnly(suite *SuiteRecord) bool {
	return !suite.every(func(f PlacedRun) bool {
		return !slices.ContainsFunc(c.CommandsOf(c.StepAt(f.Origin).Step), analysis.RanCommand.RelatedOnly)
	})
}
