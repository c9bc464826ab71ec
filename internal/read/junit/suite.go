package junit

import (
	"cmp"
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// suite is an open <testsuite> or <testsuites>.
type suite struct {
	name, file, pkg string
	// groups is its name behind those of the suites around it.
	groups string
	tests  *tally.Tally
	// first is the index in tests.Tests of its first test.
	first int

	// header is its own, and inner is the sum of those of its suites.
	header, inner header
	seen          seen
	// untimed indexes its passed tests that took no time, and zeroTime says so of the suite.
	untimed  []int
	zeroTime bool
	// timed is set when it states a time above zero, and holdsLint when it is or holds a linter's suite.
	timed, holdsLint bool
}

// header is what a suite declares.
type header struct{ tests, failures, errors, skipped int }

// seen is what a suite holds.
type seen struct {
	cases, bad, skipped int
	// attempts are failed tries, and excused are failures that are allowed.
	// Headers count both although no case fails.
	attempts, excused int
}

func (s *seen) record(c *testCase) {
	s.cases++
	s.attempts += c.attempts
	if c.Outcome.Bad() {
		s.bad++
		return
	}
	s.excused += c.failures
	if c.Outcome != evidence.Passed {
		s.skipped++
	}
}

func (s seen) plus(other seen) seen {
	return seen{
		cases: s.cases + other.cases, bad: s.bad + other.bad, skipped: s.skipped + other.skipped,
		attempts: s.attempts + other.attempts, excused: s.excused + other.excused,
	}
}

func readHeader(t *Tag) header {
	return header{
		tests:    t.number("tests"),
		failures: t.number("failures"),
		errors:   t.number("errors"),
		skipped:  t.number("skipped") + t.number("skips") + t.number("skip") + t.number("disabled") + t.number("ignored"),
	}
}

func (p *parser) startSuite(t *Tag) {
	outer := p.suite()
	s := suite{
		name: t.Get("name"), header: readHeader(t), zeroTime: string(t.Raw("time")) == "0",
		tests: outer.tests, first: len(outer.tests.Tests),
		pkg: cmp.Or(t.Get("package"), outer.pkg), timed: tookTime(t),
	}
	p.recognise(t, s.name, len(p.suites))
	if string(t.localName()) == "testsuite" {
		s.file, s.groups = p.suiteFile(t, s.name, outer.file), outer.groups
		if slashed(s.name) != s.file && s.name != "undefined" && len(p.suites) > 1 {
			s.groups = joinGroups(outer.groups, s.name)
		}
	}
	if p.writer.ListsFiles && s.file != "" {
		s.tests.AddFile(s.file, false)
	}
	p.suites, p.places = append(p.suites, s), placeCache{}
}

// addSuiteError records a failure that lies outside every case.
func (p *parser) addSuiteError(message string) {
	s := p.suite()
	s.seen.cases++
	s.seen.bad++
	s.tests.Add(evidence.Test{File: s.file, Name: s.name, Message: message, Outcome: evidence.Errored})
}

func (p *parser) endSuite() {
	s := p.suite()
	if s.seen.cases == 0 && !s.holdsLint {
		p.setAsideLint(nil)
	}
	if s.holdsLint {
		s.header = header{}
	}
	if p.writer.Revise != nil {
		p.writer.Revise(Suite{
			Tally: s.tests, Name: s.name, First: s.first, Untimed: s.untimed,
			Declared: s.header.tests, Listed: s.seen.cases, ZeroTime: s.zeroTime, FineClock: p.fineClock,
		})
	}
	p.checkFailures(s)
	declared := header{tests: max(s.header.tests, s.inner.tests), skipped: max(s.header.skipped, s.inner.skipped)}
	if p.writer.RootDeclaresAll && s.header.tests > 0 {
		declared.tests = s.header.tests
	}
	if len(p.suites) == 2 {
		p.checkTotal(s, declared)
	}
	p.suites, p.places = p.suites[:len(p.suites)-1], placeCache{}
	outer := p.suite()
	outer.seen = outer.seen.plus(s.seen)
	outer.inner.tests += declared.tests
	outer.inner.skipped += declared.skipped
}

// checkFailures believes a header that declares a failure which no case shows.
// The numbers need not agree: writers count assertions, tries or elements, and
// swap failures for errors.
func (p *parser) checkFailures(s *suite) {
	declared := s.header.failures + s.header.errors
	if p.errorsAreNoise && len(p.suites) == 2 {
		declared = s.header.failures
	}
	if s.seen.bad > 0 || declared <= s.seen.attempts+s.seen.excused {
		return
	}
	s.seen.bad++
	s.tests.AddFault(evidence.Failure, fmt.Sprintf("%s declares %d failed, but no test case shows a failure", s.title(), declared))
}

// checkTotal compares a root's cases with the number that was declared. Spare
// cases do no harm, but a missing one may be a failure.
func (p *parser) checkTotal(s *suite, declared header) {
	if s.seen.cases > 0 && p.writer.DeclaresMore {
		return
	}
	missing := declared.tests - s.seen.cases - s.seen.attempts
	if unlisted := min(missing, declared.skipped-s.seen.skipped); unlisted > 0 {
		s.tests.AddUnnamed(evidence.Counts{Skipped: unlisted})
		missing -= unlisted
	}
	if missing > 0 {
		detail := fmt.Sprintf("the report declares %d tests but lists %d", declared.tests, s.seen.cases)
		s.tests.AddFault(evidence.Incomplete, detail)
	}
}

func (s *suite) title() string {
	if s.name == "" {
		return "the report"
	}
	return fmt.Sprintf("the suite %q", tally.FirstLine(s.name))
}
