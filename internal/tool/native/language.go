package native

import (
	"cmp"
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
)

const (
	compiled words.List = ".cpp .cc .cxx .c++ .c .cu"
	headers  words.List = ".h .hpp .hh .hxx .cuh .ipp .inl"
	// borrowed folders hold copies of other projects, whose tests are seldom built.
	borrowed words.List = "third_party third-party thirdparty ThirdParty 3rdparty 3rd_party external extern deps _deps subprojects " +
		"vendored contrib googletest gtest"
	// Bazel's and make's files are no manifests, since they build any language.
	manifests  words.List = "CMakeLists.txt meson.build configure.ac"
	bazelRoots words.List = "MODULE.bazel WORKSPACE WORKSPACE.bazel"
)

// Language is C and C++, which share their build tools and their runners.
var Language = &tool.Language{
	Extensions: compiled + " " + headers, TestedFromOthers: true,
	Packaging: &tool.Packaging{
		Manifests:  manifests,
		Companions: `.*\.cmake(\.in)?|CMake(User)?Presets\.json|conanfile\.txt|vcpkg(-configuration)?\.json|meson[._]options(\.txt)?|Makefile\.am`,
		Find:       findProjects, Anonymous: true, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Imports: includes,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Indents: significantLayout, Checks: checks},
	Naming:  tool.Naming{Titles: true, Split: splitName},
	Advice:  tool.Advice{Names: "Register each test with CTest, as `gtest_discover_tests` does, or upload the test program's own JUnit report."},
}

var (
	testName = lazyre.New(`^(?:tests?|tst)[_-]|^Test[A-Z]|[a-z0-9]Tests?$|[._-](?:unit_?)?tests?$|\.t$`)
	// plainName is that of a program which holds all of a small project's tests.
	plainName = lazyre.New(`^(?:unit_?)?tests?$`)
	// supportName is that of a file which only serves the tests, whatever else it says.
	supportName = lazyre.New(`(?i)(?:^|[._-]|test)(?:main|runner|utils?|helpers?|common|support|fixtures?|mocks?|pch)$`)
)

func isTestFile(file string) bool {
	name := slash.Stem(file)
	if !compiled.Has(path.Ext(file)) || slash.Under(file, borrowed) || supportName.MatchString(name) {
		return false
	}
	// CMake's own probes are called test_feature.c too.
	return (testName.MatchString(name) || plainName.MatchString(name)) && !slash.Under(strings.ToLower(file), "cmake")
}

// isAmongTests also holds for tests/parser.cpp, which may as well be a helper.
func isAmongTests(file string) bool {
	inFolder := slash.Under(file, "test tests unittest unittests Test Tests") && !slash.Under(file, borrowed)
	return isTestFile(file) || inFolder && compiled.Has(path.Ext(file))
}

// findProjects returns the outermost builds that hold tests in C or C++. Other code in
// these languages, such as a Python extension, belongs to whichever package is around it.
func findProjects(repo tool.Repository) []*tool.Package {
	var projects []*tool.Package
	byDir, manifestDirs := map[string]*tool.Package{}, repo.ManifestDirs()
	builds := func(dir string) bool {
		hasRoot := slices.ContainsFunc(bazelRoots.Fields(), func(name string) bool { return repo.Has(path.Join(dir, name)) })
		return hasRoot || slices.Contains(manifestDirs, dir)
	}
	for _, file := range repo.Paths() {
		if !compiled.Has(path.Ext(file)) || !isAmongTests(file) {
			continue
		}
		folders := slash.Ancestry(path.Dir(file))
		slices.Reverse(folders)
		i := slices.IndexFunc(folders, builds)
		if i < 0 {
			continue
		}
		if byDir[folders[i]] == nil {
			p := describeProject(repo, folders[i])
			byDir[p.Dir], projects = p, append(projects, p)
		}
	}
	return projects
}

var (
	projectCall  = lazyre.New(`(?im)^\s*project\s*\(\s*["']?([\w.+-]+)`)
	declaresTest = lazyre.New(`(?im)^\s*(?:enable_testing|add_test|test)\s*\(|^\s*include\s*\(\s*CTest\b`)
)

func describeProject(repo tool.Repository, dir string) *tool.Package {
	p := &tool.Package{Dir: dir, Loose: tool.IsExample(dir)}
	p.Manifest = cmp.Or(list.Filter(manifests.Fields(), func(name string) bool { return repo.Has(path.Join(dir, name)) })...)
	data, _ := repo.Manifest(dir, p.Manifest)
	if match := projectCall.FindSubmatch(data); match != nil {
		p.Name = string(match[1])
	}
	if declaresTest.Match(data) {
		p.Tests = tool.HasTests
	}
	return p
}

func testCommand(projects []*tool.Package) []string {
	switch p := projects[0]; p.Manifest {
	case "CMakeLists.txt":
		return []string{"ctest", "--test-dir", path.Join(p.Dir, "build")}
	case "meson.build":
		return []string{"meson", "test", "-C", path.Join(p.Dir, "build")}
	case "configure.ac":
		return []string{"make", "-C", p.Dir, "check"}
	default:
		return []string{"bazel", "test", "//..."}
	}
}

// includes reports whether a test includes the source file, or the header that goes with it.
func includes(_, included, source string, _ *tool.Package) bool {
	return evidence.SameFile(strings.TrimLeft(included, "./"), source) || slash.Stem(included) == slash.Stem(source)
}

// googleName is a GoogleTest name, with the marks of its parameters and types: "Small/Sizes.Fit/0".
var googleName = lazyre.New(`^(?:\w+/)?([A-Za-z_]\w*)(?:/\w+)?\.(\w+)(?:[/<].*)?$`)

// splitName parts a GoogleTest name. Any other is a title, which may hold anything.
func splitName(test evidence.Test) (outer, name string) {
	if match := googleName.FindStringSubmatch(strings.TrimPrefix(test.Suite+"."+test.Name, ".")); match != nil {
		return match[1], match[2]
	}
	return test.Suite, test.Name
}
