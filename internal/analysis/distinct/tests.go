// Package distinct counts each test and task once, however many matrix legs,
// runs and events repeated it. Shards and different packages add up.
//
// The counts are for people to read, and no verdict rests on them. Where the
// evidence leaves open whether two runs held the same tests, they err low.
package distinct

import (
	"hash/maphash"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Tests counts the tests. One that failed anywhere has failed, and one is skipped only if no job ran it.
func Tests(results *analysis.Results) evidence.Counts {
	suites := map[suite][]*evidence.Execution{}
	for i := range results.Evidence.Executions {
		if e := &results.Evidence.Executions[i]; e.Counts.Total() > 0 {
			suites[suiteOf(e)] = append(suites[suiteOf(e)], e)
		}
	}
	var sum evidence.Counts
	for _, runs := range suites {
		sum = sum.Plus(countSuite(results.Steps, runs))
	}
	sum.Skipped = 0
	for _, skip := range results.Skips {
		sum.Skipped += skip.Count
	}
	return sum
}

// suite holds the executions that may share tests.
type suite struct {
	runner     evidence.Runner
	owner, dir string
}

func suiteOf(e *evidence.Execution) suite {
	if dir, known := reach.PlaceOf(e); known && dir != "." {
		return suite{e.Runner, e.Package, dir}
	}
	return suite{runner: e.Runner, owner: e.Owner()}
}

// countSuite compares the executions at the finest level that all of them have.
func countSuite(steps *analysis.Steps, runs []*evidence.Execution) evidence.Counts {
	switch {
	case len(runs) == 1:
		return runs[0].Counts
	case list.All(runs, namesEveryTest):
		return byName(runs)
	case list.All(runs, countsEveryFile):
		return byFile(steps, runs)
	default:
		return bySize(steps, runs)
	}
}

func namesEveryTest(e *evidence.Execution) bool { return e.AllTests && len(e.Tests) > 0 }

func countsEveryFile(e *evidence.Execution) bool {
	executed := 0
	for _, file := range e.Files {
		executed += file.Counts.Executed()
	}
	return len(e.Files) > 0 && executed == e.Counts.Executed()
}

func byName(runs []*evidence.Execution) evidence.Counts {
	// Tests may share a name, so an execution's second of that name is another test.
	type identity struct {
		name uint64
		nth  int
	}
	seed, tests, failed := maphash.MakeSeed(), map[identity]evidence.Outcome{}, 0
	var sum, most evidence.Counts
	for _, e := range runs {
		seen := map[uint64]int{}
		for _, test := range e.Tests {
			name := maphash.Comparable(seed, join.Key(evidence.Execution{Dir: e.Dir}, test))
			id := identity{name, seen[name]}
			seen[name]++
			tests[id] = graver(tests[id], test.Outcome)
		}
		most, failed = overlay(most, e.Counts), failed+e.Counts.Failed
	}
	for _, outcome := range tests {
		sum.Record(outcome)
	}
	// Subtests that failed have a name, and no place in the counts.
	sum.Failed = min(sum.Failed, failed)
	// An error outside any test is in the counts, and has no name.
	return overlay(sum, most)
}

var gravity = []evidence.Outcome{
	evidence.NotRun, evidence.Todo, evidence.Skipped, evidence.XFailed, evidence.XPassed, evidence.Passed, evidence.Errored, evidence.Failed,
}

func graver(a, b evidence.Outcome) evidence.Outcome {
	if slices.Index(gravity, a) < slices.Index(gravity, b) {
		return b
	}
	return a
}

func byFile(steps *analysis.Steps, runs []*evidence.Execution) evidence.Counts {
	files := map[string]parts{}
	var sum, most evidence.Counts
	for _, e := range runs {
		// A selection of files runs each of them whole.
		part := whole
		if chosen := selectionOf(steps, e); chosen.shard != "" || e.Counts.Deselected > 0 {
			part = chosen
		}
		for path, file := range e.FilesByPath() {
			if files[path] == nil {
				files[path] = parts{}
			}
			files[path][part] = overlay(files[path][part], file.Counts)
		}
		most = overlay(most, e.Counts)
	}
	for _, file := range files {
		sum = sum.Plus(file.total())
	}
	return overlay(sum, most)
}

// parts holds the counts of each selection of some tests.
type parts map[selection]evidence.Counts

// total takes the selections to lie side by side, within the whole.
func (p parts) total() evidence.Counts {
	var selected evidence.Counts
	for part, counts := range p {
		if part != whole {
			selected = selected.Plus(counts)
		}
	}
	return overlay(p[whole], selected)
}

// overlay joins two counts of the same tests.
func overlay(a, b evidence.Counts) evidence.Counts {
	both := evidence.Counts{
		Failed: max(a.Failed, b.Failed), Errors: max(a.Errors, b.Errors), XFailed: max(a.XFailed, b.XFailed), XPassed: max(a.XPassed, b.XPassed),
		Todo: max(a.Todo, b.Todo), Deselected: max(a.Deselected, b.Deselected), Flaky: max(a.Flaky, b.Flaky),
	}
	both.Passed = max(0, max(a.Executed(), b.Executed())-both.Executed())
	return both
}
