package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/ledger"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var changeUntested = Rule{
	ID:    "change-untested",
	Level: report.Block,
	When: "A changed package has tests and none of them ran, or no job ran a test that the change adds or edits. " +
		"Where the evidence cannot tell, it warns if something points that way, and else says how to get the tests named.",
	Harm:          "A filter, a path trigger or a file pattern can leave the change out of a run that is otherwise complete and green.",
	Remedy:        "Widen the filter or the pattern so that CI runs those tests.",
	PolicyKeys:    []string{"exempt", "skips.allow"},
	needsWholeRun: true,
	OfIntent:      true,
	check: func(c *Case) []report.Finding {
		if !c.KnowsChange() {
			return nil
		}
		return slices.Concat(untestedPackages(c), unrunTests(c), unmappedCode(c), unlistedChanges(c), unnamedTests(c))
	},
}

// gap is one package or file that was not tested, or may not have been.
type gap struct {
	subject string
	// what is a clause that follows the subject.
	what    string
	certain bool
	origin  evidence.Origin
	fix     string
	path    string
	line    int
	// tests are those of a file that did not run.
	tests []ledger.Entry
}

const maxGapsInSentence = 5

// gapFindings makes one finding of the certain gaps and one of the doubtful ones.
func gapFindings(gaps []gap, noun string) []report.Finding {
	var findings []report.Finding
	for _, certain := range []bool{true, false} {
		alike := list.Filter(gaps, func(g gap) bool { return g.certain == certain })
		if len(alike) == 0 {
			continue
		}
		first, level, verb := alike[0], report.Block, "were not tested"
		if !certain {
			level, verb = report.Warn, "may not have been tested"
		}
		finding := report.Finding{
			Level: level, Subject: first.subject, Fix: first.fix, Path: first.path, Line: first.line,
			Message: fmt.Sprintf("The %s %s %s", noun, report.Code(first.subject), first.what),
		}
		for _, g := range alike {
			finding.About = slices.Concat(finding.About, []string{fmt.Sprint(g.subject, " ", certain)}, aboutEntries(g.tests))
		}
		if len(alike) > 1 {
			var subjects []string
			for _, g := range alike {
				subjects = append(subjects, g.subject)
				finding.Items = append(finding.Items, g.subject+" "+strings.ReplaceAll(g.what, "`", ""))
			}
			finding.Message = fmt.Sprintf("%s %s: %s.", words.Count(len(alike), noun), verb, report.CodeList(subjects, maxGapsInSentence))
			if !slices.ContainsFunc(alike, func(g gap) bool { return g.what != first.what }) {
				finding.Message += " Each " + first.what
				finding.Items = nil
				if len(subjects) > maxGapsInSentence {
					finding.Items = subjects
				}
			}
		}
		findings = append(findings, at(first.origin, finding))
	}
	return findings
}

func untestedPackages(c *Case) []report.Finding {
	var gaps []gap
	var doubtful []*tool.Package
	unstarted := map[bool][]*tool.Package{}
	for _, p := range c.Reach.Packages() {
		result := c.Reach.ResultOf(p.Package)
		g := gap{
			subject: p.Title(), origin: result.Origin,
			// Any file at all lies in a package at the root, so only its code is sure to need its tests.
			certain: !p.Loose && !c.Workspace.Incomplete && (p.Dir != "." || p.ChangesCode()),
		}
		allowed := c.Reach.PackageAllowance(p.Package)
		switch status := result.Row.Status; {
		case allowed.Holds:
			continue
		case status == report.PackageNeverStarted && c.Reach.BuildConstraint(p.Package) != "":
			g.what = "has tests, and they are " + report.Code(c.Reach.BuildConstraint(p.Package)) + "." + allowed.Ended
			g.fix = "Run them in some job, or allow them under `skips.allow` in the policy."
		case status == report.PackageNeverStarted:
			g.what = "has tests, and none of them ran." + allowed.Ended
			unstarted[g.certain] = append(unstarted[g.certain], p.Package)
		case status == report.PackageSkipped:
			g.what = "has tests, and all of them were skipped." + allowed.Ended
			g.fix = "Run them in some job, or allow them under `skips.allow` in the policy."
		case status == report.PackageUnknown:
			if g.certain {
				doubtful = append(doubtful, p.Package)
			}
			g.what, g.certain = "may not have been tested: "+result.Doubt+".", false
			g.fix = "Check that CI runs its tests. To show that, have the runner name its test files in the log, or upload a JUnit report."
		default:
			continue
		}
		gaps = append(gaps, g)
	}
	for certain, packages := range unstarted {
		advice := unstartedAdvice(c, packages)
		for i, g := range gaps {
			if g.fix == "" && g.certain == certain {
				gaps[i].fix = advice
			}
		}
	}
	return append(shortfalls(c, doubtful), gapFindings(gaps, "changed package")...)
}

// shortfalls blocks when too few packages ran for all of the doubtful ones to be among them.
func shortfalls(c *Case, doubtful []*tool.Package) []report.Finding {
	return list.Map(c.Reach.Shortfalls(doubtful), func(s reach.Shortfall) report.Finding {
		return at(s.Origin, report.Finding{
			Subject: "changed packages",
			Message: fmt.Sprintf("At least %s went untested: %d have tests and too many manifests to read, but the runs name only %s that can be among them.",
				words.Count(s.Packages-s.Names, "changed package"), s.Packages, words.Count(s.Names, "package")),
			Fix: "Run the tests of every package, without a filter. To have it named here, split the change.",
		})
	})
}

// unmappedCode warns when tests ran, but none that could be in the changed code's language.
func unmappedCode(c *Case) []report.Finding {
	files := list.Filter(c.Change.Paths(), func(file string) bool {
		return c.Workspace.IsUnmapped(file) && !c.Policy.Exempt.Matches(file) && !c.Reach.MayHaveTested(catalog.WrittenIn(file))
	})
	if len(files) == 0 || !c.TestsRan() {
		return nil
	}
	return []report.Finding{{
		Level: report.Warn, Subject: files[0],
		Message: fmt.Sprintf("The change edits %s, but every test that is known to have run is in another language.", report.CodeList(files, 3)),
		Fix:     "If that code has tests, check that CI runs them and that their output reaches the log.",
	}}
}

func unlistedChanges(c *Case) []report.Finding {
	if c.Workspace.Incomplete && len(c.Workspace.Packages) == 0 && !c.Change.Truncated {
		return []report.Finding{{
			Level: report.Note, Subject: "packages",
			Message: "The repository's files could not be listed, so the change was not held against its packages.",
			Fix:     "Check that the token has `contents: read`.",
		}}
	}
	if !c.Change.Truncated {
		return nil
	}
	return []report.Finding{{
		Level: report.Warn, Subject: "changed files",
		Message: fmt.Sprintf("GitHub lists only %s of this change, so the packages of the others were not checked.", words.Count(len(c.Change.Files), "file")),
		Fix:     "Run the whole suite without a filter, or split the change.",
	}}
}

// unrunTests finds the tests of the change that no runner picked up.
func unrunTests(c *Case) []report.Finding {
	// That a whole package is untested is said already.
	unrun := list.Filter(c.Ledger.With(ledger.NotRun), func(e ledger.Entry) bool { return e.IsWritten() && !e.OfPackage })
	var gaps []gap
	for len(unrun) > 0 {
		first := unrun[0]
		isAlike := func(e ledger.Entry) bool { return e.Path == first.Path && e.Doubted == first.Doubted }
		gaps, unrun = append(gaps, gapOfTests(c, list.Filter(unrun, isAlike))), slices.DeleteFunc(unrun, isAlike)
	}
	return gapFindings(gaps, "test file")
}

func gapOfTests(c *Case, tests []ledger.Entry) gap {
	first := tests[0]
	place := cmp.Or(first.Cause, ledger.Place{Path: first.Path, Line: max(1, first.Line)})
	g := gap{subject: first.Path, path: place.Path, line: place.Line, origin: first.Origin, certain: !first.Doubted, tests: tests}
	names := report.CodeList(list.Map(tests, func(e ledger.Entry) string { return e.Name }), maxTestsInSentence)
	switch isWholeFile := len(tests) >= len(c.Sources[first.Path].Tests); {
	case first.Doubted && isWholeFile:
		g.what = "may not have been collected"
	case first.Doubted:
		g.what = fmt.Sprintf("has %s of this change that may not have run (%s)", words.Count(len(tests), "test"), names)
	case isWholeFile:
		g.what = "was never collected"
	default:
		g.what = fmt.Sprintf("has %s of this change that no job ran (%s)", words.Count(len(tests), "test"), names)
	}
	g.what += ": " + first.Why + "." + first.Ended
	switch {
	case first.Doubted:
		g.fix = "Check that CI runs those tests. " + first.NamesAdvice()
	case first.Cause.Path == first.Path:
		g.fix = "Run those tests in some job, or allow them under `skips.allow` in the policy."
	default:
		g.fix = "Check the names of the file and its tests against the runner's patterns and the command's filters, so that some job runs them."
	}
	return g
}

// unnamedTests says how to get names, where nothing shows whether the change's tests ran.
func unnamedTests(c *Case) []report.Finding {
	unknown := list.Filter(c.Ledger.With(ledger.Unknown), func(e ledger.Entry) bool { return e.IsWritten() && e.Runner != "" })
	if len(unknown) == 0 {
		return nil
	}
	return []report.Finding{at(unknown[0].Origin, report.Finding{
		Level: report.Note, Subject: "test names", Fix: unknown[0].NamesAdvice(),
		Message: fmt.Sprintf("The evidence does not show whether %s that this change adds or edits ran.", countEntries(unknown)),
	})}
}
