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

// cause is the one thing to know after the verdict.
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
	if r.Tasks.Total.Known {
		parts = append(parts, fmt.Sprintf("%s of %s tasks", r.Tasks.Successful, r.Tasks.Total))
	}
	if r.Tests.Passed.N > 0 {
		parts = append(parts, testCount(r.Tests, r.Tests.Passed)+" "+noun(r.Tests.Passed.N, "test")+" passed")
	}
	if r.Tests.Skipped.N > 0 || r.Tests.Passed.N > 0 && !r.Tests.Partial {
		parts = append(parts, testCount(r.Tests, r.Tests.Skipped)+" skipped")
	}
	switch {
	case len(parts) > 0:
	case r.Tests.Partial:
		parts = append(parts, "the tests passed, though the runner does not count them")
	case r.Exempt:
		parts = append(parts, "the change needs no tests")
	default:
		parts = append(parts, "nothing blocks")
	}
	if n := len(groups.warnings); n > 0 {
		parts = append(parts, fmt.Sprintf("%d %s", n, noun(n, "warning")))
	}
	return acceptance(groups.accepted) + strings.Join(parts, ", ")
}

// acceptance opens the headline of a pass that rests on people's word.
func acceptance(accepted []report.Finding) string {
	if len(accepted) == 0 {
		return ""
	}
	distinct := func(of func(report.Finding) string) []string {
		return slices.Compact(slices.Sorted(slices.Values(list.Map(accepted, of))))
	}
	people, rules := distinct(func(f report.Finding) string { return f.AcceptedBy }), distinct(func(f report.Finding) string { return f.Rule })
	return fmt.Sprintf("%s accepted %s; ", report.CodeList(people, 2), words.And(rules))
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

func noun(n int, singular string) string {
	if n == 1 {
		return singular
	}
	return singular + "s"
}

// findingGroups holds the findings by what a reader must do about them.
type findingGroups struct {
	blocks, waits, accepted, warnings, notes []report.Finding
}

func groupFindings(r report.Report) findingGroups {
	var groups findingGroups
	for _, finding := range r.Findings {
		switch {
		case finding.Pending:
			groups.waits = append(groups.waits, finding)
		case finding.AcceptedBy != "":
			// Who accepted it, and why, takes the place of the remedy.
			finding.Fix = fmt.Sprintf("Accepted by %s: %s", report.Code(finding.AcceptedBy), report.Code(finding.AcceptedReason))
			groups.accepted = append(groups.accepted, finding)
		case finding.Level == report.Warn:
			groups.warnings = append(groups.warnings, finding)
		case finding.Level == report.Note:
			groups.notes = append(groups.notes, finding)
		default:
			groups.blocks = append(groups.blocks, finding)
		}
	}
	return groups
}

// refusal is the answer to a command that had no effect.
func refusal(r report.Refusal) string {
	return fmt.Sprintf("%s by %s does not hold: %s.", report.Code("/greenproof "+r.Command), report.Code(r.By), r.Reason)
}

// testCount shows a number of tests, with a '+' where it is only a lower bound.
func testCount(tests report.Tests, n report.Count) string {
	switch {
	case !tests.Partial:
		return n.String()
	case n.N == 0:
		return report.Count{}.String()
	default:
		return n.String() + "+"
	}
}

func hasLowerBound(tests report.Tests) bool {
	return tests.Partial && tests.Passed.N+tests.Skipped.N > 0
}

// figure is one labelled number at the top of a report.
type figure struct{ label, value string }

// figures returns the headline numbers. Rare outcomes show only when they occur.
func figures(tasks report.Tasks, tests report.Tests) []figure {
	var list []figure
	if tasks.Total.Known {
		list = append(list, figure{"Tasks run", tasks.Successful.String()}, figure{"Tasks total", tasks.Total.String()})
	}
	if tasks.Cached.N > 0 {
		list = append(list, figure{"Tasks cached", tasks.Cached.String()})
	}
	list = append(list,
		figure{"Tests passed", testCount(tests, tests.Passed)},
		figure{"Tests failed", tests.Failed.String()},
		figure{"Tests skipped", testCount(tests, tests.Skipped)})
	for _, rare := range []struct {
		label string
		n     report.Count
	}{
		{"Errors", tests.Errors},
		{"Flaky", tests.Flaky},
		{"Expected failures", tests.XFailed},
		{"Unexpected passes", tests.XPassed},
		{"To do", tests.Todo},
		{"Deselected", tests.Deselected},
	} {
		if rare.n.N > 0 {
			list = append(list, figure{rare.label, rare.n.String()})
		}
	}
	return list
}

// hasFigures is false where a row of "unknown" would only be noise.
func hasFigures(r report.Report) bool {
	return len(r.Results) > 0 || r.Verdict == report.Fail
}

const partialNote = "+ marks a lower bound: the evidence does not count every test."

// resultName tells apart jobs of one name in different runs.
func resultName(r report.Report, result report.Result) string {
	twin := slices.ContainsFunc(r.Results, func(other report.Result) bool { return other.Name == result.Name && other.Run != result.Run })
	for _, run := range r.Runs {
		if twin && run.ID == result.Run {
			return fmt.Sprintf("%s (%s, %s)", result.Name, baseName(run.Workflow), run.Event)
		}
	}
	return result.Name
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }

// uncommitted follows the commit's name, so that a pasted report does not pass for one of that commit.
func uncommitted(r report.Report) string {
	if r.Uncommitted {
		return " with uncommitted changes"
	}
	return ""
}
