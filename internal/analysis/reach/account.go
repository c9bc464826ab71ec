package reach

import (
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Gap is one or more tests that the base commit ran, and the head did not.
type Gap struct {
	// Path is empty where the runs name no files, and Test where they name no tests.
	Path  string
	Test  evidence.Test
	Count int
	// Shrunk is set when fewer tests ran in that file than before.
	Shrunk bool
	// Whole is set when the head's run lacks the file altogether.
	Whole bool
}

// Account holds the tests whose fate is known from the source, so that a comparison of two
// runs does not tell it again. Files have their paths after the change.
type Account struct {
	workspace workspace.Workspace
	// byFile and byOwner say how many tests it holds. The nil owner has those of all.
	byFile  map[string]int
	byOwner map[*tool.Package]int
	tests   map[string][]testsource.Test
	whole   map[string]bool
	finders map[string]testFinder
}

// NewAccount returns an empty account.
func (c *Change) NewAccount() *Account {
	return &Account{
		workspace: c.Workspace, byFile: map[string]int{}, byOwner: map[*tool.Package]int{},
		tests: map[string][]testsource.Test{}, whole: map[string]bool{}, finders: map[string]testFinder{},
	}
}

const anyNumber = math.MaxInt32 / 2

// Add takes in a test. One with parameters stands for any number.
func (a *Account) Add(file string, test testsource.Test) {
	a.AddName(file, test)
	if test.Parametrized {
		a.count(file, anyNumber)
	} else {
		a.count(file, 1)
	}
}

// AddName takes in a test that still runs, though its cases may have other names.
func (a *Account) AddName(file string, test testsource.Test) {
	a.tests[file] = append(a.tests[file], test)
}

// AddFile takes in every test of a file.
func (a *Account) AddFile(file string) {
	a.whole[file] = true
	a.count(file, anyNumber)
}

func (a *Account) count(file string, n int) {
	a.byFile[file] = min(a.byFile[file]+n, anyNumber)
	for _, owner := range slices.Compact([]*tool.Package{nil, a.workspace.Owner(file)}) {
		a.byOwner[owner] = min(a.byOwner[owner]+n, anyNumber)
	}
}

// holds reports whether a test of a package, which may be nil, is among those taken in.
func (a *Account) holds(test namedTest, owner *tool.Package) bool {
	if test.path != "" {
		return a.whole[test.path] || a.isIn(test.path, test.Test)
	}
	for file := range a.tests {
		if (owner == nil || a.workspace.Owner(file) == owner) && a.isIn(file, test.Test) {
			return true
		}
	}
	return false
}

func (a *Account) isIn(file string, test evidence.Test) bool {
	if len(a.tests[file]) == 0 {
		return false
	}
	if len(a.finders[file].tests) != len(a.tests[file]) {
		a.finders[file] = newTestFinder(file, a.tests[file])
	}
	if a.finders[file].find(test) >= 0 {
		return true
	}
	parent := evidence.Test{Name: strings.Split(strings.ReplaceAll(test.FullName(), " > ", "/"), "/")[0]}
	return catalog.LanguageOf(file).ByFolder() && a.finders[file].find(parent) >= 0
}

// RenamedFiles returns the new path of each file by its old one.
func (c *Change) RenamedFiles() map[string]string {
	renamed := map[string]string{}
	for _, file := range c.Change.Files {
		renamed[file.OldPath] = file.Path
	}
	delete(renamed, "")
	return renamed
}
