package reach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// certainty says whether an execution collected a package's tests.
type certainty uint8

const (
	notCollected certainty = iota
	mayHaveCollected
	collected
)

// PlacedRun is an execution, sorted by the repository's files and packages.
type PlacedRun struct {
	*evidence.Execution
	runner *tool.Runner
	// language is that of its tests, or tool.Unknown.
	language *tool.Language
	// files holds the files that it names. The counts are zero where it gives none.
	files map[string]evidence.Counts
	// tests holds its named tests by file. Those without a file are under "".
	tests    map[string][]*evidence.Test
	packages map[*tool.Package]evidence.Counts
	// taskOf is the package of the task that it ran under.
	taskOf string
	shares map[string]evidence.Counts
	// executed adds up the executed tests of its files, and sharesAll is set when its shares hold every one.
	executed  int
	sharesAll bool
	// strays are the classes that it names and whose files were not found.
	strays []string
}

func placeRuns(executions []evidence.Execution, w workspace.Workspace) []PlacedRun {
	runs := make([]PlacedRun, len(executions))
	for i := range executions {
		runs[i] = placeRun(&executions[i], w)
	}
	return runs
}

func placeRun(e *evidence.Execution, w workspace.Workspace) PlacedRun {
	f := PlacedRun{
		Execution: e, runner: catalog.Runner(e.Runner), files: map[string]evidence.Counts{},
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
		if IsStrayClass(e, file.Path) {
			f.strays = append(f.strays, file.Path)
		}
		if name := sourceFileOf(e, file.Path); file.Counts.Total() > 0 || f.files[name].Total() == 0 {
			f.files[name] = file.Counts
		}
	}
	delete(f.files, "")
	f.language = cmp.Or(f.runner.Language, languageOfFiles(f.files))
	f.shares, f.sharesAll = make(map[string]evidence.Counts, len(e.Shares)), e.Shares.Executed() >= e.Counts.Executed()
	for _, share := range e.Shares {
		f.shares[share.Package] = share.Counts
	}
	for file, counts := range f.files {
		f.executed += counts.Executed()
		if owner := w.Owner(file); owner != nil && f.placed() && f.isTestOf(file, owner) {
			f.packages[owner] = f.packages[owner].Plus(counts)
		}
	}
	return f
}

// sourceFileOf returns the path of the file that holds a test, or "". Some runners
// name a target or a package, whose tests may lie in any of its files.
func sourceFileOf(e *evidence.Execution, printed string) string {
	tellsFiles := catalog.Runner(e.Runner).Unit == tool.ByFile || catalog.LanguageTestedBy(e.Runner).Naming.Classes
	if !tellsFiles || IsStrayClass(e, printed) {
		return ""
	}
	return e.Path(printed)
}

// IsStrayClass reports whether what the execution lists as a file is a class that no file is named after.
func IsStrayClass(e *evidence.Execution, printed string) bool {
	return printed != "" && catalog.LanguageTestedBy(e.Runner).Naming.Classes && catalog.WrittenIn(printed) == nil
}

// languageOfFiles returns the one language that the files are written in, or tool.Unknown.
func languageOfFiles(files map[string]evidence.Counts) *tool.Language {
	var only *tool.Language
	for file := range files {
		language := catalog.WrittenIn(file)
		if language == nil || only != nil && language != only {
			return tool.Unknown
		}
		only = language
	}
	return cmp.Or(only, tool.Unknown)
}

// isTestOf reports whether a file that ran is in the language of the package that it lies in.
// One that is no source code, such as a document with examples, is in the runner's language.
func (f PlacedRun) isTestOf(file string, owner *tool.Package) bool {
	return cmp.Or(catalog.WrittenIn(file), f.language) == owner.Language
}

// cannotTest reports whether its tests are known to be in another language.
func (f PlacedRun) cannotTest(language *tool.Language) bool {
	return f.language != tool.Unknown && f.language != language
}

// placed reports whether the execution's folder in the repository is known.
func (f PlacedRun) placed() bool { return f.Dir != "" && !evidence.IsAbs(f.Dir) }

// listsEveryFile reports whether a file that it does not name was not collected.
func (f PlacedRun) listsEveryFile() bool {
	everyTestHasFile := f.AllTests && len(f.tests[""]) == 0
	return f.placed() && len(f.files) > 0 && len(f.strays) == 0 && (f.AllFiles || everyTestHasFile)
}

// listsExecutedFiles reports whether no test ran in a file that it does not name.
func (f PlacedRun) listsExecutedFiles() bool {
	accountsForAll := f.executed == f.Counts.Executed() || f.runner.ListsFiles
	explainsItsCount := f.placed() && len(f.files) > 0 && len(f.strays) == 0 && f.Clean() && accountsForAll
	return f.listsEveryFile() || explainsItsCount
}

// reaches weighs what the execution says of a package, the surest sign first: its
// files, then its language, then its task, then its folder or name.
func (f PlacedRun) reaches(p *tool.Package, w workspace.Workspace) certainty {
	switch _, named := f.packages[p]; {
	case named:
		return collected
	case f.cannotTest(p.Language) && f.runner.CountsPrograms && f.mayWrap(p):
		return mayHaveCollected
	case f.cannotTest(p.Language):
		return notCollected
	case p.IsCalled(f.taskOf) && !p.Loose:
		return collected
	case f.listsEveryFile():
		return notCollected
	case len(f.Shares) > 0 && f.runner.Unit == tool.ByProgram:
		return f.reachByTargets(p, w)
	case len(f.Shares) > 0:
		return f.reachByShares(p)
	case f.language == tool.Unknown && !w.TestsOnlyIn(p.Language):
		// Wherever they ran, the tests may be those of another language.
		return min(f.reachByPlace(p, w), mayHaveCollected)
	default:
		return f.reachByPlace(p, w)
	}
}

func (f PlacedRun) reachByPlace(p *tool.Package, w workspace.Workspace) certainty {
	switch {
	case f.placed() && f.runner.Unit == tool.ByFile:
		return f.reachByFolder(p, w)
	case p.IsCalled(f.Owner()):
		return collected
	case f.namesOtherPackage(p):
		return notCollected
	case f.placed() && f.Dir == p.Dir && f.runner.Unit == tool.ByTarget && len(f.packages) == 0:
		return collected
	case f.Owner() != "" && len(f.packages) > 0 && f.runner.Unit == tool.ByTarget:
		// It is one package's, and its files have told which.
		return notCollected
	case slices.ContainsFunc(w.Packages, func(other *tool.Package) bool { return isRival(other, p) && f.mayBeFrom(other) }):
		return mayHaveCollected
	default:
		return collected
	}
}

// isRival reports whether a run that tells no place may as well be the other package's. An example is no rival of the project itself.
func isRival(other, p *tool.Package) bool {
	return other != p && (p.Loose || !tool.IsExample(other.Dir))
}

// reachByShares is for runners that name the package of each test that they print.
func (f PlacedRun) reachByShares(p *tool.Package) certainty {
	switch _, named := f.namedShare(p); {
	case named:
		return collected
	case p.Name != "" && f.sharesAll:
		return notCollected
	default:
		return mayHaveCollected
	}
}

func (f PlacedRun) namedShare(p *tool.Package) (evidence.Counts, bool) {
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		if counts, named := f.shares[name]; named && name != "" {
			return counts, true
		}
	}
	return evidence.Counts{}, false
}

// poolsSkips reports whether it skipped tests without saying which of its packages they are of.
func (f PlacedRun) poolsSkips() bool {
	return len(f.Shares) > 0 && f.Package == "" && f.Counts.Skipped > 0
}

// reachByFolder is for runners that collect whatever lies below the folder they start in.
func (f PlacedRun) reachByFolder(p *tool.Package, w workspace.Workspace) certainty {
	holds := func(inner *tool.Package) bool { return inner.Dir != f.Dir && slash.Within(inner.Dir, f.Dir) }
	switch home := w.Around(f.Dir, p.Language); {
	case home == p && p.Loose && slices.ContainsFunc(w.Packages, func(inner *tool.Package) bool { return holds(inner) && f.mayBeFrom(inner) }):
		return mayHaveCollected
	case home == p:
		return collected
	case holds(p) && !f.listsExecutedFiles():
		return mayHaveCollected
	default:
		return notCollected
	}
}

func (f PlacedRun) namesOtherPackage(p *tool.Package) bool {
	// A folder may be named relative to a module, which may be any of several.
	relative := f.runner.Unit == tool.ByFolder && strings.HasSuffix(p.Name, "/"+f.Package)
	return f.Owner() != "" && !relative && !f.namesVaguely() && p.Name != "" && !p.Language.Packaging.Anonymous
}

// namesVaguely reports whether what it calls its package may be any.
func (f PlacedRun) namesVaguely() bool {
	return f.runner.Unit == tool.ByFolder && (f.Package == "." || f.Package == f.runner.NoPackage)
}

func (f PlacedRun) mayBeFrom(p *tool.Package) bool {
	return p.Tests != tool.HasNoTests && len(p.TestedBy) == 0 && !f.cannotTest(p.Language)
}

// share returns the counts of a package that the execution reaches. exact is
// false when tests ran but their number is not known.
func (f PlacedRun) share(p *tool.Package) (counts evidence.Counts, exact bool) {
	counts, named := f.packages[p]
	if !named || len(f.packages) == 1 {
		return f.Counts, !f.Uncounted
	}
	return counts, counts.Total() > 0
}

// PlaceOf returns the folder in the repository that the execution ran in, if that is known.
func PlaceOf(e *evidence.Execution) (string, bool) {
	dir := evidence.RepoPath(e.Dir)
	return dir, dir != "" && !evidence.IsAbs(dir)
}
