package jvm

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var sbtLog = &console.Format{
	Cues: []console.Cue{console.Starting("[info]", "[error]"), console.Starting("[success]"), console.Starting("==> ")},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &sbt{out: out} },
}

var (
	sbtTask = lazyre.New(`^\(([\w ./:*-]+)\) (.+)`)
	// These name one test: ScalaTest's, junit-interface's and munit's.
	scalaTestResult = lazyre.New(`^- (.+?)(?: (\*\*\* FAILED \*\*\*|!!! IGNORED !!!|!!! CANCELED !!!|\(pending\)))?(?: \(\d+ \w+(?:, \d+ \w+)*\))?$`)
	junitResult     = lazyre.New(`^Test ((?:[\w$]+\.)*\p{Lu}[\w$]*)[.#](.+?) (?:(ignored)|failed: (.*?)(?:, took [\d.]+ ?s(?:ec)?)?)$`)
	munitResult     = lazyre.New(`^==> ([Xi]) ((?:[\w$]+\.)*\p{Lu}[\w$]*)\.(.+?)(?: ignored)? +[\d.]+s(?: (.*))?$`)

	scalaTestOutcomes = map[string]evidence.Outcome{
		"": evidence.Passed, "*** FAILED ***": evidence.Failed, "!!! IGNORED !!!": evidence.Skipped,
		"!!! CANCELED !!!": evidence.Skipped, "(pending)": evidence.Todo,
	}
)

// sbt reads one run for each project's summary. sbt prints totals of its own for every
// framework but ScalaTest, and for that one too when a test fails or another is installed.
type sbt struct {
	out *console.Sink
	// open holds what has come since the last summary, and ended is the run of that.
	open  *namedTests
	ended *console.Run
	suite string
	// framework holds ScalaTest's totals, which sbt's own may replace until the line frameworkEnds.
	framework     *console.Run
	frameworkEnds int
	aborted       int
	// started is set by sbt's greeting, and unfinished from a summary to the end of its command.
	started, unfinished bool
	// listing is set under "Failed tests:".
	listing bool
}

func (s *sbt) Feed(l *console.Line) bool {
	level, text, _ := bytes.Cut(l.Text, []byte(" "))
	message := &console.Line{Place: l.Place, Text: bytes.TrimSpace(text), Gap: l.Gap}
	switch string(level) {
	case "[info]":
		s.listing = false
		return s.readTotals(message) || s.readInfo(message)
	case "[error]":
		return s.readTotals(message) || s.readError(message)
	case "[success]":
		if message.Starts("Total time: ") || message.Starts("elapsed time: ") {
			s.finish()
		}
	case "==>":
		if match := munitResult.FindStringSubmatch(l.String()); match != nil {
			s.name(l, evidence.Test{Suite: match[2], Name: match[3], Message: match[4]}, match[1] == "X")
		}
	}
	return false
}

func (s *sbt) run(l *console.Line) *namedTests {
	if s.open == nil {
		s.open = &namedTests{Run: s.out.Begin(Sbt, l.Place)}
	}
	return s.open
}

// name notes a test that failed or was skipped.
func (s *sbt) name(l *console.Line, test evidence.Test, failed bool) {
	if test.Outcome = evidence.Skipped; failed {
		test.Outcome = evidence.Failed
	}
	s.run(l).entry(test)
}

func (s *sbt) readInfo(l *console.Line) bool {
	switch {
	case s.open != nil && !l.Starts("- ") && s.open.takeMessage(l, l.Text):
	case l.Starts("welcome to sbt "), l.Starts("loading project definition "), l.Starts("Loading project definition "):
		s.started = true
	case l.Ends(":") && className.Match(l.Text[:len(l.Text)-1]):
		s.suite = console.Keep(strings.TrimSuffix(l.String(), ":"))
	case l.Starts("- ") && s.suite != "":
		s.readScalaTest(l)
	case l.Starts("Test "):
		return s.readJUnit(l)
	case l.Starts("Suites: completed "):
		s.aborted = labelled(l.After("Suites: "))["aborted"]
	case l.Starts("Tests: succeeded "):
		s.framework = s.conclude(l, scalaTestCounts(l.After("Tests: "), s.aborted))
		s.frameworkEnds, s.aborted = l.Seq+maxFrameworkLines, 0
	case l.Starts("*** RUN ABORTED ***"):
		s.run(l).Fault(evidence.Incomplete, "ScalaTest aborted the run")
	default:
		return false
	}
	return true
}

// maxFrameworkLines is the room for ScalaTest's verdict and other frameworks' summaries, before sbt's own.
const maxFrameworkLines = 6

func (s *sbt) readScalaTest(l *console.Line) {
	match := scalaTestResult.FindStringSubmatch(l.String())
	if match == nil {
		return
	}
	r, test := s.run(l), evidence.Test{Suite: s.suite, Name: match[1], Outcome: scalaTestOutcomes[match[2]]}
	if r.AddTest(test) && (test.Outcome == evidence.Failed || match[2] == "!!! CANCELED !!!") {
		r.awaited, r.awaitedAt = len(r.Tests), l.Seq
	}
}

func (s *sbt) readJUnit(l *console.Line) bool {
	if !l.Ends(" ignored") && !l.Has(" failed: ") {
		return false
	}
	match := junitResult.FindStringSubmatch(l.String())
	if match != nil {
		s.name(l, evidence.Test{Suite: match[1], Name: methodName(match[2]), Message: match[4]}, match[3] == "")
	}
	return match != nil
}

// readTotals reads "Passed: Total 3, Failed 0, Errors 0, Passed 3, Ignored 1".
func (s *sbt) readTotals(l *console.Line) bool {
	if !l.Starts("Passed: Total ") && !l.Starts("Failed: Total ") && !l.Starts("Error: Total ") {
		return false
	}
	verdict, rest, _ := strings.Cut(l.String(), ": ")
	n := labelled(rest)
	counts := evidence.Counts{
		Passed: n["Passed"], Failed: n["Failed"], Errors: n["Errors"], Skipped: n["Skipped"] + n["Ignored"] + n["Canceled"], Todo: n["Pending"],
	}
	r := s.framework
	if includes := r != nil && l.Seq <= s.frameworkEnds && counts.Passed >= r.Counts.Passed && counts.Failed >= r.Counts.Failed; includes {
		r.Counts, r.NoTestFiles = counts, counts.Total() == 0
		r.End(l.Place)
	} else {
		r = s.conclude(l, counts)
	}
	if s.framework = nil; verdict != "Passed" && r.Clean() {
		r.Fault(evidence.Failure, "sbt says that the tests failed")
	}
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	return true
}

func (s *sbt) conclude(l *console.Line, counts evidence.Counts) *console.Run {
	r := s.run(l).Run
	s.open, s.ended, s.unfinished, s.suite = nil, r, true, ""
	// sbt asks every project that it gathers for tests, also those that have none.
	r.Counts, r.First, r.NoTestFiles = counts, l.Seq, counts.Total() == 0
	// Projects that run side by side mix their tests.
	if named := r.NamedCounts(); named.Passed > counts.Passed || named.Failed > counts.Failed+counts.Errors || named.Skipped > counts.Skipped {
		r.Tests = nil
	}
	r.AllTests = len(r.Tests) > 0 && r.NamesAll()
	r.End(l.Place)
	s.out.Add(r)
	return r
}

func (s *sbt) readError(l *console.Line) bool {
	switch {
	case l.Is("Failed tests:"), l.Is("Error during tests:"):
		s.listing = s.ended != nil
	case s.listing && className.Match(l.Text):
		if path := classPath(l.String()); path != "" && s.ended.Budget.Take(len(path), console.DetailBytes) {
			s.ended.Files = append(s.ended.Files, evidence.TestFile{Path: path, Failed: true})
		}
	case l.Starts("Total time: "), l.Starts("elapsed time: "):
		s.finish()
	case l.Starts("Test "):
		return s.readJUnit(l)
	case l.Starts("(") && (s.started || s.ended != nil):
		return s.readFailedTask(l)
	default:
		return false
	}
	return true
}

// readFailedTask reads "(core / Test / compileIncremental) Compilation failed". That project's tests never start.
func (s *sbt) readFailedTask(l *console.Line) bool {
	match := sbtTask.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	task, why := match[1], match[2]
	concernsTests := strings.Contains(strings.ToLower(task), "test") || s.unfinished
	if told := strings.Contains(why, "TestsFailedException") && s.ended != nil; concernsTests && !told {
		r := s.out.Begin(Sbt, l.Place)
		r.Fault(evidence.Failure, "the task %s failed: %s", task, why)
		s.out.Add(r)
	}
	return true
}

// finish ends a command. Results without a summary by then are those of a run that died.
func (s *sbt) finish() {
	if r := s.open; r != nil && (r.NamedCounts().Failed > 0 || len(r.Faults) > 0) {
		r.CutOff()
		s.out.Add(r.Run)
	}
	*s = sbt{out: s.out, started: s.started}
}

func (s *sbt) Idle() bool { return true }

func (s *sbt) Close() {
	switch {
	case !s.started:
	case s.open != nil:
		s.open.CutOff()
		s.out.Add(s.open.Run)
	case s.unfinished:
		s.ended.Fault(evidence.Incomplete, "sbt never said that its command had ended")
	}
}
