package python

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// pytestCrowd is what a session holds when its rows are those of several runs
// under -q. Nothing says whose a mark is, so the summaries together must
// account for all of them: the marks of a run that died are left over.
type pytestCrowd struct {
	// underWay holds the percentage of each run that has not reached its end, in rising order.
	underWay []int
	// finished counts the rows that reached 100%, and summaries the summaries of tests.
	finished, summaries int
	// What the summaries add up to.
	outcomes, passes, failures int
}

// quiet reports whether the session showed itself by rows alone, and no summary has ended it.
func (s *pytestSession) quiet() bool { return s != nil && !s.bannered && s.Headed && !s.fits }

// crowdedBy reports whether a row at this percentage shows a second run.
func (s *pytestSession) crowdedBy(percent int) bool {
	if !s.quiet() || s.captured {
		return false
	}
	return s.full() || s.summary != nil || s.phase == pytestReport || percent < s.percent
}

func (p *pytest) startCrowd(s *pytestSession) {
	s.crowd = new(pytestCrowd)
	s.crowd.advance(s.percent)
	if summary := s.summary; summary != nil {
		s.summary = nil
		p.leaveCrowd(s, *summary)
	}
}

// advance gives a row to the run that is nearest below it.
func (c *pytestCrowd) advance(percent int) {
	next, _ := slices.BinarySearch(c.underWay, percent+1)
	if next > 0 {
		next--
		c.underWay = slices.Delete(c.underWay, next, next+1)
	}
	if percent == 100 {
		c.finished++
	} else if len(c.underWay) < console.MaxDepth {
		c.underWay = slices.Insert(c.underWay, next, percent)
	}
}

// leaveCrowd makes a run of a summary, with the report that came before it.
func (p *pytest) leaveCrowd(s *pytestSession, summary pytestSummary) {
	c, run := s.crowd, newPytestSession(p.out.Begin(Pytest, summary.at))
	run.Parallel, run.pytestShortSummary, run.Faults, run.seen.Flaky = true, s.pytestShortSummary, s.Faults, s.seen.Flaky
	s.phase, s.pytestShortSummary, s.Faults, s.captured, s.sawFailures, s.seen.Flaky = pytestRunning, pytestShortSummary{}, nil, false, false, 0
	c.outcomes, c.passes = c.outcomes+summary.outcomes(), c.passes+summary.counts.Passed+summary.subtestsPassed+summary.other
	c.failures += summary.counts.Failed + summary.counts.Errors
	if summary.counts.Executed() > 0 {
		c.summaries++
	}
	if c.summaries > c.finished && len(run.Faults) == 0 {
		c.finished++
		run.Fault(evidence.Incomplete, "pytest stopped before the end of its tests")
	}
	run.take(summary, true)
	run.finish(p.out)
}

// leftOver is the number of marks that no summary has accounted for.
func (s *pytestSession) leftOver() int {
	return max(0, s.seen.Total()-s.crowd.outcomes, s.seen.Passed-s.crowd.passes)
}

// finishCrowd reports the runs that printed no summary.
func (s *pytestSession) finishCrowd(out *console.Sink) {
	c := s.crowd
	if s.leftOver() == 0 && len(s.Faults) == 0 {
		return
	}
	if s.Counts = s.seen; c.outcomes > 0 {
		s.Counts = evidence.Counts{Passed: max(0, s.seen.Passed-c.passes), Failed: max(0, s.seen.Failed+s.seen.Errors-c.failures)}
	}
	// -qq prints no summary.
	if s.Uncounted = c.finished > c.summaries && len(c.underWay) == 0; !s.Uncounted {
		s.CutOff()
	}
	out.Add(s.Run)
}

// unglue takes a line on which another run put its marks after a percentage, or before a summary.
func (p *pytest) unglue(l *console.Line) bool {
	cut := bytes.Index(l.Text, []byte("%]")) + len("%]")
	if cut < len("%]") {
		cut = len(l.Text) - len(bytes.TrimLeft(l.Text, ".sFExX"))
	}
	if cut == 0 || cut == len(l.Text) {
		return false
	}
	first, second := *l, *l
	first.Text, second.Text = l.Text[:cut], bytes.TrimLeft(l.Text[cut:], " ")
	if l.Text[cut-1] == ']' {
		body, _, isRow := cutPytestPercent(first.Text)
		if !isRow || len(body) > 0 && !arePytestMarks(body) || bytes.Count(second.Text, []byte("%]")) > console.MaxDepth {
			return false
		}
	} else if _, isSummary := parsePytestSummary(&second); !isSummary || !p.current().quiet() {
		return false
	}
	p.Feed(&first)
	p.Feed(&second)
	return true
}
