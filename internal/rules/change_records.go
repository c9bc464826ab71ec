package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// sourceRecords is the evidence, laid beside the test files that were read.
type sourceRecords struct {
	footprints  []footprint
	footprintOf map[*evidence.Execution]footprint
	silentSteps []evidence.Step
	// files is in the order of their paths.
	files  []*sourceRecord
	bySkip map[skipID][]*sourceRecord
}

// skipID identifies a Skip, which is passed by value.
type skipID struct {
	execution *evidence.Execution
	group     evidence.SkipGroup
}

func identify(skip Skip) skipID { return skipID{skip.Execution, skip.SkipGroup} }

// sourceRecord is what became of the tests of one file.
type sourceRecord struct {
	*TestSource
	path   string
	owner  *tool.Package
	finder testFinder
	// witnesses are the executions that may have collected it.
	witnesses []footprint
	// collected is set when one names the file or a test in it, and executed when any of its tests ran.
	collected, executed bool
	// ran and skippedBy have an entry for each of Tests.
	ran       []bool
	skippedBy []*Skip
	// skips are the groups that are known to lie in it. whole is set when they are all that it holds.
	skips []*Skip
	whole bool
}

func (c *Case) sourceRecords() *sourceRecords {
	if c.records != nil {
		return c.records
	}
	c.records = &sourceRecords{
		footprints: footprintsOf(c.Evidence.Executions, c.Workspace), silentSteps: silentTestSteps(c),
		footprintOf: map[*evidence.Execution]footprint{}, bySkip: map[skipID][]*sourceRecord{},
	}
	for _, f := range c.records.footprints {
		c.records.footprintOf[f.Execution] = f
	}
	for _, file := range slices.Sorted(maps.Keys(c.Sources)) {
		record := c.newSourceRecord(file)
		c.records.files = append(c.records.files, record)
		for _, skip := range record.skips {
			c.records.bySkip[identify(*skip)] = append(c.records.bySkip[identify(*skip)], record)
		}
	}
	return c.records
}

func (c *Case) newSourceRecord(file string) *sourceRecord {
	source := c.Sources[file]
	r := &sourceRecord{
		TestSource: source, path: file, owner: c.Workspace.Owner(file), finder: newTestFinder(file, source.Tests),
		ran: make([]bool, len(source.Tests)), skippedBy: make([]*Skip, len(source.Tests)),
	}
	for _, f := range c.records.footprints {
		_, named := f.files[file]
		otherLanguage := f.language != tool.Unknown && f.language != catalog.LanguageOf(file)
		if named || !otherLanguage && (r.owner == nil || f.reach(r.owner, c.Workspace) != misses) {
			r.observe(f)
		}
	}
	for i := range c.Skips {
		r.attribute(&c.Skips[i], c.records.footprintOf[c.Skips[i].Execution])
	}
	everyTest := len(r.Tests) > 0 && !slices.Contains(r.skippedBy, nil)
	r.whole = (r.whole || everyTest) && !r.executed
	return r
}

func (r *sourceRecord) observe(f footprint) {
	r.witnesses = append(r.witnesses, f)
	counts, named := f.files[r.path]
	r.collected = r.collected || named
	r.executed = r.executed || counts.Executed() > 0
	ranHere, skippedHere := map[int]bool{}, map[int]bool{}
	for _, file := range []string{r.path, ""} {
		for _, test := range f.tests[file] {
			found := r.finder.findAll(*test)
			ran := test.Outcome != evidence.Skipped && test.Outcome != evidence.Todo && test.Outcome != evidence.NotRun
			r.collected = r.collected || len(found) > 0
			r.executed = r.executed || ran && (len(found) > 0 || file != "")
			for n, i := range found {
				// Subtests are named only when they fail or are skipped.
				ranHere[i], skippedHere[i] = ranHere[i] || ran && f.AllTests, skippedHere[i] || !ran
				r.ran[i] = r.ran[i] || ran && n == 0
			}
		}
	}
	for i, ran := range ranHere {
		r.ran[i] = r.ran[i] || ran && !skippedHere[i]
	}
}

// attribute works out which of the file's tests a group holds.
func (r *sourceRecord) attribute(skip *Skip, f footprint) {
	file := sourceFileOf(f.Execution, skip.File)
	if file != r.path && (file != "" || !slices.ContainsFunc(r.witnesses, func(w footprint) bool { return w.Execution == f.Execution })) {
		return
	}
	counts, listed := f.files[r.path]
	var held []int
	switch {
	case file != "" && (skip.WholeFile || counts.Skipped > 0 && counts.Executed() == 0 && skip.Count >= counts.Skipped):
		r.whole, held = true, r.testsWhere(func(testsource.Test) bool { return true })
	case len(skip.Tests) > 0:
		for _, test := range skip.Tests {
			held = append(held, r.finder.findAll(test)...)
		}
	case file != "" && skip.Line > 0:
		held = r.testsAt(skip.Line)
	case file != "":
		held = r.testsAmong(skip.Count)
	case !listed && f.listsExecutedFiles() && len(r.testsWhere(isSwitched)) == len(r.Tests):
		held = r.testsWhere(isSwitched)
	default:
		held = r.testsWhere(isAlwaysSkipped)
	}
	held = list.Filter(held, func(i int) bool { return !r.ran[i] })
	for _, i := range held {
		r.skippedBy[i] = skip
	}
	if file != "" || len(held) > 0 {
		r.skips, r.collected = append(r.skips, skip), true
	}
	r.whole = r.whole || file != "" && counts.Skipped > 0 && counts.Executed() == 0 && r.skippedCount() >= counts.Skipped
}

func (r *sourceRecord) skippedCount() int {
	n := 0
	for _, skip := range r.skips {
		n += skip.Count
	}
	return n
}

func (r *sourceRecord) testsWhere(keep func(testsource.Test) bool) []int {
	var found []int
	for i, test := range r.Tests {
		if keep(test) {
			found = append(found, i)
		}
	}
	return found
}

// testsAt returns the tests that a skip reported on this line stands for.
func (r *sourceRecord) testsAt(line int) []int {
	return r.testsWhere(func(test testsource.Test) bool {
		onSwitch := slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return s.Line == line })
		return (onSwitch || test.Span.Contains(line)) && !maySkipInPart(test)
	})
}

// testsAmong returns the tests that must be among so many nameless skips: every
// one that has a switch if the number leaves no choice, else those that never run.
func (r *sourceRecord) testsAmong(skipped int) []int {
	switched := r.testsWhere(isSwitched)
	oneSwitch, single := true, true
	for _, i := range switched {
		oneSwitch = oneSwitch && slices.Equal(r.Tests[i].Skips, r.Tests[switched[0]].Skips)
		single = single && !r.Tests[i].Parametrized
	}
	if skipped < len(switched) || !oneSwitch && !single {
		return r.testsWhere(isAlwaysSkipped)
	}
	return list.Filter(switched, func(i int) bool { return !maySkipInPart(r.Tests[i]) })
}

func isSwitched(test testsource.Test) bool { return len(test.Skips) > 0 }

func isAlwaysSkipped(test testsource.Test) bool {
	return slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return s.Always })
}

// maySkipInPart reports whether some of a test's parameters may run while others are skipped.
func maySkipInPart(test testsource.Test) bool {
	return test.Parametrized && !slices.ContainsFunc(test.Skips, func(s testsource.Condition) bool { return !s.InBody })
}

// conditionsOf returns the switches that may have skipped a group's tests in this file.
func (r *sourceRecord) conditionsOf(skip Skip) []testsource.Condition {
	var all []testsource.Condition
	for i, test := range r.Tests {
		if by := r.skippedBy[i]; by != nil && identify(*by) == identify(skip) {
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
	return distinctConditions(all)
}

func distinctConditions(all []testsource.Condition) []testsource.Condition {
	seen := map[string]bool{}
	return list.Filter(all, func(condition testsource.Condition) bool {
		first := !seen[condition.Text]
		seen[condition.Text] = true
		return first
	})
}

func joinConditions(texts []string) string {
	const most = 3
	return strings.Join(texts[:min(most, len(texts))], "; ")
}
