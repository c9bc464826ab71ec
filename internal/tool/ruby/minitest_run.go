package ruby

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

var (
	// minitestVerbose is "Class#test = 0.01 s = F". The plugin leaves out the first "=" and the "s".
	minitestVerbose = lazyre.New(`^([^#]+)#(test_.*?) (?:= )?\d+\.\d+ (?:s )?= ([.FES])$`)
	minitestHeading = lazyre.New(`^(?:\d+\) )?(Failure|Error|Skipped):$`)
	minitestEntry   = lazyre.New(`^([^#]+)#(test_.*?)(?: \[(.+):(\d+)\])?:?$`)
	// minitestListed is a line of SpecReporter, and minitestProgress one of ProgressReporter, behind its bar.
	minitestListed   = lazyre.New(`^(test[_:].*?) +(PASS|FAIL|ERROR|SKIP) \(\d+\.\d+s\)$`)
	minitestProgress = lazyre.New(`(FAIL|ERROR|SKIP) ([^#]+)#(test_.*) \(\d+\.\d+s\)$`)
)

var minitestOutcomes = map[string]evidence.Outcome{
	".": evidence.Passed, "F": evidence.Failed, "E": evidence.Failed, "S": evidence.Skipped,
	"PASS": evidence.Passed, "FAIL": evidence.Failed, "ERROR": evidence.Failed, "SKIP": evidence.Skipped,
	"Failure": evidence.Failed, "Error": evidence.Failed, "Skipped": evidence.Skipped,
}

type minitestRun struct {
	*console.Run
	by      reporters
	options string
	// totals are the run's as printed, and unit what they call a test.
	totals evidence.Counts
	unit   string
	// class is the latest heading of SpecReporter.
	class []byte
	// heading is the outcome that the line at headingAt announced.
	heading   evidence.Outcome
	headingAt int
	// index finds the failed and skipped tests, which may be printed twice.
	index map[[2]string]int
	// described is the test whose message follows the line at describedAt.
	described, describedAt int
	retried                int
}

// read takes a line between the run's start and its totals.
func (r *minitestRun) read(l *console.Line) bool {
	last := len(l.Text) - 1
	switch {
	case r.headingAt > 0 && l.Seq == r.headingAt+1:
		return r.readEntry(l)
	case last > 4 && string(l.Text[last-3:last]) == " = ":
		if match := minitestVerbose.FindStringSubmatch(l.String()); match != nil {
			r.add(match[1], match[2], match[3])
			return true
		}
	case l.Ends("Failure:"), l.Ends("Error:"), l.Ends("Skipped:"):
		if match := minitestHeading.FindSubmatch(l.Text); match != nil {
			r.heading, r.headingAt = minitestOutcomes[string(match[1])], l.Seq
			return true
		}
	case l.Ends("Interrupted. Exiting..."):
		r.Fault(evidence.Incomplete, "Minitest was interrupted, and counts only the tests before that")
	case r.by.plugin && l.Ends("s)") && r.readStatus(l):
		return true
	case r.describedAt > 0 && l.Seq == r.describedAt+1:
		r.describe(l.String())
	case l.Has("[MinitestRetry] retry ") && l.Has(" count: 1,"):
		r.retried++
	case r.by.plugin && l.Indent == 0 && l.Gap > 0:
		r.class = append(r.class[:0], l.Text[:min(len(l.Text), console.MaxText)]...)
	}
	return false
}

func (r *minitestRun) readStatus(l *console.Line) bool {
	line := l.String()
	if match := minitestListed.FindStringSubmatch(line); match != nil {
		if i := r.add(string(r.class), match[1], match[2]); i >= 0 && r.Tests[i].Outcome.Bad() {
			r.described, r.describedAt = i, l.Seq
		}
		return true
	}
	match := minitestProgress.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	if i := r.add(match[2], match[3], match[1]); i >= 0 {
		r.described, r.describedAt = i, l.Seq
	}
	return true
}

// readEntry takes the line under "Failure:" and its like.
func (r *minitestRun) readEntry(l *console.Line) bool {
	match := minitestEntry.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	if i := r.keep(evidence.Test{Suite: match[1], Name: match[2], Outcome: r.heading}); i >= 0 {
		r.described, r.describedAt = i, l.Seq
		// The place is that of the assertion, which may lie in a helper.
		if isTestFile(match[3]) {
			r.Tests[i].File, r.Tests[i].Line = console.Keep(match[3]), int32(console.LeadingNumber(match[4]))
		}
	}
	return true
}

func (r *minitestRun) describe(message string) {
	for _, class := range []string{"Minitest::UnexpectedError:", "Minitest::Assertion:"} {
		message = strings.TrimSpace(strings.TrimPrefix(message, class))
	}
	if message != "Skipped, no message given" {
		r.Tests[r.described].Message = console.Keep(message)
	}
}

func (r *minitestRun) add(class, name, mark string) int {
	return r.keep(evidence.Test{Suite: class, Name: name, Outcome: minitestOutcomes[mark]})
}

// keep returns the test's index, or -1 when there is no room for it.
func (r *minitestRun) keep(test evidence.Test) int {
	if i, known := r.index[[2]string{test.Suite, test.Name}]; known {
		return i
	}
	if !r.AddTest(test) {
		return -1
	}
	i := len(r.Tests) - 1
	if kept := r.Tests[i]; test.Outcome != evidence.Passed {
		if r.index == nil {
			r.index = map[[2]string]int{}
		}
		r.index[[2]string{kept.Suite, kept.Name}] = i
	}
	return i
}
