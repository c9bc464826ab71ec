package rules

import (
	"cmp"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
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
	for i := range executions {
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
	slices.SortStableFunc(skips, func(a, b Skip) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	return skips
}

// mergeSkips joins two sightings of one group. Shards skip different tests of
// it, and matrix legs the same ones.
func mergeSkips(a, b Skip) Skip {
	known := make(map[string]bool, len(a.Tests))
	for _, test := range a.Tests {
		known[test.FullName()] = true
	}
	a.Tests = append(slices.Clip(a.Tests), filter(b.Tests, func(test evidence.Test) bool { return !known[test.FullName()] })...)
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

// skipIndex finds the other executions that may have run a skipped test.
type skipIndex struct {
	executions []evidence.Execution
	groups     [][]evidence.SkipGroup
	// ran holds the executed tests that share a name with a skipped one.
	ran map[string][]evidence.TestKey
	// byFile and bySuite hold positions in executions.
	byFile  map[string][]int
	bySuite map[suiteID][]int
}

// suiteID is equal for executions that appear to have collected the same tests.
type suiteID struct {
	runner     evidence.Runner
	owner, dir string
	total      int
}

func suiteOf(e evidence.Execution) suiteID {
	return suiteID{e.Runner, e.Owner(), evidence.RepoPath(e.Dir), e.Counts.Total()}
}

func newSkipIndex(executions []evidence.Execution) skipIndex {
	index := skipIndex{
		executions: executions, groups: make([][]evidence.SkipGroup, len(executions)),
		ran: map[string][]evidence.TestKey{}, byFile: map[string][]int{}, bySuite: map[suiteID][]int{},
	}
	skipped := map[string]bool{}
	for i, e := range executions {
		index.groups[i] = e.SkipGroups()
		for _, test := range e.Tests {
			if test.Outcome == evidence.Skipped {
				skipped[test.Name] = true
			}
		}
		for _, file := range e.Files {
			index.byFile[path.Base(file.Path)] = append(index.byFile[path.Base(file.Path)], i)
		}
		if !e.Uncounted && !e.Filtered && e.Clean() {
			index.bySuite[suiteOf(e)] = append(index.bySuite[suiteOf(e)], i)
		}
	}
	if len(executions) < 2 {
		return index
	}
	for _, e := range executions {
		for _, test := range e.Tests {
			if test.Outcome == evidence.Passed && skipped[test.Name] {
				index.ran[test.Name] = append(index.ran[test.Name], e.Key(test))
			}
		}
	}
	return index
}

// narrow takes the tests that other executions ran out of a group.
func (x skipIndex) narrow(self int, skip Skip) Skip {
	if len(skip.Tests) > 0 {
		skip.Tests = filter(skip.Tests, func(test evidence.Test) bool {
			return len(x.ran[test.Name]) == 0 || !slices.ContainsFunc(x.ran[test.Name], skip.Execution.Key(test).Same)
		})
		skip.Count = len(skip.Tests)
	}
	candidates := x.bySuite[suiteOf(*skip.Execution)]
	if skip.File != "" {
		candidates = slices.Concat(candidates, x.byFile[path.Base(skip.File)])
	}
	for _, other := range candidates {
		// Where both sides name their tests, the names have had the last word.
		if other == self || len(skip.Tests) > 0 && x.executions[other].AllTests {
			continue
		}
		if skip.Count > 0 && collectedSame(x.executions[other], skip) {
			skip.Count = min(skip.Count, x.alsoSkipped(other, skip))
		}
	}
	return skip
}

// collectedSame reports whether other gave an outcome to the group's tests.
func collectedSame(other evidence.Execution, skip Skip) bool {
	e := *skip.Execution
	if other.Owner() != e.Owner() && other.Owner() != "" && e.Owner() != "" {
		return false
	}
	if skip.File != "" {
		for _, file := range other.Files {
			if evidence.SameFile(other.Path(file.Path), e.Path(skip.File)) && file.Counts.Total() > 0 {
				return file.Counts.Executed() > 0 && file.Counts.Total() >= max(skip.Count, fileCounts(e, skip.File).Total())
			}
		}
	}
	sameFiles := len(other.Files) == 0 || len(e.Files) == 0 || slices.ContainsFunc(other.Files, func(file evidence.TestFile) bool {
		return evidence.SameFile(file.Path, cmp.Or(skip.File, e.Files[0].Path))
	})
	// Two runs in one job are different suites far more often than one suite twice.
	return suiteOf(other) == suiteOf(e) && sameFiles && !skip.WholeFile && !e.Filtered && !other.Origin.SameLog(e.Origin)
}

// alsoSkipped returns how many of the group's tests other may have skipped too.
func (x skipIndex) alsoSkipped(other int, skip Skip) int {
	n := 0
	for _, group := range x.groups[other] {
		samePlace := group.File == "" || skip.File == "" ||
			evidence.SameFile(x.executions[other].Path(group.File), skip.Execution.Path(skip.File))
		otherTests := group.Line != 0 && skip.Line != 0 && group.Line != skip.Line &&
			group.Reason != "" && skip.Reason != "" && group.Reason != skip.Reason
		switch {
		case samePlace && group.WholeFile:
			return skip.Count
		case samePlace && !otherTests:
			n += group.Count
		}
	}
	return n
}
