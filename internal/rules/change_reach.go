package rules

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// reach says whether an execution collected a package's tests.
type reach uint8

const (
	misses reach = iota
	mayReach
	reaches
)

// footprint is an execution, sorted by the repository's files and packages.
type footprint struct {
	*evidence.Execution
	runner   *tool.Runner
	language *tool.Language
	// files holds the files that it names. The counts are zero where it gives none.
	files map[string]evidence.Counts
	// tests holds its named tests by file. Those without a file are under "".
	tests    map[string][]*evidence.Test
	packages map[*tool.Package]evidence.Counts
}

func footprintsOf(executions []evidence.Execution, w workspace.Workspace) []footprint {
	prints := make([]footprint, len(executions))
	for i := range executions {
		prints[i] = newFootprint(&executions[i], w)
	}
	return prints
}

func newFootprint(e *evidence.Execution, w workspace.Workspace) footprint {
	f := footprint{
		Execution: e, runner: catalog.Runner(e.Runner), language: catalog.LanguageTestedBy(e.Runner), files: map[string]evidence.Counts{},
		tests: map[string][]*evidence.Test{}, packages: map[*tool.Package]evidence.Counts{},
	}
	paths := map[string]string{}
	for i := range e.Tests {
		test := &e.Tests[i]
		file, known := paths[test.File]
		if !known {
			file = sourceFileOf(e, test.File)
			paths[test.File] = file
		}
		f.tests[file] = append(f.tests[file], test)
		counts := f.files[file]
		if e.AllTests {
			counts.Record(test.Outcome)
		}
		f.files[file] = counts
	}
	for _, file := range e.Files {
		if name := sourceFileOf(e, file.Path); file.Counts.Total() > 0 || f.files[name].Total() == 0 {
			f.files[name] = file.Counts
		}
	}
	delete(f.files, "")
	for file, counts := range f.files {
		if owner := w.Owner(file); owner != nil && f.placed() {
			f.packages[owner] = f.packages[owner].Plus(counts)
		}
	}
	return f
}

// sourceFileOf returns the path of the file that holds a test, or "". Some runners
// name a target or a package, whose tests may lie in any of its files.
func sourceFileOf(e *evidence.Execution, printed string) string {
	if catalog.Runner(e.Runner).Unit != tool.ByFile {
		return ""
	}
	return e.Path(printed)
}

// placed reports whether the execution's folder in the repository is known.
func (f footprint) placed() bool { return f.Dir != "" && !evidence.IsAbs(f.Dir) }

// listsEveryFile reports whether a file that it does not name was not collected.
func (f footprint) listsEveryFile() bool {
	return f.placed() && len(f.files) > 0 && (f.AllFiles || f.AllTests && len(f.tests[""]) == 0)
}

// listsExecutedFiles reports whether no test ran in a file that it does not name.
func (f footprint) listsExecutedFiles() bool {
	executed := 0
	for _, counts := range f.files {
		executed += counts.Executed()
	}
	accountsForAll := executed == f.Counts.Executed() || f.runner.ListsFiles
	return f.listsEveryFile() || f.placed() && len(f.files) > 0 && f.Clean() && accountsForAll
}

// reach weighs what the execution says of a package, the surest sign first: its
// files, then its task, then its folder, then its name.
func (f footprint) reach(p *tool.Package, w workspace.Workspace) reach {
	if _, named := f.packages[p]; named {
		return reaches
	}
	switch {
	case f.Task != "" && p.IsCalled(evidence.Task{ID: f.Task}.Package()) && !p.Loose:
		return reaches
	case f.language != tool.Unknown && f.language != p.Language, f.listsEveryFile():
		return misses
	case len(f.Shares) > 0:
		return f.reachByShares(p)
	case f.placed() && f.runner.Unit == tool.ByFile:
		return f.reachByFolder(p, w)
	case p.IsCalled(f.Owner()):
		return reaches
	case f.namesOtherPackage(p):
		return misses
	case f.placed() && f.Dir == p.Dir && f.runner.Unit == tool.ByTarget:
		return reaches
	case slices.ContainsFunc(w.Packages, func(other *tool.Package) bool { return other != p && f.mayBeFrom(other) }):
		return mayReach
	default:
		return reaches
	}
}

// reachByShares is for runners that name the package of each test that they print.
func (f footprint) reachByShares(p *tool.Package) reach {
	switch _, named := f.namedShare(p); {
	case named:
		return reaches
	case p.Name != "" && f.sharesAll():
		return misses
	default:
		return mayReach
	}
}

func (f footprint) namedShare(p *tool.Package) (evidence.Counts, bool) {
	for _, share := range f.Shares {
		if p.IsCalled(share.Package) {
			return share.Counts, true
		}
	}
	return evidence.Counts{}, false
}

func (f footprint) sharesAll() bool { return f.Shares.Executed() >= f.Counts.Executed() }

// poolsSkips reports whether it skipped tests without saying which of its packages they are of.
func (f footprint) poolsSkips() bool {
	return len(f.Shares) > 0 && f.Package == "" && f.Counts.Skipped > 0
}

// reachByFolder is for runners that collect whatever lies below the folder they start in.
func (f footprint) reachByFolder(p *tool.Package, w workspace.Workspace) reach {
	holds := func(inner *tool.Package) bool { return inner.Dir != f.Dir && slash.Within(inner.Dir, f.Dir) }
	switch home := w.Around(f.Dir, p.Language); {
	case home == p && p.Loose && slices.ContainsFunc(w.Packages, func(inner *tool.Package) bool { return holds(inner) && f.mayBeFrom(inner) }):
		return mayReach
	case home == p:
		return reaches
	case holds(p) && !f.listsExecutedFiles():
		return mayReach
	default:
		return misses
	}
}

func (f footprint) namesOtherPackage(p *tool.Package) bool {
	// A folder may be named relative to a module, which may be any of several.
	relative := f.Package == "." || strings.HasSuffix(p.Name, "/"+f.Package)
	vague := f.runner.Unit == tool.ByFolder && (relative || f.Package == f.runner.NoPackage)
	return f.Owner() != "" && !vague && p.Name != "" && !p.Language.Packaging.Anonymous
}

func (f footprint) mayBeFrom(p *tool.Package) bool {
	return p.Tests != tool.HasNoTests && (f.language == tool.Unknown || f.language == p.Language)
}

// share returns the counts of a package that the execution reaches. exact is
// false when tests ran but their number is not known.
func (f footprint) share(p *tool.Package) (counts evidence.Counts, exact bool) {
	counts, named := f.packages[p]
	if !named || len(f.packages) == 1 {
		return f.Counts, !f.Uncounted
	}
	return counts, counts.Total() > 0
}
