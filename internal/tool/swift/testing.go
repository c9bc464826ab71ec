package swift

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/console"
)

const runStarted = "Test run started."

var testingLog = &console.Format{
	Cues: []console.Cue{console.Symbol.Ending(runStarted), console.Starting(runStarted, "- "+runStarted).Ending(runStarted)},
	Turn: console.First,
	New:  func(out *console.Sink) console.Reader { return &swiftTesting{out: out} },
}

var (
	testingTotals = lazyre.New(`^Test run with (\d+) tests?(?: in \d+ suites?)? (passed|failed) after `)
	testingEvent  = lazyre.New(`^Test (".*?"|\S+)(?: \(aka '.*?'\))?(?: with \d+ test cases?)? ` +
		`(?:(passed|failed|was cancelled) after [\d.]+ seconds?(.*)|(skipped)(?:\.|: "(.*?)"?)|recorded an issue.*? at \S+: (.*))$`)
)

// swiftTesting reads Swift Testing. Each line begins with a symbol that differs by platform, and xcbeautify drops it.
type swiftTesting struct {
	out  *console.Sink
	open *console.Run
	// beautified is set when the run's first line had no symbol.
	beautified bool
	// issues holds the first issue of each test that is still running.
	issues map[string]string
	// ended holds what the runs since xcodebuild's last verdict came to.
	ended  verdict
	failed []*console.Run
}

// verdict is the worst of some runs.
type verdict uint8

const (
	nothingSeen verdict = iota
	allClean
	someFailed
)

func verdictOf(run *console.Run) verdict {
	if run.Failed() {
		return someFailed
	}
	return allClean
}

func (s *swiftTesting) Feed(l *console.Line) bool {
	if l.Ends(runStarted) && (l.Is(runStarted) || l.Is("- "+runStarted) || l.Text[0] >= utf8.RuneSelf) {
		s.Close()
		s.open, s.issues = s.out.Begin(SwiftTesting, l.Place), map[string]string{}
		s.open.Headed, s.beautified = true, string(withoutArrows(l.Text)) == runStarted
		return true
	}
	if s.open == nil {
		return false
	}
	if c, ok := beautifiedCase(l); ok && s.beautified {
		s.record(c.Test)
		return true
	}
	at := bytes.Index(l.Text, []byte("Test "))
	if at < 0 || !s.beautified && !endsInSymbol(l.Text[:at]) {
		return false
	}
	text := string(l.Text[at:])
	if match := testingTotals.FindStringSubmatch(text); match != nil {
		s.conclude(l.Place, console.LeadingNumber(match[1]), match[2] == "failed")
		return true
	}
	return !strings.HasSuffix(text, " started.") && s.event(text)
}

// endsInSymbol tells the runner's lines from a test's own, which they may follow without a newline.
func endsInSymbol(before []byte) bool {
	before = bytes.TrimSpace(before)
	return string(before) == "-" || len(before) > 0 && before[len(before)-1] >= utf8.RuneSelf
}

func (s *swiftTesting) event(text string) bool {
	match := testingEvent.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	test := evidence.Test{Name: strings.Trim(match[1], `"`), Outcome: evidence.Passed}
	switch ending := match[2] + match[4]; {
	case ending == "":
		if _, known := s.issues[test.Name]; !known && s.open.Budget.Take(len(text), console.DetailBytes) {
			s.issues[console.Keep(test.Name)] = console.Keep(match[6])
		}
		return true
	case ending == "failed":
		test.Outcome, test.Message = evidence.Failed, s.issues[test.Name]
	case ending != "passed":
		_, why, _ := strings.Cut(match[3], `: "`)
		test.Outcome, test.Message = evidence.Skipped, match[5]+strings.TrimSuffix(why, `"`)
	case strings.Contains(match[3], "known issue"):
		test.Outcome = evidence.XFailed
	}
	s.record(test)
	return true
}

func (s *swiftTesting) record(test evidence.Test) {
	s.open.Counts.Record(test.Outcome)
	s.open.AddTest(test)
}

// conclude goes by the total, which includes the skipped tests.
func (s *swiftTesting) conclude(at console.Place, total int, failed bool) {
	r := s.open
	r.Counts.Passed += max(0, total-r.Counts.Total())
	if failed && !r.Failed() {
		r.Fault(evidence.Failure, "Swift Testing recorded an issue")
	}
	// `swift test` starts both runners, whichever the package uses.
	r.NoTestFiles, r.AllTests = r.Counts.Total() == 0 && !failed, r.NamesAll()
	r.End(at)
	s.add()
}

// takeVerdict is called at xcodebuild's verdict. That also ends a run whose totals xcbeautify did not recognise.
func (s *swiftTesting) takeVerdict(at console.Place, succeeded bool) verdict {
	if s.open != nil && s.beautified && succeeded {
		s.conclude(at, 0, false)
	}
	s.Close()
	for _, run := range s.failed {
		if succeeded {
			forgiveRetried(run)
		}
	}
	ended := s.ended
	s.ended, s.failed = nothingSeen, nil
	return ended
}

// forgiveRetried is for a run that xcodebuild calls a success. A retry prints a test's name again, without its suite.
func forgiveRetried(r *console.Run) {
	passed := map[string]int{}
	for i, test := range r.Tests {
		if test.Outcome == evidence.Passed {
			passed[test.Name] = i
		}
	}
	failedTry := func(test evidence.Test) bool {
		_, found := passed[test.Name]
		return found && test.Outcome == evidence.Failed
	}
	for _, test := range list.Filter(r.Tests, failedTry) {
		r.Tests[passed[test.Name]].Flaky = true
		r.Counts.Failed--
	}
	r.Tests = slices.DeleteFunc(r.Tests, failedTry)
	r.Counts.Flaky = r.NamedCounts().Flaky
}

func (s *swiftTesting) add() {
	s.ended = max(s.ended, verdictOf(s.open))
	if s.out.Add(s.open); s.open.Counts.Failed > 0 && len(s.failed) < console.MaxRunning {
		s.failed = append(s.failed, s.open)
	}
	s.open = nil
}

func (s *swiftTesting) Idle() bool { return s.open == nil }

func (s *swiftTesting) Close() {
	if s.open != nil {
		s.open.CutOff()
		s.add()
	}
}
