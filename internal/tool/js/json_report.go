package js

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
)

// maxWaiting bounds the tests that wait for their file's name, which comes last.
const maxWaiting = 100_000

// report is one report while it is being read.
type report struct {
	stream *jsonstream.Stream
	tests  *tally.Tally
	runner evidence.Runner

	declared struct {
		tests, failedTests, suites, failedSuites int
		unsuccessful, interrupted                bool
	}
	listed struct{ files, tests, failures, unrun int }
}

// assertion is one test, as the format calls it.
type assertion struct {
	AncestorTitles  []string
	Title           string
	FullName        string
	Status          string
	FailureMessages []string
	Location        struct{ Line int32 }
	// Only jest writes Invocations, and only vitest Meta.
	Invocations int
	Meta        json.RawMessage
}

func (r *report) read() error {
	s := r.stream
	return s.Object(func(key string) error {
		switch key {
		case "numTotalTests":
			return s.Decode(&r.declared.tests)
		case "numFailedTests":
			return s.Decode(&r.declared.failedTests)
		case "numTotalTestSuites":
			return s.Decode(&r.declared.suites)
		case "numFailedTestSuites":
			return s.Decode(&r.declared.failedSuites)
		case "numRuntimeErrorTestSuites":
			r.runner = Jest
		case "wasInterrupted":
			return s.Decode(&r.declared.interrupted)
		case "success":
			var success bool
			err := s.Decode(&success)
			r.declared.unsuccessful = !success
			return err
		case "testResults":
			return s.Array(r.readFile)
		}
		return s.Skip()
	})
}

func (r *report) readFile() error {
	var (
		name, status, message string
		waiting               []evidence.Test
	)
	flush := func() {
		for _, test := range waiting {
			test.File = name
			r.tests.Add(test)
		}
		waiting = waiting[:0]
	}
	s, failuresBefore := r.stream, r.listed.failures
	err := s.Object(func(key string) error {
		switch key {
		case "name":
			return s.Decode(&name)
		case "status":
			return s.Decode(&status)
		case "message":
			return s.Decode(&message)
		case "assertionResults":
			return s.Array(func() error {
				var a assertion
				if err := s.Decode(&a); err != nil {
					return err
				}
				if waiting = append(waiting, r.test(a)); len(waiting) == maxWaiting {
					flush()
				}
				return nil
			})
		}
		return s.Skip()
	})
	name = slash.From(name)
	if status == "failed" && r.listed.failures == failuresBefore {
		r.listed.failures++
		waiting = append(waiting, evidence.Test{Outcome: evidence.Errored, Message: loadError(message)})
	}
	flush()
	r.tests.AddFile(name, status == "failed")
	r.listed.files++
	return err
}

// loadError is the cause of a file's failure, which jest puts under a heading.
func loadError(message string) string {
	_, cause, _ := strings.Cut(message, "Test suite failed to run")
	return cmp.Or(tally.FirstLine(cause), tally.FirstLine(message))
}

func (r *report) test(a assertion) evidence.Test {
	if a.Meta != nil && r.runner == "" {
		r.runner = Vitest
	}
	test := evidence.Test{
		// Before version 2, vitest began the titles with an empty one.
		Suite: tally.FirstLine(strings.TrimPrefix(strings.Join(a.AncestorTitles, " > "), " > ")),
		Name:  tally.FirstLine(cmp.Or(a.Title, a.FullName)),
		Line:  a.Location.Line,
	}
	r.listed.tests++
	switch {
	case a.Status == "passed":
		test.Outcome, test.Flaky = evidence.Passed, a.Invocations > 1 || len(a.FailureMessages) > 0
	case a.Status == "failed":
		r.listed.failures++
		test.Outcome, test.Message = evidence.Failed, tally.FirstLine(cmp.Or(a.FailureMessages...))
	case a.Status == "todo":
		test.Outcome = evidence.Todo
	case a.Status == "skipped", a.Status == "disabled", a.Status == "pending" && r.runner != Vitest:
		test.Outcome = evidence.Skipped
	default:
		// To jest "pending" means skipped, but to vitest that the test never ended.
		r.listed.unrun++
	}
	return test
}

// check compares the totals with the tests. It leaves out the numbers of passed
// and pending tests, which vitest has counted in several ways.
func (r *report) check() {
	declared, listed := r.declared, r.listed
	switch {
	case listed.failures > 0:
	case declared.failedTests > 0:
		r.fault(evidence.Failure, "the report declares %d failed, but no test shows a failure", declared.failedTests)
	case declared.failedSuites > 0:
		r.fault(evidence.Failure, "the report declares a failed suite, but no test shows a failure")
	case declared.unsuccessful && listed.tests > 0:
		r.fault(evidence.Failure, "the report says that the run failed, but no test shows a failure")
	}
	switch {
	case declared.interrupted:
		r.fault(evidence.Incomplete, "the run was interrupted")
	case listed.unrun > 0:
		r.fault(evidence.Incomplete, "%d of %d tests have no outcome", listed.unrun, listed.tests)
	case declared.tests > listed.tests:
		r.fault(evidence.Incomplete, "the report declares %d tests but lists %d", declared.tests, listed.tests)
	case r.runner == Jest && declared.suites > listed.files:
		// vitest's suites include describe blocks, so that they cannot be compared.
		r.fault(evidence.Incomplete, "the report declares %d test files but lists %d", declared.suites, listed.files)
	}
}

func (r *report) fault(kind evidence.FaultKind, format string, args ...any) {
	r.tests.AddFault(kind, fmt.Sprintf(format, args...))
}

func (r *report) execution() evidence.Execution {
	run := r.tests.Execution()
	run.Runner = r.runner
	if run.HasFault(evidence.Incomplete) {
		run.AllTests, run.AllFiles = false, false
	}
	return run
}
