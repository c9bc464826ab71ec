package evidence

import "slices"

// SkipGroups accounts for every skipped test, with the most detail that the
// evidence has. Tests that it cannot place form a last group without a file.
func (e Execution) SkipGroups() []SkipGroup {
	named := e.namedSkipGroups()
	groups := slices.Clone(e.Skips)
	if SkipDetail(named) >= SkipDetail(groups) {
		groups = named
	}
	left := e.Counts.Skipped
	placed := map[string]int{}
	for _, group := range groups {
		left -= group.Count
		placed[group.File] += group.Count
	}
	// A group without a file may be the very tests that a file counts.
	for _, file := range e.Files {
		if n := min(left, file.Counts.Skipped-placed[file.Path]); n > 0 && placed[""] == 0 {
			groups = append(groups, SkipGroup{File: file.Path, Count: n})
			left -= n
		}
	}
	if left > 0 {
		groups = append(groups, SkipGroup{Count: left})
	}
	return groups
}

// namedSkipGroups groups the skipped tests by place and reason.
func (e Execution) namedSkipGroups() []SkipGroup {
	var groups []SkipGroup
	index := map[SkipGroup]int{}
	for _, test := range e.Tests {
		if test.Outcome != Skipped {
			continue
		}
		key := SkipGroup{File: test.File, Reason: test.Message}
		if test.File == "" {
			key.Suite = test.Suite
		}
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			key.Line = int(test.Line)
			groups = append(groups, key)
		}
		groups[i].Count++
	}
	return groups
}

// SkipDetail scores how much a list of groups tells: tests first, then their reasons and files.
func SkipDetail(groups []SkipGroup) int {
	score := 0
	for _, group := range groups {
		for _, known := range []bool{true, group.Reason != "", group.File != "", group.WholeFile} {
			if known {
				score += group.Count
			}
		}
	}
	return score
}

// SkippedTests returns the named tests of each of the groups that SkipGroups gave.
func (e Execution) SkippedTests(groups []SkipGroup) [][]Test {
	type place struct{ file, suite string }
	byPlace := map[place][]Test{}
	for _, test := range e.Tests {
		if test.Outcome != Skipped {
			continue
		}
		key := place{file: test.File}
		if test.File == "" {
			key.suite = test.Suite
		}
		byPlace[key] = append(byPlace[key], test)
	}
	tests := make([][]Test, len(groups))
	for i, group := range groups {
		key := place{file: group.File}
		if group.File == "" {
			key.suite = group.Suite
		}
		for _, test := range byPlace[key] {
			if test.Message == group.Reason {
				tests[i] = append(tests[i], test)
			}
		}
		if len(tests[i]) != group.Count {
			// The runner grouped by source line, so the names cannot be told apart.
			tests[i] = nil
		}
	}
	return tests
}
