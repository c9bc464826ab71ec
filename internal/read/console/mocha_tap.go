package console

import "github.com/greenproof/greenproof/internal/evidence"

// mochaTAP reads mocha's tap reporter. Its points look like any tool's, so they
// count only when its three lines of totals follow them and agree.
type mochaTAP struct {
	out  *sink
	open *run
	// testsAt is the position of "# tests", and passed the number on the line after it.
	testsAt, passed int
}

func (m *mochaTAP) feed(l *line) bool {
	first := l.text[0]
	switch {
	case l.indent > 0:
	case first == 'o' || first == 'n':
		m.point(l)
	case first != '#' || m.open == nil:
	case l.starts("# tests "):
		m.testsAt, m.passed = l.seq, -1
	case l.starts("# pass ") && l.seq == m.testsAt+1 && isDigit(l.text[len("# pass ")]):
		m.passed = leadingNumber(l.after("# pass "))
	case l.starts("# fail ") && l.seq == m.testsAt+2 && m.passed == m.open.Counts.Passed:
		r := m.open
		m.open = nil
		r.end(l.place)
		r.Counts.Failed = leadingNumber(l.after("# fail "))
		r.AllTests = r.namesAll()
		m.out.add(r)
		return true
	}
	return false
}

func (m *mochaTAP) point(l *line) {
	point, ok := parseTAPPoint(l)
	if !ok {
		return
	}
	if m.open == nil || l.starts("ok 1 ") || l.starts("not ok 1 ") {
		m.open = m.out.begin(evidence.Mocha, l.place)
	}
	m.open.Counts.Record(point.outcome)
	m.open.addTest(evidence.Test{Name: point.name, Outcome: point.outcome})
}

func (*mochaTAP) close() {}
