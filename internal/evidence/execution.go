package evidence

import "cmp"

// Runner names a test runner or a task runner. It is empty for a JUnit file whose maker is unknown.
type Runner string

// Execution is one run of one test runner. A runner that reports by package or
// target has one for each, and a task runner one for each task that printed a result.
type Execution struct {
	// Origin is the summary line, or the first line when there is no summary.
	Origin Origin
	Forms  Form
	Runner Runner
	// Digest identifies the bytes of the report that it was read from, so that
	// a second copy is known. It is 0 for a log.
	Digest uint64
	// Format tells apart the records of one Form, of which one run may leave several.
	// It is empty for JUnit XML and for a known runner's log.
	Format string
	// Task is the id of the task that it ran under: "@demo/api#test".
	Task string
	// Package is the runner's name for the code under test.
	Package string
	// Variant is what the tests were built for, where one command runs them for several: "net8.0".
	// A pass in one variant is no retry of a failure in another.
	Variant string
	// Shares splits Counts by package for a runner that tests several as one.
	// It holds only the tests that were named.
	Shares Shares
	// Dir is what the file names are relative to, with forward slashes. It is
	// absolute as the runner printed it, or relative to the repository's root.
	Dir string

	// Counts holds only what was seen when Uncounted is set.
	Counts Counts
	// Uncounted is set when tests ran but the evidence does not say how many.
	Uncounted bool
	// Subtests holds the subtests that Counts leaves out. Some runners print them
	// like tests, so a person may have counted them in. Those that failed or
	// were skipped are also in Tests.
	Subtests Counts
	// PassedSubtests names the subtests that passed: all of them if it is as long as their count.
	PassedSubtests []string

	// Tests holds the tests that the evidence names. AllTests says that it names every one.
	Tests    []Test
	AllTests bool
	// Files holds the test files that the evidence names. AllFiles says that it
	// names every file that was collected.
	Files    []TestFile
	AllFiles bool
	// Skips holds groups that the runner printed as groups. Use SkipGroups to read them.
	Skips []SkipGroup

	// Faults holds what went wrong beyond the tests in Counts.
	Faults []Fault
	// Replayed is set when a cache printed an earlier result.
	Replayed bool
	// Filtered is set when the output shows a selection: deselected tests, a shard.
	Filtered bool
	// RerunsFailures is set when the runner says that it selected the last run's failures.
	RerunsFailures bool
	// NoTestFiles is set for a package or target that simply has no tests.
	NoTestFiles bool
	// Repeats is how many more times a very long log showed the same. Only totals count them.
	Repeats int
}

// Title is the shortest name by which a reader finds the execution.
func (e Execution) Title() string {
	return cmp.Or(e.Task, e.Package, string(e.Runner), e.Origin.File, "tests")
}

// Ran reports whether at least one test executed.
func (e Execution) Ran() bool { return e.Uncounted || e.Counts.Executed() > 0 }

// Failed reports whether a test, suite, import or hook failed.
func (e Execution) Failed() bool {
	return e.Counts.Failed+e.Counts.Errors > 0 || e.HasFault(Failure)
}

// Clean reports whether the runner finished and nothing failed. It may have run no test.
func (e Execution) Clean() bool { return !e.Failed() && len(e.Faults) == 0 }

// HasFault reports whether the execution has a fault of this kind.
func (e Execution) HasFault(kind FaultKind) bool {
	for _, fault := range e.Faults {
		if fault.Kind == kind {
			return true
		}
	}
	return false
}

// Counts are numbers of tests by outcome. Flaky tests are also in Passed.
// Errors are failures outside a test's body.
type Counts struct {
	Passed, Failed, Errors, Skipped int
	XFailed, XPassed, Todo          int
	Deselected, Flaky               int
}

// Executed is the number of tests whose body ran.
func (c Counts) Executed() int { return c.Passed + c.Failed + c.XFailed + c.XPassed }

// Total is the number of tests that were given an outcome.
func (c Counts) Total() int { return c.Executed() + c.Errors + c.Skipped + c.Todo }

// Plus returns the sum of both.
func (c Counts) Plus(other Counts) Counts {
	return Counts{
		Passed: c.Passed + other.Passed, Failed: c.Failed + other.Failed,
		Errors: c.Errors + other.Errors, Skipped: c.Skipped + other.Skipped,
		XFailed: c.XFailed + other.XFailed, XPassed: c.XPassed + other.XPassed,
		Todo: c.Todo + other.Todo, Deselected: c.Deselected + other.Deselected,
		Flaky: c.Flaky + other.Flaky,
	}
}

// Times returns the sum of n such counts.
func (c Counts) Times(n int) Counts {
	return Counts{
		Passed: n * c.Passed, Failed: n * c.Failed, Errors: n * c.Errors, Skipped: n * c.Skipped,
		XFailed: n * c.XFailed, XPassed: n * c.XPassed, Todo: n * c.Todo, Deselected: n * c.Deselected, Flaky: n * c.Flaky,
	}
}

// Record counts one test with this outcome.
func (c *Counts) Record(outcome Outcome) {
	switch outcome {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	case Errored:
		c.Errors++
	case Skipped:
		c.Skipped++
	case XFailed:
		c.XFailed++
	case XPassed:
		c.XPassed++
	case Todo:
		c.Todo++
	case NotRun:
	}
}

// Outcome is how one test ended. The zero value is not a pass.
type Outcome uint8

// The outcomes of a test.
const (
	NotRun Outcome = iota
	Passed
	Failed
	Errored
	Skipped
	XFailed
	XPassed
	Todo
)

// Bad reports whether the test failed or errored.
func (o Outcome) Bad() bool { return o == Failed || o == Errored }

// Test is one named test.
type Test struct {
	// File is relative to the execution's Dir, or absolute. It may be empty.
	File string
	// Suite is what lies between the file and the name: a class, or describe
	// blocks joined by " > ". Without a File it may be a dotted module and class.
	Suite string
	// Name is the test's own name, with its parameters.
	Name string
	// Message is a skip's reason or the first line of a failure.
	Message string
	Line    int32
	Outcome Outcome
	// Flaky is set when it passed only on a retry.
	Flaky bool
}

// TestFile is a test file that the runner collected. Counts is zero when the
// runner named the file without numbers.
type TestFile struct {
	Path   string
	Counts Counts
	// Failed is also set when the file did not load.
	Failed bool
}

// SkipGroup is a number of tests that were skipped together.
type SkipGroup struct {
	// File, Line and Suite say where, as far as the runner told.
	File  string
	Line  int
	Suite string
	// Reason stays empty when the runner gave none.
	Reason string
	Count  int
	// WholeFile is set when the file was skipped on load, so that Count is 1
	// however many tests it holds.
	WholeFile bool
}

// Fault is something wrong with an execution or a task run as a whole.
type Fault struct {
	Kind FaultKind
	// Detail is a clause for the report: "8 tests were collected but 3 have an outcome".
	Detail string
}

// FaultKind tells a failure from a run that cannot be trusted to be whole.
type FaultKind uint8

// The kinds of Fault.
const (
	// Incomplete means that the runner stopped early or its numbers do not add up.
	Incomplete FaultKind = iota
	// Failure is a failure that no test owns: a build, an unhandled error, a coverage floor.
	Failure
)
