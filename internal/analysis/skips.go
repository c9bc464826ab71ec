package analysis

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Skip is a group of tests that nothing ran.
type Skip struct {
	evidence.SkipGroup
	// Name is the group's path in the repository or, failing that, its suite,
	// package or task.
	Name string
	// Execution is the first one that skipped the group.
	Execution *evidence.Execution
	// Tests are the group's tests, where the evidence names them.
	Tests []evidence.Test
}

// untestedSkips returns the groups that no execution ran, each once however
// many jobs skipped it, largest first.
func untestedSkips(executions []evidence.Execution) []Skip {
	index := newSkipIndex(executions)
	type identity struct {
		name, owner, reason string
		line, suiteSize     int
	}
	var skips []Skip
	seen := map[identity]int{}
	for _, i := range index.distinct {
		execution := &executions[i]
		for j, tests := range execution.SkippedTests(index.groups[i]) {
			skip := index.narrow(i, Skip{SkipGroup: index.groups[i][j], Execution: execution, Tests: tests})
			if skip.Count == 0 {
				continue
			}
			skip.Name = skipName(skip)
			key := identity{name: skip.Name, owner: execution.Owner(), reason: skip.Reason, line: skip.Line}
			if skip.File == "" && skip.Suite == "" {
				key.suiteSize = execution.Counts.Total()
			}
			if first, ok := seen[key]; !ok {
				seen[key] = len(skips)
				skips = append(skips, skip)
			} else {
				skips[first] = mergeSkips(skips[first], skip)
			}
		}
	}
	skips = withoutVagueCopies(skips)
	slices.SortStableFunc(skips, func(a, b Skip) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	return skips
}

// withoutVagueCopies drops a file's group that has no reason, where another
// execution gave reasons for as many: a matrix leg without a report, beside one with it.
func withoutVagueCopies(skips []Skip) []Skip {
	type place struct{ name, owner string }
	explained := map[place][]Skip{}
	for _, skip := range skips {
		if skip.File != "" && skip.Reason != "" {
			at := place{skip.Name, skip.Execution.Owner()}
			explained[at] = append(explained[at], skip)
		}
	}
	return slices.DeleteFunc(skips, func(vague Skip) bool {
		if vague.File == "" || vague.Reason != "" {
			return false
		}
		n := 0
		for _, other := range explained[place{vague.Name, vague.Execution.Owner()}] {
			if other.Execution != vague.Execution && coversNames(other, vague) {
				n += other.Count
			}
		}
		return n >= vague.Count
	})
}

// coversNames reports whether a group may hold some of another's tests.
func coversNames(a, b Skip) bool {
	return len(a.Tests) == 0 || len(b.Tests) == 0 ||
		slices.ContainsFunc(b.Tests, func(test evidence.Test) bool { return test.Name == a.Tests[0].Name })
}

// mergeSkips joins two sightings of one group. Shards skip different tests of
// it, and matrix legs the same ones.
func mergeSkips(a, b Skip) Skip {
	known := make(map[string]bool, len(a.Tests))
	for _, test := range a.Tests {
		known[test.FullName()] = true
	}
	a.Tests = append(slices.Clip(a.Tests), list.Filter(b.Tests, func(test evidence.Test) bool { return !known[test.FullName()] })...)
	a.Count = max(a.Count, b.Count, len(a.Tests))
	return a
}

func skipName(skip Skip) string {
	e := skip.Execution
	switch {
	case skip.File != "" && e.Dir == "" && e.Owner() != "":
		return e.Owner() + ": " + e.Path(skip.File)
	case skip.File != "":
		return e.Path(skip.File)
	case skip.Suite != "":
		return skip.Suite
	case len(skip.Tests) == 1:
		return e.Label(skip.Tests[0])
	default:
		return cmp.Or(e.Task, e.Package, string(e.Runner), e.Origin.Source())
	}
}
