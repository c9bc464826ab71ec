package reach

import (
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// LiesIn reports whether the skip belongs to the suite.
func (c *Change) LiesIn(skip analysis.Skip, suite *SuiteRecord) bool {
	return slices.ContainsFunc(suite.Runs, func(f PlacedRun) bool {
		return f.Execution == skip.Execution && (len(f.packages) < 2 || c.Workspace.Owner(f.Path(skip.File)) == suite.owner)
	})
}

// NewSkips compares each group at the finest level that both sides have.
func (p Comparison) NewSkips(skips []analysis.Skip) (n int, items []string) {
	byFile, unplaced := map[string]int{}, 0
	for _, skip := range skips {
		file := skip.Execution.Path(skip.File)
		switch {
		case len(skip.Tests) > 0 && p.base.namesEveryTest() && !skip.WholeFile:
			items = append(items, p.ranOnBase(skip)...)
		case file != "" && (p.base.files[file].Total() > 0 || p.base.countsEveryFile()):
			byFile[file] += skip.Count
		default:
			unplaced += skip.Count
		}
	}
	n = len(items)
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if more := turnedOff(p.base.files[file], p.Head.files[file], byFile[file]); more > 0 {
			n, items = n+more, append(items, file+": "+words.Count(more, "test"))
		}
	}
	if base, head, jobs := p.sharedJobs(); jobs > 0 && unplaced > 0 {
		n += max(0, min(unplaced, (head.Skipped-base.Skipped)/jobs, (base.Executed()-head.Executed())/jobs))
	}
	return n, items
}

// turnedOff is how many of a file's skips took the place of tests that ran.
func turnedOff(base, head evidence.Counts, skipped int) int {
	if head.Executed() == 0 {
		return base.Executed()
	}
	return min(skipped, head.Skipped-base.Skipped, base.Executed()-head.Executed())
}

func (p Comparison) ranOnBase(skip analysis.Skip) []string {
	var labels []string
	for _, test := range skip.Tests {
		test.File = sourceFileOf(skip.Execution, test.File)
		key := join.Key(evidence.Execution{}, test)
		if p.base.has(key, func(before namedTest) bool { return before.Outcome == evidence.Passed || before.Outcome.Bad() }) {
			labels = append(labels, namedTest{Test: test, path: test.File}.label())
		}
	}
	return labels
}
