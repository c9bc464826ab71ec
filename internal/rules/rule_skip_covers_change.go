package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var skipCoversChange = Rule{
	ID:    "skip-covers-change",
	Level: report.Block,
	When: "No job ran a test that the change adds or edits, or every test is skipped in a file that is named after a " +
		"changed source file, or that imports one which no other test file tested. Any other skip in a changed package only warns.",
	Harm:          "The run is green, but the very tests that are about the change did not execute.",
	Remedy:        "Set the switch that the finding names in some job, or allow the skip in the policy with a reason.",
	PolicyKeys:    []string{"skips.allow", "exempt"},
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		if !c.KnowsChange() {
			return nil
		}
		var findings []report.Finding
		told, entries := map[reach.SkipID]bool{}, map[string][]ledger.Entry{}
		for _, e := range c.Ledger.Entries() {
			entries[e.Path] = append(entries[e.Path], e)
			if e.Skip != nil && e.Fate != ledger.Skipped {
				told[reach.Identify(*e.Skip)] = true
			}
		}
		for _, r := range c.Reach.Records().Files {
			if cover, ok := coveringSkip(c, r, entries[r.Path]); ok {
				findings = append(findings, cover.finding(c, r))
				for _, skip := range r.Groups {
					told[reach.Identify(*skip)] = true
				}
			} else if finding, ok := possibleSkip(entries[r.Path]); ok {
				findings = append(findings, finding)
			}
		}
		return append(findings, skipsNearChange(c, told)...)
	},
}

// skipCover is the skipped tests of one file that are about the change.
type skipCover struct {
	// what is the start of a sentence.
	what  string
	tests []testsource.Test
	skip  *analysis.Skip
	ended string
}

// isWrittenAndSkipped reports whether a runner reported the skip of a test that the change adds or edits.
func isWrittenAndSkipped(e ledger.Entry) bool {
	return e.IsWritten() && e.Skip != nil && (e.Fate == ledger.Skipped || e.Fate == ledger.SwitchedOff)
}

func coveringSkip(c *Case, r *reach.TestFile, entries []ledger.Entry) (skipCover, bool) {
	isEntered := func(test testsource.Test, holds func(ledger.Entry) bool) bool {
		return slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Line == test.Span.Start && e.Name == test.FullName() && holds(e) })
	}
	cover := unallowedTests(c, r, func(test testsource.Test) bool { return isEntered(test, isWrittenAndSkipped) })
	switch written := len(cover.tests); {
	case written > 0 && r.Whole && r.Status == change.Added && !cover.skip.WholeFile && r.SkippedCount() > 1:
		cover.what = fmt.Sprintf("This change adds %s, and all %d of its tests were skipped", report.Code(r.Path), r.SkippedCount())
		return cover, true
	case written > 0:
		cover.what = fmt.Sprintf("This change adds or edits %s in %s that no job ran", words.Count(written, "test"), report.Code(r.Path))
		return cover, true
	}
	// Where the source gave no tests, the runner's groups stand for them.
	isUntold := func(test testsource.Test) bool {
		return !isEntered(test, func(e ledger.Entry) bool { return e.Fate != ledger.Skipped && !e.Doubted })
	}
	if cover = unallowedTests(c, r, isUntold); len(r.Tests) == 0 {
		cover = unallowedGroup(c, r)
	}
	switch {
	case cover.skip == nil:
		return cover, false
	case r.Status == change.Added && len(r.Tests) == 0:
		cover.what = fmt.Sprintf("This change adds %s, and no job ran %s in it", report.Code(r.Path), words.Count(cover.skip.Count, "test"))
	case r.Whole && len(r.Covers) > 0:
		cover.what = fmt.Sprintf("This change touches %s, and every test in %s was skipped", report.CodeList(r.Covers, 3), report.Code(r.Path))
	}
	return cover, cover.what != ""
}

func unallowedTests(c *Case, r *reach.TestFile, wanted func(testsource.Test) bool) skipCover {
	var cover skipCover
	for i, test := range r.Tests {
		if r.SkippedBy[i] == nil || !wanted(test) {
			continue
		}
		if allowed := c.Reach.TestAllowance(r.Path, test, r.SkippedBy[i]); !allowed.Holds {
			cover.tests = append(cover.tests, test)
			cover.skip, cover.ended = cmp.Or(cover.skip, r.SkippedBy[i]), cmp.Or(cover.ended, allowed.Ended)
		}
	}
	return cover
}

func unallowedGroup(c *Case, r *reach.TestFile) skipCover {
	for _, skip := range r.Groups {
		if allowed := c.Reach.GroupAllowance(*skip); !allowed.Holds {
			return skipCover{skip: skip, ended: allowed.Ended}
		}
	}
	return skipCover{}
}

func (cover skipCover) finding(c *Case, r *reach.TestFile) report.Finding {
	finding := report.Finding{Subject: r.Path, Path: r.Path, Line: max(1, cover.skip.Line), Message: cover.what, Fix: unskipAdvice(c, r, cover.skip.Execution.Origin)}
	var conditions []testsource.Condition
	for _, test := range cover.tests {
		conditions, finding.About = append(conditions, test.Skips...), append(finding.About, r.Path+" > "+test.FullName())
		if !r.Whole {
			finding.Items = append(finding.Items, test.FullName())
		}
	}
	if len(cover.tests) == 0 {
		conditions = r.ConditionsOf(*cover.skip)
	}
	var reasons []string
	for _, condition := range reach.DistinctConditions(conditions) {
		reasons = append(reasons, condition.Text)
	}
	if len(conditions) > 0 {
		finding.Path, finding.Line = cmp.Or(conditions[0].Path, r.Path), conditions[0].Line
		finding.Message += ": " + report.Code(reach.JoinConditions(reasons))
	} else if len(cover.tests) > 0 {
		finding.Line = cover.tests[0].Span.Start
	}
	finding.Message += "."
	if cover.skip.Reason != "" {
		finding.Message += " The runner's reason is " + report.Code(cover.skip.Reason) + "."
	}
	finding.Message += cover.ended
	if other, ok := r.UnnamedCollector(*cover.skip.Execution); ok && !slices.ContainsFunc(cover.tests, reach.IsAlwaysSkipped) {
		finding.Level = report.Warn
		finding.Message += " The tests at " + report.Code(other.Origin.String()) + " are not named, and may have included them."
		finding.Fix = namesAdvice(other.Runner)
	}
	return at(cover.skip.Execution.Origin, finding)
}

func unskipAdvice(c *Case, r *reach.TestFile, origin evidence.Origin) string {
	allow := " If they cannot run, a maintainer can allow " + report.Code(r.Path) + " under `skips.allow` in the policy."
	if c.Subject == analysis.WorkTree {
		return "Turn them on, and run them through `greenproof run -- COMMAND`." + allow
	}
	return "Turn them on in some job, and " + rerunAdvice(c, origin) + " there." + allow
}

func namesAdvice(runner evidence.Runner) string {
	return cmp.Or(catalog.Runner(runner).Advice.Names, "Upload the runner's JUnit report, which names each test.")
}

// possibleSkip tells of written tests that have a switch, where no runner reports a skip. It blocks if nothing can turn them on.
func possibleSkip(entries []ledger.Entry) (report.Finding, bool) {
	tests := list.Filter(entries, func(e ledger.Entry) bool {
		return e.IsWritten() && e.Fate == ledger.Skipped && e.Skip == nil && !e.Allowed
	})
	if len(tests) == 0 {
		return report.Finding{}, false
	}
	level, ending, fix := report.Warn, "with a switch (%s), and the evidence does not show which of them ran.", tests[0].NamesAdvice()
	if sure := list.Filter(tests, func(e ledger.Entry) bool { return !e.Doubted }); len(sure) > 0 {
		tests, level, ending, fix = sure, report.Block, "that no job ran: %s.", "Turn the tests on, and make them pass."
	}
	first := tests[0]
	return at(first.Origin, report.Finding{
		Level: level, Subject: first.Path, Path: first.Cause.Path, Line: first.Cause.Line, Fix: fix,
		Items: list.Map(tests, func(e ledger.Entry) string { return e.Name }), About: aboutEntries(tests),
		Message: fmt.Sprintf("This change adds or edits %s in %s "+ending, words.Count(len(tests), "test"), report.Code(first.Path), first.Why),
	}), true
}

// skipsNearChange warns of the other skips in the changed packages.
func skipsNearChange(c *Case, told map[reach.SkipID]bool) []report.Finding {
	var near []analysis.Skip
	var packages, items []string
	total := 0
	for _, p := range c.Reach.Packages() {
		for _, skip := range c.Reach.SkipsIn(p.Package) {
			if told[reach.Identify(skip)] || c.Reach.GroupAllowance(skip).Holds || c.Before.HadSkip(skip) || isInLedger(c, skip) {
				continue
			}
			told[reach.Identify(skip)] = true
			near, total, packages = append(near, skip), total+skip.Count, append(packages, p.Title())
			items = append(items, strings.TrimSuffix(
				fmt.Sprintf("%s: %s, %s", skip.Name, words.Count(skip.Count, "test"), cmp.Or(skip.Reason, c.Reach.SkipCondition(skip))), ", "))
		}
	}
	if len(near) == 0 {
		return nil
	}
	finding := report.Finding{
		Level: report.Warn, Subject: packages[0], Items: items,
		Message: fmt.Sprintf("The change touches %s, where no job ran %s.", report.CodeList(slices.Compact(packages), 3), words.Count(total, "skipped test")),
		Fix:     "Check that none of them is about this change. Allow the harmless ones under `skips.allow` in the policy.",
	}
	for _, r := range c.Reach.Records().BySkip[reach.Identify(near[0])] {
		if conditions := r.ConditionsOf(near[0]); len(conditions) > 0 {
			finding.Path, finding.Line = cmp.Or(conditions[0].Path, r.Path), conditions[0].Line
		}
	}
	return []report.Finding{at(near[0].Execution.Origin, finding)}
}

// isInLedger reports whether a finding about the change's own tests may already speak of the skip.
func isInLedger(c *Case, skip analysis.Skip) bool {
	return slices.ContainsFunc(c.Ledger.Entries(), func(e ledger.Entry) bool {
		// Some runners report as skipped what a filter leaves out.
		isFilteredOut := e.Fate == ledger.Lost && e.Edit != testdiff.Removed && e.Name != ""
		isTold := isFilteredOut || e.Fate == ledger.SwitchedOff || e.Fate == ledger.Skipped && e.IsWritten() && e.Skip == nil
		isUnplaced := (e.Path == "" || skip.File == "") && e.Origin == skip.Execution.Origin
		return isTold && !e.Allowed && (e.Path == skip.Execution.Path(skip.File) || isUnplaced)
	})
}
