package php

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

var phpunitLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("PHPUnit "), console.Ending("contributors."), console.Starting("ParaTest "),
		console.Starting("OK ("), console.Starting("Tests: ").Ending("."), console.Starting("No tests executed!"),
		console.Starting("There w").Ending(":"), console.Starting("An error occurred inside PHPUnit."), console.Starting("Next PHPUnit"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &phpunit{out: out} },
}

var (
	phpunitBanner = lazyre.New(`^(?:ParaTest \S+ upon |([.FESIRWDN]*))PHPUnit \d\S* (?:by Sebastian Bergmann|#StandWith)`)
	phpunitOK     = lazyre.New(`^OK \((\d+) tests?, \d+ assertions?\)$`)
	phpunitTotals = lazyre.New(`^Tests: \d+, Assertions: \d+(?:, [A-Za-z ]+: \d+)*\.$`)
)

// phpunit reads PHPUnit 9 and later, with or without --testdox, and ParaTest, which prints the same.
type phpunit struct {
	out          *console.Sink
	open         *phpunitRun
	failedToLoad bool
}

type phpunitRun struct {
	*console.Run
	// begun is set once tests are being run. The banner alone also answers --version.
	begun bool
	progress
	lists
	// saysFailed is set by "FAILURES!" or "ERRORS!".
	saysFailed bool
}

func (s *phpunit) Feed(l *console.Line) bool {
	switch {
	case s.readBanner(l):
		return true
	case l.Starts("OK (") || l.Starts("Tests: ") || l.Is("No tests executed!"):
		return s.conclude(l)
	case l.Is("An error occurred inside PHPUnit."), l.Starts(`Next PHPUnit\TextUI\RuntimeException`):
		s.failToLoad(l)
		return true
	case s.open == nil && l.Starts("There w") && phpunitList.Match(l.Text):
		// The log has lost its start.
		s.open = &phpunitRun{Run: s.out.Begin(PHPUnit, l.Place)}
	case s.open == nil:
		return false
	}
	return s.open.read(l)
}

func (s *phpunit) readBanner(l *console.Line) bool {
	if !l.Starts("PHPUnit ") && !l.Starts("ParaTest ") && !l.Ends(" and contributors.") {
		return false
	}
	match := phpunitBanner.FindSubmatch(l.Text)
	if match == nil {
		return false
	}
	if s.open != nil && len(match[1]) > 0 {
		// A run that died left its marks without a line break.
		s.open.begun = true
	}
	s.Close()
	s.open = &phpunitRun{Run: s.out.Begin(PHPUnit, l.Place)}
	s.open.Headed = true
	return true
}

// failToLoad ends a run whose tests could not be loaded. PHP may print that to both of its streams.
func (s *phpunit) failToLoad(l *console.Line) {
	if s.Close(); !s.failedToLoad {
		r := s.out.Begin(PHPUnit, l.Place)
		r.Counts.Errors, s.failedToLoad = 1, true
		s.out.Add(r)
	}
}

func (r *phpunitRun) read(l *console.Line) bool {
	// Rows of dots far from a banner are another program's.
	const nearBanner = 10
	near := r.Headed && l.Seq <= r.First+nearBanner
	switch {
	case l.Is("FAILURES!"), l.Is("ERRORS!"):
		r.saysFailed = true
	case near && (l.Starts("Runtime: ") || l.Starts("Processes: ") || l.Starts("Random Seed: ")):
		r.begun = true
	case near && l.Has("Fatal error: "):
		r.begun = true
		return false
	case l.Starts("Time: ") && l.Has(", Memory: "):
		r.begun, r.closed = r.Headed, true
	case (r.begun || near || l.Ends("%)")) && r.readRow(l):
		r.begun = r.Headed
		return false
	case r.readDox(r.Run, l):
		r.begun = r.begun || near
	default:
		return r.readList(r.Run, l)
	}
	return true
}

// progress is the rows of marks, one for each test.
type progress struct {
	marks, skips int
	last         byte
	// full is set by the row that ends in "(100%)", and closed by the line after the rows.
	full, closed bool
}

func (p *progress) readRow(l *console.Line) bool {
	rest := bytes.TrimLeft(l.Text, ".FESIRWDN")
	row := l.Text[:len(l.Text)-len(rest)]
	counted := l.Ends("%)") && l.Has(" / ")
	if p.closed || !counted && len(rest) > 0 {
		return false
	}
	p.full = p.full || l.Ends("(100%)")
	if len(row) > 0 {
		p.marks, p.skips, p.last = p.marks+len(row), p.skips+bytes.Count(row, []byte("S")), row[len(row)-1]
	}
	return len(row) > 0
}

func parseTotals(line string) (console.Tally, bool) {
	if match := phpunitOK.FindStringSubmatch(line); match != nil {
		return console.Tally{"Tests": console.LeadingNumber(match[1])}, true
	}
	if !phpunitTotals.MatchString(line) {
		return nil, line == "No tests executed!"
	}
	totals := console.Tally{}
	for part := range strings.SplitSeq(line, ", ") {
		label, number, _ := strings.Cut(part, ": ")
		totals[label] = console.LeadingNumber(number)
	}
	return totals, true
}

func (s *phpunit) conclude(l *console.Line) bool {
	totals, ok := parseTotals(l.String())
	if !ok || totals == nil && s.open == nil {
		return false
	}
	r := s.open
	if s.open = nil; r == nil {
		r = &phpunitRun{Run: s.out.Begin(PHPUnit, l.Place)}
	}
	r.count(totals)
	r.End(l.Place)
	s.out.Add(r.Run)
	return true
}

func (r *phpunitRun) count(totals console.Tally) {
	// An "error" is an exception in a test, unless it is listed under a class alone.
	errors := min(r.NamedCounts().Errors, totals["Errors"])
	r.Counts = evidence.Counts{
		Failed: totals["Failures"] + totals["Errors"] - errors, Errors: errors, Skipped: totals["Skipped"], Todo: totals["Incomplete"],
	}
	// PHPUnit 10 and 11 count a skipped class among the skips, but give it no mark and leave it out of the tests.
	marksAll, uncounted := r.marks == totals["Tests"], 0
	if marksAll {
		uncounted = max(0, r.Counts.Skipped-r.skips)
	}
	r.Counts.Passed = max(0, totals["Tests"]+uncounted-r.Counts.Total()-r.emptyClasses)
	r.Counts.Flaky = min(r.retried, r.Counts.Passed)
	stoppedAtIssue := marksAll && r.marks > 0 && !r.full && uncounted == 0 && r.last != '.'
	switch {
	case r.Failed():
	case r.saysFailed:
		r.Fault(evidence.Failure, "PHPUnit says that the run failed, though no test did")
	case stoppedAtIssue:
		r.Fault(evidence.Incomplete, "PHPUnit stopped after %s, as --stop-on-defect and its like make it do", words.Count(r.marks, "test"))
	}
	r.addUnlisted(r.Run)
}

func (s *phpunit) Idle() bool { return s.open == nil }

func (s *phpunit) Close() {
	if r := s.open; r != nil && r.begun {
		r.CutOff()
		s.out.Add(r.Run)
	}
	s.open = nil
}
