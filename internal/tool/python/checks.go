package python

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertStatement, Testers: "pytest testing", Declares: "def", BodyAfter: "def", Indented: true,
	Redeclares: true, ReplacesClasses: true,
	Digits:   map[string]int{"assertAlmostEqual": 7, "assert_almost_equal": 7, "assert_array_almost_equal": 6},
	Failures: "Exception BaseException AssertionError", Suppressors: "suppress", Unawaited: unawaited,
	TableCalls: "parametrize expand fixture", Fakes: "patch setattr",
	Examples: testsource.ExamplesBy(lazyre.New(`(?m)^[ \t]*>>> ([^#\n]+)(.*\n(?:[ \t]*(?:[^>\s"]|"[^"]).*\n)*)`)),
	UnderTest: lazyre.New(`["']PYTEST_(?:CURRENT_TEST|VERSION)|\b(?:environ(?:\.get)?|getenv)[(\[]["'](?:TESTING|UNDER_TEST|IS_TEST\w*)["']|` +
		`["'](?:_?pytest|unittest|test)["'] (?:not )?in sys\.(?:modules|argv)|` +
		`sys\.modules\.get\(["'](?:pytest|unittest)|_called_from_test|` +
		`(?:sys\.argv|sys\.modules|\.stack\(|_getframe|\.co_name|\.co_filename).*["'](?:_?pytest|unittest["']|test_)|` +
		`["'](?:_?pytest|test_)["'].*(?:sys\.argv|sys\.modules|\.stack\(|_getframe|\.co_name|\.co_filename)`),
}

func assertStatement(c testsource.Code, i int) (testsource.Assertion, bool) {
	statement := c[i:c.StatementEnd(i)]
	if isUncalled := c.Is(i-1, ".") && strings.HasPrefix(c[i].Text, "assert_called") && len(statement) == 1; isUncalled {
		return testsource.Assertion{Code: statement, Quote: statement, Inert: true}, true
	}
	if !c.Is(i, "assert") || len(statement) < 2 {
		return testsource.Assertion{}, false
	}
	condition := statement[1:].Split(",")[0]
	// A tuple is true whatever it holds.
	isTuple := condition.Is(0, "(") && condition.After(0) == len(condition) && len(condition.Arguments(0)) > 1
	return testsource.Assertion{Code: statement, Quote: statement, Condition: condition, Inert: isTuple}, true
}

// unawaited finds a coroutine that a plain TestCase calls and drops, and one that the test itself does.
func unawaited(file, test testsource.Code) []testsource.Stretch {
	declared := test.Index("def")
	if declared == 1 && test.Is(0, "async") && inPlainTestCase(file, test[0]) {
		return []testsource.Stretch{{Over: test, By: test.Cut(0, 3)}}
	}
	var found []testsource.Stretch
	lines := logicalLines(test)
	for i, line := range lines {
		if i == 0 || !line.Is(0, "async", "def") {
			continue
		}
		name := line.At(2).Text
		call := slices.IndexFunc(lines, func(l testsource.Code) bool {
			_, open := l.Dotted(0)
			isScheduled := words.List("ensure_future create_task").Has(l.At(open-1).Text) && l.Is(open+1, name) && !test.Is(0, "async") && l.Span().End == test.Span().End
			return (l.Is(0, name, "(") || isScheduled) && l.After(open) == len(l)
		})
		if uses := list.Filter(test, func(token testsource.Piece) bool { return token.Text == name }); call >= 0 && len(uses) == 2 {
			found = append(found, testsource.Stretch{Over: statements(lines[i:])[0].source(), By: lines[call]})
		}
	}
	return found
}

func inPlainTestCase(file testsource.Code, method testsource.Piece) bool {
	for i, token := range slices.Backward(file) {
		if token.Offset < method.Offset && token.Text == "class" && token.Column < method.Column {
			return extendsPlainTestCase(file, i)
		}
	}
	return false
}

// extendsPlainTestCase follows the class at i through those that the file declares before it.
func extendsPlainTestCase(file testsource.Code, i int) bool {
	for base := range i {
		if file.Is(base, "class") && file.Is(i+2, "(", file[base+1].Text, ")") {
			return extendsPlainTestCase(file, base)
		}
	}
	return file.Is(i+2, "(", "unittest", ".", "TestCase", ")") || file.Is(i+2, "(", "TestCase", ")") && importsPlainTestCase(file)
}

// importsPlainTestCase tells the standard TestCase from a framework's, which may run coroutines.
func importsPlainTestCase(file testsource.Code) bool {
	return slices.ContainsFunc(logicalLines(file), func(line testsource.Code) bool {
		return line.Is(0, "from", "unittest", "import") && testsource.Unwrap(line[3:]).Index("TestCase") >= 0
	})
}
