package junit

import (
	"bytes"
	"cmp"
	"go/version"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// Runners that are known only by their reports.
const (
	catch2     evidence.Runner = "Catch2"
	doctest    evidence.Runner = "doctest"
	googleTest evidence.Runner = "GoogleTest"
	rspec      evidence.Runner = "RSpec"
	surefire   evidence.Runner = "Surefire"
)

// defaultNames are what writers call their outermost suites.
var defaultNames = map[string]evidence.Runner{
	"pytest": evidence.Pytest, "pytest tests": evidence.Pytest,
	"vitest tests": evidence.Vitest, "jest tests": evidence.Jest, "Mocha Tests": evidence.Mocha,
	"nextest-run": evidence.Cargo, "rspec": rspec,
}

// dialect is what has been learned of a report's writer.
type dialect struct {
	runner evidence.Runner
	// fineClock is set once a time is so precise that 0 cannot be a rounded one.
	fineClock bool
	// errorsAreStderr is set when the root's errors are mere lines of standard error.
	errorsAreStderr bool
}

// recognise looks for the writer's mark on a suite at this depth, counted from 1.
func (d *dialect) recognise(t *tag, name string, depth int) {
	switch {
	case d.runner != "" || depth > 2:
	case defaultNames[name] != "" && (depth == 1 || name == "pytest" || name == "rspec"):
		d.runner = defaultNames[name]
	case name == "AllTests" && t.raw("disabled") != nil:
		d.runner = googleTest
	case bytes.Contains(t.raw("xsi:noNamespaceSchemaLocation"), []byte("/maven-")):
		d.runner = surefire
	case string(t.raw("hostname")) == "tbd":
		d.runner = catch2
	case t.raw("doctest_version") != nil:
		d.runner = doctest
	}
}

// declaresMoreThanTests reports whether an honest header can exceed the cases:
// by subtests and teardown errors, assertions, nested classes or hidden skips.
func (d *dialect) declaresMoreThanTests() bool {
	return slices.Contains([]evidence.Runner{evidence.Pytest, evidence.GoTest, catch2, doctest, surefire}, d.runner)
}

// listsUnrunAsPassed reports whether a test that never ran looks like a pass in no time.
func (d *dialect) listsUnrunAsPassed() bool {
	return d.runner == evidence.Jest || d.runner == evidence.Vitest
}

func (d *dialect) noteTime(time []byte) {
	d.fineClock = d.fineClock || len(time) >= len("0.00012345")
}

// revise corrects the cases of a finished suite that only looked like passes.
func (d *dialect) revise(s *suite) {
	spare := s.seen.cases - s.header.tests
	switch d.runner {
	case evidence.Pytest:
		if s.header.tests > 0 && spare > 0 {
			foldReruns(s)
		}
	case evidence.Jest:
		// The header leaves out the todos.
		for _, i := range s.untimed[max(0, len(s.untimed)-max(0, spare)):] {
			s.tests.Tests[i].Outcome = evidence.Todo
		}
	case evidence.Vitest:
		if d.fineClock {
			markUnrun(s)
		}
	default:
	}
}

// foldReruns drops the failed tries that pytest-rerunfailures writes as passes
// ahead of a test's last try.
func foldReruns(s *suite) {
	type id struct{ file, suite, name string }
	tests := s.tests.Tests[s.first:]
	lastTry := make(map[id]int, len(tests))
	for i, test := range tests {
		key := id{test.File, test.Suite, test.Name}
		if try, ok := lastTry[key]; ok && tests[try].Outcome == evidence.Passed {
			tests[try].Outcome, tests[i].Flaky = evidence.NotRun, test.Outcome == evidence.Passed
		}
		lastTry[key] = i
	}
	kept := slices.DeleteFunc(tests, func(test evidence.Test) bool { return test.Outcome == evidence.NotRun })
	s.tests.Tests = s.tests.Tests[:s.first+len(kept)]
}

// markUnrun finds the tests that vitest never reached: those of a file that
// never ended, and those behind the failure that it bailed on.
func markUnrun(s *suite) {
	if len(s.untimed) == 0 {
		return
	}
	tests, first := s.tests.Tests, s.untimed[0]
	bailed := first > s.first && tests[first-1].Outcome.Bad()
	if !bailed && !s.zeroTime {
		return
	}
	for _, i := range s.untimed {
		tests[i].Outcome = evidence.NotRun
	}
	s.tests.AddFault(evidence.Incomplete, "vitest stopped before the end of "+tally.FirstLine(s.name))
}

// skipOutcome tells a real skip from what is merely written as one.
func (p *parser) skipOutcome(c *testCase) evidence.Outcome {
	r := p.result
	switch {
	case r.kind == "pytest.xfail" && !strings.HasPrefix(r.message, "[NOTRUN]"):
		return evidence.XFailed
	case r.kind == "todo":
		c.excused = evidence.Todo
		return c.excused
	case r.message == "TEST_CASE tagged with !mayfail":
		c.excused = evidence.XFailed
		return c.excused
	}
	return evidence.Skipped
}

var (
	// pythonSkip is the tuple that pytest prints for a module skipped on load.
	pythonSkip = lazyre.New(`(?s)^\s*\(.*?, \d+, ['"](?:Skipped: )?(.*)['"]\)\s*$`)
	goLogLine  = lazyre.New(`(?m)^\s*\S+\.go:\d+: ?(.*)$`)
)

// message finds a result's message where its writer does not put it in the usual place.
func (d *dialect) message(r result, text []byte) (string, bool) {
	switch {
	case r.message == "collection skipped":
		if match := pythonSkip.FindStringSubmatch(unescape(text)); match != nil {
			return match[1], true
		}
	case r.kind == "skipped" && r.message == "true":
		return "", true // node's skip without a reason.
	case d.runner == evidence.GoTest:
		// Both Go writers give the test's whole output. A skip logs its reason last.
		output := cmp.Or(unescape(text), r.message)
		lines := goLogLine.FindAllStringSubmatch(output, -1)
		switch {
		case len(lines) == 0 && r.outcome.Bad():
			return output, true
		case len(lines) == 0:
			return "", true
		case r.outcome.Bad():
			return lines[0][0], true
		}
		return lines[len(lines)-1][1], true
	}
	return "", false
}

// wholeFileSkips returns pytest's skip groups if one is a module skipped on
// load, which a list of tests cannot express.
func wholeFileSkips(run evidence.Execution) []evidence.SkipGroup {
	if run.Runner != evidence.Pytest {
		return nil
	}
	whole := map[string]bool{}
	for _, test := range run.Tests {
		if test.Outcome == evidence.Skipped && strings.ReplaceAll(test.Name, ".", "/")+".py" == test.File {
			whole[test.File] = true
		}
	}
	if len(whole) == 0 {
		return nil
	}
	groups := run.SkipGroups()
	for i := range groups {
		groups[i].WholeFile = whole[groups[i].File]
	}
	return groups
}

// noteComment reads node's totals, which it writes as comments in the root.
func (p *parser) noteComment() {
	if len(p.roles) != 1 || p.roles[0] != roleSuite {
		return
	}
	word, number, _ := bytes.Cut(bytes.TrimSpace(p.scanner.comment), []byte(" "))
	switch string(word) {
	case "fail":
		p.suite().header.failures += count(number)
	case "cancelled":
		p.suite().header.errors += count(number)
	case "duration_ms":
		p.dialect.runner = evidence.NodeTest
	}
}

func (p *parser) noteProperty(t *tag) {
	switch c := p.testCase(); string(t.raw("name")) {
	case "go.version":
		// From Go 1.24 on a failed build is a failed case, so that gotestsum's errors add only noise.
		release, _, _ := strings.Cut(t.get("value"), " ")
		p.dialect.errorsAreStderr = len(p.suites) > 2 && version.Compare(release, "go1.24") >= 0
		p.startGoPackage()
	case "skip", "fixme":
		// Playwright gives the reason as an annotation.
		if c != nil {
			c.reason = tally.FirstLine(t.get("value"))
		}
	}
}

var goTestName = lazyre.New(`^(?:Test|Example|Fuzz|Benchmark)\S*$`)

// noteGoCase knows go-junit-report, which writes no Go version, by a suite's first case.
func (p *parser) noteGoCase(t *tag) {
	s := p.suite()
	if s.seen.cases == 0 && s.file == "" && strings.Contains(s.name, "/") &&
		string(t.raw("classname")) == s.name && goTestName.Match(t.raw("name")) {
		p.startGoPackage()
	}
}

func (p *parser) startGoPackage() {
	s := p.suite()
	if s.tests != p.tests || s.seen.cases > 0 || len(p.cases) > 0 || s.name == "" || len(p.packages) == maxPackages {
		return
	}
	p.dialect.runner = evidence.GoTest
	s.tests, s.first = tally.New(&p.budget), 0
	p.packages = append(p.packages, goPackage{s.name, s.tests})
}
