package js

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var mochaLog = &console.Format{
	Cues: []console.Cue{console.Symbol, {Gap: true}, console.Digit.Ending(")"), console.Starting(">", "$", "+"), console.Starting("Exception ")},
	New:  func(out *console.Sink) console.Reader { return &mocha{out: out} },
}

// mocha reads mocha's spec reporter, and the totals that its other text
// reporters share. Many tools print indented ticks, so a listing without totals
// counts as a run only if it began as mocha's does.
type mocha struct {
	out  *console.Sink
	open *mochaRun
	// announced is the position of a script runner's echo of a mocha command.
	announced int
}

type mochaRun struct {
	*console.Run
	suites listing.Outline
	// listed counts the listing's lines, and latest is the position of the newest.
	listed evidence.Counts
	latest int
	// passedEarlier is how many had passed at the last line that looked like a new start.
	passedEarlier int

	// summary is where "5 passing" stands.
	summary          *console.Place
	failing, pending int

	// The details of the failures follow the totals, numbered from 1.
	details   *console.Run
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

func (m *mocha) Feed(l *console.Line) bool {
	if l.Indent < 2 {
		m.marginLine(l)
		return false
	}
	r := m.open
	if r != nil && r.summary != nil && r.afterSummary(l) {
		return true
	}
	if l.Indent == 2 && console.IsDigit(l.Text[0]) && l.Ends(")") && l.Has(" passing (") {
		return m.totals(l)
	}
	if l.Indent%2 != 0 {
		return false
	}
	if l.Indent == 2 && l.Gap >= 2 && (l.Seq == 1 || l.Seq == m.announced+1) {
		m.Close()
		r = m.begin(l)
		r.Headed = true
	} else if l.Indent == 2 && l.Gap >= 2 && r != nil {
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

func (m *mocha) marginLine(l *console.Line) {
	switch l.Text[0] {
	case '>', '$', '+':
		if l.Has("mocha") {
			m.announced = l.Seq
		}
	case 'E':
		if l.Starts("Exception during run: ") {
			r := listing.Begin(m.out, Mocha, l.Place)
			r.Counts.Errors = 1
			r.Fault(evidence.Failure, "mocha could not load its tests: %s", l.After("Exception during run: "))
			m.out.Add(r)
		}
	}
}

func (m *mocha) begin(l *console.Line) *mochaRun {
	m.open = &mochaRun{Run: listing.Begin(m.out, Mocha, l.Place), latest: l.Seq}
	m.open.details = m.open.Scratch()
	return m.open
}

// isOverOrBlank reports whether the run has explained all its failures, or shown nothing yet.
func (r *mochaRun) isOverOrBlank() bool {
	if r.summary != nil {
		return r.explained >= r.failing
	}
	return !r.Headed && r.listed.Total() == 0
}

// title takes a line that may name a suite. A blank line precedes each outermost one.
func (m *mocha) title(l *console.Line) {
	r := m.open
	if l.Indent == 2 && l.Gap >= 2 && (r == nil || r.isOverOrBlank()) {
		m.Close()
		r = m.begin(l)
	}
	if r == nil || r.summary != nil || l.Seq > r.latest+maxMochaNoise {
		return
	}
	if l.Indent > 2 || l.Gap > 0 || l.Seq == r.latest+1 {
		r.suites.Enter(l.Indent/2-1, l.String())
	}
}

// maxMochaNoise is how far from a listing's newest line a title is looked for.
const maxMochaNoise = 200

// resume returns the run that a tick belongs to, when none is being listed.
func (m *mocha) resume(l *console.Line) *mochaRun {
	if r := m.open; r != nil && r.doubtful() && l.Gap < 2 {
		// The totals were a test's output.
		r.summary, r.pending = nil, 0
		return r
	}
	m.Close()
	return m.begin(l)
}

func (r *mochaRun) doubtful() bool {
	return r.Headed && r.failing == 0 && r.Counts.Passed != r.listed.Passed
}

// parseMochaTest reads "✔ finds (40ms)", "- later" and "1) adds".
func parseMochaTest(l *console.Line) (evidence.Test, bool) {
	var test evidence.Test
	var name []byte
	switch first := l.Text[0]; {
	case first == 0xE2 && (l.Starts("✔ ") || l.Starts("✓ ") || l.Starts("√ ")):
		test.Outcome, name = evidence.Passed, l.Text[len("✔ "):]
	case l.Starts("- "):
		test.Outcome, name = evidence.Skipped, l.Text[len("- "):]
	case console.IsDigit(first):
		rest := bytes.TrimLeft(l.Text, "0123456789")
		if !text.HasPrefix(rest, ") ") {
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
	test.Name, _ = listing.CutDuration(string(name))
	// The list reporter writes "finds: 40ms".
	if before, elapsed, ok := console.CutLast(test.Name, ": "); ok && strings.TrimLeft(elapsed, "0123456789") == "ms" {
		test.Name = before
	}
	return test, true
}

func (r *mochaRun) list(test evidence.Test, l *console.Line) {
	r.latest = l.Seq
	r.listed.Record(test.Outcome)
	test.Suite, _ = r.suites.Suite(l.Indent/2 - 1)
	if test.Outcome != evidence.Failed {
		r.AddTest(test)
	}
}

// totals takes "5 passing (28ms)".
func (m *mocha) totals(l *console.Line) bool {
	text, timed := listing.CutDuration(l.String())
	passing, rest, ok := console.CutNumber(text)
	if !ok || !timed || rest != " passing" {
		return false
	}
	r := m.open
	if r != nil && r.summary != nil && !r.doubtful() {
		m.Close()
		r = nil
	}
	// mocha prints a blank line first. An echo does not.
	if l.Gap == 0 && (r == nil || r.Headed) {
		return false
	}
	if r == nil {
		r = m.begin(l)
	}
	r.summary, r.Counts.Passed, r.pending = new(l.Place), passing, 0
	return true
}

func (r *mochaRun) afterSummary(l *console.Line) bool {
	switch {
	case r.reading == mochaTitle:
		r.detailTitle(l.String())
		return true
	case r.reading == mochaMessage:
		r.details.Tests[len(r.details.Tests)-1].Message, r.reading = console.Keep(l.String()), mochaNothing
		return true
	case l.Indent != 2 || !console.IsDigit(l.Text[0]):
		return false
	}
	n, rest, _ := console.CutNumber(l.String())
	near := l.Seq <= r.summary.Seq+maxMochaNoise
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
	if !last && len(r.titles) < console.MaxDepth {
		r.titles = append(r.titles, console.Keep(title))
		return
	}
	test := evidence.Test{Suite: strings.Join(r.titles, console.SuiteSeparator), Name: name, Outcome: evidence.Failed}
	if strings.HasPrefix(name, `"`) && strings.Contains(name, `" hook`) || name == "Uncaught error outside test suite" {
		test.Outcome = evidence.Errored
		r.hooks++
	}
	if r.reading = mochaNothing; r.details.AddTest(test) {
		r.reading = mochaMessage
	}
}

func (m *mocha) Close() {
	r := m.open
	m.open = nil
	if r == nil {
		return
	}
	if r.summary == nil {
		if r.Headed && r.listed.Passed > 0 {
			r.Counts = r.listed
			r.CutOff()
			m.out.Add(r.Run)
		}
		return
	}
	r.End(*r.summary)
	r.Counts.Skipped, r.Counts.Failed, r.Counts.Errors = r.pending, r.failing-r.hooks, r.hooks
	if r.Headed && r.passedEarlier > 0 && r.listed.Passed-r.passedEarlier == r.Counts.Passed {
		r.Fault(evidence.Incomplete, "an earlier run of mocha never printed its summary")
	}
	if r.listed.Passed > r.Counts.Passed || r.listed.Skipped > r.pending {
		// Some of the lines were not mocha's.
		r.Tests = nil
	}
	r.AddDetails(r.details.Tests)
	r.AllTests = r.NamesAll() && r.hooks == 0
	m.out.Add(r.Run)
}

func (m *mocha) Idle() bool { return m.open == nil }
