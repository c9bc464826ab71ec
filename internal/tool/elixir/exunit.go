package elixir

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var exunitLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Running ExUnit with seed"), console.Starting("==> ", "== Compilation"), console.Starting("Generated ").Ending(" app"),
		console.Starting("Excluding tags: ", "Including tags: "), console.Starting("Finished in "), console.Starting("There are no tests to run"),
		console.Ending(".exs]"), console.Digit.Ending("Test)", "invalidated"), console.Starting("Coverage test failed"),
		console.Starting("ERROR! Test suite"), console.Starting("FAILED: Expected"), console.Starting("Randomized with seed "),
	},
	// Before Elixir 1.17, the seed follows the totals in the words of RSpec.
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &exunit{out: out} },
}

var (
	appName        = lazyre.New(`^[a-z][a-z0-9_]*$`)
	exunitFinished = lazyre.New(`^Finished in [\d.]+ seconds( \(.*(?:sync|on tests)\))?$`)
)

// exunit reads "mix test". Before Elixir 1.17 it has no banner, so a run begins with the first line that is its own.
type exunit struct {
	out *console.Sink
	// open is the run without totals so far, and ended that of the latest totals.
	open  *exunitRun
	ended *console.Run
	// app is the one of an umbrella whose tests come next.
	app string
	// finishedAt is a line that says "Finished in" as other runners do too. It counts if the totals follow at once.
	finishedAt int
}

func (s *exunit) run(l *console.Line) *exunitRun {
	if s.open == nil {
		s.open = &exunitRun{Run: s.out.Begin(ExUnit, l.Place)}
		s.open.Package, s.app = s.app, ""
	}
	return s.open
}

func (s *exunit) Feed(l *console.Line) bool {
	due := s.finishedAt > 0 || s.open != nil && s.open.finished
	s.finishedAt = 0
	switch {
	case due && s.conclude(l):
	case l.Starts("Running ExUnit with seed: "):
		s.Close()
		s.run(l).Headed = true
	case l.Starts("Excluding tags: ["), l.Starts("Including tags: ["):
		s.run(l)
	case l.Starts("Finished in "):
		return s.readFinished(l)
	case s.readMix(l):
	case s.open == nil && !opensRun(l):
		return false
	default:
		return s.run(l).read(l)
	}
	return true
}

func (s *exunit) readFinished(l *console.Line) bool {
	match := exunitFinished.FindSubmatch(l.Text)
	switch {
	case match == nil:
		return false
	case len(match[1]) == 0:
		s.finishedAt = l.Seq
		return false
	default:
		s.run(l).finished = true
		return true
	}
}

// readMix takes the lines that Mix prints around a run.
func (s *exunit) readMix(l *console.Line) bool {
	switch {
	case s.open == nil && l.Starts("==> ") && appName.MatchString(l.After("==>")):
		s.app = console.Keep(l.After("==>"))
	case l.Starts("Generated ") && l.Ends(" app"):
		// That name stood above a compilation, perhaps a dependency's.
		s.app = ""
	case l.Is("There are no tests to run"):
		s.run(l).NoTestFiles = true
		s.end(l)
	case l.Starts("== Compilation error in file ") && l.Ends("_test.exs =="):
		r := s.run(l)
		r.File(strings.TrimSuffix(l.After("== Compilation error in file"), " ==")).Failed = true
		r.Counts.Errors = 1
		s.end(l)
	case s.ended == nil:
		return false
	case l.Starts("Randomized with seed "):
		return l.Seq == s.ended.Last+1
	case l.Starts("Coverage test failed"), l.Starts("FAILED: Expected minimum coverage"):
		s.ended.Fault(evidence.Failure, "the coverage is below the threshold")
	case l.Starts("ERROR! Test suite aborted after successful execution"):
		s.ended.Fault(evidence.Failure, "the tests compiled with warnings, which count as errors")
	default:
		return false
	}
	return true
}

var (
	// oldTotals is "1 doctest, 5 tests, 1 failure, 1 skipped". Elixir 1.19 puts the excluded ones in brackets.
	oldTotals = lazyre.New(`^((?:\d+ [a-z]+, )*)(\d+) failures?((?:, \d+ (?:excluded|invalid|skipped))*)(?: \((\d+) excluded\))?$`)
	// newTotals is that of Elixir 1.20: "Result: 5/6 passed (1/1 doctest, 4/5 tests), 1 skipped".
	newTotals = lazyre.New(`^Result: (?:0 tests|(\d+)(?:/(\d+))? passed)(?: \([^)]*\))?((?:, \d+ (?:excluded|invalid|skipped))*)$`)
)

func parseTotals(line string) (counts evidence.Counts, ok bool) {
	tally := func(list string) console.Tally {
		t, _ := console.ParseTally(strings.Trim(list, ", "), ", ")
		return t
	}
	others := func(list string) evidence.Counts {
		// A test is invalid when its module's setup_all failed.
		t := tally(list)
		return evidence.Counts{Skipped: t["skipped"], Errors: t["invalid"], Deselected: t["excluded"]}
	}
	if match := newTotals.FindStringSubmatch(line); match != nil {
		counts = others(match[3])
		counts.Passed = console.LeadingNumber(match[1])
		counts.Failed = max(0, console.LeadingNumber(match[2])-counts.Passed)
		return counts, true
	}
	match := oldTotals.FindStringSubmatch(line)
	if match == nil || strings.Contains(match[1], " spec") || strings.Contains(match[1], " example") {
		return counts, false
	}
	counts = others(match[3])
	counts.Failed = console.LeadingNumber(match[2])
	counts.Passed = max(0, tally(match[1]).Sum()-counts.Total()-counts.Deselected)
	counts.Deselected += console.LeadingNumber(match[4])
	return counts, true
}

func (s *exunit) conclude(l *console.Line) bool {
	if !console.IsDigit(l.Text[0]) && !l.Starts("Result: ") {
		return false
	}
	counts, ok := parseTotals(l.String())
	if !ok {
		return false
	}
	r := s.run(l)
	r.Counts = counts
	r.settle()
	s.end(l)
	return true
}

func (s *exunit) end(l *console.Line) {
	s.open.End(l.Place)
	s.out.Add(s.open.Run)
	s.open, s.ended = nil, s.open.Run
}

func (s *exunit) Idle() bool { return s.open == nil && s.finishedAt == 0 }

func (s *exunit) Close() {
	if r := s.open; r != nil {
		r.settle()
		r.Counts = r.NamedCounts()
		r.CutOff()
		s.out.Add(r.Run)
	}
	s.open = nil
}
