package reach

import (
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
)

// Vanished returns the tests that the head's run lacks and the account does not hold.
// It compares at the finest level that both sides have.
func (c *Change) Vanished(pair Comparison, known *Account) []Gap {
	switch {
	case pair.Head.namesEveryTest() && pair.base.namesEveryTest():
		return c.vanishedByName(pair, known)
	case pair.Head.countsEveryFile() && len(pair.base.files) > 0:
		return c.vanishedByFile(pair, known)
	case c.ranAffectedOnly(pair.Head.Runs):
		return nil
	}
	base, head, jobs := pair.sharedJobs()
	// Matrix legs each lose the same tests, and a new job may have taken them over.
	if n := (base.Total()-head.Total()+jobs-1)/max(1, jobs) - known.byOwner[pair.Head.owner] - pair.inNewJobs(); jobs > 0 && n > 0 {
		return []Gap{{Count: n}}
	}
	return nil
}

func (c *Change) vanishedByName(pair Comparison, known *Account) (gaps []Gap) {
	affectedOnly, told := c.ranAffectedOnly(pair.Head.Runs), map[string]bool{}
	casesBefore, casesNow := pair.base.countCases(), pair.Head.countCases()
	for _, test := range pair.base.tests {
		now, fileRan := pair.Head.files[test.path]
		// A case may be named after the clock, or after a random value.
		hasAllCases := casesNow[test.function()] >= max(1, casesBefore[test.function()]) && test.function() != test.label()
		if affectedOnly && !fileRan || !wasExecuted(test.Outcome) || told[test.label()] || hasAllCases {
			continue
		}
		if !pair.Head.outcomes.Has(test.key) && !known.holds(test, pair.base.owner) {
			shrunk := now.Total() < pair.base.files[test.path].Total() || test.path == "" && len(pair.Head.tests) < len(pair.base.tests)
			gaps, told[test.label()] = append(gaps, Gap{Path: test.path, Test: test.Test, Count: 1, Shrunk: shrunk, Whole: test.path != "" && !fileRan}), true
		}
	}
	return gaps
}

// function is a test's label without its parameters.
func (t namedTest) function() string {
	if open := strings.IndexByte(t.Name, '['); open > 0 {
		t.Name = t.Name[:open]
	}
	return t.label()
}

// countCases counts the cases of each test in the run that has most.
func (s *SuiteRecord) countCases() map[string]int {
	most := map[string]int{}
	for _, f := range s.Runs {
		own := map[string]int{}
		for file, tests := range f.tests {
			for _, test := range tests {
				name := namedTest{Test: *test, path: file}.function()
				own[name]++
				most[name] = max(most[name], own[name])
			}
		}
	}
	return most
}

func (c *Change) vanishedByFile(pair Comparison, known *Account) (gaps []Gap) {
	affectedOnly := c.ranAffectedOnly(pair.Head.Runs)
	for _, file := range slices.Sorted(maps.Keys(pair.base.files)) {
		before := pair.base.files[file]
		now, listed := pair.Head.files[file]
		if !listed && affectedOnly || listed && now.Total() == 0 {
			continue
		}
		if n := min(before.Executed(), before.Total()-now.Total()-known.byFile[file]); n > 0 {
			gaps = append(gaps, Gap{Path: file, Count: n, Shrunk: true, Whole: !listed})
		}
	}
	return gaps
}

// ranAffectedOnly reports whether a runner was told to choose files by what changed.
func (c *Change) ranAffectedOnly(runs []PlacedRun) bool {
	return slices.ContainsFunc(runs, func(f PlacedRun) bool {
		return slices.ContainsFunc(c.CommandsOf(c.StepAt(f.Origin).Step), analysis.RanCommand.RelatedOnly)
	})
}
