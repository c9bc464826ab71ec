package js

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

// nodeKind tells describe blocks from tests. The spec reporter prints them alike.
type nodeKind uint8

const (
	nodeUnknown nodeKind = iota
	nodeTest
	nodeSuite
)

// nodePoint is the result line of a test, a subtest, a suite or a whole file.
// It comes after the lines of its children.
type nodePoint struct {
	name, message, file string
	at                  console.Place
	depth               int
	children            []*nodePoint
	line                int32
	outcome             evidence.Outcome
	kind                nodeKind
}

// nodeRun is one run of node --test, in either reporter.
type nodeRun struct {
	*console.Run
	// roots holds the points that have no parent yet.
	roots []*nodePoint
	// points counts every point, and dropped is set when one was not kept.
	points  int
	dropped bool
	// flat is set when several runs print, so that a point's indentation does not tell its parent.
	flat bool
	// guessed is set when the marks of its points were lost.
	guessed bool
	// listed counts the tests among the points as node does, subtests included.
	listed evidence.Counts
}

func (r *nodeRun) addPoint(point nodePoint) *nodePoint {
	r.points++
	r.Last = point.at.Seq
	limit := console.DetailBytes
	if point.outcome == evidence.Passed {
		limit = console.PassedBytes
	}
	if point.depth > console.MaxDepth || !r.Budget.Take(len(point.name)+len(point.message), limit) {
		r.dropped = true
		return nil
	}
	if r.flat {
		point.depth = 0
	}
	kept := new(point)
	kept.name, kept.message = console.Keep(point.name), console.Keep(point.message)
	first := len(r.roots)
	for first > 0 && r.roots[first-1].depth > point.depth {
		first--
	}
	kept.children = slices.Clone(r.roots[first:])
	r.roots = append(r.roots[:first], kept)
	return kept
}

func (p *nodePoint) walk(visit func(*nodePoint)) {
	for _, child := range p.children {
		child.walk(visit)
	}
	visit(p)
}

// splitOffLast moves the newest points to a run of their own, if there are more
// than the summary stands for and that many end on a whole top-level test.
func (r *nodeRun) splitOffLast(points int, out *console.Sink) *nodeRun {
	if r.dropped || r.points <= points {
		return nil
	}
	first, taken := len(r.roots), 0
	for first > 0 && taken < points {
		first--
		r.roots[first].walk(func(*nodePoint) { taken++ })
	}
	if taken != points {
		return nil
	}
	at := console.Place{Number: r.Origin.Line, Seq: r.Last}
	if taken > 0 {
		at = r.roots[first].at
	}
	inner := &nodeRun{Run: out.Begin(NodeTest, at), roots: slices.Clone(r.roots[first:]), points: taken}
	r.roots, r.points = r.roots[:first], r.points-taken
	return inner
}

func (r *nodeRun) abandon(out *console.Sink) {
	r.count(r.roots, "", "")
	r.CutOff()
	out.Add(r.Run)
}

func (r *nodeRun) finish(summary nodeSummary, out *console.Sink) {
	r.End(summary.at)
	r.dropGuesses(summary)
	r.Shown, r.Claimed = r.points, summary.points()
	n := summary.numbers
	printed := evidence.Counts{Passed: n["pass"], Failed: n["fail"] + n["cancelled"], Skipped: n["skipped"], Todo: n["todo"]}
	sorted := r.sortOutSuites(n["suites"])
	r.count(r.roots, "", "")

	if r.dropped || !sorted || r.listed.Total() != printed.Total() {
		// The lines do not show which of the summary's tests are subtests.
		errors := r.Counts.Errors
		r.Counts, r.Subtests = printed, evidence.Counts{}
		r.Counts.Failed, r.Counts.Errors = max(0, printed.Failed-errors), errors
	} else {
		r.AllTests = r.Headed
	}
	if printed.Failed > 0 && !r.Failed() {
		r.Fault(evidence.Failure, "node counted %s", words.Count(printed.Failed, "failure"))
	}
	if n["cancelled"] > 0 && slices.ContainsFunc(r.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.NotRun }) {
		r.Fault(evidence.Incomplete, "node cancelled %s", words.Count(n["cancelled"], "test"))
	}
	if printed.Total() != n["tests"] {
		r.Fault(evidence.Incomplete, "node ran %s, but its summary has %s", words.Count(n["tests"], "test"), words.Count(printed.Total(), "outcome"))
	}
	r.AllTests = r.AllTests && len(r.Faults) == 0
	r.NoTestFiles = r.points == 0 && summary.points() == 0
	out.Add(r.Run)
}

// sortOutSuites decides which of the spec reporter's points are suites, from how
// many the summary counts. It reports whether that was enough to tell.
func (r *nodeRun) sortOutSuites(suites int) bool {
	var parents, skipped []*nodePoint
	for _, root := range r.roots {
		root.walk(func(p *nodePoint) {
			switch {
			case p.kind != nodeUnknown:
			case len(p.children) > 0:
				parents = append(parents, p)
			case p.outcome == evidence.Skipped:
				skipped = append(skipped, p)
			}
		})
	}
	for _, p := range parents {
		if p.kind = nodeSuite; suites == 0 {
			p.kind = nodeTest
		}
	}
	if suites == len(parents)+len(skipped) {
		for _, p := range skipped {
			p.kind = nodeSuite
		}
	}
	return suites == 0 || suites >= len(parents)
}

// count takes the points that lie outside any test.
func (r *nodeRun) count(points []*nodePoint, file, suite string) {
	for _, p := range points {
		isFile := p.depth == 0 && listing.IsScript(p.name) && (evidence.IsAbs(slash.From(p.name)) || !strings.Contains(p.name, " "))
		switch {
		case p.kind == nodeSuite || p.kind == nodeUnknown && len(p.children) > 0:
			r.countSuite(p, file, suite)
		case isFile && len(p.children) > 0:
			r.listed.Record(p.outcome)
			r.count(p.children, slash.From(p.name), "")
		case isFile && p.outcome != evidence.Skipped:
			r.countFile(p)
		default:
			r.countTest(p, file, suite)
		}
	}
}

func (r *nodeRun) countSuite(p *nodePoint, file, suite string) {
	title := strings.TrimPrefix(suite+console.SuiteSeparator+p.name, console.SuiteSeparator)
	failedBefore := r.Counts.Failed + r.Counts.Errors
	r.count(p.children, file, title)
	switch {
	case p.outcome == evidence.Skipped && len(p.children) == 0:
		// Its tests were never defined, so node counts none.
		r.name(p, file, suite, evidence.Skipped)
	case p.outcome == evidence.Failed && r.Counts.Failed+r.Counts.Errors == failedBefore:
		r.Counts.Errors++
		r.name(p, file, suite, evidence.Errored)
	}
}

// countFile takes a file that node lists as a test of its own, because it
// crashed or reported no test. That is no pass: a name filter leaves the same line.
func (r *nodeRun) countFile(p *nodePoint) {
	r.listed.Record(p.outcome)
	r.File(slash.From(p.name)).Failed = p.outcome == evidence.Failed
	if p.outcome == evidence.Failed {
		r.Counts.Errors++
		r.name(p, slash.From(p.name), "", evidence.Errored)
	}
}

func (r *nodeRun) countTest(p *nodePoint, file, suite string) {
	outcome := p.outcome
	r.listed.Record(outcome)
	if ran := r.countSubtests(p, file, suite); outcome == evidence.Passed && !ran {
		outcome, p.message = evidence.Skipped, p.children[0].message
	}
	if outcome == evidence.Failed && strings.Contains(p.message, "did not finish before its parent") {
		outcome = evidence.NotRun
	}
	r.Filtered = r.Filtered || strings.HasPrefix(p.message, "test name does not match pattern")
	r.Counts.Record(outcome)
	r.name(p, file, suite, outcome)
}

// countSubtests reports whether the test has no subtests, or one that ran.
func (r *nodeRun) countSubtests(parent *nodePoint, file, suite string) (ran bool) {
	title := strings.TrimPrefix(suite+console.SuiteSeparator+parent.name, console.SuiteSeparator)
	for _, p := range parent.children {
		if p.kind != nodeSuite {
			r.listed.Record(p.outcome)
			r.Subtests.Record(p.outcome)
		}
		below := r.countSubtests(p, file, title)
		ran = ran || below && p.outcome != evidence.Skipped
		if p.outcome != evidence.Passed {
			r.name(p, file, title, p.outcome)
		}
	}
	return ran || len(parent.children) == 0
}

// name keeps a test's name, which the budget has already paid for.
func (r *nodeRun) name(p *nodePoint, file, suite string, outcome evidence.Outcome) {
	if p.file != "" {
		file = p.file
	}
	r.Tests = append(r.Tests, evidence.Test{File: file, Suite: suite, Name: p.name, Message: p.message, Line: p.line, Outcome: outcome})
}
