package dotnet

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var platformLog = &console.Format{
	Cues: []console.Cue{
		console.Starting("Running tests from "), console.Starting("Run tests: '"), console.Starting("Test run summary: ", "Tests suite "),
		console.Starting("passed ", "failed ", "skipped ").Ending("s)"), console.Starting("Retry summary: "),
		console.Starting("MSTest v"), console.Starting("xUnit.net v3 Microsoft"),
	},
	New: func(out *console.Sink) console.Reader { return &platform{out: out} },
}

var (
	platformAssembly = lazyre.New(`^(.+?\.(?i:dll|exe)) \((net[^|)]*)[^)]*\)(?: (.*))?$`)
	platformTest     = lazyre.New(`^(passed|failed|skipped) (?:\(canceled\) )?(?:\(try \d+\) )?(.+) \((?:\d+[dhms] )*\d+m?s\)$`)
	// platformShare holds an assembly's passed, failed and skipped tests.
	platformShare = lazyre.New(`\[(?:✓|\+)(\d+)/x(\d+)/(?:↓|\?)(\d+)`)
	retriedToPass = lazyre.New(`^(?:Retry summary: Passed! after|Tests suite completed successfully in) (\d+)`)
)

// platform reads Microsoft.Testing.Platform: a test project that is run as a program, the dotnet test
// of SDK 10, which has one summary for all assemblies, and the older one, which goes through MSBuild.
type platform struct {
	out *console.Sink
	// open is the run without a summary so far, and attempts the latest runs with one.
	open     *platformRun
	attempts []*console.Run
	// hosted holds the assemblies that MSBuild has started and not ended. hosts is set once it has started one.
	hosted []*console.Run
	hosts  bool
}

type platformRun struct {
	*console.Run
	// started is set when something shows that it is a run, beyond lines that look like tests.
	started    bool
	assemblies []assembly
	// namedAt is the line of the last test, while it lacks a message.
	namedAt int
	// numbers are those under the verdict, once that has come.
	verdict string
	numbers console.Tally
}

func (s *platform) run(l *console.Line) *platformRun {
	if s.open == nil {
		s.open = &platformRun{Run: s.out.Begin(DotnetTest, l.Place)}
	}
	return s.open
}

func (s *platform) Feed(l *console.Line) bool {
	switch {
	case s.open != nil && s.open.numbers != nil && s.readNumber(l):
	case l.Starts("Test run summary: "):
		r := s.run(l)
		verdict, of, _ := strings.Cut(l.After("Test run summary:"), " - ")
		r.started, r.verdict, r.numbers = true, console.Keep(verdict), console.Tally{}
		r.readAssembly(of)
	case l.Starts("Running tests from ") && platformAssembly.MatchString(l.After("Running tests from")):
		s.run(l).started = true
		s.open.readAssembly(l.After("Running tests from"))
	case l.Starts("MSTest v") && l.Has(" (UTC "), l.Starts("xUnit.net v3 Microsoft.Testing.Platform"):
		s.run(l).started = !s.hosts
	case l.Starts("Retry summary: "), l.Starts("Tests suite completed "):
		s.foldAttempts(l)
	case s.readHosted(l), s.readTest(l):
	case s.open != nil && s.open.started && l.Has(" (net"):
		return s.open.readAssembly(l.String())
	default:
		return false
	}
	return true
}

var platformOutcomes = map[string]evidence.Outcome{"passed": evidence.Passed, "failed": evidence.Failed, "skipped": evidence.Skipped}

func (s *platform) readTest(l *console.Line) bool {
	if r := s.open; r != nil && r.namedAt > 0 {
		r.namedAt = 0
		if l.Indent > 0 && !l.Starts("from ") && !l.Is("Standard output") {
			r.Tests[len(r.Tests)-1].Message = console.Keep(l.String())
			return true
		}
	}
	if !l.Ends("s)") || !l.Starts("passed ") && !l.Starts("failed ") && !l.Starts("skipped ") {
		return false
	}
	match := platformTest.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	r, test := s.run(l), testNamed(match[2])
	if test.Outcome = platformOutcomes[match[1]]; r.AddTest(test) && test.Outcome != evidence.Passed {
		r.namedAt = l.Seq
	}
	return r.started
}

// readAssembly takes "Shop.Tests.dll (net8.0|x64)" and whatever is said of it.
func (r *platformRun) readAssembly(text string) bool {
	match := platformAssembly.FindStringSubmatch(text)
	if match == nil || strings.HasPrefix(text, "from ") || strings.HasPrefix(text, "[") {
		return false
	}
	a := assembly{assemblyAt(match[1]).name, console.Keep(match[2])}
	if !slices.Contains(r.assemblies, a) && len(r.assemblies) < maxOpen {
		r.assemblies = append(r.assemblies, a)
	}
	ranTests := match[3] != "" && !strings.HasPrefix(match[3], "Zero tests ran")
	i := slices.IndexFunc(r.Shares, func(share evidence.Share) bool { return share.Package == a.name })
	if ranTests && i < 0 && len(r.Shares) < maxOpen {
		i, r.Shares = len(r.Shares), append(r.Shares, evidence.Share{Package: a.name})
	}
	if numbers := platformShare.FindStringSubmatch(match[3]); numbers != nil && i >= 0 && r.numbers != nil {
		number := func(i int) int { return console.LeadingNumber(numbers[i]) }
		r.Shares[i].Counts = r.Shares[i].Counts.Plus(evidence.Counts{Passed: number(1), Failed: number(2), Skipped: number(3)})
	}
	return true
}

// readNumber takes a line of the summary, which ends with the duration.
func (s *platform) readNumber(l *console.Line) bool {
	label, value, _ := strings.Cut(l.String(), ": ")
	switch label {
	case "total", "failed", "succeeded", "skipped", "error", "flaky":
		s.open.numbers[label] = console.LeadingNumber(value)
	case "duration":
		s.conclude(l)
	default:
		return false
	}
	return true
}

func (s *platform) conclude(l *console.Line) {
	r := s.open
	s.open = nil
	r.settle()
	if len(r.assemblies) == 1 {
		r.assemblies[0].label(&r.Execution)
		// MSBuild may have started it, and may have given its totals already.
		if r.Shares = nil; s.unhost(r.assemblies[0]) == nil && s.toldAlready(r.assemblies[0], r.Counts) {
			return
		}
	}
	r.End(l.Place)
	s.out.Add(r.Run)
	s.remember(r.Run)
}

func (s *platform) remember(r *console.Run) {
	s.attempts = append(s.attempts[max(0, len(s.attempts)-maxOpen):], r)
}

func (r *platformRun) settle() {
	n := r.numbers
	r.Counts = evidence.Counts{Passed: n["succeeded"], Failed: n["failed"], Skipped: n["skipped"], Flaky: n["flaky"]}
	if r.Counts.Failed == 0 {
		r.markFlaky()
	}
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	switch {
	case n["total"] > r.Counts.Total():
		r.Fault(evidence.Incomplete, "%d of %d tests have no outcome", n["total"]-r.Counts.Total(), n["total"])
	case r.verdict == "Aborted":
		r.Fault(evidence.Incomplete, wasAborted)
	case r.Failed(), r.verdict == "Passed!", r.verdict == "Zero tests ran":
	default:
		r.Fault(evidence.Failure, "no test failed, but the run's summary says %q", r.verdict)
	}
}

// markFlaky is for a run in which no test is failed in the end, so that each that was printed as failed passed later.
func (r *platformRun) markFlaky() {
	retried := map[[2]string]bool{}
	r.Tests = slices.DeleteFunc(r.Tests, func(test evidence.Test) bool {
		key := [2]string{test.Suite, test.Name}
		again := retried[key]
		retried[key] = again || test.Outcome.Bad()
		return again
	})
	for i, test := range r.Tests {
		if test.Outcome.Bad() {
			r.Tests[i].Outcome, r.Tests[i].Flaky, r.Tests[i].Message = evidence.Passed, true, ""
		}
	}
	r.Counts.Flaky = min(r.Counts.Passed, max(r.Counts.Flaky, r.NamedCounts().Flaky))
}

// foldAttempts makes one run of those that --retry-failed-tests took. All but the first ran only what had failed.
func (s *platform) foldAttempts(l *console.Line) {
	match, attempts := retriedToPass.FindStringSubmatch(l.String()), s.attempts
	if s.attempts = nil; match == nil || len(attempts) == 0 {
		return
	}
	last := len(attempts) - 1
	first := last
	isEarlierTry := func(r *console.Run) bool { return r.Counts.Failed > 0 && r.Package == attempts[last].Package }
	for first > max(0, len(attempts)-console.LeadingNumber(match[1])) && isEarlierTry(attempts[first-1]) {
		first--
	}
	r := platformRun{Run: attempts[first]}
	r.Counts.Passed, r.Counts.Flaky, r.Counts.Failed = r.Counts.Passed+r.Counts.Failed, max(r.Counts.Flaky, r.Counts.Failed), 0
	r.markFlaky()
	for _, later := range attempts[first+1:] {
		later.Withdrawn = true
	}
	r.End(l.Place)
	if s.open != nil {
		// The last attempt printed no summary of its own.
		s.open.started = false
	}
}

func (s *platform) Idle() bool {
	return !s.hosts && (s.open == nil || !s.open.started && s.open.namedAt == 0)
}

func (s *platform) Close() {
	if r := s.open; r != nil && r.started {
		r.Counts, r.Shares = r.NamedCounts(), nil
		s.hosted = append(s.hosted, r.Run)
	}
	for _, r := range s.hosted {
		r.CutOff()
		s.out.Add(r)
	}
}
