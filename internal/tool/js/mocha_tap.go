package js

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var mochaTAPLog = &console.Format{
	Cues: []console.Cue{console.Starting("ok ", "not ok ", "# "), console.Starting("1..")},
	New:  func(out *console.Sink) console.Reader { return &mochaTAP{out: out} },
}

// mochaTAP reads mocha's tap reporter. Its points look like any tool's, so they
// count only when its three lines of totals follow them and agree.
type mochaTAP struct {
	out  *console.Sink
	open *console.Run
	// testsAt is the position of "# tests", and passed the number on the line after it.
	testsAt, passed int
	// planAt is the position of the newest plan. AVA and tape print theirs just above the same totals.
	planAt int
}

func (m *mochaTAP) Feed(l *console.Line) bool {
	first := l.Text[0]
	switch {
	case l.Indent > 0:
	case first == 'o' || first == 'n':
		m.point(l)
	case l.Starts("1.."):
		m.planAt = l.Seq
	case first != '#' || m.open == nil:
	case l.Starts("# tests ") && l.Seq != m.planAt+1:
		m.testsAt, m.passed = l.Seq, -1
	case l.Starts("# pass ") && l.Seq == m.testsAt+1 && console.IsDigit(l.Text[len("# pass ")]):
		m.passed = console.LeadingNumber(l.After("# pass "))
	case l.Starts("# fail ") && l.Seq == m.testsAt+2 && m.passed == m.open.Counts.Passed:
		r := m.open
		m.open = nil
		r.End(l.Place)
		r.Counts.Failed = console.LeadingNumber(l.After("# fail "))
		r.AllTests = r.NamesAll()
		m.out.Add(r)
		return true
	}
	return false
}

func (m *mochaTAP) point(l *console.Line) {
	point, ok := parseTAPPoint(l)
	if !ok {
		return
	}
	if m.open == nil || l.Starts("ok 1 ") || l.Starts("not ok 1 ") {
		m.open = listing.Begin(m.out, Mocha, l.Place)
	}
	m.open.Counts.Record(point.outcome)
	m.open.AddTest(evidence.Test{Name: point.name, Outcome: point.outcome})
}

func (*mochaTAP) Close() {}

func (*mochaTAP) Idle() bool { return true }
