package tap

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// document is the TAP of one program: a plan, first or last, and its points.
type document struct {
	*console.Run
	// versioned is set by a version line, planned by a plan, and planLast if that came after points.
	versioned, planned, planLast bool
	plan                         int
	// points counts those of the top level. numbered counts those with a number, and numbers adds these up.
	points, numbered, numbers int
	// first and last are the numbers of the outermost points, and inOrder counts those that followed the one before.
	first, last, inOrder int
	bailed               bool
	// end is the line that made the document whole, or its latest.
	end console.Place

	// suites holds the names of the subtests that are open, and title is the last comment, with which tape begins a test.
	suites []string
	title  string
	// deeper is the depth of the last point, and failedAt that of a failure which its parent has yet to own.
	deeper, failedAt int
	// kinds describes each of the Tests. leaves counts the points that have no subtests.
	kinds  []kind
	leaves evidence.Counts
	// skippedTitles are the tests that tape passes over with just a comment.
	skippedTitles *console.Run
	// totals holds the numbers of the closing comments, such as "# pass 5".
	totals console.Tally
}

type kind struct{ nested, parent bool }

// whole reports whether the plan is fulfilled, so that no further point is due.
func (d *document) whole() bool { return d.planLast || d.planned && d.points >= d.plan || d.bailed }

// add takes a point, and returns its entry if that was kept.
func (d *document) add(p point, depth int, at console.Place) *evidence.Test {
	k := kind{nested: depth > 0, parent: d.deeper > depth}
	if p.outcome == evidence.Failed && depth == 0 && hooks.Has(strings.TrimSuffix(p.name, " failed")) {
		p.outcome = evidence.Errored
	}
	ownsFailure := d.failedAt > depth
	if ownsFailure {
		if d.failedAt = 0; p.outcome == evidence.Passed {
			d.Fault(evidence.Failure, "%s passed, although one of its subtests failed", cmp.Or(p.name, "a test"))
		}
	}
	switch {
	case !k.parent:
		d.leaves.Record(p.outcome)
	case p.outcome.Bad() && !ownsFailure:
		d.leaves.Errors++
	}
	if d.deeper, d.end = depth, at; p.outcome.Bad() {
		d.failedAt = max(d.failedAt, depth)
	}
	test := evidence.Test{Name: p.name, Message: p.reason, Outcome: p.outcome, Suite: d.title}
	if k.nested {
		d.Subtests.Record(p.outcome)
		test.Suite = strings.Join(d.suites[:min(depth, len(d.suites))], console.SuiteSeparator)
	} else {
		d.count(p)
	}
	if test.Name == "" && depth < len(d.suites) {
		test.Name = d.suites[depth]
	}
	if d.suites = d.suites[:min(depth, len(d.suites))]; !d.AddTest(test) {
		return nil
	}
	d.kinds = append(d.kinds, k)
	return &d.Tests[len(d.Tests)-1]
}

// hooks are what bats calls the failures outside a test.
const hooks words.List = "setup_file teardown_file setup_suite teardown_suite bats-gather-tests"

func (d *document) count(p point) {
	d.Counts.Record(p.outcome)
	if d.points++; p.number == 0 {
		return
	}
	if d.numbered == 0 {
		d.first = p.number
	} else if p.number == d.last+1 {
		d.inOrder++
	}
	d.numbered, d.numbers, d.last = d.numbered+1, d.numbers+p.number, p.number
}

// lacksStart reports whether the log begins in the middle of the document.
func (d *document) lacksStart() bool {
	return !d.versioned && (d.planLast || !d.planned) && d.first > 1 && d.inOrder == d.points-1
}

// isReal tells a document from a stray line such as "ok 3 files".
func (d *document) isReal() bool {
	return d.versioned || d.planned || d.bailed || d.inOrder > 0 || d.Counts.Failed > 0 || d.totals != nil
}

// check holds the points against the plan.
func (d *document) check() {
	switch {
	case d.bailed:
	case d.lacksStart() && d.Runner == tape && d.totals["tests"] == d.plan:
		d.Counts.Failed = d.totals["fail"]
		d.Counts.Passed = max(0, d.plan-d.Counts.Failed-d.Counts.Skipped-d.Counts.Todo)
	case !d.planned:
		d.Fault(evidence.Incomplete, "the TAP output ends after %s, without its plan", words.Count(d.points, "test"))
	case d.points != d.plan:
		d.Fault(evidence.Incomplete, "the plan has %s, but %d have an outcome", words.Count(d.plan, "test"), d.points)
	case d.numbered == d.points && d.numbers != d.plan*(d.plan+1)/2:
		d.Fault(evidence.Incomplete, "the tests are not numbered from 1 to %d", d.plan)
	}
	if d.failedAt > 0 && !d.Failed() {
		d.Fault(evidence.Failure, "a subtest failed")
	}
}

// finish settles what the document's writer means by a test.
func (d *document) finish() *console.Run {
	d.check()
	if d.planned {
		d.End(d.end)
	}
	if d.Runner == nodeTap {
		d.keepLeaves()
	} else {
		d.keepTopLevel()
	}
	if d.Runner == tape && d.skippedTitles != nil {
		d.Tests, d.Counts = append(d.Tests, d.skippedTitles.Tests...), d.Counts.Plus(d.skippedTitles.Counts)
	}
	d.AllTests = d.AllTests && len(d.Faults) == 0 && !d.lacksStart()
	return d.Run
}

func (d *document) keepTopLevel() {
	kept, named := d.Tests[:0], 0
	for i, test := range d.Tests {
		switch nested := d.kinds[i].nested; {
		case nested && test.Outcome == evidence.Passed:
			d.PassedSubtests = append(d.PassedSubtests, test.FullName())
			continue
		case !nested:
			if named++; d.Runner != tape {
				test.Suite = ""
			}
		}
		kept = append(kept, test)
	}
	d.Tests, d.AllTests = kept, named == d.points
}

// keepLeaves counts as node-tap does: its files and tests only hold assertions.
func (d *document) keepLeaves() {
	kept := d.Tests[:0]
	for i, test := range d.Tests {
		if d.kinds[i].parent {
			continue
		}
		if !d.kinds[i].nested {
			test.Suite = ""
		}
		if file, suite, _ := strings.Cut(test.Suite, console.SuiteSeparator); isScript(file) {
			test.File, test.Suite = file, suite
			d.RecordInFile(file, test.Outcome)
		}
		kept = append(kept, test)
	}
	d.Tests, d.Counts, d.Subtests = kept, d.leaves, evidence.Counts{}
	d.AllTests = d.NamesAll()
}

func isScript(name string) bool {
	return !strings.Contains(name, " ") && slices.Contains([]string{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".jsx", ".tsx"}, path.Ext(name))
}
