package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// uncollectedFiles finds the test files of the change that no runner picked up.
func uncollectedFiles(c *Case) []report.Finding {
	var gaps []gap
	for _, r := range c.sourceRecords().files {
		// Without a witness the whole package is untested, which is said already.
		if !r.isMissing() || len(r.witnesses) == 0 || r.owner != nil && r.owner.Excluded || c.allowsEveryTest(r) {
			continue
		}
		g := gap{subject: r.path, path: r.path, line: 1, origin: r.witnesses[0].Origin}
		if doubt := c.doubtOfAbsence(r); doubt != "" {
			g.what = "may not have been collected: " + doubt + "."
			g.fix = "Check that CI runs it. To show that, have its runner name every test in the log, or upload a JUnit report."
		} else {
			g.what, g.certain = fmt.Sprintf("was never collected: %s ran without it.", report.Code(executionTitle(*r.witnesses[0].Execution))), true
			g.fix = "Check its name and folder against the runner's patterns and the paths that the command is given."
		}
		if len(r.Skips) > 0 {
			g.what += " It is " + report.Code(r.Skips[0].Text) + "." + c.allowanceFor(r.path, r.Skips[0].Text).ended
			g.line, g.fix = r.Skips[0].Line, "Run it in some job, or allow it under `skips.allow` in the policy."
		}
		gaps = append(gaps, g)
	}
	return gapFindings(gaps, "test file")
}

// isMissing reports whether the change brings tests in a file of which the evidence
// shows nothing: a new file, or one that a build constraint may have held back.
func (r *sourceRecord) isMissing() bool {
	constrained := len(r.Written) > 0 && len(r.Skips) > 0 && catalog.LanguageOf(r.path).ByFolder()
	return (r.Status == change.Added || constrained) && catalog.IsTestFile(r.path) && !r.Exports && !r.collected && !r.ranUnderOtherName()
}

// ranUnderOtherName reports whether the file's tests ran without the evidence naming it.
func (r *sourceRecord) ranUnderOtherName() bool {

	return slices.ContainsFunc(r.witnesses, func(f footprint) bool {
		// Every file of a folder is compiled that no constraint holds back.
		if f.language.ByFolder() && f.Uncounted && f.placed() && len(r.Skips) == 0 {
			return true
		}
		// A file is named only as the target that it is the root of.
		if f.runner.Unit == tool.ByTarget && f.Ran() && slices.ContainsFunc(f.Files, func(target evidence.TestFile) bool {
			return evidence.SameFile(f.Path(target.Path), r.path)
		}) {
			return true
		}
		for file := range f.files {
			compiled := path.Ext(file) != path.Ext(r.path) && slash.Stem(file) == slash.Stem(r.path)
			if compiled || !f.placed() && evidence.SameFile(file, r.path) {
				return true
			}
		}
		return false
	})
}

// doubtOfAbsence says why a file that no execution names may have run all the same, or "".
func (c *Case) doubtOfAbsence(r *sourceRecord) string {
	runner, foreign := runnerByImports(r.Imports)
	switch {
	case !r.Read || c.Workspace.Incomplete:
		return "it could not be read"
	case tool.IsExample(path.Dir(r.path)):
		return "it lies among examples or benchmarks, which are often left out on purpose"
	case foreign || r.owner == nil || !slices.ContainsFunc(r.witnesses, func(f footprint) bool {
		return (runner == "" || f.Runner == runner) && f.reach(r.owner, c.Workspace) == reaches
	}):
		return "no run of its runner was found for its package"
	}
	for _, f := range r.witnesses {
		if !f.listsEveryFile() && !f.NoTestFiles && !r.isAbsentByName(f) {
			return report.Code(executionTitle(*f.Execution)) + " does not list every file that it ran"
		}
	}
	return c.unreadTests(catalog.LanguageOf(r.path))
}

var plainTitle = regexp.MustCompile(`^[\w ,.'-]+$`)

// isAbsentByName reports whether an execution names all of its tests, and none
// is even like one of the file's. Only a plain title is sure to be printed as written.
func (r *sourceRecord) isAbsentByName(f footprint) bool {
	plain := list.Filter(r.Tests, func(test testsource.Test) bool { return plainTitle.MatchString(test.Name) })
	return f.AllTests && len(plain) > 0 && (len(f.files) == 0 || f.placed()) && !slices.ContainsFunc(f.tests[""], func(ran *evidence.Test) bool {
		return strings.Contains(ran.FullName(), plain[0].Name)
	})
}

// runnerByImports tells which runner a file is written for. foreign is set for
// one whose log greenproof does not read.
func runnerByImports(imports []string) (runner evidence.Runner, foreign bool) {
	for _, imported := range imports {
		for _, known := range list.Filter(catalog.All.Runners, func(r *tool.Runner) bool { return r.Imports.Has(imported) }) {
			if runner = known.Name; len(known.Logs) == 0 {
				return "", true
			}
		}
	}
	return runner, false
}
