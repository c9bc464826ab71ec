package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/console"
)

// gradleTests gathers what one task prints of its tests. By default that is
// nothing unless one fails.
type gradleTests struct {
	namedTests
	// events counts the lines that give a test's outcome, and failures the failed ones.
	events   evidence.Counts
	failures int
	// totalled is set once Counts holds printed totals.
	totalled bool
	// class is the heading under which the test-logger plugin lists tests.
	class string
}

var (
	completed = lazyre.New(`^(\d+) tests? completed(?:, (\d+) failed)?(?:, (\d+) skipped)?$`)
	// These are the test-logger plugin's.
	executed   = lazyre.New(`^(?:SUCCESS|FAILURE|SKIPPED): Executed (\d+) tests in [^(]+(?:\((?:(\d+) failed)?(?:, )?(?:(\d+) skipped)?\))?$`)
	loggedTest = lazyre.New(`^Test (.+) (PASSED|SKIPPED)(?: \([^()]+\))?$`)
	mochaTotal = lazyre.New(`^(\d+) (passing \(.+\)|pending|failing)$`)
	// Android counts the tests on a device as they end.
	onDevice = lazyre.New(`Tests (\d+)/\d+ completed\. \((\d+) skipped\) \((\d+) failed\)$`)

	gradleOutcomes = map[string]evidence.Outcome{"PASSED": evidence.Passed, "FAILED": evidence.Failed, "SKIPPED": evidence.Skipped}
)

func (t *gradleTests) printed() bool { return t.totalled || t.events.Total() > 0 || len(t.Faults) > 0 }

func (t *gradleTests) readTotals(l *console.Line) { t.setTotals(completed.FindSubmatch(l.Text)) }

// setTotals takes a match of the total, the failed and the skipped. A retry prints totals of
// its own few tests, or of all tries, so the first stand.
func (t *gradleTests) setTotals(match [][]byte) bool {
	if match != nil && (!t.totalled || !t.Failed()) {
		number := func(i int) int { return console.LeadingNumber(string(match[i])) }
		t.Counts, t.totalled = countsOf(number(1), number(2), number(3)), true
	}
	return match != nil
}

// readEvent reads "CartTest > Empty > costsNothing() PASSED".
func (t *gradleTests) readEvent(l *console.Line) bool {
	printed, word, _ := console.CutLast(l.String(), " ")
	test, ok := eventTest(printed)
	if !ok {
		return false
	}
	test.Outcome = gradleOutcomes[word]
	t.events.Record(test.Outcome)
	switch i, known := t.index[[2]string{test.Suite, test.Name}]; {
	case test.Outcome == evidence.Failed:
		if t.failures++; known && t.Tests[i].Outcome.Bad() {
			t.events.Failed--
		}
		t.fail(test, l)
	case known && test.Outcome == evidence.Passed && t.Tests[i].Outcome == evidence.Failed:
		t.Tests[i].Outcome, t.Tests[i].Flaky = evidence.Passed, true
		t.events.Failed, t.events.Flaky = t.events.Failed-1, t.events.Flaky+1
	default:
		t.AddTest(test)
	}
	return true
}

func eventTest(printed string) (evidence.Test, bool) {
	parts := strings.Split(printed, " > ")
	// The build may show the executor, and TestNG has a suite of its own.
	for len(parts) > 2 && strings.HasPrefix(parts[0], "Gradle ") {
		parts = parts[1:]
	}
	if len(parts) == 1 {
		// Kotlin's other targets print "demo.CartTest.adds[js, node]".
		match := classMethod.FindStringSubmatch(printed)
		if match == nil {
			return evidence.Test{}, false
		}
		parts = match[1:]
	}
	classes, name := parts[:len(parts)-1], methodName(parts[len(parts)-1])
	if method := classes[len(classes)-1]; len(classes) > 1 && strings.HasSuffix(method, ")") {
		// A case follows its method: "adds(int) > [1] 5".
		if classes, method = classes[:len(classes)-1], methodName(method); !strings.HasPrefix(name, "[") {
			name = "[" + name + "]"
		}
		name = method + name
	}
	if list.All(classes, className.MatchString) {
		return evidence.Test{Suite: strings.Join(classes, "$"), Name: name}, true
	}
	return evidence.Test{Suite: strings.Join(classes, console.SuiteSeparator), Name: name}, true
}

// readProgress reads the lines at the margin that a plugin prints.
func (t *gradleTests) readProgress(l *console.Line) bool {
	switch {
	case l.Ends(" failed)") && l.Has(" completed. "):
		if match := onDevice.FindSubmatch(l.Text); match != nil {
			// The last of these lines may come before the last test, so only its failures are sure.
			t.events.Failed = max(t.events.Failed, console.LeadingNumber(string(match[3])))
		}
	case l.Starts("SUCCESS: "), l.Starts("FAILURE: "), l.Starts("SKIPPED: "):
		return t.setTotals(executed.FindSubmatch(l.Text))
	case l.Gap > 0 && !slices.Contains(l.Text, ' '):
		t.class = console.Keep(l.String())
	}
	return false
}

// readLogger reads the indented lines of the test-logger plugin. One of its themes imitates mocha.
func (t *gradleTests) readLogger(l *console.Line, indent int) bool {
	switch {
	case l.Starts("✔ "), l.Starts("✘ "), l.Starts("√ "):
		return true
	case indent != 2:
		return false
	case l.Starts("Test "):
		match := loggedTest.FindSubmatch(l.Text)
		if match != nil {
			t.AddTest(evidence.Test{Suite: t.class, Name: methodName(string(match[1])), Outcome: gradleOutcomes[string(match[2])]})
		}
		return match != nil
	case !console.IsDigit(l.Text[0]):
		return false
	}
	match := mochaTotal.FindSubmatch(l.Text)
	if match == nil {
		return false
	}
	switch n := console.LeadingNumber(l.String()); string(match[2]) {
	case "pending":
		t.Counts.Skipped = n
	case "failing":
		t.Counts.Failed = n
	default:
		t.Counts.Passed, t.totalled = n, true
	}
	return true
}

// settle works out the counts once the task's outcome is known. It reports false if no test can have started.
func (t *gradleTests) settle(state evidence.TaskState) bool {
	switch {
	case state == evidence.TaskInterrupted:
		t.Fault(evidence.Incomplete, "the build ended while this task ran")
	case t.printed():
	case state == evidence.TaskEmpty:
		t.NoTestFiles = true
		return true
	case state == evidence.TaskFailed, state == evidence.TaskSkipped:
		return false
	}
	// A build that is told to ignore failures succeeds too, so only a test's own pass excuses its failure.
	retried := t.events.Flaky > 0 && t.events.Failed == 0 && state != evidence.TaskFailed
	switch {
	case retried, !t.totalled:
		t.Counts, t.Uncounted = t.events, t.events.Passed == 0 && len(t.Faults) == 0
	case t.Counts.Failed == 0:
		t.Counts.Failed = t.events.Failed
	}
	t.Replayed = state == evidence.TaskCached
	countClassFailures(t.Run)
	t.AllTests = !t.Uncounted && t.NamesAll()
	return true
}
