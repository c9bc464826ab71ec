package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/executed"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var changeUnexecuted = Rule{
	ID:    "change-unexecuted",
	Level: report.Warn,
	When: "Coverage shows that no test executed some changed lines. Test, generated and exempt files do not count. " +
		"It blocks when the share of changed lines that ran is below `coverage.min`, or cannot be shown to reach it.",
	Harm:          "The package's tests can all pass without ever entering the new code.",
	Remedy:        "Add a test that executes the lines. If they are not worth a test, a person accepts the finding.",
	PolicyKeys:    []string{"coverage.min", "exempt"},
	OfIntent:      true,
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		// Tests that failed or never ran explain the lines, and have findings of their own.
		if !c.TestsRan() || failureBlocks(c) {
			return nil
		}
		return slices.Concat(unexecutedLines(c), unprovenMinimum(c))
	},
}

// maxUnexecutedItems bounds the files that a finding lists, and the stretches in each.
const maxUnexecutedItems = 20

func unexecutedLines(c *Case) []report.Finding {
	files := c.Executed.Unexecuted()
	if len(files) == 0 {
		return nil
	}
	ran, known := c.Executed.Counts()
	finding := report.Finding{
		Subject: files[0].Path, Path: files[0].Path, Line: files[0].Unexecuted[0][0].Number,
		Message: fmt.Sprintf("%d of %s never ran, in %s.", known-ran, words.Count(known, "changed line"), report.CodeList(pathsOf(files), 3)),
		Fix:     "Add a test that executes them.",
	}
	if minimum, unknown := c.Policy.Coverage.Min, undecidedLines(c); !minimum.MetBy(ran+unknown, known+unknown) {
		finding.Level = report.Block
		finding.Message += fmt.Sprintf(" So %d%% ran, and the policy's `coverage.min` is %s.", 100*ran/known, minimum)
	}
	for _, file := range files {
		var stretches []string
		for _, stretch := range file.Unexecuted {
			first, last := stretch[0].Number, stretch[len(stretch)-1].Number
			stretches = append(stretches, strings.TrimSuffix(fmt.Sprintf("%d-%d", first, last), fmt.Sprintf("-%d", first)))
			finding.Ranges = append(finding.Ranges, report.Range{
				Path: file.Path, Line: first, EndLine: last, Message: fmt.Sprintf("No test executed %s here.", words.Count(len(stretch), "changed line")),
			})
		}
		finding.Items = append(finding.Items, file.Path+": "+strings.Join(firstOf(stretches), ", "))
		// Their text, since a push that only moves the lines leaves the finding as it was.
		for _, line := range file.UnexecutedLines() {
			finding.About = append(finding.About, file.Path+": "+line.Text)
		}
	}
	finding.Items = firstOf(finding.Items)
	return []report.Finding{at(files[0].Origin, finding)}
}

func firstOf(items []string) []string {
	if more := len(items) - maxUnexecutedItems; more > 0 {
		return append(items[:maxUnexecutedItems], fmt.Sprintf("and %d more", more))
	}
	return items
}

// unprovenMinimum is for a minimum that is met only if lines ran of which nothing is known.
func unprovenMinimum(c *Case) []report.Finding {
	ran, known := c.Executed.Counts()
	minimum, unknown := c.Policy.Coverage.Min, undecidedLines(c)
	if minimum.MetBy(ran, known+unknown) || !minimum.MetBy(ran+unknown, known+unknown) {
		return nil
	}
	files := c.Executed.Undecided()
	gap := CoverageGap(c, files)
	finding := report.Finding{
		Level: report.Block, Subject: "coverage", Fix: gap.Fix,
		Message: fmt.Sprintf("The policy's `coverage.min` is %s, and too few of the changed lines are known to have run. %s", minimum, gap.Reason),
	}
	// A run on the side need not measure coverage, since CI will.
	if c.Subject == analysis.WorkTree && files[0].Doubt == analysis.NoCoverage {
		finding.Level = report.Warn
	}
	for _, file := range files {
		for _, line := range file.Lines {
			finding.About = append(finding.About, "unknown in "+file.Path+": "+line.Text)
		}
	}
	finding.About = append(finding.About, pathsOf(files)...)
	return []report.Finding{finding}
}

func undecidedLines(c *Case) (lines int) {
	for _, file := range c.Executed.Undecided() {
		lines += file.Unknown
	}
	return lines
}

func pathsOf(files []executed.File) []string {
	return list.Map(files, func(file executed.File) string { return file.Path })
}
