package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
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
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, pair := range c.suitePairs() {
			skips := list.Filter(c.Skips, func(skip Skip) bool { return c.liesIn(skip, pair.head) && !c.groupAllowance(skip).holds })
			if n, items := pair.newSkips(skips); n > 0 {
				findings = append(findings, at(skips[0].Execution.Origin, report.Finding{
					Subject: pair.title, Items: items,
					Message: fmt.Sprintf("This run of %s skipped %s that ran on base commit %s.",
						report.Code(pair.title), words.Count(n, "test"), report.Code(shortSHA(c.Base.SHA))),
					Fix: "Look for a new skip mark, or for a variable that no longer reaches the job.",
				}))
			}
		}
		return findings
	},
}

func (c *Case) liesIn(skip Skip, suite *suiteRecord) bool {
	return slices.ContainsFunc(suite.prints, func(f footprint) bool {
		return f.Execution == skip.Execution && (len(f.packages) < 2 || c.Workspace.Owner(f.Path(skip.File)) == suite.owner)
	})
}

// newSkips compares each group at the finest level that both sides have.
func (p suitePair) newSkips(skips []Skip) (n int, items []string) {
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
		if more := turnedOff(p.base.files[file], p.head.files[file], byFile[file]); more > 0 {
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

func (p suitePair) ranOnBase(skip Skip) []string {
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
