package rules

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var testsVanished = Rule{
	ID:    "tests-vanished",
	Level: report.Warn,
	When: "Tests that ran on the base commit are gone, by name where both runs give names and otherwise by count. " +
		"Tests that were renamed, moved or removed with their code do not count.",
	Harm:          "A deleted test, a stray `.only` or a narrower pattern makes a suite green by making it smaller.",
	Remedy:        "Bring the tests back, or say in the description why they went.",
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		findings := absentBase(c)
		for _, pair := range c.suitePairs() {
			if lost, items := c.vanished(pair); lost > 0 {
				findings = append(findings, at(pair.head.prints[0].Origin, report.Finding{
					Subject: pair.title, Items: items,
					Message: fmt.Sprintf("This run of %s lacks %s that base commit %s had.",
						report.Code(pair.title), words.Count(lost, "test"), report.Code(shortSHA(c.Base.SHA))),
					Fix: "Look for a deleted test, a `.only`, or a changed pattern or filter. If they went on purpose, say so in the description.",
				}))
			}
		}
		return findings
	},
}

func absentBase(c *Case) []report.Finding {
	if c.Base == nil || !c.knowsChange() || len(c.Evidence.Executions) == 0 {
		return nil
	}
	finding := report.Finding{Level: report.Note, Subject: "base commit"}
	switch sha := report.Code(shortSHA(c.Base.SHA)); {
	case c.Base.OverBudget:
		finding.Message = "Some jobs of base commit " + sha + " were not read, to save requests, so their tests were not compared."
		finding.Fix = "Nothing needs to be done."
	case len(c.Base.Evidence.Runs) == 0:
		finding.Message = "There is no run of base commit " + sha + ", so vanished and newly skipped tests cannot be told."
		finding.Fix = "Also run the test workflow on pushes to the base branch."
	case len(c.Base.Evidence.Executions) == 0 && len(c.changedPackages()) > 0:
		finding.Message = "The runs of base commit " + sha + " hold no test result to compare with."
		finding.Fix = "Nothing needs to be done."
	default:
		return nil
	}
	return []report.Finding{finding}
}

// vanished compares at the finest level that both sides have.
func (c *Case) vanished(pair suitePair) (lost int, items []string) {
	switch {
	case pair.head.namesEveryTest() && pair.base.namesEveryTest():
		items = c.vanishedByName(pair)
		return len(items), items
	case pair.head.countsEveryFile() && len(pair.base.files) > 0:
		return c.vanishedByFile(pair)
	case c.ranAffectedOnly(pair.head):
		return 0, nil
	}
	base, head, jobs := pair.sharedJobs()
	if jobs == 0 {
		return 0, nil
	}
	// Matrix legs each lose the same tests.
	return (base.Total()-head.Total()+jobs-1)/jobs - c.explainedLosses(func(file string) bool {
		return pair.head.owner == nil || c.Workspace.Owner(file) == pair.head.owner
	}), nil
}

func (c *Case) vanishedByName(pair suitePair) []string {
	accounted := c.accountedTests()
	affectedOnly := c.ranAffectedOnly(pair.head)
	var gone []string
	for _, tests := range pair.base.tests {
		for _, test := range tests {
			_, fileRan := pair.head.files[test.path]
			if pair.head.has(test.key, func(namedTest) bool { return true }) || affectedOnly && !fileRan {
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
func (c *Case) accountedTests() []testFinder {
	byFile := map[string][]testsource.Test{}
	for _, departure := range c.Departures {
		if departure.Explained {
			file := c.pathAfter(departure.Path)
			byFile[file] = append(byFile[file], departure.Test)
		}
	}
	for file, source := range c.Sources {
		for _, test := range source.Tests {
			if source.Status != "" && (test.Parametrized || catalog.LanguageOf(file).ByFolder() && source.isWritten(test)) {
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

func (c *Case) pathAfter(before string) string {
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

func (c *Case) vanishedByFile(pair suitePair) (lost int, items []string) {
	for _, file := range slices.Sorted(maps.Keys(pair.base.files)) {
		before := pair.base.files[file].Total()
		now, listed := pair.head.files[file]
		if !listed && c.ranAffectedOnly(pair.head) || listed && now.Total() == 0 {
			continue
		}
		if n := before - now.Total() - c.explainedLosses(func(old string) bool { return c.pathAfter(old) == file }); n > 0 {
			lost, items = lost+n, append(items, fmt.Sprintf("%s: %s, now %d", file, words.Count(before, "test"), now.Total()))
		}
	}
	return lost, items
}

// explainedLosses is how many fewer tests the change accounts for in some files.
func (c *Case) explainedLosses(within func(file string) bool) int {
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
func (c *Case) ranAffectedOnly(suite *suiteRecord) bool {

	return !suite.every(func(f footprint) bool {
		step, _ := c.Evidence.StepAt(f.Origin)
		return !slices.ContainsFunc(c.commandsOf(step), ranCommand.RelatedOnly)
	})
}
