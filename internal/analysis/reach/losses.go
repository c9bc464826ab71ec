package reach

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// losses are the tests that may rightly be gone: those that left for a reason, and
// edited ones, whose parameters or subtests may differ. Files have their paths after the change.
type losses struct {
	// byFile and byOwner say how many fewer tests the change accounts for. The nil owner has those of all.
	byFile  map[string]int
	byOwner map[*tool.Package]int
	// finders and findersOf know those tests' names.
	finders   map[string]testFinder
	findersOf map[*tool.Package][]testFinder
}

func (c *Change) losses() *losses {
	if c.explained != nil {
		return c.explained
	}
	l := &losses{byFile: map[string]int{}, byOwner: map[*tool.Package]int{}, finders: map[string]testFinder{}, findersOf: map[*tool.Package][]testFinder{}}
	renamed, tests := c.renamedFiles(), map[string][]testsource.Test{}
	for _, departure := range c.Departures {
		if departure.Explained {
			file := cmp.Or(renamed[departure.Path], departure.Path)
			tests[file] = append(tests[file], departure.Test)
			l.count(departure.Test, file, c.Workspace.Owner(departure.Path))
		}
	}
	for file, source := range c.Sources {
		if i := slices.IndexFunc(source.Written, func(test testsource.Test) bool { return test.Parametrized }); i >= 0 {
			l.count(source.Written[i], file, c.Workspace.Owner(file))
		}
		for _, test := range source.Tests {
			if source.Status != "" && (test.Parametrized || catalog.LanguageOf(file).ByFolder() && source.IsWritten(test)) {
				tests[file] = append(tests[file], test)
			}
		}
	}
	for file, own := range tests {
		l.finders[file] = newTestFinder(file, own)
		for _, owner := range slices.Compact([]*tool.Package{nil, c.Workspace.Owner(file)}) {
			l.findersOf[owner] = append(l.findersOf[owner], l.finders[file])
		}
	}
	c.explained = l
	return l
}

// count takes a test with parameters for any number of tests.
func (l *losses) count(test testsource.Test, file string, owner *tool.Package) {
	const unbounded = math.MaxInt32 / 2
	n := 1
	if test.Parametrized {
		n = unbounded
	}
	l.byFile[file] = min(l.byFile[file]+n, unbounded)
	for _, owner := range slices.Compact([]*tool.Package{nil, owner}) {
		l.byOwner[owner] = min(l.byOwner[owner]+n, unbounded)
	}
}

// renamedFiles returns the new path of each file by its old one.
func (c *Change) renamedFiles() map[string]string {
	renamed := map[string]string{}
	for _, file := range c.Change.Files {
		renamed[file.OldPath] = file.Path
	}
	delete(renamed, "")
	return renamed
}

// accountsFor reports whether the change explains why a package, which may be nil, lacks a test of the base.
func (c *Change) accountsFor(test namedTest, owner *tool.Package) bool {
	if test.path == "" {
		return slices.ContainsFunc(c.losses().findersOf[owner], func(finder testFinder) bool { return finder.accountsFor(test) })
	}
	finder, found := c.losses().finders[test.path]
	return found && finder.accountsFor(test)
}

func (f testFinder) accountsFor(test namedTest) bool {
	if catalog.LanguageOf(f.path).ByFolder() {
		test.Suite, test.Name = "", strings.Split(strings.ReplaceAll(test.FullName(), " > ", "/"), "/")[0]
	}
	return f.find(test.Test) >= 0
}
