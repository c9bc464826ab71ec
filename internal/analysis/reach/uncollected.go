package reach

import (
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

// IsMissing reports whether the change brings tests in a file of which the evidence
// shows nothing: a new file, or one that a build constraint may have held back.
func (r *TestFile) IsMissing() bool {
	constrained := len(r.Written) > 0 && len(r.Skips) > 0 && catalog.LanguageOf(r.Path).ByFolder()
	expected := (r.Status == change.Added || constrained) && catalog.IsTestFile(r.Path) && !r.Exports
	return expected && !r.collected && !r.ranUnderOtherName()
}

// ranUnderOtherName reports whether the file's tests ran without the evidence naming it.
func (r *TestFile) ranUnderOtherName() bool {
	return slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool {
		// Every file of a folder is compiled that no constraint holds back.
		if f.language.ByFolder() && f.Uncounted && f.placed() && len(r.Skips) == 0 {
			return true
		}
		// A file is named only as the target that it is the root of.
		if f.runner.Unit == tool.ByTarget && f.Ran() && slices.ContainsFunc(f.Files, func(target evidence.TestFile) bool {
			return evidence.SameFile(f.Path(target.Path), r.Path)
		}) {
			return true
		}
		if slices.ContainsFunc(f.strays, func(class string) bool { return DeclaresClass(r.Tests, class) }) {
			return true
		}
		for file := range f.files {
			compiled := path.Ext(file) != path.Ext(r.Path) && slash.Stem(file) == slash.Stem(r.Path)
			if compiled || !f.placed() && evidence.SameFile(file, r.Path) {
				return true
			}
		}
		return false
	})
}

// DoubtOfAbsence says why a file that no execution names may have run all the same, or "".
func (c *Change) DoubtOfAbsence(r *TestFile) string {
	runner, foreign := runnerByImports(r.Imports)
	switch {
	case !r.Read || c.Workspace.Incomplete:
		return "it could not be read"
	case tool.IsExample(path.Dir(r.Path)):
		return "it lies among examples or benchmarks, which are often left out on purpose"
	case foreign || r.Owner == nil || !slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool {
		return (runner == "" || f.Runner == runner) && f.reaches(r.Owner, c.Workspace) == collected
	}):
		return "no run of its runner was found for its package"
	}
	for _, f := range r.Collectors {
		if !f.listsEveryFile() && !f.NoTestFiles && !r.isAbsentByName(f) {
			return report.Code(f.Title()) + " does not list every file that it ran"
		}
	}
	return c.unreadTests(catalog.LanguageOf(r.Path))
}

var plainTitle = regexp.MustCompile(`^[\w ,.'-]+$`)

// isAbsentByName reports whether an execution names all of its tests, and none
// is even like one of the file's. Only a plain title is sure to be printed as written.
func (r *TestFile) isAbsentByName(f PlacedRun) bool {
	plain := list.Filter(r.Tests, func(test testsource.Test) bool { return plainTitle.MatchString(test.Name) })
	tellsNames := f.AllTests && (len(f.files) == 0 || f.placed())
	return tellsNames && len(plain) > 0 && !slices.ContainsFunc(f.tests[""], func(ran *evidence.Test) bool {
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
