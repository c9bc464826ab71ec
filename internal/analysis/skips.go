package analysis

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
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
	explained := map[string][]Skip{}
	for _, skip := range skips {
		if skip.File != "" && skip.Reason != "" {
			explained[path.Base(skip.File)] = append(explained[path.Base(skip.File)], skip)
		}
	}
	return slices.DeleteFunc(skips, func(vague Skip) bool {
		if vague.File == "" || vague.Reason != "" {
			return false
		}
		n := 0
		for _, other := range explained[path.Base(vague.File)] {
			if other.Name == vague.Name && other.Execution != vague.Execution && other.Execution.Owner() == vague.Execution.Owner() && coversNames(other, vague) {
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

// skipIndex finds the other executions that may have run a skipped test.
type skipIndex struct {
	executions []evidence.Execution
	groups     [][]evidence.SkipGroup
	// distinct holds the positions of the executions that do not merely repeat an earlier one.
	distinct []int
	// files holds each execution's files by base name, with their repository paths.
	files []map[string][]evidence.TestFile
	// ran holds the executed tests that share a name with a skipped one.
	ran map[string][]join.TestKey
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
	x := skipIndex{
		executions: executions, groups: make([][]evidence.SkipGroup, len(executions)),
		files: make([]map[string][]evidence.TestFile, len(executions)),
		ran:   map[string][]join.TestKey{}, byFile: map[string][]int{}, bySuite: map[suiteID][]int{},
	}
	skipped := map[string]bool{}
	seen := map[uint64]bool{}
	for i, e := range executions {
		if fingerprint := skipFingerprint(e); !seen[fingerprint] {
			seen[fingerprint] = true
			x.add(i, skipped)
		}
	}
	if len(executions) < 2 {
		return x
	}
	known := map[join.TestKey]bool{}
	for _, e := range executions {
		for _, test := range e.Tests {
			if test.Outcome != evidence.Passed || !skipped[test.Name] {
				continue
			}
			if key := join.Key(e, test); !known[key] {
				known[key] = true
				x.ran[test.Name] = append(x.ran[test.Name], key)
			}
		}
	}
	return x
}

var fingerprintSeed = maphash.MakeSeed()

// skipFingerprint is equal for executions of one log that collected and skipped the same.
func skipFingerprint(e evidence.Execution) uint64 {
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	maphash.WriteComparable(&hash, targetOf(e))
	maphash.WriteComparable(&hash, e.Dir)
	maphash.WriteComparable(&hash, e.Counts)
	maphash.WriteComparable(&hash, [...]bool{e.AllTests, e.Filtered, e.Uncounted, e.Clean()})
	for _, file := range e.Files {
		maphash.WriteComparable(&hash, file)
	}
	for _, group := range e.Skips {
		maphash.WriteComparable(&hash, group)
	}
	for _, test := range e.Tests {
		if test.Outcome == evidence.Skipped {
			maphash.WriteComparable(&hash, test)
		}
	}
	return hash.Sum64()
}

// add indexes the execution at i, and notes the names of its skipped tests.
func (x *skipIndex) add(i int, skipped map[string]bool) {
	e := x.executions[i]
	x.distinct, x.groups[i], x.files[i] = append(x.distinct, i), e.SkipGroups(), map[string][]evidence.TestFile{}
	for _, test := range e.Tests {
		if test.Outcome == evidence.Skipped {
			skipped[test.Name] = true
		}
	}
	for _, file := range e.Files {
		base := path.Base(file.Path)
		if len(x.files[i][base]) == 0 {
			x.byFile[base] = append(x.byFile[base], i)
		}
		file.Path = e.Path(file.Path)
		x.files[i][base] = append(x.files[i][base], file)
	}
	if !e.Uncounted && !e.Filtered && e.Clean() {
		x.bySuite[suiteOf(e)] = append(x.bySuite[suiteOf(e)], i)
	}
}

// file returns the counts that the execution at i has for a repository path.
func (x *skipIndex) file(i int, name string) (evidence.Counts, bool) {
	for _, file := range x.files[i][path.Base(name)] {
		if evidence.SameFile(file.Path, name) {
			return file.Counts, true
		}
	}
	return evidence.Counts{}, false
}

// narrow takes the tests that other executions ran out of a group.
func (x *skipIndex) narrow(self int, skip Skip) Skip {
	if len(skip.Tests) > 0 {
		skip.Tests = list.Filter(skip.Tests, func(test evidence.Test) bool {
			return len(x.ran[test.Name]) == 0 || !slices.ContainsFunc(x.ran[test.Name], join.Key(*skip.Execution, test).Same)
		})
		skip.Count = len(skip.Tests)
	}
	file := skip.Execution.Path(skip.File)
	candidates := x.bySuite[suiteOf(*skip.Execution)]
	if skip.File != "" {
		candidates = slices.Concat(candidates, x.byFile[path.Base(skip.File)])
	}
	for _, other := range candidates {
		// Where both sides name their tests, the names have had the last word.
		if other == self || len(skip.Tests) > 0 && x.executions[other].AllTests {
			continue
		}
		if skip.Count > 0 && x.collectedSame(self, other, skip.SkipGroup, file) {
			skip.Count = min(skip.Count, x.alsoSkipped(other, skip.SkipGroup, file))
		}
	}
	return skip
}

// collectedSame reports whether the execution at j gave an outcome to the tests
// that the one at i skipped in file.
func (x *skipIndex) collectedSame(i, j int, skip evidence.SkipGroup, file string) bool {
	e, other := &x.executions[i], &x.executions[j]
	if other.Owner() != e.Owner() && other.Owner() != "" && e.Owner() != "" {
		return false
	}
	if theirs, _ := x.file(j, file); theirs.Total() > 0 {
		ours, _ := x.file(i, file)
		return theirs.Executed() > 0 && theirs.Total() >= max(skip.Count, ours.Total())
	}
	// Two runs in one job are different suites far more often than one suite twice.
	if skip.WholeFile || e.Filtered || other.Filtered || other.Origin.SameLog(e.Origin) || suiteOf(*other) != suiteOf(*e) {
		return false
	}
	if len(other.Files) == 0 || len(e.Files) == 0 {
		return true
	}
	_, shared := x.file(j, cmp.Or(file, e.Path(e.Files[0].Path)))
	return shared
}

// alsoSkipped returns how many of the group's tests the execution at j may have skipped too.
func (x *skipIndex) alsoSkipped(j int, skip evidence.SkipGroup, file string) int {
	n := 0
	for _, group := range x.groups[j] {
		samePlace := group.File == "" || file == "" ||
			path.Base(group.File) == path.Base(file) && evidence.SameFile(x.executions[j].Path(group.File), file)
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
