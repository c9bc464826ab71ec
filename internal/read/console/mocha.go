package console

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// mocha reads mocha's spec reporter, and the totals that its other text
// reporters share. Many tools print indented ticks, so a listing without totals
// counts as a run only if it began as mocha's does.
type mocha struct {
	out  *sink
	open *mochaRun
	// announced is the position of a script runner's echo of a mocha command.
	announced int
}

type mochaRun struct {
	*run
	suites outline
	// listed counts the listing's lines, and latest is the position of the newest.
	listed evidence.Counts
	latest int
	// passedEarlier is how many had passed at the last line that looked like a new start.
	passedEarlier int

	// summary is where "5 passing" stands.
	summary          *place
	failing, pending int

	// The details of the failures follow the totals, numbered from 1.
	details   *run
	explained int
	hooks     int
	titles    []string
	// reading says which part of a failure's details the next line is.
	reading mochaDetail
}

type mochaDetail uint8

const (
	mochaNothing mochaDetail = iota
	mochaTitle
	mochaMessage
)

func (m *mocha) feed(l *line) bool {
	if l.indent < 2 {
		m.marginLine(l)
		return false
	}
	r := m.open
	if r != nil && r.summary != nil && r.afterSummary(l) {
		return true
	}
	if l.indent == 2 && isDigit(l.text[0]) && l.ends(")") && l.has(" passing (") {
		return m.totals(l)
	}
	if l.indent%2 != 0 {
		return false
	}
	if l.indent == 2 && l.gap >= 2 && (l.seq == 1 || l.seq == m.announced+1) {
		m.close()
		r = m.begin(l)
		r.headed = true
	} else if l.indent == 2 && l.gap >= 2 && r != nil {
		r.passedEarlier = r.listed.Passed
	}
	test, ok := parseMochaTest(l)
	if !ok {
		m.title(l)
		return false
	}
	// Dashes and numbers are common in any output. Only a tick starts a listing.
	if r == nil || r.summary != nil {
		if test.Outcome != evidence.Passed {
			return false
		}
		r = m.resume(l)
	}
	r.list(test, l)
	return false
}

func (m *mocha) marginLine(l *line) {
	switch l.text[0] {
	case '>', '$', '+':
		if l.has("mocha") {
			m.announced = l.seq
		}
	case 'E':
		if l.starts("Exception during run: ") {
			r := m.out.begin(evidence.Mocha, l.place)
			r.Counts.Errors = 1
			r.fault(evidence.Failure, "mocha could not load its tests: %s", l.after("Exception during run: "))
			m.out.add(r)
		}
	}
}

func (m *mocha) begin(l *line) *mochaRun {
	m.open = &mochaRun{run: m.out.begin(evidence.Mocha, l.place), latest: l.seq}
	m.open.details = m.open.scratch()
	return m.open
}

// title takes a line that may name a suite. A blank line precedes each outermost one.
func (m *mocha) title(l *line) {
	r := m.open
	if l.indent == 2 && l.gap >= 2 && (r == nil || r.summary != nil && r.explained >= r.failing || !r.headed && r.summary == nil && r.listed.Total() == 0) {
		m.close()
		r = m.begin(l)
	}
	if r != nil && r.summary == nil && l.seq <= r.latest+maxMochaNoise && (l.indent > 2 || l.gap > 0 || l.seq == r.latest+1) {
		r.suites.enter(l.indent/2-1, l.String())
	}
}

// maxMochaNoise is how far from a listing's newest line a title is looked for.
const maxMochaNoise = 200

// resume returns the run that a tick belongs to, when none is being listed.
func (m *mocha) resume(l *line) *mochaRun {
	if r := m.open; r != nil && r.doubtful() && l.gap < 2 {
		// The totals were a test's output.
		r.summary, r.pending = nil, 0
		return r
	}
	m.close()
	return m.begin(l)
}

func (r *mochaRun) doubtful() bool {
	return r.headed && r.failing == 0 && r.Counts.Passed != r.listed.Passed
}

// parseMochaTest reads "✔ finds (40ms)", "- later" and "1) adds".
func parseMochaTest(l *line) (evidence.Test, bool) {
	var test evidence.Test
	var name []byte
	switch first := l.text[0]; {
	case first == 0xE2 && (l.starts("✔ ") || l.starts("✓ ") || l.starts("√ ")):
		test.Outcome, name = evidence.Passed, l.text[len("✔ "):]
	case l.starts("- "):
		test.Outcome, name = evidence.Skipped, l.text[len("- "):]
	case isDigit(first):
		rest := bytes.TrimLeft(l.text, "0123456789")
		if !hasPrefix(rest, ") ") {
			return test, false
		}
		// The details name it better.
		return evidence.Test{Outcome: evidence.Failed}, true
	default:
		return test, false
	}
	if name[0] == ' ' {
		return test, false
	}
	test.Name, _ = cutDuration(string(name))
	// The list reporter writes "finds: 40ms".
	if before, elapsed, ok := cutLast(test.Name, ": "); ok && strings.TrimLeft(elapsed, "0123456789") == "ms" {
		test.Name = before
	}
	return test, true
}

func (r *mochaRun) list(test evidence.Test, l *line) {
	r.latest = l.seq
	r.listed.Record(test.Outcome)
	test.Suite, _ = r.suites.suite(l.indent/2 - 1)
	if test.Outcome != evidence.Failed {
		r.addTest(test)
	}
}

// totals takes "5 passing (28ms)".
func (m *mocha) totals(l *line) bool {
	text, timed := cutDuration(l.String())
	passing, rest, ok := cutNumber(text)
	if !ok || !timed || rest != " passing" {
		return false
	}
	r := m.open
	if r != nil && r.summary != nil && !r.doubtful() {
		m.close()
		r = nil
	}
	// mocha prints a blank line first. An echo does not.
	if l.gap == 0 && (r == nil || r.headed) {
		return false
	}
	if r == nil {
		r = m.begin(l)
	}
	r.summary, r.Counts.Passed, r.pending = new(l.place), passing, 0
	return true
}

func (r *mochaRun) afterSummary(l *line) bool {
	switch {
	case r.reading == mochaTitle:
		r.detailTitle(l.String())
		return true
	case r.reading == mochaMessage:
		r.details.Tests[len(r.details.Tests)-1].Message, r.reading = keep(l.String()), mochaNothing
		return true
	case l.indent != 2 || !isDigit(l.text[0]):
		return false
	}
	n, rest, _ := cutNumber(l.String())
	near := l.seq <= r.summary.seq+maxMochaNoise
	switch {
	case rest == " pending" && near:
		r.pending = n
	case rest == " failing" && near:
		r.failing = n
	case strings.HasPrefix(rest, ") ") && n == r.explained+1 && n <= r.failing:
		r.explained, r.titles, r.reading = n, nil, mochaTitle
		r.detailTitle(rest[len(") "):])
	default:
		return false
	}
	return true
}

// detailTitle takes one title of a failure's path. A colon ends the last.
func (r *mochaRun) detailTitle(title string) {
	name, last := strings.CutSuffix(title, ":")
	if !last && len(r.titles) < maxDepth {
		r.titles = append(r.titles, keep(title))
		return
	}
	test := evidence.Test{Suite: strings.Join(r.titles, suiteSeparator), Name: name, Outcome: evidence.Failed}
	if strings.HasPrefix(name, `"`) && strings.Contains(name, `" hook`) || name == "Uncaught error outside test suite" {
		test.Outcome = evidence.Errored
		r.hooks++
	}
	if r.reading = mochaNothing; r.details.addTest(test) {
		r.reading = mochaMessage
	}
}

func (m *mocha) close() {
	r := m.open
	m.open = nil
	if r == nil {
		return
	}
	if r.summary == nil {
		if r.headed && r.listed.Passed > 0 {
			r.Counts = r.listed
			r.cutOff()
			m.out.add(r.run)
		}
		return
	}
	r.end(*r.summary)
	r.Counts.Skipped, r.Counts.Failed, r.Counts.Errors = r.pending, r.failing-r.hooks, r.hooks
	if r.headed && r.passedEarlier > 0 && r.listed.Passed-r.passedEarlier == r.Counts.Passed {
		r.fault(evidence.Incomplete, "an earlier run of mocha never printed its summary")
	}
	if r.listed.Passed > r.Counts.Passed || r.listed.Skipped > r.pending {
		// Some of the lines were not mocha's.
		r.Tests = nil
	}
	r.addDetails(r.details.Tests)
	r.AllTests = r.namesAll() && r.hooks == 0
	m.out.add(r.run)
}
