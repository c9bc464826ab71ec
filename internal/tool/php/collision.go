package php

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// Pest and "artisan test" print through a library called Collision. Its lines
// look like jest's, so it must see them first.
var collisionLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("PASS  "), console.Starting("FAIL"), console.Starting("WARN  "), console.Starting("TODO  "),
		console.Starting("DEPR  "), console.Starting("NOTI  "), console.Starting("Tests: "), console.Starting("INFO  No tests found"),
	},
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &collision{out: out} },
}

var (
	collisionClass   = lazyre.New(`^(?:PASS|FAIL|WARN|TODO|DEPR|NOTI)  (\w+(?:\\[\w-]+)+|[A-Z]\w*Test)(?: - \d+ todos?)?$`)
	collisionFailure = lazyre.New(`^FAILED  ([\w\\-]+)(?: > (.+?))?(?:  +\w+)?$`)
	collisionTime    = lazyre.New(` +\d+\.\d\ds$`)
	collisionTotals  = lazyre.New(`^Tests: +((?:\d+ [a-z]+(?:, )?)+?)( \(\d+ assertions?\))?$`)
)

var collisionOutcomes = map[string]evidence.Outcome{
	"✓": evidence.Passed, "!": evidence.Passed, "⨯": evidence.Failed, "-": evidence.Skipped, "↓": evidence.Todo, "…": evidence.Todo,
}

type collision struct {
	out *console.Sink
	// open is the run that has printed a class or a failure, and ended that of the latest totals.
	open, ended *console.Run
	// class is the one whose tests are being listed.
	class string
	// ticks counts the passes that the open run has listed.
	ticks int
	// failures are those that the end of the run describes, the latest at failureAt.
	failures  *console.Run
	failureAt int
}

func (s *collision) Feed(l *console.Line) bool {
	switch {
	case l.Starts("FAIL  Code coverage ") && s.ended != nil:
		s.ended.Fault(evidence.Failure, "the coverage is below the minimum")
		return true
	case l.Starts("Tests: "):
		return s.conclude(l)
	case l.Is("INFO  No tests found."):
		r := s.run(l)
		r.End(l.Place)
		s.out.Add(r)
		s.open, s.class, s.failureAt = nil, "", 0
		return true
	case l.Starts("FAILED  "):
		return s.readFailure(l)
	case len(l.Text) > 6 && string(l.Text[4:6]) == "  " && l.Text[0] > '9':
		if match := collisionClass.FindSubmatch(l.Text); match != nil {
			s.run(l)
			s.class = console.Keep(string(match[1]))
			return true
		}
	case s.failureAt > 0 && l.Seq == s.failureAt+1:
		s.failures.Tests[len(s.failures.Tests)-1].Message = console.Keep(l.String())
		return true
	}
	return s.class != "" && s.readTest(l)
}

func (s *collision) run(l *console.Line) *console.Run {
	if s.open == nil {
		s.open = s.out.Begin(PHPUnit, l.Place)
		s.failures, s.failureAt, s.class, s.ticks = s.open.Scratch(), 0, "", 0
	}
	return s.open
}

func (s *collision) readTest(l *console.Line) bool {
	if l.Text[0] < 0x80 && l.Text[0] != '-' && l.Text[0] != '!' {
		return false
	}
	symbol, name, _ := strings.Cut(l.String(), " ")
	test := evidence.Test{Suite: s.class, Outcome: collisionOutcomes[symbol]}
	if test.Outcome == evidence.NotRun || name == "" {
		return false
	}
	if test.Name = name; l.Ends("s") && console.IsDigit(l.Text[len(l.Text)-2]) {
		test.Name = collisionTime.ReplaceAllLiteralString(name, "")
	}
	if symbol == "✓" && l.Indent == 2 {
		s.ticks++
	}
	// An arrow comes before a remark, and also between a describe block and its test.
	before, remark, found := console.CutLast(test.Name, " → ")
	if mayRemark := symbol != "✓" && symbol != "⨯"; found && mayRemark && !strings.HasPrefix(remark, "it ") {
		test.Name = before
		if test.Outcome != evidence.Passed {
			test.Message = remark
		}
	}
	// The end of a long line is cut off, and such a pass would be taken for another test's.
	if test.Outcome != evidence.Passed || !strings.HasSuffix(test.Name, "…") {
		s.open.AddTest(test)
	}
	return true
}

func (s *collision) readFailure(l *console.Line) bool {
	match := collisionFailure.FindStringSubmatch(l.String())
	if match == nil || !strings.Contains(match[1], `\`) && s.open == nil {
		return false
	}
	s.run(l)
	if s.class, s.failureAt = "", 0; s.failures.AddTest(evidence.Test{Suite: match[1], Name: match[2], Outcome: evidence.Failed}) {
		s.failureAt = l.Seq
	}
	return true
}

// collisionCounts reads the totals. It reports whether they are in the newer form, which no other runner prints.
func collisionCounts(line string) (totals console.Tally, counts evidence.Counts, certain bool) {
	match := collisionTotals.FindStringSubmatch(line)
	if match == nil {
		return nil, counts, false
	}
	totals, _ = console.ParseTally(match[1], ", ")
	counts = evidence.Counts{
		Passed:  totals["passed"] + totals["risky"] + totals["risked"] + totals["deprecated"] + totals["warning"] + totals["warnings"] + totals["notice"] + totals["notices"],
		Skipped: totals["skipped"], Todo: totals["todo"] + totals["todos"] + totals["incomplete"] + totals["incompleted"],
		Flaky: totals["flaky"],
	}
	counts.Passed += counts.Flaky
	// A word that a later version adds does not pass.
	counts.Failed = totals.Sum() - counts.Total() - totals["pending"]
	return totals, counts, match[2] != ""
}

func (s *collision) conclude(l *console.Line) bool {
	totals, counts, certain := collisionCounts(l.String())
	if totals == nil || totals["total"] > 0 || !certain && s.open == nil {
		return false
	}
	r := s.run(l)
	r.Counts = counts
	if totals["pending"] > 0 {
		r.Fault(evidence.Incomplete, "the run stopped with %d of its %d tests pending", totals["pending"], totals.Sum())
	}
	if s.ticks > counts.Passed {
		r.Fault(evidence.Incomplete, "%d tests are listed as passed, but the totals count %d: a run before them did not end", s.ticks, counts.Passed)
	}
	// The two lists cut long names at different places.
	if r.NamedCounts().Failed < counts.Failed || len(s.failures.Tests) == 0 {
		r.AddDetails(s.failures.Tests)
	} else {
		describeFailures(r.Tests, s.failures.Tests)
	}
	r.End(l.Place)
	s.out.Add(r)
	s.open, s.ended, s.class, s.failureAt = nil, r, "", 0
	return true
}

// describeFailures gives each failed test the message of the description that stands at its place in the order.
func describeFailures(tests, described []evidence.Test) {
	for i, test := range tests {
		if test.Outcome.Bad() && len(described) > 0 && described[0].Suite == test.Suite {
			tests[i].Message, described = described[0].Message, described[1:]
		}
	}
}

func (s *collision) Idle() bool { return s.open == nil }

func (s *collision) Close() {
	if r := s.open; r != nil {
		r.Counts = r.NamedCounts()
		r.CutOff()
		s.out.Add(r)
	}
}
