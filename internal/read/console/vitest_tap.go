package console

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// vitestTAP reads vitest's tap and tap-flat reporters. They print everything at
// the end: a plan, then points that start with the file, and no totals.
type vitestTAP struct {
	out  *sink
	open *run
	// version is where "TAP version 13" stands.
	version place
	// left is the number of top-level points that the plan still promises.
	left int
	// path holds the file and the suites that are open.
	path outline
	// unexplained is set while the newest test is a failure without its message.
	unexplained bool
	// brokenAt is the depth of a failed file or suite with no failed test yet, counted from 1.
	brokenAt int
}

func (v *vitestTAP) feed(l *line) bool {
	switch {
	case l.text[0] == 'T' && l.is("TAP version 13"):
		v.close()
		v.version = l.place
	case v.version.seq == 0:
	case l.seq == v.version.seq+1 && l.starts("1.."):
		v.left = leadingNumber(l.after("1.."))
	case l.is("}") && v.brokenAt == l.indent/4+1:
		v.open.Counts.Errors++
		v.brokenAt = 0
	case v.unexplained && l.starts("message: "):
		v.open.Tests[len(v.open.Tests)-1].Message, v.unexplained = keep(strings.Trim(l.after("message: "), `"`)), false
	case (v.open != nil || v.left > 0 && l.seq == v.version.seq+2) && (v.left > 0 || l.indent > 0):
		return v.point(l)
	}
	return false
}

func (v *vitestTAP) point(l *line) bool {
	point, ok := parseTAPPoint(l)
	if !ok {
		return false
	}
	name, depth := strings.TrimSuffix(point.name, " {"), l.indent/4
	file, titles, flat := strings.Cut(name, suiteSeparator)
	if v.open == nil {
		if !isScript(file) || !flat && !l.ends("{") && point.outcome != evidence.Failed {
			return false
		}
		v.open = v.out.begin(evidence.Vitest, v.version)
	}
	if v.open.last = l.seq; depth == 0 {
		v.left--
	}
	if l.ends("{") {
		v.path.enter(depth, name)
		if point.outcome == evidence.Failed {
			v.brokenAt = depth + 1
		}
		return true
	}
	if around, _ := v.path.suite(depth); depth > 0 {
		file, titles, _ = strings.Cut(around+suiteSeparator+name, suiteSeparator)
	}
	test := evidence.Test{File: file, Outcome: point.outcome}
	if test.Suite, test.Name = splitTitles(titles); titles == "" && point.outcome == evidence.Failed {
		test.Name, test.Outcome = file, evidence.Errored
	}
	if test.Outcome.Bad() {
		v.brokenAt = 0
	}
	v.open.Counts.Record(test.Outcome)
	v.open.recordInFile(file, test.Outcome)
	v.unexplained = v.open.addTest(test) && test.Outcome.Bad()
	return true
}

func (v *vitestTAP) close() {
	if r := v.open; r != nil {
		if v.left > 0 {
			r.fault(evidence.Incomplete, "vitest's TAP output lacks %s of its plan", countOf(v.left, "result"))
		}
		r.AllTests = r.namesAll()
		r.AllFiles = r.AllTests
		v.out.add(r)
	}
	*v = vitestTAP{out: v.out}
}
