package catalog

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

var (
	languages    = index(All.Languages, func(l *tool.Language) []string { return l.Extensions.Fields() })
	interpreters = index(All.Languages, func(l *tool.Language) []string { return l.Interpreters.Fields() })

	// Packaged holds the languages whose packages can be found.
	Packaged = list.Filter(All.Languages, func(l *tool.Language) bool { return l.Packaging != nil })
)

// WrittenIn returns a file's language, with or without Packaging, or nil.
func WrittenIn(file string) *tool.Language { return languages()[strings.ToLower(path.Ext(file))] }

// LanguageOf returns a file's language, or tool.Unknown if that has no Packaging.
func LanguageOf(file string) *tool.Language { return packaged(languages()[path.Ext(file)]) }

// LanguageTestedBy returns the language of a runner's tests, or tool.Unknown.
func LanguageTestedBy(runner evidence.Runner) *tool.Language {
	return packaged(Runner(runner).Language)
}

func packaged(language *tool.Language) *tool.Language {
	if language == nil || language.Packaging == nil {
		return tool.Unknown
	}
	return language
}

// IsInterpreter reports whether the program runs the source file that it is given.
func IsInterpreter(program string) bool { return interpreters()[program] != nil }

// IsSource reports whether a file is named like source code.
func IsSource(file string) bool {
	return WrittenIn(file) != nil || All.Files.Sources.Has(path.Ext(file))
}

// IsTestFile reports whether a runner would take the file for tests, going by
// its path. A source file with inline tests is not a test file.
func IsTestFile(file string) bool {
	isTest := LanguageOf(file).IsTest
	return isTest != nil && isTest(file) && !IsFixture(file)
}

var helperName = All.Files.Helpers.Whole()

// IsSupport reports whether the file serves tests without being a test file:
// a fixture, a snapshot or a helper.
func IsSupport(file string) bool {
	name := strings.ToLower(slash.Stem(file))
	isHelper := helperName.MatchString(name) || testsource.NamesHelper(name) && strings.Contains(name, "test")
	return !IsTestFile(file) && (isHelper || IsFixture(file) || testsource.AmongTests(file))
}

var dataFolders = "testdata test-data test_data fixtures fixture __fixtures__ __testfixtures__ test-fixtures test_fixtures __snapshots__ " +
	All.Files.Installed

// IsFixture reports whether the file lies in a folder of test data or of other
// projects' code. Whatever it looks like, it is no test and no manifest.
func IsFixture(file string) bool { return slash.Under(file, dataFolders) }

var testAffix = lazyre.New(`^test[_-]|([._-](integration|int|unit|e2e|db|internal))*([._-](test|spec))?$`)

// classAffix is testAffix for files that are named after their class.
var classAffix = lazyre.New(`^Test([A-Z].*)|(?:Integration|Unit|Functional)?(?:Tests?|TestCase|IT|ITCase|Specs?|Suite)$`)

// NamedAfter reports whether a test file carries a source file's name, as
// todos.integration.test and test_todos carry that of todos, and CartTest that of Cart.
func NamedAfter(testFile, source string) bool {
	test, name := slash.Stem(testFile), slash.Stem(source)
	if name != "" && name == LanguageOf(source).FolderFile && !strings.Contains(test, name) {
		name = path.Base(path.Dir(source))
	}
	if !strings.Contains(test, name) {
		return false
	}
	return name == strings.TrimSuffix(strings.TrimPrefix(test, "test_"), "_test") ||
		strings.HasPrefix(test, name+".test") || name == testAffix.ReplaceAllString(test, "") || name == classAffix.ReplaceAllString(test, "$1")
}

// Parse reads a source file in the language that its path tells. It accepts any
// input, and returns what it could make out.
func Parse(file string, src []byte) testsource.File {
	if parse := LanguageOf(file).Grammar.Parse; parse != nil {
		return parse(file, src)
	}
	return testsource.File{}
}
