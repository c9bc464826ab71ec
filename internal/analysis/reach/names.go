package reach

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// testFinder finds the test in a source file that a runner's name stands for.
type testFinder struct {
	path   string
	tests  []testsource.Test
	byName map[string][]int
	// inside holds the tests under each suite or parent test, by its full name.
	inside map[string][]int
	// patterns are the tests whose titles have placeholders or parameters, or that runners call otherwise.
	patterns []int
}

func newTestFinder(file string, tests []testsource.Test) testFinder {
	finder := testFinder{path: file, tests: tests, byName: map[string][]int{}, inside: map[string][]int{}}
	for i, test := range tests {
		finder.byName[test.Name] = append(finder.byName[test.Name], i)
		if len(test.Suites) > 0 {
			// Some reporters join the suites and the title with spaces.
			joined := strings.Join(test.Suites, " ") + " " + test.Name
			finder.byName[joined] = append(finder.byName[joined], i)
		}
		for depth := range test.Suites {
			outer := strings.Join(test.Suites[:depth+1], " > ")
			finder.inside[outer] = append(finder.inside[outer], i)
		}
		if test.Parametrized || len(test.Titles) > 0 {
			finder.patterns = append(finder.patterns, i)
		}
	}
	return finder
}

// find returns the index of the test that fits best, or -1.
func (f testFinder) find(test evidence.Test) int {
	outer, name := splitTestName(catalog.LanguageOf(f.path), test)
	candidates := f.byName[name]
	if len(candidates) == 0 {
		candidates = list.Filter(f.patterns, func(i int) bool { return f.tests[i].Matches(name) })
	}
	best := -1
	for _, i := range candidates {
		if f.fitsSuites(f.tests[i], outer, name) && (best < 0 || len(f.tests[i].Suites) > len(f.tests[best].Suites)) {
			best = i
		}
	}
	return best
}

// findAll returns the test that fits best and then its subtests. A runner may report a
// skipped suite as one test, which stands for those inside it.
func (f testFinder) findAll(test evidence.Test) []int {
	var found []int
	outer := test.FullName()
	if i := f.find(test); i >= 0 {
		found, outer = []int{i}, f.tests[i].FullName()
	} else if test.Outcome != evidence.Skipped {
		return nil
	}
	return append(found, f.inside[outer]...)
}

// splitTestName returns the test's own name, and whatever the runner put before it.
func splitTestName(language *tool.Language, test evidence.Test) (outer, name string) {
	if language.Naming.Split != nil {
		return language.Naming.Split(test)
	}
	return tool.SplitAt(" > ")(test)
}

func (f testFinder) fitsSuites(test testsource.Test, outer, name string) bool {
	if holds := catalog.LanguageOf(f.path).Naming.Holds; holds != nil {
		return holds(outer, f.path, test.Suites)
	}
	return outer == "" || !slices.ContainsFunc(test.Suites, func(suite string) bool {
		return !strings.ContainsAny(suite, "%$") && !strings.Contains(outer+" "+name, suite)
	})
}

// DeclaresClass reports whether any of a file's tests lies in a class that a runner listed.
func DeclaresClass(tests []testsource.Test, listed string) bool {
	name := listed[strings.LastIndexAny(listed, `./\`)+1:]
	return slices.ContainsFunc(tests, func(test testsource.Test) bool { return slices.Contains(test.Suites, name) })
}
