package join

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// merge adds to a runner's own record what a report of the same execution
// knows. The runner's numbers stand, unless they would hide a failure.
func merge(own, report evidence.Execution) evidence.Execution {
	report = withoutRetriedFailures(own, inTermsOf(own, report))
	if showsOnlyFailedTries(own, report) {
		own.Counts, own.Tests, own.Files = report.Counts, nil, nil
	}
	if listsDeselected := own.Counts.Deselected > 0 && !own.Uncounted && report.Counts.Passed > own.Counts.Passed; listsDeselected || own.HasFault(evidence.Incomplete) {
		// Beside a run that died or was filtered, a report may be an old one or list unrun tests as passed.
		report = onlyFailures(report)
	} else if own.Uncounted && !report.Uncounted && report.Counts.Total() > 0 {
		report.Counts.Deselected = max(report.Counts.Deselected, own.Counts.Deselected)
		own.Counts, own.Uncounted = withFailuresOf(report.Counts, own.Counts), false
	}
	if !own.Failed() || own.Counts.Total() == report.Counts.Total() {
		own.Counts = withFailuresOf(own.Counts, report.Counts)
	}
	own.Counts.Flaky = min(own.Counts.Passed, max(own.Counts.Flaky, report.Counts.Flaky))
	own.Tests = markTodos(own, mergeTests(own, report))
	own.Files, own.Shares = mergeFiles(own.Files, report.Files), fuller(own.Shares, report.Shares)
	if evidence.SkipDetail(report.Skips) > evidence.SkipDetail(own.Skips) {
		own.Skips = report.Skips
	}
	known := own
	for _, fault := range report.Faults {
		if !known.HasFault(fault.Kind) {
			own.Faults = append(slices.Clip(own.Faults), fault)
		}
	}
	own.Forms, own.Format = own.Forms|report.Forms, report.Format
	own.Runner, own.Package = cmp.Or(own.Runner, report.Runner), cmp.Or(own.Package, report.Package)
	own.Task, own.Dir, own.Variant = cmp.Or(own.Task, report.Task), cmp.Or(own.Dir, report.Dir), cmp.Or(own.Variant, report.Variant)
	own.AllTests, own.AllFiles = own.AllTests || report.AllTests, own.AllFiles || report.AllFiles
	own.Replayed, own.Filtered = own.Replayed || report.Replayed, own.Filtered || report.Filtered
	own.RerunsFailures = own.RerunsFailures || report.RerunsFailures
	own.NoTestFiles = own.NoTestFiles && own.Counts.Total() == 0
	return own
}

// withFailuresOf turns passes into failures until counts has as many as other.
func withFailuresOf(counts, other evidence.Counts) evidence.Counts {
	hidden := other.Failed + other.Errors - counts.Failed - counts.Errors
	if hidden <= 0 {
		return counts
	}
	failed := min(hidden, max(0, other.Failed-counts.Failed))
	counts.Failed += failed
	counts.Errors += hidden - failed
	counts.Passed -= min(hidden, max(0, counts.Passed-other.Passed))
	return counts
}

func onlyFailures(report evidence.Execution) evidence.Execution {
	report.Tests = slices.DeleteFunc(slices.Clone(report.Tests), func(test evidence.Test) bool { return !test.Outcome.Bad() })
	report.Files = slices.DeleteFunc(slices.Clone(report.Files), func(file evidence.TestFile) bool { return !file.Failed })
	report.Skips, report.Shares, report.AllTests, report.AllFiles = nil, nil, false, false
	return report
}

// withoutRetriedFailures drops a report's failed tries of the tests that the
// runner itself calls flaky.
func withoutRetriedFailures(own, report evidence.Execution) evidence.Execution {
	if own.Counts.Flaky == 0 || !own.Clean() || !report.Failed() {
		return report
	}
	type id struct{ file, suite, name string }
	passed := map[id]bool{}
	for _, test := range report.Tests {
		if test.Outcome == evidence.Passed {
			passed[id{test.File, test.Suite, test.Name}] = true
		}
	}
	before := len(report.Tests)
	report.Tests = slices.DeleteFunc(slices.Clone(report.Tests), func(test evidence.Test) bool {
		return test.Outcome == evidence.Failed && passed[id{test.File, test.Suite, test.Name}]
	})
	report.Counts.Failed -= before - len(report.Tests)
	return report
}

// showsOnlyFailedTries reports whether the log counts each try as a test, and the
// report shows that every test which the log calls failed passed on a retry.
func showsOnlyFailedTries(own, report evidence.Execution) bool {
	if report.Counts.Flaky == 0 || !report.Clean() || len(own.Faults) > 0 || own.Counts.Total() <= report.Counts.Total() {
		return false
	}
	failed := list.Filter(own.Tests, func(test evidence.Test) bool { return test.Outcome.Bad() })
	flaky := list.Filter(report.Tests, func(test evidence.Test) bool { return test.Flaky })
	return len(failed) == own.Counts.Failed+own.Counts.Errors &&
		list.SomeAndAll(failed, func(try evidence.Test) bool { return findTwins(flaky, []evidence.Test{try})[0] != noTwin })
}

// inTermsOf spells a report's files as the runner's own record does.
func inTermsOf(own, report evidence.Execution) evidence.Execution {
	byStem := map[string][]string{}
	for _, file := range own.Files {
		byStem[fileStem(file.Path)] = append(byStem[fileStem(file.Path)], file.Path)
	}
	respelled := map[string]string{}
	for _, file := range report.Files {
		name := file.Path
		if own.Dir != "" {
			name = strings.TrimPrefix(name, strings.TrimSuffix(own.Dir, "/")+"/")
		}
		if namesakes := byStem[fileStem(name)]; !slices.Contains(namesakes, name) {
			name = longestSameFile(name, namesakes)
		}
		if name != file.Path {
			respelled[file.Path] = name
		}
	}
	if len(respelled) == 0 {
		return report
	}
	respell := func(file *string) { *file = cmp.Or(respelled[*file], *file) }
	report.Tests, report.Files, report.Skips = slices.Clone(report.Tests), slices.Clone(report.Files), slices.Clone(report.Skips)
	for i := range report.Tests {
		respell(&report.Tests[i].File)
	}
	for i := range report.Files {
		respell(&report.Files[i].Path)
	}
	for i := range report.Skips {
		respell(&report.Skips[i].File)
	}
	return report
}

func longestSameFile(name string, candidates []string) string {
	best := ""
	for _, candidate := range candidates {
		if len(candidate) > len(best) && evidence.SameFile(name, candidate) {
			best = candidate
		}
	}
	return cmp.Or(best, name)
}

func mergeFiles(own, report []evidence.TestFile) []evidence.TestFile {
	files := slices.Clone(own)
	index := map[string]int{}
	for i, file := range files {
		index[file.Path] = i
	}
	for _, file := range report {
		i, known := index[file.Path]
		if !known {
			index[file.Path] = len(files)
			files = append(files, file)
			continue
		}
		if files[i].Counts == (evidence.Counts{}) {
			files[i].Counts = file.Counts
		}
		files[i].Failed = files[i].Failed || file.Failed
	}
	return files
}

// markTodos corrects the todos that a report lists as skipped, wherever
// the runner counted todos and no skip.
func markTodos(own evidence.Execution, tests []evidence.Test) []evidence.Test {
	if own.Counts.Todo == 0 {
		return tests
	}
	noSkips := map[string]bool{}
	for _, file := range own.Files {
		noSkips[file.Path] = file.Counts.Todo > 0 && file.Counts.Skipped == 0
	}
	tests = slices.Clone(tests)
	for i, test := range tests {
		if test.Outcome == evidence.Skipped && (own.Counts.Skipped == 0 || noSkips[test.File]) {
			tests[i].Outcome = evidence.Todo
		}
	}
	return tests
}

// fuller returns the shares that account for more tests.
func fuller(a, b evidence.Shares) evidence.Shares {
	if b.Executed() > a.Executed() {
		return b
	}
	return a
}
