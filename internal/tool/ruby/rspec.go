package ruby

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

var rspecLog = &console.Format{
	Cues: append([]console.Cue{
		console.Starting(".", "*", "F"),
		console.Starting("Pending: ", "Run options:", "Randomized with seed ", "RSpec::Retry: ", "rspec ", "An error occurred "),
		console.Starting(coverageFailed),
	}, parallelCues...),
	New: func(out *console.Sink) console.Reader {
		return &rspec{out: out, processes: processes{runner: RSpec, noun: "spec"}}
	},
}

var rspecTotals = lazyre.New(`^(?P<examples>\d+) examples?, (?P<failures>\d+) failures?(?:, (?P<pending>\d+) pending)?` +
	`(?:, (?P<errors>\d+) errors? occurred outside of examples)?$`)

// rspec reads the progress and documentation formats, which end alike. RSpec has
// no banner, so a run is gathered until its totals come.
type rspec struct {
	out       *console.Sink
	processes processes
	// open holds what has come since the last totals, and ended is the run of those.
	open  *rspecRun
	ended *console.Run
	// A run prints its filters once, and its seed at both ends. More of either
	// than the totals account for means that a run died.
	filters, seeds, totals int
	// marks is the number of dots and stars that start a line, less the examples of
	// all totals. Processes that share the log print theirs in one row.
	marks int
	// These are places of lines, while the next line still depends on them.
	seedAt, finishedAt int
	lastStart          console.Place
}

type rspecRun struct {
	*console.Run
	section section
	// rowAt is the last line of nothing but marks.
	rowAt int
	// afterRow is set when the closing report began straight after that line.
	afterRow bool
	retried  int
}

func (s *rspec) run(l *console.Line) *rspecRun {
	if s.open == nil {
		s.open = &rspecRun{Run: s.out.Begin(RSpec, l.Place)}
	}
	return s.open
}

func (s *rspec) Feed(l *console.Line) bool {
	follows := func(at int) bool { return at > 0 && l.Seq == at+1 }
	afterFinished, afterSeed := follows(s.finishedAt), follows(s.seedAt)
	s.finishedAt, s.seedAt = 0, 0
	switch {
	case afterFinished && s.conclude(l):
		return true
	case afterSeed && l.Is("Started"):
		// That was jasmine's seed.
		s.seeds--
	case l.Indent > 0 && s.open != nil && s.open.section.read(s.open.Run, l):
		return true
	default:
		s.marginLine(l)
	}
	return false
}

func (s *rspec) marginLine(l *console.Line) {
	switch {
	case l.Starts("Finished in ") && l.Ends(" to load)"):
		s.run(l).enter(l, evidence.NotRun)
		s.finishedAt = l.Seq
	case l.Starts("Pending: (Failures listed here are expected"):
		s.run(l).enter(l, evidence.Skipped)
	case l.Is("Failures:"):
		s.run(l).enter(l, evidence.Failed)
	case l.Starts("Randomized with seed ") && console.IsDigit(l.Text[len(l.Text)-1]):
		s.seeds, s.seedAt, s.lastStart = s.seeds+1, l.Seq, l.Place
	case l.Starts("Run options: include {"), l.Starts("Run options: exclude {"), l.Is("Run options:"):
		s.filters, s.lastStart = s.filters+1, l.Place
		r := s.run(l)
		r.Filtered = !l.Has(" exclude ") && !l.Has("focus")
		r.RerunsFailures = l.Has("last_run_status")
	case l.Starts("An error occurred while loading ./"):
		file, _, _ := strings.Cut(l.After("An error occurred while loading ./"), " ")
		s.run(l).File(strings.TrimSuffix(file, ".")).Failed = true
	case l.Starts("RSpec::Retry: 2nd try "):
		s.run(l).retried++
	case s.processes.feed(l):
		if s.processes.settle(s.out, l.Place) {
			// The processes that died are accounted for.
			s.filters, s.seeds = 0, 0
		}
	case l.Starts(coverageFailed) && s.ended != nil:
		failCoverage(s.ended)
	case l.Starts("rspec ") && s.ended != nil:
		placeFailure(s.ended, l.String())
	default:
		s.countMarks(l)
	}
}

func (s *rspec) countMarks(l *console.Line) {
	if s.open != nil && l.Indent == 0 {
		s.open.section = section{}
	}
	if n := len(l.Text) - len(bytes.TrimLeft(l.Text, ".*")); n > 0 {
		if s.marks += n; n == len(l.Text) {
			s.run(l).rowAt = l.Seq
		}
	}
}

// enter starts a part of the closing report, whose entries have this outcome.
func (r *rspecRun) enter(l *console.Line, outcome evidence.Outcome) {
	r.afterRow = r.afterRow || l.Seq == r.rowAt+1
	r.section = section{outcome: outcome}
}

func (s *rspec) conclude(l *console.Line) bool {
	groups := rspecTotals.Groups(l.Text)
	if groups == nil {
		return false
	}
	r := s.run(l)
	s.open, s.ended, s.totals = nil, r.Run, s.totals+1
	s.processes.reported++
	number := func(name string) int { return console.LeadingNumber(groups[name]) }
	examples, failed, pending := number("examples"), number("failures"), number("pending")
	oneUnmarked := r.afterRow && s.marks == examples-1
	s.marks = max(0, s.marks-examples+failed)
	named := r.NamedCounts()
	if named.Failed > failed || named.Skipped+named.XFailed > pending {
		// Processes that share the log have mixed their reports.
		r.Tests, named = nil, evidence.Counts{}
	}
	r.Counts = evidence.Counts{
		Passed: max(0, examples-failed-pending), Failed: failed, Errors: number("errors"),
		Skipped: pending - named.XFailed, XFailed: named.XFailed,
	}
	if r.Clean() {
		r.Counts.Flaky = min(r.retried, r.Counts.Passed)
		// An example that calls exit is counted, but gets no mark.
		if oneUnmarked {
			r.Counts.Passed = max(0, r.Counts.Passed-1)
			r.Fault(evidence.Incomplete, "RSpec counts %s but shows %d: the last one ended the process", words.Count(examples, "example"), examples-1)
		}
	}
	r.First = l.Seq
	r.End(l.Place)
	s.out.Add(r.Run)
	return true
}

func (s *rspec) Idle() bool {
	return s.seedAt == 0 && s.finishedAt == 0 && (s.open == nil || s.open.section.outcome == evidence.NotRun)
}

func (s *rspec) Close() {
	if s.filters > s.totals || s.seeds > 2*s.totals {
		r := s.out.Begin(RSpec, s.lastStart)
		r.CutOff()
		s.out.Add(r)
	}
}
