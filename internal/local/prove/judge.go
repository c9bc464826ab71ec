package prove

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
)

const (
	proven       = string(evidence.Proven)
	neverRed     = string(evidence.NeverRed)
	inconclusive = string(evidence.Inconclusive)
)

// half is what one run of the command showed.
type half struct {
	exit    receipt.Exit
	started time.Time
	// timeLimit is set when the run reached it. setupFailed is set when the run was that of the set-up command.
	timeLimit   time.Duration
	setupFailed bool

	executions []evidence.Execution
	// expectsTests is set when the command line plainly starts a test runner.
	expectsTests bool
	// scenarios holds the result of each live scenario, by its name and backend.
	scenarios map[string]scenario
	errors    errorTally
}

func (h *half) read(path string, isNew func(missingName) bool) error {
	file, err := receipt.Open(path)
	if err != nil {
		return err
	}
	h.executions, h.errors.isNew = read.File(evidence.Origin{File: path}, file).Executions, isNew
	return errors.Join(file.Close(), withReader(path, func(r *receipt.Reader) error {
		h.expectsTests = slices.ContainsFunc(purpose.FromArgv(r.Header().Argv).Commands, func(c purpose.Command) bool { return c.Runner() != "" })
		h.errors.count(r.Output(nil))
		for report, content, ok := r.NextReport(); ok; report, content, ok = r.NextReport() {
			if report.Log {
				h.errors.count(content)
			}
		}
		return nil
	}))
}

// ending is a few words on how the run ended.
func (h half) ending() string {
	if h.timeLimit > 0 {
		return fmt.Sprintf("stopped at the time limit of %s", h.timeLimit)
	}
	return h.exit.String()
}

func (h half) any(is func(evidence.Execution) bool) bool {
	return slices.ContainsFunc(h.executions, is)
}

func (h half) skipped() (n int) {
	for _, e := range h.executions {
		n += e.Counts.Skipped
	}
	return n
}

// passed does not go by the exit code alone, which a pipe can hide.
func (h half) passed() bool {
	return h.exit.Succeeded() && !h.any(func(e evidence.Execution) bool { return !e.Clean() })
}

func undecided(format string, args ...any) receipt.Proof {
	return receipt.Proof{Result: inconclusive, Cause: fmt.Sprintf(format, args...)}
}

// judge compares the two halves.
func judge(red, green half) receipt.Proof {
	hasRunner := len(green.executions) > 0 || len(red.executions) > 0
	switch {
	case green.setupFailed:
		return undecided("the set-up command fails on the change (%s)", green.ending())
	case !green.passed() && green.errors.absences > 0:
		return undecided("the command does not pass on the change either (%s)", green.errors.firstAbsence)
	case !green.passed():
		return undecided("the command does not pass on the change (%s)", green.ending())
	case red.setupFailed:
		return undecided("the set-up command fails on the base code (%s), so no test ran there", red.ending())
	case (hasRunner || green.expectsTests) && !green.any(evidence.Execution.Ran):
		return undecided("no test was seen to run on the change")
	case red.passed() && hasRunner && !red.any(evidence.Execution.Ran):
		return undecided("no test ran on the base code; prove takes only test files from the change, not tests inside source files")
	case red.passed():
		return receipt.Proof{Result: neverRed, Cause: "the command passes on the base code too, so it does not show that the change was needed"}
	case red.exit.Stopped() || red.exit.StartError != "" || red.timeLimit > 0:
		return undecided("on the base code the command was not run to its end: %s", red.ending())
	case !hasRunner && len(green.scenarios) > 0:
		return judgeScenarios(red, green)
	case !hasRunner && red.errors.absences == 0 && red.exit.Code != 126 && red.exit.Code != 127:
		// A script of the user's own has only its exit code to speak with.
		return receipt.Proof{Result: proven}
	}
	if tests, found := red.realFailures(green); found {
		return receipt.Proof{Result: proven, RedTests: tests}
	}
	switch {
	case red.errors.absences > 0:
		return undecided("the base code fails only from a build or import error, or a name that it lacks (%s); "+
			"test the behaviour through what the base already has", red.errors.firstAbsence)
	case red.errors.crashes > 0 && red.any(evidence.Execution.Failed) && green.skipped() == 0:
		// The code crashed as it was loaded, or in a fixture.
		return receipt.Proof{Result: proven}
	case len(green.scenarios) > 0:
		return judgeScenarios(red, green)
	}
	return undecided("on the base code the command failed (%s), but no test did that passes on the change", red.exit)
}

// realFailures returns the tests that ran and failed for a reason other than
// absent code, and that the green half did not merely skip.
func (h half) realFailures(green half) (tests []receipt.RedTest, found bool) {
	failed := 0
	for _, e := range h.executions {
		failed += e.Counts.Failed
	}
	// Where a test's own message is missing or cut, the output as a whole must tell.
	outputClears := h.errors.clears(failed)
	for _, e := range h.executions {
		named := 0
		for _, test := range e.Tests {
			if test.Outcome != evidence.Failed {
				continue
			}
			named++
			if h.failedOnBehaviour(test.Message, outputClears) && green.mayHavePassed(join.Key(e, test)) {
				tests = append(tests, receipt.RedTest{File: e.Path(test.File), Suite: test.Suite, Name: test.Name, Message: test.Message})
			}
		}
		found = found || named < e.Counts.Failed && outputClears
	}
	return tests, found || len(tests) > 0
}

// failedOnBehaviour goes by a test's message, and by fallback where that says too little.
func (h half) failedOnBehaviour(message string, fallback bool) bool {
	switch kind := h.errors.kindOf(message); {
	case strings.HasPrefix(strings.ToLower(message), "assert"):
		// An assertion may quote any error.
		return true
	case kind == absence || kind == crash:
		return kind == crash
	case message == "" || message == "test failed" || strings.HasSuffix(message, "..."):
		return fallback
	default:
		return true
	}
}

func (h half) mayHavePassed(key join.TestKey) bool {
	allNamed := true
	for _, e := range h.executions {
		allNamed = allNamed && (e.AllTests || e.NoTestFiles)
		for _, test := range e.Tests {
			if join.Key(e, test).Same(key) {
				return test.Outcome == evidence.Passed
			}
		}
	}
	return !allNamed
}

// Summary is the result for a person.
func Summary(proof receipt.Proof) string {
	if proof.Result != proven {
		return fmt.Sprintf("Result against %.7[2]s is %[1]s: %[3]s.", proof.Result, proof.Base, proof.Cause)
	}
	const shown = 10
	lines := []string{fmt.Sprintf("Result against %.7s is proven: the command is red on the base code and green on the change.", proof.Base)}
	for _, test := range proof.RedTests[:min(len(proof.RedTests), shown)] {
		name := slices.DeleteFunc([]string{test.File, test.Suite, test.Name}, func(part string) bool { return part == "" })
		lines = append(lines, "  red, then green - "+strings.Join(name, " > "))
	}
	if more := len(proof.RedTests) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return strings.Join(lines, "\n")
}
