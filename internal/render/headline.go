package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// Headline is the verdict and its main cause as one plain line.
func Headline(r report.Report) string {
	return oneLine(verdictWord(r)+": "+strings.ReplaceAll(cause(r), "`", ""), maxName)
}

func verdictWord(r report.Report) string {
	switch {
	case r.Override != nil:
		return "Overridden"
	case r.Verdict == report.Pass:
		return "Passed"
	case r.Verdict == report.Pending:
		return "Pending"
	default:
		return "Blocked"
	}
}

// cause is the one thing to know after the verdict. What a person must look at
// comes first, since GitHub shows only the start of a status.
func cause(r report.Report) string {
	groups := groupFindings(r)
	switch {
	case r.Override != nil:
		return fmt.Sprintf("%s let this commit pass: %s", report.Code(r.Override.By), report.Code(r.Override.Reason))
	case len(groups.blocks) > 0:
		return firstSentence(groups.blocks[0].Message)
	case len(groups.waits) > 0:
		return firstSentence(groups.waits[0].Message)
	}
	var parts []string
	if n := len(groups.review); n > 0 {
		parts = append(parts, words.Count(n, "finding")+" to review")
	}
	if len(groups.accepted) > 0 {
		parts = append(parts, acceptance(groups.accepted))
	}
	return strings.Join(append(parts, outcome(r)), "; ")
}

// outcome is what a pass rests on.
func outcome(r report.Report) string {
	tasks, tests := r.Distinct.Tasks, r.Distinct.Tests
	var parts []string
	if tasks.Total.Known {
		parts = append(parts, fmt.Sprintf("%s of %s tasks", tasks.Successful, tasks.Total))
	}
	if tests.Passed.N > 0 {
		parts = append(parts, passedTests(tests))
	}
	if tests.Skipped.N > 0 {
		parts = append(parts, atLeast(tests, tests.Skipped)+" skipped")
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case tests.Partial:
		return "the tests passed, though the runner does not count them"
	case r.Exempt:
		return "the change needs no tests"
	case len(r.Results) > 0:
		return "nothing blocks"
	default:
		return "no test result was found"
	}
}

// acceptance names the people on whose word a pass rests.
func acceptance(accepted []report.Finding) string {
	distinct := func(of func(report.Finding) string) []string {
		return slices.Compact(slices.Sorted(slices.Values(list.Map(accepted, of))))
	}
	people, rules := distinct(func(f report.Finding) string { return f.AcceptedBy }), distinct(func(f report.Finding) string { return f.Rule })
	return fmt.Sprintf("%s accepted %s", report.CodeList(people, 2), words.And(rules))
}

// firstSentence ends at the first full stop outside backticks.
func firstSentence(message string) string {
	inCode := false
	for i, r := range message {
		if r == '`' {
			inCode = !inCode
		}
		if !inCode && strings.HasPrefix(message[i:], ". ") {
			return message[:i]
		}
	}
	return strings.TrimSuffix(message, ".")
}
