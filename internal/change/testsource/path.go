package testsource

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Language is a programming language whose tests can be read.
type Language uint8

// The languages. JavaScript includes TypeScript.
const (
	Unknown Language = iota
	Python
	JavaScript
	Go
	Rust
)

// LanguageOf tells a file's language by its name.
func LanguageOf(file string) Language {
	switch path.Ext(file) {
	case ".py":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return JavaScript
	case ".go":
		return Go
	case ".rs":
		return Rust
	default:
		return Unknown
	}
}

var (
	pythonTestName = lazyre.New(`^(test_.*|.*_test|tests?)$`)
	scriptTestName = lazyre.New(`[._-](test|spec)$|^test$`)
	supportName    = lazyre.New(`(?i)^(_.*|conftest|(test[._-]?)?(helpers?|utils?|setup|teardown|fixtures?|mocks?|support|common)|` +
		`setup[._-]?tests?|global[._-]?(setup|teardown)|(jest|vitest)[._-]setup)$`)

	testFolders    = []string{"test", "tests", "__tests__", "spec", "e2e"}
	supportFolders = []string{"helpers", "support", "utils", "common", "mocks", "__helpers__"}
	// doubleFolders hold test support wherever they lie.
	doubleFolders = []string{"__mocks__", "testutil", "testutils", "test-utils", "test_utils"}
	dataFolders   = []string{
		"testdata", "test-data", "test_data", "fixtures", "fixture", "__fixtures__", "__testfixtures__",
		"test-fixtures", "test_fixtures", "__snapshots__", "node_modules", "vendor", "site-packages",
	}
)

// IsTestFile reports whether a runner would take the file for tests, going by
// its path. A Rust source file with inline tests is not a test file.
func IsTestFile(file string) bool {
	if IsFixture(file) {
		return false
	}
	name := stem(file)
	switch LanguageOf(file) {
	case Python:
		return pythonTestName.MatchString(name)
	case Go:
		return strings.HasSuffix(name, "_test")
	case JavaScript:
		return scriptTestName.MatchString(name) || !strings.HasSuffix(name, ".d") &&
			under(file, []string{"test", "__tests__"}) && !supportName.MatchString(name) && !inSupportFolder(file)
	case Rust:
		dir := path.Dir(file)
		return name != "mod" && path.Base(dir) == "tests" || name == "main" && path.Base(path.Dir(dir)) == "tests"
	default:
		return false
	}
}

// IsSupport reports whether the file serves tests without being a test file:
// a fixture, a snapshot, a helper or a conftest.py.
func IsSupport(file string) bool {
	if IsTestFile(file) {
		return false
	}
	name := strings.ToLower(stem(file))
	return IsFixture(file) || under(file, testFolders) || under(file, doubleFolders) ||
		supportName.MatchString(name) && (strings.Contains(name, "test") || strings.HasPrefix(name, "jest"))
}

// IsFixture reports whether the file lies in a folder of test data or of other
// projects' code. Whatever it looks like, it is no test and no manifest.
func IsFixture(file string) bool { return under(file, dataFolders) }

var testAffix = lazyre.New(`^test[_-]|([._-](integration|int|unit|e2e|db|internal))*([._-](test|spec))?$`)

// NamedAfter reports whether a test file carries a source file's name, as
// todos.integration.test.js and test_todos.py carry that of todos.
func NamedAfter(testFile, source string) bool {
	test, name := stem(testFile), stem(source)
	if slices.Contains([]string{"index", "__init__", "mod"}, name) && !strings.Contains(test, name) {
		name = path.Base(path.Dir(source))
	}
	if !strings.Contains(test, name) {
		return false
	}
	return name == strings.TrimSuffix(strings.TrimPrefix(test, "test_"), "_test") ||
		strings.HasPrefix(test, name+".test") || name == testAffix.ReplaceAllString(test, "")
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func under(file string, folders []string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(folders, folder) {
			return true
		}
	}
	return false
}

// inSupportFolder reports whether a folder of helpers lies below the test folder.
func inSupportFolder(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	first := slices.IndexFunc(folders, func(folder string) bool { return slices.Contains(testFolders, folder) })
	return under(file, doubleFolders) ||
		slices.ContainsFunc(folders[first+1:], func(folder string) bool { return slices.Contains(supportFolders, folder) })
}
