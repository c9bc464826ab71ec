package jvm

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	// signature matches "adds()", "adds(int)[1]" and Surefire's "adds{int}[1]".
	signature = lazyre.New(`^([^(){}]+)[({][\w$.,\[\] ]*[)}](\[.*)?$`)
	className = lazyre.New(`^(?:[\pL_][\pL\d_]*\.)*\p{Lu}[\pL\d_$]*$`)
)

// methodName leaves out the parameters' types, so that logs, reports and sources agree.
func methodName(printed string) string {
	if name, ok := strings.CutSuffix(printed, "()"); ok {
		return name
	}
	if !strings.ContainsAny(printed, "({") {
		return printed
	}
	if match := signature.FindStringSubmatch(printed); match != nil && !strings.HasSuffix(match[1], " ") {
		return match[1] + match[2]
	}
	return printed
}

// classPath is where the source of a class lies, without its root and extension.
// It is "" for a title, and for a class that only gathers the tests of others.
func classPath(class string) string {
	outermost, _, _ := strings.Cut(class, "$")
	simple := outermost[strings.LastIndexByte(outermost, '.')+1:]
	gathers := strings.HasSuffix(simple, "TestSuite") || simple == "AllTests" || strings.Contains(simple, "Cucumber")
	if gathers || !className.MatchString(class) {
		return ""
	}
	return strings.ReplaceAll(outermost, ".", "/")
}

// isClassFailure reports whether a runner made up this name for a failure outside any test.
func isClassFailure(test evidence.Test) bool {
	return test.Name == "" || test.Name == test.Suite || words.List("initializationError classMethod executionError").Has(test.Name)
}

// labelled reads "Tests run: 3, Failures: 0" and "Total 3, Failed 0", up to the first part that is no count.
func labelled(text string) console.Tally {
	numbers := console.Tally{}
	for part := range strings.SplitSeq(text, ", ") {
		label, digits, _ := console.CutLast(part, " ")
		n, rest, ok := console.CutNumber(digits)
		if !ok || rest != "" {
			break
		}
		numbers[strings.TrimSuffix(label, ":")] = n
	}
	return numbers
}

// countsOf is for runners whose total includes the failed and the skipped tests.
func countsOf(total, failed, skipped int) evidence.Counts {
	return evidence.Counts{Passed: max(0, total-failed-skipped), Failed: failed, Skipped: skipped}
}

// recordClass notes the counts of one class that ran.
func recordClass(r *console.Run, class string, counts evidence.Counts) {
	if path := classPath(class); path != "" {
		file := r.File(path)
		file.Counts, file.Failed = file.Counts.Plus(counts), file.Failed || counts.Failed > 0
	}
}

// namedTests keeps one entry for each test, however often it is tried or printed.
type namedTests struct {
	*console.Run
	index map[[2]string]int
	// awaited is the test, counted from 1, whose message is the line after awaitedAt.
	awaited, awaitedAt int
}

// entry returns the test of this name, which is added if it is new. It is nil past the budget.
func (n *namedTests) entry(test evidence.Test) *evidence.Test {
	i, known := n.index[[2]string{test.Suite, test.Name}]
	if !known {
		if i = len(n.Tests); !n.AddTest(test) {
			return nil
		}
		if n.index == nil {
			n.index = map[[2]string]int{}
		}
		n.index[[2]string{n.Tests[i].Suite, n.Tests[i].Name}] = i
	}
	n.awaited = i + 1
	return &n.Tests[i]
}

// fail notes a failed test, whose message may follow this line.
func (n *namedTests) fail(test evidence.Test, l *console.Line) {
	if test.Outcome = evidence.Failed; isClassFailure(test) {
		test.Outcome = evidence.Errored
	}
	if entry := n.entry(test); entry != nil {
		entry.Outcome, entry.Flaky, n.awaitedAt = test.Outcome, false, l.Seq
	}
}

// takeMessage reports whether the line is the first of the latest failure's message.
func (n *namedTests) takeMessage(l *console.Line, text []byte) bool {
	if n.awaitedAt == 0 || l.Seq != n.awaitedAt+1 || l.Gap > 0 {
		return false
	}
	n.Tests[n.awaited-1].Message = console.Keep(string(text))
	return true
}

// countClassFailures moves the failures outside any test from the failed tests to the errors.
func countClassFailures(r *console.Run) {
	n := min(r.NamedCounts().Errors, r.Counts.Failed)
	r.Counts.Failed, r.Counts.Errors = r.Counts.Failed-n, r.Counts.Errors+n
}
