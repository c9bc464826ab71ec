package reach

import (
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// SkipsOf returns the groups that belong to the suite.
func (c *Change) SkipsOf(suite *SuiteRecord) []analysis.Skip {
	var found []int
	for _, f := range suite.Runs {
		found = append(found, c.Records().skipsByRun[runPart{f.Execution, f.soleOr(suite.owner)}]...)
	}
	slices.Sort(found)
	return list.Map(slices.Compact(found), func(i int) analysis.Skip { return c.Skips[i] })
}

// NewSkips returns the skipped tests that ran on the base commit and that the account does not hold.
// It compares each group at the finest level that both sides have.
func (p Comparison) NewSkips(skips []analysis.Skip, known *Account) (gaps []Gap) {
	byFile, unplaced := map[string]int{}, 0
	for _, skip := range skips {
		file := skip.Execution.Path(skip.File)
		switch {
		case len(skip.Tests) > 0 && p.base.namesEveryTest() && !skip.WholeFile:
			gaps = append(gaps, p.ranOnBase(skip, known)...)
		case file != "" && (p.base.files[file].Total() > 0 || p.base.countsEveryFile()):
			byFile[file] += skip.Count
		default:
			unplaced += skip.Count
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if n := turnedOff(p.base.files[file], p.Head.files[file], byFile[file]) - known.byFile[file]; n > 0 {
			gaps = append(gaps, Gap{Path: file, Count: n})
		}
	}
	if base, head, jobs := p.sharedJobs(); jobs > 0 {
		if n := min(unplaced, (head.Skipped-base.Skipped)/jobs, (base.Executed()-head.Executed())/jobs) - known.byOwner[p.Head.owner]; n > 0 {
			gaps = append(gaps, Gap{Count: n})
		}
	}
	return gaps
}

// turnedOff is how many of a file's skips took the place of tests that ran.
func turnedOff(base, head evidence.Counts, skipped int) int {
	if head.Executed() == 0 {
		return base.Executed()
	}
	return min(skipped, head.Skipped-base.Skipped, base.Executed()-head.Executed())
}

func (p Comparison) ranOnBase(skip analysis.Skip, known *Account) (gaps []Gap) {
	for _, test := range skip.Tests {
		test.File = sourceFileOf(skip.Execution, test.File)
		key := join.Key(evidence.Execution{}, test)
		ran := slices.ContainsFunc(p.base.outcomes.Find(key), func(before evidence.Outcome) bool { return before == evidence.Passed || before.Bad() })
		if ran && !known.holds(namedTest{Test: test, path: test.File}, p.Head.owner) {
			gaps = append(gaps, Gap{Path: test.File, Test: test, Count: 1})
		}
	}
	return gaps
}
