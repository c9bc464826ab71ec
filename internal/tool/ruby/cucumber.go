package ruby

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var cucumberLog = &console.Format{
	Cues: append([]console.Cue{
		console.Digit.Ending("ed)", "ng)", "ky)", "us)", "os"), console.Starting("cucumber "),
		console.Starting("Scenario: "), console.Starting("Given "), console.Starting("When "), console.Starting("Then "),
	}, parallelCues...),
	New: func(out *console.Sink) console.Reader {
		return &cucumber{out: out, processes: processes{runner: Cucumber, noun: "feature"}}
	},
}

var (
	cucumberTotals = lazyre.New(`^(\d+) (scenario|step)s?(?: \((.+)\))?$`)
	cucumberRerun  = lazyre.New(`^cucumber (?:-p \S+ )*(\S+\.feature):(\d+) # [^:]+: (.*)`)
)

// cucumber counts scenarios. Cucumber for JavaScript and Behat end as the one for Ruby does.
type cucumber struct {
	out       *console.Sink
	processes processes
	// open is the run whose steps or failures have been printed, and ended that of the latest totals.
	open, ended *console.Run
	// scenarios are the totals on the previous line, which count once those of the steps follow.
	scenarios console.Tally
	// heading is the latest scenario's, which is new until a step of it is printed. listed counts them.
	heading []byte
	isNew   bool
	listed  int
}

func (s *cucumber) Feed(l *console.Line) bool {
	scenarios := s.scenarios
	s.scenarios = nil
	switch {
	case s.processes.feed(l):
		s.dropSum(l)
	case console.IsDigit(l.Text[0]) && (l.Has(" scenario") || scenarios != nil):
		return s.readTotals(l, scenarios)
	case l.Starts("cucumber "):
		if match := cucumberRerun.FindStringSubmatch(l.String()); match != nil {
			s.run(l).AddTest(evidence.Test{File: match[1], Line: int32(console.LeadingNumber(match[2])), Name: match[3], Outcome: evidence.Failed})
			return true
		}
	case l.Starts("Scenario: "):
		// A retry prints its scenario again.
		s.isNew = string(s.heading) != string(l.Text)
		s.heading = append(s.heading[:0], l.Text...)
	case isStep(l):
		if s.run(l); s.isNew {
			s.listed, s.isNew = s.listed+1, false
		}
	}
	return false
}

// isStep finds a step that names its definition. Other tools print steps too, but not these totals.
func isStep(l *console.Line) bool {
	hasKeyword := l.Starts("Given ") || l.Starts("When ") || l.Starts("Then ")
	return hasKeyword && l.Has(" # features/") && l.Has(".rb:")
}

func (s *cucumber) run(l *console.Line) *console.Run {
	if s.open == nil {
		s.open = s.out.Begin(Cucumber, l.Place)
	}
	return s.open
}

func (s *cucumber) readTotals(l *console.Line, scenarios console.Tally) bool {
	match := cucumberTotals.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	if match[2] == "step" {
		s.conclude(l, scenarios)
		return scenarios != nil
	}
	tally, _ := console.ParseTally(match[3], ", ")
	if tally.Sum() != console.LeadingNumber(match[1]) {
		return false
	}
	if s.scenarios = tally; tally == nil {
		s.scenarios = console.Tally{}
	}
	return true
}

func (s *cucumber) conclude(l *console.Line, scenarios console.Tally) {
	if scenarios == nil {
		return
	}
	r := s.run(l)
	r.Counts = evidence.Counts{
		Passed: scenarios["passed"] + scenarios["flaky"], Flaky: scenarios["flaky"],
		Skipped: scenarios["skipped"], Todo: scenarios["undefined"] + scenarios["pending"],
	}
	// "ambiguous" fails too, and so does a word that a later version adds.
	r.Counts.Failed = scenarios.Sum() - r.Counts.Total()
	// The flaky scenarios are listed after the failing ones, in the same way.
	for i := r.Counts.Failed; i < len(r.Tests); i++ {
		r.Tests[i].Outcome, r.Tests[i].Flaky = evidence.Passed, true
	}
	r.Tests = r.Tests[:min(len(r.Tests), r.Counts.Failed+r.Counts.Flaky)]
	if sharesLog := s.processes.started > 0; s.listed > scenarios.Sum() && !sharesLog {
		r.Fault(evidence.Incomplete, "%d scenarios were printed, but the totals count %d: a run before them did not end", s.listed, scenarios.Sum())
	}
	s.listed, s.heading = 0, nil
	r.End(l.Place)
	s.out.Add(r)
	s.open, s.ended = nil, r
	s.processes.reported++
}

// dropSum withdraws the totals of all processes, which parallel_tests prints just before its last line.
func (s *cucumber) dropSum(l *console.Line) {
	if s.ended != nil && s.ended.Last == l.Seq-1 && s.processes.reported > 1 {
		s.ended.Withdrawn = true
		s.processes.reported--
	}
	s.processes.settle(s.out, l.Place)
}

func (s *cucumber) Idle() bool { return s.scenarios == nil }

func (s *cucumber) Close() {
	if s.open != nil {
		s.open.CutOff()
		s.out.Add(s.open)
	}
}
