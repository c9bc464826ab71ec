package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
)

// testFinder finds the test in a source file that a runner's name stands for.
type testFinder struct {
	path   string
	tests  []testsource.Test
	byName map[string][]int
	// inside holds the tests under each suite or parent test, by its full name.
	inside map[string][]int
	// patterns are the tests whose titles have placeholders or parameters.
	patterns []int
}

func newTestFinder(file string, tests []testsource.Test) testFinder {
	finder := testFinder{path: file, tests: tests, byName: map[string][]int{}, inside: map[string][]int{}}
	for i, test := range tests {
		finder.byName[test.Name] = append(finder.byName[test.Name], i)
		if len(test.Suites) > 0 {
			// jest-junit and mocha join the suites and the title with spaces.
			joined := strings.Join(test.Suites, " ") + " " + test.Name
			finder.byName[joined] = append(finder.byName[joined], i)
		}
		for depth := range test.Suites {
			outer := strings.Join(test.Suites[:depth+1], " > ")
			finder.inside[outer] = append(finder.inside[outer], i)
		}
		if test.Parametrized {
			finder.patterns = append(finder.patterns, i)
		}
	}
	return finder
}

// find returns the index of the test that fits best, or -1.
func (f testFinder) find(test evidence.Test) int {
	outer, name := splitTestName(testsource.LanguageOf(f.path), test)
	candidates := f.byName[name]
	if len(candidates) == 0 {
		candidates = filter(f.patterns, func(i int) bool { return f.tests[i].Matches(name) })
	}
	best := -1
	for _, i := range candidates {
		if f.fitsSuites(f.tests[i], outer, name) && (best < 0 || len(f.tests[i].Suites) > len(f.tests[best].Suites)) {
			best = i
		}
	}
	return best
}

// findAll returns the test that fits best and then its subtests. node reports a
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
func splitTestName(language testsource.Language, test evidence.Test) (outer, name string) {
	full, separator := strings.TrimSpace(test.FullName()), " > "
	switch language {
	case testsource.Go:
		full, separator = strings.ReplaceAll(full, " > ", "/"), "/"
	case testsource.Rust:
		full, separator = strings.ReplaceAll(full, " > ", "::"), "::"
	case testsource.Python:
		name, _, _ = strings.Cut(test.Name, "[")
		return test.Suite, name
	default:
	}
	if i := strings.LastIndex(full, separator); i >= 0 {
		return full[:i], strings.TrimSpace(full[i+len(separator):])
	}
	return "", full
}

func (f testFinder) fitsSuites(test testsource.Test, outer, name string) bool {
	if testsource.LanguageOf(f.path) == testsource.Rust {
		return fitsRustModule(f.path, test.Suites, outer)
	}
	return outer == "" || !slices.ContainsFunc(test.Suites, func(suite string) bool {
		return !strings.ContainsAny(suite, "%$") && !strings.Contains(outer+" "+name, suite)
	})
}

// fitsRustModule tells db::tests::works in src/db.rs from tests::works in src/lib.rs.
func fitsRustModule(file string, suites []string, outer string) bool {
	module := strings.TrimSuffix(path.Base(strings.TrimSuffix(file, "/mod.rs")), ".rs")
	if module == "lib" || module == "main" || testsource.IsTestFile(file) {
		return outer == strings.Join(suites, "::")
	}
	return strings.HasSuffix("::"+outer, "::"+strings.Join(append([]string{module}, suites...), "::"))
}
