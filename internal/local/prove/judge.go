package prove

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	proven       = string(evidence.Proven)
	neverRed     = string(evidence.NeverRed)
	inconclusive = string(evidence.Inconclusive)
)

// absentCode matches the errors that only say that the base lacks a name or does
// not build. Any test of new code gets one, however little it checks.
var absentCode = lazyre.New(string(catalog.All.Sandbox.AbsentCode))

// half is what one run of the command showed.
type half struct {
	exit       receipt.Exit
	executions []evidence.Execution
	// expectsTests is set when the command line plainly starts a test runner.
	expectsTests bool
	// absences counts the lines that absentCode matches. firstAbsence is one of them.
	absences     int
	firstAbsence string
}

func readHalf(result record.Result) (half, error) {
	h := half{exit: result.Exit}
	file, err := receipt.Open(result.Path)
	if err != nil {
		return h, err
	}
	h.executions = read.File(evidence.Origin{File: result.Path}, file).Executions
	return h, errors.Join(file.Close(), withReader(result.Path, func(r *receipt.Reader) error {
		h.expectsTests = slices.ContainsFunc(purpose.FromArgv(r.Header().Argv).Commands, func(c purpose.Command) bool { return c.Runner() != "" })
		h.countAbsences(r.Output(nil))
		return nil
	}))
}

func (h *half) countAbsences(output io.Reader) {
	lines := bufio.NewReaderSize(output, maxLine)
	for line, _, err := lines.ReadLine(); err == nil; line, _, err = lines.ReadLine() {
		if line = text.StripEscapes(line); !absentCode.Match(line) {
			continue
		}
		// A "[build failed]" is on another stream than its cause, and may come first.
		if h.absences++; h.firstAbsence == "" || strings.HasSuffix(h.firstAbsence, " failed]") {
			h.firstAbsence = strings.Join(strings.Fields(string(line[:min(len(line), 200)])), " ")
		}
	}
}

func (h half) any(is func(evidence.Execution) bool) bool {
	return slices.ContainsFunc(h.executions, is)
}

// passed does not go by the exit code alone, which a pipe can hide.
func (h half) passed() bool {
	return h.exit.Succeeded() && !h.any(func(e evidence.Execution) bool { return !e.Clean() })
}

// judge compares the two halves.
func judge(red, green half) receipt.Proof {
	undecided := func(format string, args ...any) receipt.Proof {
		return receipt.Proof{Result: inconclusive, Cause: fmt.Sprintf(format, args...)}
	}
	hasRunner := len(green.executions) > 0 || len(red.executions) > 0
	switch {
	case !green.passed() && green.absences > 0:
		return undecided("the command does not pass on the change either (%s); build outputs are not copied to the sandbox, so build in the command", green.firstAbsence)
	case !green.passed():
		return undecided("the command does not pass on the change (%s)", green.exit)
	case (hasRunner || green.expectsTests) && !green.any(evidence.Execution.Ran):
		return undecided("no test was seen to run on the change")
	case red.passed() && hasRunner && !red.any(evidence.Execution.Ran):
		return undecided("no test ran on the base code; prove takes only test files from the change, not tests inside source files")
	case red.passed():
		return receipt.Proof{Result: neverRed, Cause: "the command passes on the base code too, so it does not show that the change was needed"}
	case red.exit.Stopped() || red.exit.StartError != "":
		return undecided("on the base code the command was not run to its end: %s", red.exit)
	case !hasRunner && red.absences == 0 && red.exit.Code != 126 && red.exit.Code != 127:
		// A script of the user's own has only its exit code to speak with.
		return receipt.Proof{Result: proven}
	}
	if tests, found := red.realFailures(green); found {
		return receipt.Proof{Result: proven, RedTests: tests}
	}
	if red.absences > 0 {
		return undecided("the base code fails only from a build or import error (%s); test the behaviour through what the base already has", red.firstAbsence)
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
	outputClears := h.absences < failed
	for _, e := range h.executions {
		named := 0
		for _, test := range e.Tests {
			if test.Outcome != evidence.Failed {
				continue
			}
			named++
			if failedOnBehaviour(test.Message, outputClears) && green.mayHavePassed(join.Key(e, test)) {
				tests = append(tests, receipt.RedTest{File: e.Path(test.File), Suite: test.Suite, Name: test.Name, Message: test.Message})
			}
		}
		found = found || named < e.Counts.Failed && outputClears
	}
	return tests, found || len(tests) > 0
}

// failedOnBehaviour goes by a test's message, and by fallback where that says too little.
func failedOnBehaviour(message string, fallback bool) bool {
	switch {
	case strings.HasPrefix(strings.ToLower(message), "assert"):
		// An assertion may quote any error.
		return true
	case absentCode.MatchString(message):
		return false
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
