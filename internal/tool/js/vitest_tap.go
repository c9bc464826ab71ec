package js

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var vitestTAPLog = &console.Format{
	Cues: []console.Cue{console.Starting("TAP ")},
	New:  func(out *console.Sink) console.Reader { return &vitestTAP{out: out} },
}

// vitestTAP reads vitest's tap and tap-flat reporters. They print everything at
// the end: a plan, then points that start with the file, and no totals.
type vitestTAP struct {
	out  *console.Sink
	open *console.Run
	// version is where "TAP version 13" stands.
	version console.Place
	// left is the number of top-level points that the plan still promises.
	left int
	// path holds the file and the suites that are open.
	path listing.Outline
	// unexplained is set while the newest test is a failure without its message.
	unexplained bool
	// brokenAt is the depth of a failed file or suite with no failed test yet, counted from 1.
	brokenAt int
}

func (v *vitestTAP) Feed(l *console.Line) bool {
	switch {
	case l.Text[0] == 'T' && l.Is("TAP version 13"):
		v.Close()
		v.version = l.Place
	case v.version.Seq == 0:
	case v.left == 0 && l.Indent == 0 && l.Seq > v.version.Seq+1 && !l.Is("}"):
		// Its plan is fulfilled, so what follows is another program's.
		v.Close()
	case l.Seq == v.version.Seq+1 && l.Starts("1.."):
		v.left = console.LeadingNumber(l.After("1.."))
	case l.Is("}") && v.brokenAt == l.Indent/4+1:
		v.open.Counts.Errors++
		v.brokenAt = 0
	case v.unexplained && l.Starts("message: "):
		v.open.Tests[len(v.open.Tests)-1].Message, v.unexplained = console.Keep(strings.Trim(l.After("message: "), `"`)), false
	case (v.open != nil || v.left > 0 && l.Seq == v.version.Seq+2) && (v.left > 0 || l.Indent > 0):
		return v.point(l)
	}
	return false
}

func (v *vitestTAP) point(l *console.Line) bool {
	point, ok := parseTAPPoint(l)
	if !ok {
		return false
	}
	name, depth := strings.TrimSuffix(point.name, " {"), l.Indent/4
	file, titles, flat := strings.Cut(name, console.SuiteSeparator)
	if v.open == nil {
		if !listing.IsScript(file) || !flat && !l.Ends("{") && point.outcome != evidence.Failed {
			return false
		}
		v.open = listing.Begin(v.out, Vitest, v.version)
	}
	if v.open.Last = l.Seq; depth == 0 {
		v.left--
	}
	if l.Ends("{") {
		v.path.Enter(depth, name)
		if point.outcome == evidence.Failed {
			v.brokenAt = depth + 1
		}
		return true
	}
	if around, _ := v.path.Suite(depth); depth > 0 {
		file, titles, _ = strings.Cut(around+console.SuiteSeparator+name, console.SuiteSeparator)
	}
	test := evidence.Test{File: file, Outcome: point.outcome}
	if test.Suite, test.Name = listing.SplitTitles(titles); titles == "" && point.outcome == evidence.Failed {
		test.Name, test.Outcome = file, evidence.Errored
	}
	if test.Outcome.Bad() {
		v.brokenAt = 0
	}
	v.open.Counts.Record(test.Outcome)
	v.open.RecordInFile(file, test.Outcome)
	v.unexplained = v.open.AddTest(test) && test.Outcome.Bad()
	return true
}

func (v *vitestTAP) Close() {
	if r := v.open; r != nil {
		if v.left > 0 {
			r.Fault(evidence.Incomplete, "vitest's TAP output lacks %s of its plan", words.Count(v.left, "result"))
		}
		r.AllTests = r.NamesAll()
		r.AllFiles = r.AllTests
		v.out.Add(r)
	}
	*v = vitestTAP{out: v.out}
}

func (v *vitestTAP) Idle() bool { return v.version.Seq == 0 }
