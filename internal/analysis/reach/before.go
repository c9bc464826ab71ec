package reach

import (
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

func wasExecuted(outcome evidence.Outcome) bool {
	return outcome != evidence.Skipped && outcome != evidence.Todo && outcome != evidence.NotRun
}

// OnBase is what the base commit's runs say of a file as it was before the change.
type OnBase struct {
	*TestFile
	// whole is set when no other run can have run its tests.
	whole bool
}

// OnBase lays the base commit's runs beside a file. Without such runs, nothing is known of its tests.
func (c *Change) OnBase(path string, file testsource.File) OnBase {
	r := c.newTestFile(path, &analysis.TestSource{File: file, Read: true})
	for _, f := range c.baseRuns() {
		if r.mayBeCollectedBy(f, c.Workspace) {
			r.observe(f)
		}
	}
	sameJobs := c.Base != nil && !c.Base.OverBudget && len(c.Base.Evidence.Problems) == 0
	return OnBase{r, sameJobs && len(r.Collectors) > 0 && !c.ranAffectedOnly(c.Records().placedRuns)}
}

// Executed reports whether a test is known to have run.
func (b OnBase) Executed(test int) bool {
	return b.Ran[test] || slices.ContainsFunc(b.Collectors, func(f PlacedRun) bool {
		return f.files[b.Path].Executed() > 0 && f.files[b.Path].Skipped == 0 && !f.AllTests
	})
}

// LeftOut reports whether a test is known not to have run.
func (b OnBase) LeftOut(test int) bool {
	isSkipped := func(ran *evidence.Test) bool {
		return !wasExecuted(ran.Outcome) && slices.Contains(b.finder.findAll(*ran), test)
	}
	return b.whole && !b.Ran[test] && list.All(b.Collectors, func(f PlacedRun) bool {
		counts := f.files[b.Path]
		return f.Clean() && (b.IsUnlistedBy(f) || b.IsUnnamedBy(f, b.Tests[test]) || counts.Skipped > 0 && counts.Executed() == 0 ||
			slices.ContainsFunc(slices.Concat(f.tests[b.Path], f.tests[""]), isSkipped))
	})
}
