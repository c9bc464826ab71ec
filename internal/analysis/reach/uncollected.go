package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// IsUnseen reports whether the evidence shows nothing of the file.
func (r *TestFile) IsUnseen() bool { return !r.collected && !r.Exports && !r.ranUnderOtherName() }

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

// IsUnlistedBy reports whether an execution lists the files that it ran, and this is none of them.
func (r *TestFile) IsUnlistedBy(f PlacedRun) bool {
	_, named := f.files[r.Path]
	listsAll := f.listsEveryFile() || f.NoTestFiles || len(r.Tests) > 0 && f.listsExecutedFiles()
	isCollectable := catalog.IsTestFile(r.Path) || catalog.LanguageOf(r.Path).Naming.Classes && len(r.Tests) > 0
	return listsAll && !named && isCollectable && r.IsUnseen()
}

var plainTitle = lazyre.New(`^[\w ,.'-]+$`)

// IsUnnamedBy reports whether an execution names all of its tests, and none
// is even like this one. Only a plain title is sure to be printed as written.
func (r *TestFile) IsUnnamedBy(f PlacedRun, test testsource.Test) bool {
	namesAll := (f.AllTests || !f.Uncounted && f.Counts.Total() == 0) && len(f.PassedSubtests) >= f.Subtests.Passed
	isPrintedAsWritten := plainTitle.MatchString(test.Name) && (!test.Parametrized || len(test.Titles) == 0)
	if !namesAll || !isPrintedAsWritten || r.Exports {
		return false
	}
	// A class may hand its tests down to one in another file.
	printed := f.Tests
	if _, named := f.files[r.Path]; named && (catalog.LanguageOf(r.Path).Naming.Titles || len(test.Suites) == 0) {
		printed = list.Map(slices.Concat(f.tests[r.Path], f.tests[""]), func(ran *evidence.Test) evidence.Test { return *ran })
	}
	own := lettersOf(test.Name)
	isLike := func(name string) bool { return strings.Contains(lettersOf(name), own) || test.Matches(name) }
	return !slices.ContainsFunc(f.PassedSubtests, isLike) &&
		!slices.ContainsFunc(printed, func(ran evidence.Test) bool { return isLike(ran.Name) && !r.isOtherTest(ran, test) })
}

// isOtherTest reports whether a printed name is exactly that of another test of the file.
func (r *TestFile) isOtherTest(ran evidence.Test, test testsource.Test) bool {
	i := r.finder.find(ran)
	return i >= 0 && r.Tests[i].Name != test.Name && !r.Tests[i].Parametrized
}

func lettersOf(name string) string { return strings.Join(words.Of(name), "") }

// Uncounted is how many more tests the file holds than the runs count in it, where they count by file.
func (r *TestFile) Uncounted() int {
	counted := 0
	for _, f := range r.Collectors {
		if counted += f.files[r.Path].Total(); f.files[r.Path].Total() == 0 && !f.listsExecutedFiles() {
			return 0
		}
	}
	names := map[string]bool{}
	for _, test := range r.Tests {
		names[test.FullName()] = true
	}
	if counted == 0 || r.Exports {
		return 0
	}
	return max(0, len(names)-counted)
}

// CountsIn returns what an execution counts in the file or, if it does not count by file, in all.
func (r *TestFile) CountsIn(f PlacedRun) (counts evidence.Counts, ofFile bool) {
	if own := f.files[r.Path]; own.Total() > 0 {
		return own, true
	}
	return f.Counts, false
}

// HasRunBeside reports whether an execution names a file in this folder.
func (f PlacedRun) HasRunBeside(dir string) bool {
	for file := range f.files {
		if path.Dir(file) == dir {
			return true
		}
	}
	return false
}

// IsForAnotherRunner reports whether the file's imports name a runner of which no run was found for its package.
func (r *TestFile) IsForAnotherRunner() bool {
	runner, foreign := runnerByImports(r.Imports)
	return foreign || runner != "" && !slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool { return f.Runner == runner })
}

// IsWrittenFor reports whether the file's imports leave it open that this runner runs it.
func (r *TestFile) IsWrittenFor(runner evidence.Runner) bool {
	own, foreign := runnerByImports(r.Imports)
	return !foreign && (own == "" || own == runner)
}

// DoubtOfAbsence says why tests that each of a file's collectors left out may have run all the same, or "".
func (c *Change) DoubtOfAbsence(r *TestFile) string {
	reachesOwner := r.Owner != nil && slices.ContainsFunc(r.Collectors, func(f PlacedRun) bool { return f.reaches(r.Owner, c.Workspace) != notCollected })
	switch {
	case !r.Read || c.Workspace.Incomplete:
		return "it could not be read"
	case r.IsForAnotherRunner() || !reachesOwner:
		return "no run of its runner was found for its package"
	default:
		return c.UnreadTests(catalog.LanguageOf(r.Path))
	}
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
