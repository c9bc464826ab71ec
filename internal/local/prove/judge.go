package prove

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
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

// read fills in what the half's receipt shows.
func (p *prover) read(ctx context.Context, h *half, path string) error {
	file, err := receipt.Open(path)
	if err != nil {
		return err
	}
	h.executions = read.File(evidence.Origin{File: path}, file).Executions
	if !h.passed() {
		h.errors = tallyOf(printed(path), h.executions, p.novelty(ctx, printed(path)))
	}
	return file.Close()
}

// printed yields the lines that a receipt's command printed, or wrote to a log.
func printed(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := true
		each := func(content io.Reader) {
			lines := bufio.NewReaderSize(content, maxLine)
			for line, _, err := lines.ReadLine(); more && err == nil; line, _, err = lines.ReadLine() {
				more = yield(string(text.StripEscapes(line)))
			}
		}
		// Whoever asks has read the receipt before, and met its errors there.
		_ = withReader(path, func(r *receipt.Reader) error {
			each(r.Output(nil))
			for report, content, ok := r.NextReport(); ok; report, content, ok = r.NextReport() {
				if report.Log {
					each(content)
				}
			}
			return nil
		})
	}
}

// ending is a few words on how the run ended.
func (h half) ending() string {
	if h.timeLimit > 0 {
		return fmt.Sprintf("stopped at the time limit of %s", h.timeLimit)
	}
	for _, name := range slices.Sorted(maps.Keys(h.scenarios)) {
		if cause := h.scenarios[name].Cause; cause != "" {
			return name + ": " + cause
		}
	}
	return h.exit.String()
}

func (h half) any(is func(evidence.Execution) bool) bool {
	return slices.ContainsFunc(h.executions, is)
}

func (h half) counts() (sum evidence.Counts) {
	for _, e := range h.executions {
		sum = sum.Plus(e.Counts)
	}
	return sum
}

// onlySetsAside reports whether the green half passed no more tests than the red one, and left more of them out.
func onlySetsAside(red, green evidence.Counts) bool {
	aside := func(c evidence.Counts) int { return c.Skipped + c.Deselected + c.XFailed + c.Todo }
	return green.Passed <= red.Passed && aside(green) > aside(red)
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
	case onlySetsAside(red.counts(), green.counts()):
		return undecided("no more tests pass on the change than on the base code; those that failed there were skipped or left out")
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
	case red.errors.crashes > 0 && red.any(evidence.Execution.Failed) && green.counts().Skipped <= red.counts().Skipped:
		// The code crashed as it was loaded, or in a fixture.
		return receipt.Proof{Result: proven}
	case red.errors.cutShort > 0:
		return undecided("the errors on the base code are cut short, and may only say that a name is missing; have the runner print them in full")
	case len(green.scenarios) > 0:
		return judgeScenarios(red, green)
	}
	return undecided("on the base code the command failed (%s), but no test was seen to fail there and pass on the change", red.exit)
}

// realFailures returns the tests that ran and failed for a reason other than
// absent code, and that the green half did not merely skip.
func (h half) realFailures(green half) (tests []receipt.RedTest, found bool) {
	// Where a test's own message is missing or cut, the output as a whole must tell.
	outputClears := h.errors.clears(h.counts().Failed)
	for _, e := range h.executions {
		named := 0
		for _, test := range e.Tests {
			if test.Outcome != evidence.Failed {
				continue
			}
			named++
			if h.failedOnBehaviour(test, outputClears) && green.mayHavePassed(join.Key(e, test)) {
				tests = append(tests, receipt.RedTest{File: e.Path(test.File), Suite: test.Suite, Name: test.Name, Message: test.Message})
			}
		}
		// One error may be printed for several tests, so without their names no absence can be set aside.
		found = found || named < e.Counts.Failed && outputClears && (h.errors.absences == 0 || h.errors.crashes > 0)
	}
	return tests, found || len(tests) > 0
}

// failedOnBehaviour goes by a test's message, and by fallback where that says too little.
func (h half) failedOnBehaviour(test evidence.Test, fallback bool) bool {
	message := test.Message
	switch kind := h.errors.kindOf(message); {
	case kind == lacking || slices.Contains(h.errors.lacked, test.Name):
		// An assertion may have caught that error.
		return false
	case strings.HasPrefix(strings.ToLower(message), "assert"):
		// An assertion may quote any error.
		return true
	case kind == unloaded || kind == crash:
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
