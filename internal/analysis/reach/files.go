package reach

import (
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Records is the evidence, laid beside the test files that were read.
type Records struct {
	placedRuns  []PlacedRun
	placedRunOf map[*evidence.Execution]PlacedRun
	silentSteps []evidence.Step
	taskRuns    []indexedTasks
	nearby
	filesByOwner map[*tool.Package][]*TestFile
	// Files is in the order of their paths.
	Files  []*TestFile
	BySkip map[SkipID][]*TestFile
}

// SkipID identifies a Skip, which is passed by value.
type SkipID struct {
	execution *evidence.Execution
	group     evidence.SkipGroup
}

// Identify returns the skip's key.
func Identify(skip analysis.Skip) SkipID { return SkipID{skip.Execution, skip.SkipGroup} }

// TestFile is what became of the tests of one file.
type TestFile struct {
	*analysis.TestSource
	Path   string
	Owner  *tool.Package
	finder testFinder
	// Collectors are the executions that may have collected it.
	Collectors []PlacedRun
	// collected is set when one names the file or a test in it, and executed when any of its tests ran.
	collected, executed bool
	// Ran and skippedBy have an entry for each of Tests.
	Ran       []bool
	SkippedBy []*analysis.Skip
	// Groups are the groups that are known to lie in it. Whole is set when they are all that it holds.
	Groups []*analysis.Skip
	Whole  bool
}

// Records places each execution in the repository, and says what became of each test file.
func (c *Change) Records() *Records {
	if c.records != nil {
		return c.records
	}
	c.records = &Records{
		placedRuns: placeRuns(c.Evidence.Executions, c.Workspace), silentSteps: c.SilentTestSteps(),
		placedRunOf: map[*evidence.Execution]PlacedRun{}, BySkip: map[SkipID][]*TestFile{},
	}
	c.records.taskRuns, c.records.filesByOwner = list.Map(c.Evidence.TaskRuns, c.indexTasks), map[*tool.Package][]*TestFile{}
	for i := range c.records.placedRuns {
		f := &c.records.placedRuns[i]
		f.taskOf = c.records.packageOfTask(f.Task)
		c.records.placedRunOf[f.Execution] = *f
	}
	c.records.indexNearby(c.Workspace, c.Skips)
	for _, file := range slices.Sorted(maps.Keys(c.Sources)) {
		record := c.newSourceRecord(file)
		c.records.Files = append(c.records.Files, record)
		c.records.filesByOwner[record.Owner] = append(c.records.filesByOwner[record.Owner], record)
		for _, skip := range record.Groups {
			c.records.BySkip[Identify(*skip)] = append(c.records.BySkip[Identify(*skip)], record)
		}
	}
	return c.records
}

func (c *Change) newTestFile(file string, source *analysis.TestSource) *TestFile {
	return &TestFile{
		TestSource: source, Path: file, Owner: c.Workspace.Owner(file), finder: newTestFinder(file, source.Tests),
		Ran: make([]bool, len(source.Tests)), SkippedBy: make([]*analysis.Skip, len(source.Tests)),
	}
}

func (r *TestFile) mayBeCollectedBy(f PlacedRun, w workspace.Workspace) bool {
	_, named := f.files[r.Path]
	return named || !f.cannotTest(catalog.LanguageOf(r.Path)) && (r.Owner == nil || f.reaches(r.Owner, w) != notCollected)
}

func (c *Change) newSourceRecord(file string) *TestFile {
	r := c.newTestFile(file, c.Sources[file])
	for f := range c.records.runsNearFile(file, r.Owner) {
		if r.mayBeCollectedBy(f, c.Workspace) {
			r.observe(f)
		}
	}
	for _, i := range c.records.skipsNear(r) {
		r.attribute(&c.Skips[i], c.records.placedRunOf[c.Skips[i].Execution])
	}
	everyTest := len(r.Tests) > 0 && !slices.Contains(r.SkippedBy, nil)
	r.Whole = (r.Whole || everyTest) && !r.executed
	return r
}

func (r *TestFile) observe(f PlacedRun) {
	r.Collectors = append(r.Collectors, f)
	counts, named := f.files[r.Path]
	r.collected = r.collected || named
	r.executed = r.executed || counts.Executed() > 0
	ranHere, skippedHere := map[int]bool{}, map[int]bool{}
	for _, file := range []string{r.Path, ""} {
		for _, test := range f.tests[file] {
			found := r.finder.findAll(*test)
			ran := wasExecuted(test.Outcome)
			r.collected = r.collected || len(found) > 0
			r.executed = r.executed || ran && (len(found) > 0 || file != "")
			for n, i := range found {
				// Subtests are named only when they fail or are skipped.
				ranHere[i], skippedHere[i] = ranHere[i] || ran && f.AllTests, skippedHere[i] || !ran
				r.Ran[i] = r.Ran[i] || ran && n == 0
			}
		}
	}
	for i, ran := range ranHere {
		r.Ran[i] = r.Ran[i] || ran && !skippedHere[i]
	}
}

// attribute works out which of the file's tests a group holds.
func (r *TestFile) attribute(skip *analysis.Skip, f PlacedRun) {
	file := sourceFileOf(f.Execution, skip.File)
	counts, listed := f.files[r.Path]
	var held []int
	onlySkips := counts.Skipped > 0 && counts.Executed() == 0
	coversFile := skip.WholeFile || onlySkips && skip.Count >= counts.Skipped
	switch {
	case file != "" && coversFile:
		r.Whole, held = true, r.TestsWhere(func(testsource.Test) bool { return true })
	case len(skip.Tests) > 0:
		for _, test := range skip.Tests {
			held = append(held, r.finder.findAll(test)...)
		}
	case file != "" && skip.Line > 0:
		held = r.testsAt(skip.Line)
	case file != "":
		held = r.testsAmong(skip.Count)
	case !listed && f.listsExecutedFiles() && len(r.TestsWhere(IsSwitched)) == len(r.Tests):
		held = r.TestsWhere(IsSwitched)
	default:
		held = r.TestsWhere(IsAlwaysSkipped)
	}
	held = list.Filter(held, func(i int) bool { return !r.Ran[i] })
	for _, i := range held {
		r.SkippedBy[i] = skip
	}
	if file != "" || len(held) > 0 {
		r.Groups, r.collected = append(r.Groups, skip), true
	}
	if file != "" && onlySkips && r.SkippedCount() >= counts.Skipped {
		r.Whole = true
	}
}

// SkippedCount adds up the file's skipped groups.
func (r *TestFile) SkippedCount() int {
	n := 0
	for _, skip := range r.Groups {
		n += skip.Count
	}
	return n
}

// TestsWhere returns the indexes of the tests that keep accepts.
func (r *TestFile) TestsWhere(keep func(testsource.Test) bool) []int {
	var found []int
	for i, test := range r.Tests {
		if keep(test) {
			found = append(found, i)
		}
	}
	return found
}

// testsAt returns the tests that a skip reported on this line stands for.
func (r *TestFile) testsAt(line int) []int {
	return r.TestsWhere(func(test testsource.Test) bool {
		onSwitch := slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return s.Line == line })
		return (onSwitch || test.Span.Contains(line)) && !maySkipInPart(test)
	})
}

// testsAmong returns the tests that must be among so many nameless skips: every
// one that has a switch if the number leaves no choice, else those that never run.
func (r *TestFile) testsAmong(skipped int) []int {
	switched := r.TestsWhere(IsSwitched)
	oneSwitch, single := true, true
	for _, i := range switched {
		oneSwitch = oneSwitch && slices.Equal(r.Tests[i].Skips, r.Tests[switched[0]].Skips)
		single = single && !r.Tests[i].Parametrized
	}
	if skipped < len(switched) || !oneSwitch && !single {
		return r.TestsWhere(IsAlwaysSkipped)
	}
	return list.Filter(switched, func(i int) bool { return !maySkipInPart(r.Tests[i]) })
}

// IsSwitched reports whether anything in the source can skip the test.
func IsSwitched(test testsource.Test) bool { return len(test.Skips) > 0 }

// IsAlwaysSkipped reports whether the source skips the test on no condition.
func IsAlwaysSkipped(test testsource.Test) bool {
	return slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return s.Always })
}

// maySkipInPart reports whether some of a test's parameters may run while others are skipped.
func maySkipInPart(test testsource.Test) bool {
	return test.Parametrized && !slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return !s.InBody })
}

// ConditionsOf returns the switches that may have skipped a group's tests in this file.
func (r *TestFile) ConditionsOf(skip analysis.Skip) []testsource.Condition {
	var all []testsource.Condition
	for i, test := range r.Tests {
		if by := r.SkippedBy[i]; by != nil && Identify(*by) == Identify(skip) {
			all = append(all, test.Skips...)
		}
	}
	if len(all) == 0 && (len(r.Tests) == 0 || len(skip.Tests) == 0 && skip.Line == 0) {
		all = slices.Clone(r.Skips)
		for _, suite := range r.Suites {
			all = append(all, suite.Skips...)
		}
		for _, test := range r.Tests {
			all = append(all, test.Skips...)
		}
	}
	return DistinctConditions(all)
}

// DistinctConditions keeps the first of the conditions that read alike.
func DistinctConditions(all []testsource.Condition) []testsource.Condition {
	seen := map[string]bool{}
	return list.Filter(all, func(condition testsource.Condition) bool {
		first := !seen[condition.Text]
		seen[condition.Text] = true
		return first
	})
}

// JoinConditions puts the first few conditions in one line.
func JoinConditions(texts []string) string {
	const most = 3
	return strings.Join(texts[:min(most, len(texts))], "; ")
}

// UnnamedCollector returns an execution that may have run what another skipped, and does not say.
func (r *TestFile) UnnamedCollector(skipper evidence.Execution) (PlacedRun, bool) {
	for _, f := range r.Collectors {
		counts, named := f.files[r.Path]
		tells := f.AllTests || counts.Total() > 0 || !named && f.listsExecutedFiles()
		skipsFewer := f.Uncounted || f.Counts.Skipped < r.SkippedCount()
		if f.Ran() && !tells && f.Origin != skipper.Origin && skipsFewer {
			return f, true
		}
	}
	return PlacedRun{}, false
}

// RanInFull reports whether an execution that names no tests skipped none of the file's.
func (r *TestFile) RanInFull(f PlacedRun) bool {
	if counts := f.files[r.Path]; counts.Total() > 0 {
		return counts.Skipped == 0
	}
	return f.Ran() && !f.Uncounted && !f.AllTests && f.Counts.Skipped == 0
}

// WasExpectedToFail reports whether a run names the test as an expected failure.
func (r *TestFile) WasExpectedToFail(test int) bool {
	isIt := func(ran *evidence.Test) bool {
		return ran.Outcome == evidence.XFailed && slices.Contains(r.finder.findAll(*ran), test)
	}
	return slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool {
		return slices.ContainsFunc(f.tests[r.Path], isIt) || slices.ContainsFunc(f.tests[""], isIt)
	})
}

// Passed reports whether a test is known to have run, by its name or by its
// file's counts, and nothing that may have collected it went wrong.
func (r *TestFile) Passed(test int) bool {
	if r.WasExpectedToFail(test) || slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool { return !f.Clean() }) {
		return false
	}
	return r.Ran[test] || slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool {
		counts := f.files[r.Path]
		return !f.Filtered && counts.Passed >= len(r.Tests) && counts.Passed == counts.Total()
	})
}
