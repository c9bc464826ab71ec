package python

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Sessions that write to one stream at once, as under "tox -p -o" or "make -j",
// look like a test that runs pytest. Once their lines show otherwise, each is
// held only to its number of tests, since a progress line may be of any of them.

// host returns the session that was still running when the current one began, or nil.
func (p *pytest) host() *pytestSession {
	if len(p.open) < 2 {
		return nil
	}
	if s := p.open[len(p.open)-2]; s.running() {
		return s
	}
	return nil
}

// splitAtBanner follows a new session's banner. On a line of its own, no test
// can have printed it while the session before was still collecting.
func (p *pytest) splitAtBanner(ownLine bool) {
	host := p.host()
	if host == nil {
		return
	}
	if host.hosted = true; host.Parallel || ownLine && host.phase == pytestHeader {
		p.split()
	}
}

// splitAtProgress follows a progress line that may have been too much for the current session.
func (p *pytest) splitAtProgress(percentBefore int) {
	s := p.current()
	overfed := s.selected >= 0 && s.certain.Passed > s.selected*max(1, s.workers)
	if s.bannered && (overfed || s.percent < percentBefore) && p.host() != nil {
		p.split()
	}
}

// splitAtSummary follows a summary that has just as many outcomes as a session
// has tests, where the lines before it cannot all have been that session's.
func (p *pytest) splitAtSummary(summary pytestSummary) {
	last := p.current()
	if p.host() == nil || !last.bannered || last.fits || !summary.barred {
		return
	}
	if last.numbers(summary) {
		if !last.accepts(summary) {
			p.split()
		}
		return
	}
	// A run inside a test that stops at a failure can end with any number of outcomes.
	clean := !summary.red() && len(last.Faults) == 0
	if slices.ContainsFunc(p.open, func(s *pytestSession) bool {
		return s.running() && s.numbers(summary) && (s.percent != noPercent || clean)
	}) {
		p.split()
	}
}

// running reports whether the session may be printing, outside any test's captured output.
func (s *pytestSession) running() bool { return s.bannered && !s.fits && !s.captured }

// numbers reports whether the summary has one outcome for each test of the session.
func (s *pytestSession) numbers(summary pytestSummary) bool {
	return s.selected == summary.outcomes()-s.unloaded.Total()
}

func (p *pytest) split() {
	for _, s := range p.open {
		if s.running() {
			s.goParallel()
		}
	}
}

func (s *pytestSession) goParallel() {
	s.Parallel, s.seen, s.certain = true, evidence.Counts{}, evidence.Counts{}
	s.forgetProgress()
}

// resumeHost finds that the lines since another session ended were the host's:
// only a session with a banner prints its summary between bars.
func (p *pytest) resumeHost(summary pytestSummary) {
	s, host := p.current(), p.host()
	if host == nil || !host.hosted || s.bannered || !summary.barred {
		return
	}
	p.split()
	s.goParallel()
	s.bannered, s.selected, s.unloaded, s.workers, s.Dir = true, host.selected, host.unloaded, host.workers, host.Dir
	s.Faults = append(s.Faults, host.Faults...)
	p.open = slices.Delete(p.open, len(p.open)-2, len(p.open)-1)
}

// finishParallel ends one session with its summary and leaves the others running.
func (p *pytest) finishParallel(i int, summary pytestSummary) {
	s := p.open[i]
	s.take(summary, true)
	// What lies between its banner and its summary was not printed by its tests.
	s.First = summary.at.Seq
	s.finish(p.out)
	p.open = slices.Delete(p.open, i, i+1)
}
