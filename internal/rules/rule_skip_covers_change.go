package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var skipCoversChange = Rule{
	ID:    "skip-covers-change",
	Level: report.Block,
	When: "No job ran a test that the change adds or edits, or every test is skipped in a file that is named after a " +
		"changed source file or imports it. Any other skip in a changed package only warns.",
	Harm:          "The run is green, but the very tests that are about the change did not execute.",
	Remedy:        "Set the switch that the finding names in some job, or allow the skip in the policy with a reason.",
	PolicyKeys:    []string{"skips.allow", "exempt"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		if !c.knowsChange() {
			return nil
		}
		var findings []report.Finding
		told := map[skipID]bool{}
		for _, r := range c.sourceRecords().files {
			if cover, ok := c.coveringSkip(r); ok {
				findings = append(findings, cover.finding(c, r))
				for _, skip := range r.skips {
					told[identify(*skip)] = true
				}
			} else if finding, ok := c.possibleSkip(r); ok {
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
	skip  *Skip
	ended string
}

func (c *Case) coveringSkip(r *sourceRecord) (skipCover, bool) {
	cover := c.unallowedTests(r, r.isWritten)
	switch written := len(cover.tests); {
	case written > 0 && r.whole && r.Status == change.Added && !cover.skip.WholeFile && r.skippedCount() > 1:
		cover.what = fmt.Sprintf("This change adds %s, and all %d of its tests were skipped", report.Code(r.path), r.skippedCount())
		return cover, true
	case written > 0:
		cover.what = fmt.Sprintf("This change adds or edits %s in %s that no job ran", words.Count(written, "test"), report.Code(r.path))
		return cover, true
	}
	// Where the source gave no tests, the runner's groups stand for them.
	if cover = c.unallowedTests(r, func(testsource.Test) bool { return true }); len(r.Tests) == 0 {
		cover = c.unallowedGroup(r)
	}
	switch {
	case cover.skip == nil:
		return cover, false
	case r.Status == change.Added && len(r.Tests) == 0:
		cover.what = fmt.Sprintf("This change adds %s, and no job ran %s in it", report.Code(r.path), words.Count(cover.skip.Count, "test"))
	case r.whole && len(r.Covers) > 0:
		cover.what = fmt.Sprintf("This change touches %s, and every test in %s was skipped", codeList(r.Covers, 3), report.Code(r.path))
	}
	return cover, cover.what != ""
}

func (c *Case) unallowedTests(r *sourceRecord, wanted func(testsource.Test) bool) skipCover {
	var cover skipCover
	for i, test := range r.Tests {
		if r.skippedBy[i] == nil || !wanted(test) {
			continue
		}
		if allowed := c.testAllowance(r.path, test, r.skippedBy[i]); !allowed.holds {
			cover.tests = append(cover.tests, test)
			cover.skip, cover.ended = cmp.Or(cover.skip, r.skippedBy[i]), cmp.Or(cover.ended, allowed.ended)
		}
	}
	return cover
}

func (c *Case) unallowedGroup(r *sourceRecord) skipCover {
	for _, skip := range r.skips {
		if allowed := c.groupAllowance(*skip); !allowed.holds {
			return skipCover{skip: skip, ended: allowed.ended}
		}
	}
	return skipCover{}
}

func (cover skipCover) finding(c *Case, r *sourceRecord) report.Finding {
	finding := report.Finding{Subject: r.path, Path: r.path, Line: max(1, cover.skip.Line), Message: cover.what, Fix: c.unskipAdvice(r, cover.skip.Execution.Origin)}
	var conditions []testsource.Condition
	for _, test := range cover.tests {
		conditions = append(conditions, test.Skips...)
		if !r.whole {
			finding.Items = append(finding.Items, test.FullName())
		}
	}
	if len(cover.tests) == 0 {
		conditions = r.conditionsOf(*cover.skip)
	}
	var reasons []string
	for _, condition := range distinctConditions(conditions) {
		reasons = append(reasons, condition.Text)
	}
	if len(conditions) > 0 {
		finding.Line = conditions[0].Line
		finding.Message += ": " + report.Code(joinConditions(reasons))
	} else if len(cover.tests) > 0 {
		finding.Line = cover.tests[0].Span.Start
	}
	finding.Message += "."
	if cover.skip.Reason != "" {
		finding.Message += " The runner's reason is " + report.Code(cover.skip.Reason) + "."
	}
	finding.Message += cover.ended
	if other, ok := r.silentWitness(*cover.skip.Execution); ok && !slices.ContainsFunc(cover.tests, isAlwaysSkipped) {
		finding.Level = report.Warn
		finding.Message += " The tests at " + report.Code(other.Origin.String()) + " are not named, and may have included them."
		finding.Fix = namesAdvice(other.Runner)
	}
	return at(cover.skip.Execution.Origin, finding)
}

// silentWitness returns an execution that may have run what another skipped, and does not say.
func (r *sourceRecord) silentWitness(skipper evidence.Execution) (footprint, bool) {
	for _, f := range r.witnesses {
		counts, named := f.files[r.path]
		tells := f.AllTests || counts.Total() > 0 || !named && f.listsExecutedFiles()
		if f.Ran() && !tells && f.Origin != skipper.Origin && (f.Uncounted || f.Counts.Skipped < r.skippedCount()) {
			return f, true
		}
	}
	return footprint{}, false
}

func (c *Case) unskipAdvice(r *sourceRecord, origin evidence.Origin) string {
	allow := " If they cannot run, a maintainer can allow " + report.Code(r.path) + " under `skips.allow` in the policy."
	if c.Subject == WorkTree {
		return "Turn them on, and run them through `greenproof run -- COMMAND`." + allow
	}
	return "Turn them on in some job, and " + c.rerunAdvice(origin) + " there." + allow
}

func namesAdvice(runner evidence.Runner) string {
	return cmp.Or(catalog.Runner(runner).Advice.Names, "Upload the runner's JUnit report, which names each test.")
}

// possibleSkip warns of written tests that have a switch, where the evidence does not show them running.
func (c *Case) possibleSkip(r *sourceRecord) (report.Finding, bool) {
	var tests []testsource.Test
	for i, test := range r.Tests {
		if isSwitched(test) && !r.ran[i] && r.skippedBy[i] == nil && r.isWritten(test) && !c.testAllowance(r.path, test, nil).holds {
			tests = append(tests, test)
		}
	}
	// A file that nothing collected is for change-untested to tell.
	if len(tests) == 0 || len(r.witnesses) == 0 || r.isMissing() || slices.ContainsFunc(r.witnesses, r.ranInFull) {
		return report.Finding{}, false
	}
	finding := report.Finding{
		Level: report.Warn, Subject: r.path, Path: r.path, Line: tests[0].Skips[0].Line, Fix: namesAdvice(r.witnesses[0].Runner),
		Message: fmt.Sprintf("This change adds or edits %s in %s with a switch (%s), and the evidence does not show which of them ran.",
			words.Count(len(tests), "test"), report.Code(r.path), report.Code(tests[0].Skips[0].Text)),
	}
	for _, test := range tests {
		finding.Items = append(finding.Items, test.FullName())
	}
	return at(r.witnesses[0].Origin, finding), true
}

// ranInFull reports whether an execution that names no tests skipped none of the file's.
func (r *sourceRecord) ranInFull(f footprint) bool {
	if counts := f.files[r.path]; counts.Total() > 0 {
		return counts.Skipped == 0
	}
	return f.Ran() && !f.Uncounted && !f.AllTests && f.Counts.Skipped == 0
}

// skipsNearChange warns of the other skips in the changed packages.
func skipsNearChange(c *Case, told map[skipID]bool) []report.Finding {
	var near []Skip
	var packages, items []string
	total := 0
	for _, p := range c.changedPackages() {
		for _, skip := range c.skipsIn(p.Package) {
			if told[identify(skip)] || c.groupAllowance(skip).holds {
				continue
			}
			told[identify(skip)] = true
			near, total, packages = append(near, skip), total+skip.Count, append(packages, p.Title())
			items = append(items, strings.TrimSuffix(
				fmt.Sprintf("%s: %s, %s", skip.Name, words.Count(skip.Count, "test"), cmp.Or(skip.Reason, c.skipCondition(skip))), ", "))
		}
	}
	if len(near) == 0 {
		return nil
	}
	finding := report.Finding{
		Level: report.Warn, Subject: packages[0], Items: items,
		Message: fmt.Sprintf("The change touches %s, where no job ran %s.", codeList(slices.Compact(packages), 3), words.Count(total, "skipped test")),
		Fix:     "Check that none of them is about this change. Allow the harmless ones under `skips.allow` in the policy.",
	}
	for _, r := range c.sourceRecords().bySkip[identify(near[0])] {
		if conditions := r.conditionsOf(near[0]); len(conditions) > 0 {
			finding.Path, finding.Line = r.path, conditions[0].Line
		}
	}
	return []report.Finding{at(near[0].Execution.Origin, finding)}
}
