package analysis

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// skipIndex finds the other executions that may have run a skipped test.
type skipIndex struct {
	executions []evidence.Execution
	groups     [][]evidence.SkipGroup
	// distinct holds the positions of the executions that do not merely repeat an earlier one.
	distinct []int
	// ran holds the executed tests that share a name with a skipped one.
	ran join.Index[struct{}]
	// byFile and bySuite hold positions in executions.
	byFile  join.Index[int]
	bySuite map[suiteID][]int
	// files and placedGroups hold each execution's by their file, and fileless its other groups.
	files        []join.Index[evidence.Counts]
	placedGroups []join.Index[evidence.SkipGroup]
	fileless     [][]evidence.SkipGroup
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
		files: make([]join.Index[evidence.Counts], len(executions)), placedGroups: make([]join.Index[evidence.SkipGroup], len(executions)),
		fileless: make([][]evidence.SkipGroup, len(executions)), bySuite: map[suiteID][]int{},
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
				x.ran.Add(key, struct{}{})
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
	x.distinct, x.groups[i] = append(x.distinct, i), e.SkipGroups()
	for _, group := range x.groups[i] {
		if group.File == "" {
			x.fileless[i] = append(x.fileless[i], group)
		} else {
			x.placedGroups[i].Add(join.FileKey(e.Path(group.File), ""), group)
		}
	}
	for _, test := range e.Tests {
		if test.Outcome == evidence.Skipped {
			skipped[test.Name] = true
		}
	}
	for _, file := range e.Files {
		x.byFile.Add(join.FileKey(e.Path(file.Path), e.Owner()), i)
		x.files[i].Add(join.FileKey(e.Path(file.Path), ""), file.Counts)
	}
	if !e.Uncounted && !e.Filtered && e.Clean() {
		x.bySuite[suiteOf(e)] = append(x.bySuite[suiteOf(e)], i)
	}
}

// file returns the counts that the execution at i has for a repository path.
func (x *skipIndex) file(i int, name string) (evidence.Counts, bool) {
	if found := x.files[i].Find(join.FileKey(name, "")); len(found) > 0 {
		return found[0], true
	}
	return evidence.Counts{}, false
}

// narrow takes the tests that other executions ran out of a group.
func (x *skipIndex) narrow(self int, skip Skip) Skip {
	if len(skip.Tests) > 0 {
		skip.Tests = list.Filter(skip.Tests, func(test evidence.Test) bool {
			return !x.ran.Has(join.Key(*skip.Execution, test))
		})
		skip.Count = len(skip.Tests)
	}
	file := skip.Execution.Path(skip.File)
	candidates := x.bySuite[suiteOf(*skip.Execution)]
	if skip.File != "" {
		candidates = slices.Concat(candidates, x.byFile.Find(join.FileKey(file, skip.Execution.Owner())))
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
	inSamePlace := x.groups[j]
	if file != "" {
		inSamePlace = slices.Concat(x.fileless[j], x.placedGroups[j].Find(join.FileKey(file, "")))
	}
	for _, group := range inSamePlace {
		otherTests := group.Line != 0 && skip.Line != 0 && group.Line != skip.Line &&
			group.Reason != "" && skip.Reason != "" && group.Reason != skip.Reason
		switch {
		case group.WholeFile:
			return skip.Count
		case !otherTests:
			n += group.Count
		}
	}
	return n
}
