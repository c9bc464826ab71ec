package runner

import (
	"bytes"
	"slices"
	"strings"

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
	// lastSummary is the text of the newest summary, which a script may print again.
	lastSummary string
	// usageError is a complaint that pytest printed just before its banner.
	usageError   string
	usageErrorAt int
}

const pytestBanner = "= test session starts ="

func (p *pytest) feed(l *line) bool {
	first, last := l.text[0], l.text[len(l.text)-1]
	switch {
	case last == '=' && l.has(pytestBanner):
		p.banner(l)
		return true
	case l.indent == 0 && (first == '=' && last == '=' || (isDigit(first) || first == 'n') && (last == 's' || last == ')')):
		if summary, ok := parsePytestSummary(l); ok {
			p.summary(summary, l)
			return true
		}
		if first == '=' {
			p.section(l)
			return false
		}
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

func (p *pytest) close() {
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
	s.headed, s.bannered, s.phase = true, true, pytestHeader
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
	if s != nil && !s.fits && s.phase != pytestReport && (s.bannered || !s.full() && percent >= s.percent) {
		s.progress(body, percent)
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

func (p *pytest) summary(summary pytestSummary, l *line) {
	if s := p.current(); s != nil && s.fits && (s.settled() || !s.accepts(summary)) {
		p.finishCurrent()
	}
	repeated := l.is(p.lastSummary)
	p.lastSummary = keep(l.String())

	for i, s := range slices.Backward(p.open) {
		if s.accepts(summary) {
			for len(p.open) > i+1 {
				p.finishCurrent()
			}
			s.take(summary, true)
			return
		}
	}
	if s := p.current(); s != nil {
		s.doubt(summary)
		return
	}
	// A summary alone is what an echo prints. One that admits failures is believed.
	if p.hint > 0 && l.seq-p.hint <= 2 || summary.counts.Failed+summary.counts.Errors > 0 && !repeated {
		p.push(l.place).take(summary, true)
	}
}

// outside takes a line that no session is waiting for.
func (p *pytest) outside(l *line) {
	switch l.text[0] {
	case 'I':
		if l.starts("ImportError while loading conftest ") {
			r := p.out.begin(evidence.Pytest, l.place)
			r.Counts.Errors = 1
			r.fault(evidence.Failure, "pytest could not load %s", strings.Trim(l.after("ImportError while loading conftest "), "'."))
			p.out.add(r)
		}
	case 'E':
		if isPytestUsageError(l) {
			p.usageError, p.usageErrorAt = keep(l.after("ERROR:")), l.seq
		}
	}
	switch {
	case isPytestEntry(l):
		p.finishSettled()
		s := p.push(l.place)
		s.section("short test summary info")
		s.titled = false
		s.feed(l)
	case isPytestHint(l):
		p.hint = l.seq
	}
}

func isPytestUsageError(l *line) bool {
	return l.starts("ERROR: file or directory not found: ") || l.starts("ERROR: not found: ")
}

// isPytestEntry recognises a line of the short summary whose title was cut off.
func isPytestEntry(l *line) bool {
	switch l.text[0] {
	case 'S':
		return l.starts("SKIPPED [") && l.has(".py:")
	case 'F':
		return l.starts("FAILED ") && l.has(".py::")
	}
	return false
}

// isPytestHint recognises the lines that can come just before a summary.
func isPytestHint(l *line) bool {
	switch first := l.text[0]; {
	case first == '-':
		return l.starts("-- Docs: https://docs.pytest.org") || l.ends("-") && l.has(" generated xml file: ")
	case first == '!':
		return l.starts("!!!") && l.ends("!")
	case isDigit(first):
		return len(l.text) > 10 && bytes.Contains(l.text[:min(len(l.text), 16)], []byte("s call "))
	case l.starts("TOTAL ") && l.ends("%"), l.starts("Required test coverage of "), l.starts("Coverage ") && l.has(" written to "):
		return true
	case l.starts("PASSED"), l.ends(" PASSED"), l.starts("XFAIL "), l.starts("XPASS "), l.ends(" durations.)"):
		return true
	}
	return arePytestMarks(l.text)
}
