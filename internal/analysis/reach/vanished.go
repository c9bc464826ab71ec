package reach

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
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
	return (base.Total()-head.Total()+jobs-1)/jobs - c.explainedLosses(func(file string) bool {
		return pair.Head.owner == nil || c.Workspace.Owner(file) == pair.Head.owner
	}), nil
}

func (c *Change) vanishedByName(pair Comparison) []string {
	accounted := c.accountedTests()
	affectedOnly := c.ranAffectedOnly(pair.Head)
	var gone []string
	for _, tests := range pair.base.tests {
		for _, test := range tests {
			_, fileRan := pair.Head.files[test.path]
			if pair.Head.has(test.key, func(namedTest) bool { return true }) || affectedOnly && !fileRan {
				continue
			}
			if !slices.ContainsFunc(accounted, func(finder testFinder) bool { return finder.accountsFor(test) }) {
				gone = append(gone, test.label())
			}
		}
	}
	slices.Sort(gone)
	return slices.Compact(gone)
}

// accountedTests returns the tests whose old names may rightly be gone: those
// that left for a reason, and edited ones, whose parameters or subtests may differ.
func (c *Change) accountedTests() []testFinder {
	byFile := map[string][]testsource.Test{}
	for _, departure := range c.Departures {
		if departure.Explained {
			file := c.pathAfter(departure.Path)
			byFile[file] = append(byFile[file], departure.Test)
		}
	}
	for file, source := range c.Sources {
		for _, test := range source.Tests {
			if source.Status != "" && (test.Parametrized || catalog.LanguageOf(file).ByFolder() && source.IsWritten(test)) {
				byFile[file] = append(byFile[file], test)
			}
		}
	}
	var finders []testFinder
	for file, tests := range byFile {
		finders = append(finders, newTestFinder(file, tests))
	}
	return finders
}

func (c *Change) pathAfter(before string) string {
	if i := slices.IndexFunc(c.Change.Files, func(file change.File) bool { return file.OldPath == before }); i >= 0 {
		return c.Change.Files[i].Path
	}
	return before
}

func (f testFinder) accountsFor(test namedTest) bool {
	if catalog.LanguageOf(f.path).ByFolder() {
		test.Suite, test.Name = "", strings.Split(strings.ReplaceAll(test.FullName(), " > ", "/"), "/")[0]
	}
	return (test.path == "" || test.path == f.path) && f.find(test.Test) >= 0
}

func (c *Change) vanishedByFile(pair Comparison) (lost int, items []string) {
	for _, file := range slices.Sorted(maps.Keys(pair.base.files)) {
		before := pair.base.files[file].Total()
		now, listed := pair.Head.files[file]
		if !listed && c.ranAffectedOnly(pair.Head) || listed && now.Total() == 0 {
			continue
		}
		if n := before - now.Total() - c.explainedLosses(func(old string) bool { return c.pathAfter(old) == file }); n > 0 {
			lost, items = lost+n, append(items, fmt.Sprintf("%s: %s, now %d", file, words.Count(before, "test"), now.Total()))
		}
	}
	return lost, items
}

// explainedLosses is how many fewer tests the change accounts for in some files.
func (c *Change) explainedLosses(within func(file string) bool) int {
	const unbounded = math.MaxInt32
	n := 0
	for _, departure := range c.Departures {
		if departure.Explained && within(departure.Path) {
			if departure.Test.Parametrized {
				return unbounded
			}
			n++
		}
	}
	for file, source := range c.Sources {
		if within(file) && slices.ContainsFunc(source.Written, func(test testsource.Test) bool { return test.Parametrized }) {
			return unbounded
		}
	}
	return n
}

// ranAffectedOnly reports whether a runner was told to choose files by what changed.
func (c *Change) ranAffectedOnly(suite *SuiteRecord) bool {
	return !suite.every(func(f PlacedRun) bool {
		step, _ := c.Evidence.StepAt(f.Origin)
		return !slices.ContainsFunc(c.CommandsOf(step), analysis.RanCommand.RelatedOnly)
	})
}
