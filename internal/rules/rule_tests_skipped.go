package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var testsSkipped = Rule{
	ID:    "tests-skipped",
	Level: report.Warn,
	When: "Tests were skipped and no other job ran them. Each group is named with its count and reason. " +
		"Those that were skipped before the change too are a note, unless the policy gives this rule a level.",
	Harm:          "A skipped test is untested, yet the runner's summary and the job are green.",
	Remedy:        "Run them in some job, or allow them in the policy with a reason.",
	PolicyKeys:    []string{"skips.allow"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		var fresh, old []analysis.Skip
		for _, skip := range c.Skips {
			switch allowance := c.Reach.DescribeSkip(skip).Allowance; {
			case allowance != nil && !allowance.Expired:
			case allowance == nil && !asksForAll(c, "tests-skipped") && c.Before.HadSkip(skip):
				old = append(old, skip)
			default:
				fresh = append(fresh, skip)
			}
		}
		var findings []report.Finding
		if len(fresh) > 0 {
			findings = append(findings, untestedSkips(c, "Skipped, and so untested", fresh))
		}
		if len(old) > 0 {
			findings = append(findings, asNote(untestedSkips(c, "Skipped, though not by this change", old)))
		}
		return findings
	},
}

func untestedSkips(c *Case, opening string, skips []analysis.Skip) report.Finding {
	var hints, groups []string
	var listed []listedSkip
	for _, skip := range skips {
		group := c.Reach.DescribeSkip(skip)
		listed = append(listed, listedSkip{group, skip.WholeFile})
		if hint := reasonHint(skip.Execution.Runner); group.Reason == "" && group.Condition == "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	for _, skip := range sumByReason(listed) {
		groups = append(groups, skipPhrase(skip.SkipGroup, skip.wholeFile))
	}
	if len(groups) > maxSkipsInSentence {
		groups = append(groups[:maxSkipsInSentence], words.Count(len(groups)-maxSkipsInSentence, "more group"))
	}
	return at(skips[0].Execution.Origin, report.Finding{
		Subject: skips[0].Name,
		Message: fmt.Sprintf("%s: %s.", opening, words.And(groups)),
		Fix:     strings.Join(append([]string{"Run them in some job, or allow them under `skips.allow` in the policy."}, hints...), " "),
	})
}

// maxSkipsInSentence is few because the report lists every group.
const maxSkipsInSentence = 3

type listedSkip struct {
	report.SkipGroup
	wholeFile bool
}

// sumByReason adds up groups that differ only in their line.
func sumByReason(skips []listedSkip) []listedSkip {
	var sums []listedSkip
	position := map[[3]string]int{}
	for _, skip := range skips {
		key := [3]string{skip.Name, skip.Reason, skip.Condition}
		if i, seen := position[key]; seen && !skip.wholeFile && !sums[i].wholeFile {
			sums[i].Count += skip.Count
			continue
		}
		position[key], sums = len(sums), append(sums, skip)
	}
	return sums
}

func skipPhrase(group report.SkipGroup, wholeFile bool) string {
	phrase := words.Count(group.Count, "test") + " in " + report.Code(group.Name)
	if wholeFile {
		phrase = "all of " + report.Code(group.Name)
	}
	if reason := cmp.Or(group.Reason, group.Condition); reason != "" {
		phrase += " (" + report.Code(reason) + ")"
	}
	if group.Allowance != nil {
		phrase += ", whose allowance ended on " + group.Allowance.Until
	}
	return phrase
}

// reasonHint says how to make a runner give its reasons for skipping.
func reasonHint(runner evidence.Runner) string {
	return cmp.Or(catalog.Runner(runner).Advice.Reasons, "The runner gave no reason; a JUnit artifact would at least name the tests.")
}
