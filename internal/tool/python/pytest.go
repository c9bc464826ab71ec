package python

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/text"
)

var pytestMarks = console.AnyOf(".sFExXRuy,-")

var pytestLog = &console.Format{
	Turn: console.Early,
	Cues: []console.Cue{
		console.Ending("=", "]"), console.Ending(" PASSED", " durations.)"), console.Digit, console.Starting(pytestMarks...).Ending(pytestMarks...),
		console.Starting("no ", "-- Docs", "!!!"), console.Starting("ImportError", "Required ", "Coverage "), console.Starting(sugarBanner).Ending(")"),
		console.Starting("ERROR: ", "SKIPPED ", "FAILED ", "TOTAL ", "PASSED", "XFAIL ", "XPASS "),
	},
	New: func(out *console.Sink) console.Reader { return &pytest{out: out} },
}

// pytest tells sessions apart. A test can print a summary or run pytest
// itself, so sessions nest, and a summary ends only a session that it fits.
type pytest struct {
	out *console.Sink
	// open holds the sessions that may still get lines, innermost last.
	open []*pytestSession
	// hint is the position of the last line that suggests pytest without proving it.
	hint int
	// pluginReport is the position of a heading that came just after a hint.
	pluginReport int
	// lastSummary is the text of the newest summary, which a script may print again.
	lastSummary string
	// results is a summary of several lines that is being read.
	results *pytestSummary
	// usageError is a complaint that pytest printed just before its banner.
	usageError   string
	usageErrorAt int
}

const (
	pytestBanner = "= test session starts ="
	sugarBanner  = "Test session starts (platform: "
)

func (p *pytest) Feed(l *console.Line) bool {
	if p.results != nil && p.resultsLine(l) {
		return true
	}
	first, last := l.Text[0], l.Text[len(l.Text)-1]
	switch {
	case last == '=' && l.Has(pytestBanner), last == ')' && l.Starts(sugarBanner):
		p.banner(l)
		return true
	case isPytestMark(first) && (len(p.open) == 0 || !p.current().bannered) && p.unglue(l):
		return true
	case l.Indent == 0 && mayBeSummary(first, last):
		if summary, ok := parsePytestSummary(l); ok {
			p.summary(summary, l.String())
			return true
		}
		if first == '=' {
			p.noteHeading(l)
			p.section(l)
			return false
		}
	case last == ':' && len(p.open) > 0 && l.Starts("Results (") && l.Ends("s):"):
		p.results = &pytestSummary{at: l.Place, barred: true}
		return true
	case last == ']' && p.progress(l):
		return true
	}
	if s := p.current(); s != nil {
		if !s.settled() {
			return s.Feed(l)
		}
		if s.trailer(l) {
			return true
		}
	}
	if l.Indent == 0 {
		p.outside(l)
	}
	return false
}

// resultsLine takes the list with which pytest-pretty and pytest-sugar replace
// the summary line: one outcome on each line, and sugar's failed tests under theirs.
func (p *pytest) resultsLine(l *console.Line) bool {
	if l.Indent > 0 && l.Gap == 0 {
		if numbers, ok := console.ParseTally(l.String(), ","); ok && p.results.fill(numbers) || l.Starts("- ") {
			return true
		}
	}
	p.endResults()
	return false
}

func (p *pytest) endResults() {
	if results := p.results; results != nil {
		p.results = nil
		if s := p.current(); s != nil && s.sugared {
			results.counts = results.counts.Plus(s.unloaded)
		}
		p.summary(*results, "")
	}
}

func (p *pytest) Close() {
	p.endResults()
	for len(p.open) > 0 {
		p.finishCurrent()
	}
}

func (p *pytest) current() *pytestSession {
	if len(p.open) == 0 {
		return nil
	}
	return p.open[len(p.open)-1]
}

func (p *pytest) push(at console.Place) *pytestSession {
	if len(p.open) == console.MaxDepth {
		p.open[0].finish(p.out)
		p.open = slices.Delete(p.open, 0, 1)
	}
	s := newPytestSession(p.out.Begin(Pytest, at))
	p.open = append(p.open, s)
	return s
}

func (p *pytest) finishCurrent() {
	p.current().finish(p.out)
	p.open = p.open[:len(p.open)-1]
}

// finishSettled drops the current session if nothing more can belong to it.
func (p *pytest) finishSettled() {
	if s := p.current(); s != nil && s.settled() {
		p.finishCurrent()
	}
}

// mayBeSummary goes by a line's ends: "=== ... ===", "3 passed in 1s" or "no tests ran in 61s (0:01:01)".
func mayBeSummary(first, last byte) bool {
	if first == '=' {
		return last == '='
	}
	return (console.IsDigit(first) || first == 'n') && (last == 's' || last == ')')
}

func (p *pytest) banner(l *console.Line) {
	s := p.current()
	quietRunEnded := s != nil && !s.bannered && !s.captured && (s.full() || !s.Headed || s.crowd != nil)
	if s != nil && s.fits || quietRunEnded {
		p.finishCurrent()
	}
	s = p.push(l.Place)
	s.Headed, s.bannered, s.sugared, s.phase = true, true, l.Starts(sugarBanner), pytestHeader
	p.splitAtBanner(l.Text[0] == '=' || s.sugared)
	if p.usageError != "" && l.Seq-p.usageErrorAt <= 2 {
		s.Fault(evidence.Incomplete, "pytest stopped: %s", p.usageError)
	}
}

// progress takes a line that ends in a percentage. Under -q that is all there
// is of a session's start.
func (p *pytest) progress(l *console.Line) bool {
	body, percent, ok := cutPytestPercent(l.Text)
	if !ok {
		return false
	}
	s := p.current()
	if s != nil && s.Parallel {
		return true
	}
	isRow := len(body) == 0 || arePytestMarks(body)
	if isRow && s.crowdedBy(percent) && s.crowd == nil {
		p.startCrowd(s)
	}
	if isRow && s != nil && s.crowd != nil {
		phase := s.phase
		s.progress(body, percent)
		s.crowd.advance(percent)
		// Another run may be in the middle of its report.
		s.phase = phase
		return true
	}
	running := s != nil && !s.fits && s.phase != pytestReport
	if running && (s.bannered || !s.full() && percent >= s.percent) {
		before := s.percent
		s.progress(body, percent)
		p.splitAtProgress(before)
		return true
	}
	if !looksLikePytestProgress(body) {
		return false
	}
	if s != nil && (s.fits || !s.bannered && !s.captured) {
		p.finishCurrent()
	}
	s = p.push(l.Place)
	s.Headed = true
	s.progress(body, percent)
	return true
}

var pytestSections = []string{
	"FAILURES", "ERRORS", "PASSES", "XFAILURES", "XPASSES", "warnings summary",
	"short test summary info", "rerun test summary info", "tests coverage", "slowest ",
}

func (p *pytest) section(l *console.Line) {
	title := bytes.Trim(l.Text, "= ")
	i := slices.IndexFunc(pytestSections, func(known string) bool { return text.HasPrefix(title, known) })
	if i < 0 {
		if s := p.current(); s != nil && s.inShortSummary {
			s.inShortSummary, s.reasonGoesOn = false, false
		}
		return
	}
	p.finishSettled()
	s := p.current()
	if s == nil {
		s = p.push(l.Place)
	}
	s.section(pytestSections[i])
}

func (p *pytest) summary(summary pytestSummary, text string) {
	if s := p.current(); s != nil && s.fits && (s.settled() || !s.accepts(summary)) {
		p.finishCurrent()
	}
	repeated := text == p.lastSummary
	p.lastSummary = console.Keep(text)

	if s := p.current(); s != nil && s.crowd != nil && !summary.barred {
		if p.leaveCrowd(s, summary); s.leftOver() == 0 {
			p.finishCurrent()
		}
		return
	}
	p.resumeHost(summary)
	p.splitAtSummary(summary)
	switch i, current := p.owner(summary), p.current(); {
	case i >= 0 && p.open[i].Parallel:
		p.finishParallel(i, summary)
	case i >= 0:
		for len(p.open) > i+1 {
			p.finishCurrent()
		}
		p.current().take(summary, true)
	case current != nil && current.Parallel && summary.red():
		// Its banner may have been broken by another session's line.
		p.push(summary.at).goParallel()
		p.finishParallel(len(p.open)-1, summary)
	case current != nil:
		current.doubt(summary)
	case p.hinted(summary.at) || summary.counts.Failed+summary.counts.Errors > 0 && !repeated:
		// A summary alone is what an echo prints. One that admits failures is believed.
		p.push(summary.at).take(summary, true)
		p.pluginReport = 0
	}
}

// owner returns the place in open of the session that a summary ends, or -1. That is the
// innermost one that it fits, unless one that runs beside it has just as many tests.
func (p *pytest) owner(summary pytestSummary) int {
	fitting := -1
	for i, s := range slices.Backward(p.open) {
		if !s.accepts(summary) {
			continue
		}
		if s.numbers(summary) && (fitting < 0 || s.Parallel) {
			return i
		}
		if fitting < 0 {
			fitting = i
		}
	}
	return fitting
}

func (p *pytest) Idle() bool { return p.results == nil && len(p.open) == 0 }
