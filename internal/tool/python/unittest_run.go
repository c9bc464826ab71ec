package python

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// unittestRun is one run of unittest. Its totals count failed and skipped
// subtests and class fixtures, which "Ran" does not, so the number of passes
// has to be worked out.
type unittestRun struct {
	*console.Run
	// found is Django's count of tests, or -1.
	found int
	ran   int
	ranAt console.Place

	// pending is the test whose verdict has not been printed yet.
	pending *evidence.Test
	// listed counts the verdicts of -v, and marked the dots.
	listed, marked evidence.Counts
	// carried is the surplus of the run before.
	carried int
	// skippedHooks counts the classes and modules that a fixture skipped.
	skippedHooks int

	// details holds one entry for each test with a traceback, and blocks counts the tracebacks.
	details *console.Run
	blocks  int
	// brokenHooks counts the details that are not tests.
	brokenHooks int
	inTraceback bool
	// raised is set when the traceback is that of an exception, not of an assertion.
	raised bool
}

// started is the number of tests that -v has named.
func (r *unittestRun) started() int { return r.listed.Total() + 1 }

func (r *unittestRun) verdict(text string) {
	word, reason, _ := strings.Cut(text, " ")
	test := *r.pending
	switch {
	case text == "ok":
		test.Outcome = evidence.Passed
	case text == "FAIL" || text == "ERROR":
		test.Outcome = evidence.Failed
	case text == "expected failure":
		test.Outcome = evidence.XFailed
	case text == "unexpected success":
		test.Outcome = evidence.XPassed
	case word == "skipped" && len(reason) >= len(`''`) && strings.ContainsAny(reason[:1], `'"`):
		test.Outcome, test.Message = evidence.Skipped, reason[1:len(reason)-1]
	case isNoseSkip(word):
		test.Outcome, test.Message = evidence.Skipped, reason
	default:
		return
	}
	r.pending, r.Headed = nil, true
	if !isUnittestHook(test.Name) {
		r.listed.Record(test.Outcome)
	} else if test.Outcome == evidence.Skipped {
		r.skippedHooks++
	}
	// The traceback names a failed test better.
	if test.Outcome != evidence.Failed {
		r.AddTest(test)
	}
}

// plain takes any other line at the margin.
func (r *unittestRun) plain(l *console.Line) {
	switch {
	case r.inTraceback && !l.Starts("Traceback (most"):
		if test := &r.details.Tests[len(r.details.Tests)-1]; test.Message == "" && l.Has(":") || l.Is("AssertionError") {
			test.Message, r.inTraceback = console.Keep(l.String()), false
		}
	case r.pending != nil:
		// The verdict follows a docstring or the test's own output.
		_, verdict, dotted := console.CutLast(l.String(), " ... ")
		if !dotted {
			verdict = l.String()
		}
		// Only nose2 gives a reason without quotes, and a test's own "skipped 3 rows" looks the same.
		if !dotted && strings.HasPrefix(verdict, "skipped ") && !strings.ContainsAny(verdict[len("skipped "):][:1], `'"`) {
			return
		}
		r.verdict(verdict)
	case l.Has(" ... SKIP"):
		// nose prints a test's docstring in place of its name.
		title, verdict, _ := strings.Cut(l.String(), " ... ")
		r.pending = &evidence.Test{Name: title}
		r.verdict(verdict)
		r.pending = nil
	}
}

// indented takes the frames of a traceback and the verdicts of subtests.
func (r *unittestRun) indented(l *console.Line) bool {
	switch {
	case l.Indent != 2:
	case r.inTraceback && l.Starts(`File "`):
		r.frame(l.After(`File "`))
	case r.Headed && l.Starts("test") && l.Has(") ... "):
		id, verdict, _ := console.CutLast(l.String(), " ... ")
		test, parameters, ok := cutUnittestID(id)
		if reason, skipped := strings.CutPrefix(verdict, "skipped "); ok && skipped {
			r.Subtests.Skipped++
			test.Name, test.Outcome, test.Message = test.Name+parameters, evidence.Skipped, strings.Trim(reason, `'"`)
			r.AddTest(test)
		}
		if ok {
			r.pending = nil
		}
		return ok
	}
	return false
}

// frame reads `path", line 12, in test_a`. The first one shows where the failure began.
func (r *unittestRun) frame(text string) {
	test := &r.details.Tests[len(r.details.Tests)-1]
	file, rest, _ := strings.Cut(text, `", line `)
	number, function, _ := console.CutNumber(rest)
	switch strings.TrimPrefix(function, ", in ") {
	case test.Name:
		test.File, test.Line = console.Keep(slash.From(file)), int32(number)
	case "setUp", "tearDown", "asyncSetUp", "asyncTearDown":
		if r.raised && test.File == "" {
			test.Outcome = evidence.Errored
		}
	}
}

func (r *unittestRun) failure(test evidence.Test, raised, subtest bool) {
	r.blocks++
	r.pending, r.raised, r.inTraceback = nil, raised, false
	if subtest {
		r.Subtests.Failed++
	}
	// A test's tracebacks stand together, but errors apart from failures.
	const lookBack = 200
	for _, earlier := range r.details.Tests[max(0, len(r.details.Tests)-lookBack):] {
		if earlier.Name == test.Name && earlier.Suite == test.Suite {
			return
		}
	}
	test.Outcome = evidence.Failed
	if isUnittestHook(test.Name) || isLoadFailure(test.Suite) {
		test.Outcome = evidence.Errored
	}
	if r.inTraceback = r.details.AddTest(test); !r.inTraceback {
		r.blocks--
	} else if isUnittestHook(test.Name) {
		r.brokenHooks++
	}
}

func (r *unittestRun) finish(numbers console.Tally, failed bool, out *console.Sink) {
	r.End(r.ranAt)
	counts := r.details.NamedCounts()
	if !failed {
		r.details.Tests, counts, r.brokenHooks = nil, evidence.Counts{}, 0
	}
	// Tracebacks that were cut off are taken for failed tests.
	counts.Failed += max(0, numbers["failures"]+numbers["errors"]-r.blocks)
	counts.Skipped = max(0, numbers["skipped"]+noseSkips(numbers)-r.Subtests.Skipped)
	counts.XFailed, counts.XPassed = numbers["expected failures"]+numbers["KNOWNFAIL"], numbers["unexpected successes"]
	others := counts.Total() - r.brokenHooks - r.skippedHooks
	counts.Passed = max(0, r.ran-others, min(r.ran, r.seenPassing()))
	r.Counts = counts

	if failed && !r.Failed() {
		r.Fault(evidence.Failure, "unittest failed the run: %s passed that should fail", words.Count(counts.XPassed, "test"))
	}
	r.AddDetails(r.details.Tests)
	r.checkFound()
	r.AllTests = r.Headed && r.NamesAll()
	out.Add(r.Run)
}

// seenPassing is the number of passes that were printed, unless some were another run's.
func (r *unittestRun) seenPassing() int {
	if r.surplus() > 0 {
		return 0
	}
	return max(r.listed.Passed, r.marked.Passed)
}

// surplus counts the listed tests that the summary does not stand for. Their run prints beside this one, or has died.
func (r *unittestRun) surplus() int { return max(0, r.carried+r.listed.Executed()-r.ran) }

// checkFound compares Django's count of tests with the number that ran.
func (r *unittestRun) checkFound() {
	missing := r.found - r.ran
	switch {
	case missing <= 0:
	case r.Counts.Skipped > 0 && !r.Failed():
		// A class that its fixture skips is one skip, and its tests never start.
		r.Counts.Skipped = max(r.Counts.Skipped, r.found-r.Counts.Executed())
	default:
		r.AllTests = false
		r.Fault(evidence.Incomplete, "Django found %s, but ran %d", words.Count(r.found, "test"), r.ran)
	}
}
