package console

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// pytest tells sessions apart. A test can print a summary or run pytest
// itself, so sessions nest, and a summary ends only a session that it fits.
type pytest struct {
	out *sink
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

func (p *pytest) feed(l *line) bool {
	if p.results != nil && p.resultsLine(l) {
		return true
	}
	first, last := l.text[0], l.text[len(l.text)-1]
	switch {
	case last == '=' && l.has(pytestBanner), last == ')' && l.starts(sugarBanner):
		p.banner(l)
		return true
	case l.indent == 0 && (first == '=' && last == '=' || (isDigit(first) || first == 'n') && (last == 's' || last == ')')):
		if summary, ok := parsePytestSummary(l); ok {
			p.summary(summary, l.String())
			return true
		}
		if first == '=' {
			p.noteHeading(l)
			p.section(l)
			return false
		}
	case last == ':' && len(p.open) > 0 && l.starts("Results (") && l.ends("s):"):
		p.results = &pytestSummary{at: l.place, barred: true}
		return true
	case last == ']' && p.progress(l):
		return true
	}
	if s := p.current(); s != nil {
		if !s.settled() {
			return s.feed(l)
		}
		if s.trailer(l) {
			return true
		}
	}
	if l.indent == 0 {
		p.outside(l)
	}
	return false
}

// resultsLine takes the list with which pytest-pretty and pytest-sugar replace
// the summary line: one outcome on each line, and sugar's failed tests under theirs.
func (p *pytest) resultsLine(l *line) bool {
	if l.indent > 0 && l.gap == 0 {
		if numbers, ok := parseTally(l.String(), ","); ok && p.results.fill(numbers) || l.starts("- ") {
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

func (p *pytest) close() {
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

func (p *pytest) push(at place) *pytestSession {
	if len(p.open) == maxDepth {
		p.open[0].finish(p.out)
		p.open = slices.Delete(p.open, 0, 1)
	}
	s := newPytestSession(p.out.begin(evidence.Pytest, at))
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

func (p *pytest) banner(l *line) {
	if s := p.current(); s != nil && (s.fits || !s.bannered && !s.captured && (s.full() || !s.headed)) {
		p.finishCurrent()
	}
	s := p.push(l.place)
	s.headed, s.bannered, s.sugared, s.phase = true, true, l.starts(sugarBanner), pytestHeader
	p.splitAtBanner(l.text[0] == '=' || s.sugared)
	if p.usageError != "" && l.seq-p.usageErrorAt <= 2 {
		s.fault(evidence.Incomplete, "pytest stopped: %s", p.usageError)
	}
}

// progress takes a line that ends in a percentage. Under -q that is all there
// is of a session's start.
func (p *pytest) progress(l *line) bool {
	body, percent, ok := cutPytestPercent(l.text)
	if !ok {
		return false
	}
	s := p.current()
	if s != nil && s.parallel {
		return true
	}
	if s != nil && !s.fits && s.phase != pytestReport && (s.bannered || !s.full() && percent >= s.percent) {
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
	s = p.push(l.place)
	s.headed = true
	s.progress(body, percent)
	return true
}

var pytestSections = []string{
	"FAILURES", "ERRORS", "PASSES", "XFAILURES", "XPASSES", "warnings summary",
	"short test summary info", "rerun test summary info", "tests coverage", "slowest ",
}

func (p *pytest) section(l *line) {
	title := bytes.Trim(l.text, "= ")
	i := slices.IndexFunc(pytestSections, func(known string) bool { return hasPrefix(title, known) })
	if i < 0 {
		if s := p.current(); s != nil && s.inShortSummary {
			s.inShortSummary, s.reasonGoesOn = false, false
		}
		return
	}
	p.finishSettled()
	s := p.current()
	if s == nil {
		s = p.push(l.place)
	}
	s.section(pytestSections[i])
}

func (p *pytest) summary(summary pytestSummary, text string) {
	if s := p.current(); s != nil && s.fits && (s.settled() || !s.accepts(summary)) {
		p.finishCurrent()
	}
	repeated := text == p.lastSummary
	p.lastSummary = keep(text)

	p.resumeHost(summary)
	p.splitAtSummary(summary)
	switch i, current := p.owner(summary), p.current(); {
	case i >= 0 && p.open[i].parallel:
		p.finishParallel(i, summary)
	case i >= 0:
		for len(p.open) > i+1 {
			p.finishCurrent()
		}
		p.current().take(summary, true)
	case current != nil && current.parallel && summary.red():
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
		if s.numbers(summary) && (fitting < 0 || s.parallel) {
			return i
		}
		if fitting < 0 {
			fitting = i
		}
	}
	return fitting
}
