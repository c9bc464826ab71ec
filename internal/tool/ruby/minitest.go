package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

var minitestLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Run options: "), console.Starting("# Running"), console.Starting("Started with run options "),
		console.Digit.Ending("skips"), console.Starting(coverageFailed), console.Starting("from ").Ending("<main>'"),
	},
	New: func(out *console.Sink) console.Reader { return &minitest{out: out} },
}

var minitestTotals = lazyre.New(`^(\d+) (runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, (\d+) skips$`)

// minitest reads Minitest's own reporter, that of Rails, and those of minitest-reporters.
type minitest struct {
	out *console.Sink
	// open holds the runs without totals so far. Processes that share the log have several.
	open  []*minitestRun
	ended *minitestRun
	// options are those of the line at optionsAt.
	options   string
	optionsAt int
}

// reporters are Minitest's own and a plugin's. One run may have both, and each prints a start and totals.
type reporters struct{ own, plugin bool }

var bothReporters = reporters{own: true, plugin: true}

func (s *minitest) Feed(l *console.Line) bool {
	switch {
	case l.Starts("Run options: -"):
		s.options, s.optionsAt = l.After("Run options:"), l.Seq
		return true
	case l.Is("# Running:"), l.Is("# Running tests:"):
		if l.Seq != s.optionsAt+1 {
			s.options = ""
		}
		s.start(l, s.options, reporters{own: true})
	case l.Starts("# Running tests with run options "):
		s.start(l, strings.TrimSuffix(l.After("# Running tests with run options"), ":"), reporters{plugin: true})
	case l.Starts("Started with run options "):
		s.start(l, l.After("Started with run options"), reporters{plugin: true})
	case l.Ends(" skips") && console.IsDigit(l.Text[0]):
		return s.conclude(l)
	case l.Starts(coverageFailed) && s.ended != nil:
		failCoverage(s.ended.Run)
		return false
	case len(s.open) == 0 && endsLoadError(l):
		r := s.out.Begin(Minitest, l.Place)
		r.Counts.Errors = 1
		s.out.Add(r)
	default:
		return len(s.open) > 0 && s.open[len(s.open)-1].read(l)
	}
	return true
}

// endsLoadError finds the last line of the backtrace of a test file that rake could not load.
func endsLoadError(l *console.Line) bool {
	return l.Starts("from ") && l.Ends("<main>'") && l.Has("/rake_test_loader.rb:") && !l.Has("block in")
}

func (s *minitest) start(l *console.Line, options string, by reporters) {
	if n := len(s.open); n > 0 {
		last := s.open[n-1]
		if otherReporter := last.by == (reporters{own: by.plugin, plugin: by.own}); otherReporter && last.options == options {
			last.by = bothReporters
			return
		}
	}
	if len(s.open) == maxProcesses {
		s.Close()
	}
	r := &minitestRun{Run: s.out.Begin(Minitest, l.Place), by: by, options: options}
	r.Headed, r.Parallel = true, true
	r.Filtered = tool.Args(strings.Fields(options)).HasFlag(minitestFlags.Selecting)
	s.open = append(s.open, r)
}

func (s *minitest) conclude(l *console.Line) bool {
	match := minitestTotals.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	number := func(i int) int { return console.LeadingNumber(match[i]) }
	// An "error" is an exception in a test.
	counts := evidence.Counts{Failed: number(3) + number(4), Skipped: number(5)}
	counts.Passed = max(0, number(1)-counts.Total())
	if e := s.ended; e != nil && e.totals == counts && e.unit != match[2] && (e.by == bothReporters || len(s.open) == 0) {
		// The run's other reporter says the same.
		e.by = reporters{}
		return true
	}
	r := &minitestRun{Run: s.out.Begin(Minitest, l.Place)}
	if n := len(s.open); n > 0 {
		r, s.open = s.open[n-1], s.open[:n-1]
	}
	r.Counts, r.totals, r.unit, r.index = counts, counts, match[2], nil
	named := r.NamedCounts()
	if named.Passed > counts.Passed || named.Failed > counts.Failed || named.Skipped > counts.Skipped {
		// Processes that share the log have mixed their lines.
		r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool { return !test.Outcome.Bad() || counts.Failed == 0 })
	}
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	if r.Clean() {
		r.Counts.Flaky = min(r.retried, counts.Passed)
	}
	r.End(l.Place)
	s.out.Add(r.Run)
	s.ended = r
	return true
}

func (s *minitest) Idle() bool { return len(s.open) == 0 }

func (s *minitest) Close() {
	for _, r := range s.open {
		r.Counts = r.NamedCounts()
		r.CutOff()
		s.out.Add(r.Run)
	}
	s.open = nil
}
