package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
)

var changeUntested = Rule{
	ID:    "change-untested",
	Level: report.Block,
	When: "A changed package has tests and none of them ran, or the change adds a test file that no runner collected. " +
		"It only warns where the evidence cannot tell.",
	Harm:          "A filter, a path trigger or a file pattern can leave the change out of a run that is otherwise complete and green.",
	Remedy:        "Widen the filter or the pattern so that CI runs those tests.",
	PolicyKeys:    []string{"exempt", "skips.allow"},
	needsWholeRun: true,
	check: func(c *Case) []report.Finding {
		if !c.knowsChange() {
			return nil
		}
		return slices.Concat(untestedPackages(c), uncollectedFiles(c), unmappedCode(c), unlistedChanges(c))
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
		if len(alike) > 1 {
			var subjects []string
			for _, g := range alike {
				subjects = append(subjects, g.subject)
				finding.Items = append(finding.Items, g.subject+" "+strings.ReplaceAll(g.what, "`", ""))
			}
			finding.Message = fmt.Sprintf("%s %s: %s.", words.Count(len(alike), noun), verb, codeList(subjects, maxGapsInSentence))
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
	unstarted := map[bool][]*tool.Package{}
	for _, p := range c.changedPackages() {
		result := c.packageResult(p.Package)
		g := gap{
			subject: p.Title(), origin: result.origin,
			// Any file at all lies in a package at the root, so only its code is sure to need its tests.
			certain: !p.Loose && !c.Workspace.Incomplete && (p.Dir != "." || p.changesCode()),
		}
		allowed := c.packageAllowance(p.Package)
		switch status := result.row.Status; {
		case allowed.holds:
			continue
		case status == report.PackageNeverStarted && c.buildConstraint(p.Package) != "":
			g.what = "has tests, and they are " + report.Code(c.buildConstraint(p.Package)) + "." + allowed.ended
			g.fix = "Run them in some job, or allow them under `skips.allow` in the policy."
		case status == report.PackageNeverStarted:
			g.what = "has tests, and none of them ran." + allowed.ended
			unstarted[g.certain] = append(unstarted[g.certain], p.Package)
		case status == report.PackageSkipped:
			g.what = "has tests, and all of them were skipped." + allowed.ended
			g.fix = "Run them in some job, or allow them under `skips.allow` in the policy."
		case status == report.PackageUnknown:
			g.what, g.certain = "may not have been tested: "+result.doubt+".", false
			g.fix = "Check that CI runs its tests. To show that, have the runner name its test files in the log, or upload a JUnit report."
		default:
			continue
		}
		gaps = append(gaps, g)
	}
	for i, g := range gaps {
		if g.fix == "" {
			gaps[i].fix = c.unstartedAdvice(unstarted[g.certain])
		}
	}
	return gapFindings(gaps, "changed package")
}

// packageAllowance holds when the policy allows every skip that keeps a package's tests from running.
func (c *Case) packageAllowance(p *tool.Package) allowedSkip {
	skips := c.skipsIn(p)
	for _, skip := range skips {
		if answer := c.groupAllowance(skip); !answer.holds {
			return answer
		}
	}
	// A file that is not compiled leaves no skip in the evidence.
	tagged := list.Filter(c.sourceRecords().files, func(r *sourceRecord) bool { return r.owner == p && p.Language.ByFolder() })
	return allowedSkip{holds: len(skips) > 0 ||
		len(tagged) > 0 && !slices.ContainsFunc(tagged, func(r *sourceRecord) bool { return len(r.Skips) == 0 || !c.allowsEveryTest(r) })}
}

// unmappedCode warns when tests ran, but none that could be in the changed code's language.
func unmappedCode(c *Case) []report.Finding {
	files := list.Filter(c.Change.Paths(), func(file string) bool { return workspace.IsUnmapped(file) && !c.Policy.Exempt.Matches(file) })
	if len(files) == 0 || !c.testsRan() || slices.ContainsFunc(c.Evidence.Executions, func(e evidence.Execution) bool { return e.Runner == "" && e.Ran() }) {
		return nil
	}
	return []report.Finding{{
		Level: report.Warn, Subject: files[0],
		Message: fmt.Sprintf("The change edits %s, but every test that is known to have run is in another language.", codeList(files, 3)),
		Fix:     "If that code has tests, check that CI runs them. " + uploadAdvice,
	}}
}

// buildConstraint returns the switch that holds back every test file of a folder's package, or "".
func (c *Case) buildConstraint(p *tool.Package) string {
	files := list.Filter(c.sourceRecords().files, func(r *sourceRecord) bool { return r.owner == p && p.Language.ByFolder() })
	if len(files) == 0 || slices.ContainsFunc(files, func(r *sourceRecord) bool { return len(r.Skips) == 0 }) {
		return ""
	}
	return files[0].Skips[0].Text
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
