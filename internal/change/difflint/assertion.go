package difflint

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// testFile is one version of a test file.
type testFile struct {
	testsource.File
	language   testsource.Language
	code       tokens
	assertions []assertion
}

// assertion is one check in a test.
type assertion struct {
	code tokens
	// sides holds both values of a check for equality, and is empty otherwise.
	sides []tokens
}

func (a assertion) line() int { return a.code[0].Line }

func parseTests(path string, src []byte) testFile {
	file := testFile{File: testsource.Parse(path, src), language: testsource.LanguageOf(path)}
	file.code = lex(file.language, src)
	for i := 0; i < len(file.code); i++ {
		if a, ok := file.assertionAt(i); ok {
			file.assertions = append(file.assertions, a)
			// A callback that is passed to an assertion may hold more of them.
			if a.code.text(0) == "if" {
				i += len(a.code) - 1
			} else {
				i += a.code.find(0, func(j int) bool { return a.code.text(j+1) == "(" || j == len(a.code)-1 })
			}
		}
	}
	return file
}

func (f testFile) assertionsIn(span testsource.Span) []assertion {
	byLine := func(a assertion, line int) int { return a.line() - line }
	start, _ := slices.BinarySearchFunc(f.assertions, span.Start, byLine)
	end, _ := slices.BinarySearchFunc(f.assertions, span.End+1, byLine)
	return f.assertions[start:max(start, end)]
}

var (
	assertingName = lazyre.New(`^(assert|Assert|expect$|Expect$|require$|raises$|warns$|deprecated_call$|should$)`)
	// testerMethod matches the checks of the object that tape, ava and Go hand to a test.
	testerMethod = lazyre.New(`^(Errorf?|Fatalf?|Fail(Now)?|fail|is|not|ok|notOk|true|false|truthy|falsy|same|match|error|ifError|` +
		`(not)?[tT]hrows(Async)?|doesNotThrow|rejects|resolves|snapshot|(not)?([dD]eep|[sS]trict)*([eE]quals?|Same))$`)
	tester       = lazyre.New(`^(t\d?|tb|st|tt|self|pytest)$`)
	equalityCall = lazyre.New(`^(assert_?(Dict|List|Tuple|Set|array_)?)?([dD]eep|[sS]trict)*[eE]quals?$|^(is|same|EqualValues|toBe|to(Strict)?Equal|eql)$`)
)

func (f testFile) assertionAt(i int) (assertion, bool) {
	ts := f.code
	if ts[i].Kind != testsource.Word {
		return assertion{}, false
	}
	if f.language == testsource.Go && ts.text(i) == "if" {
		return f.goCondition(i)
	}
	if f.language == testsource.Python && ts.text(i) == "assert" {
		return f.pythonAssert(i), true
	}
	isCall := ts.text(i+1) == "(" || ts.text(i+1) == "."
	importsModule := f.language == testsource.JavaScript && ts.text(i) == "require"
	named := assertingName.MatchString(ts.text(i)) && isCall && !importsModule && ts.text(i-1) != "def" && ts.text(i-1) != "func"
	if !named && (!tester.MatchString(ts.text(i)) || ts.text(i+1) != "." || !testerMethod.MatchString(ts.text(i+2))) {
		return assertion{}, false
	}
	code := ts[i:ts.statementEnd(i)]
	return assertion{code: code, sides: f.equalityArguments(code)}, true
}

func (f testFile) pythonAssert(i int) assertion {
	a := assertion{code: f.code[i:f.code.statementEnd(i)]}
	if parts := a.code[1:].split(","); len(parts) > 0 {
		condition := parts[0]
		if condition.key() == "True " {
			a.sides = []tokens{condition, condition}
		} else if sides := condition.split("=="); len(sides) == 2 {
			a.sides = sides
		}
	}
	return a
}

// goCondition reads "if got != want { t.Error… }" as one assertion.
func (f testFile) goCondition(i int) (assertion, bool) {
	ts := f.code
	open := ts.find(i, func(j int) bool {
		// The body's brace ends its line, which that of a composite literal seldom does.
		return ts.text(j) == "{" && (j+1 == len(ts) || ts[j+1].Line > ts[j].Line || tester.MatchString(ts.text(j+1)))
	})
	if !tester.MatchString(ts.text(open+1)) || !testerMethod.MatchString(ts.text(open+3)) {
		return assertion{}, false
	}
	a := assertion{code: ts[i : open+4]}
	header := ts[i+1 : open]
	if j := slices.IndexFunc(header, func(t testsource.Token) bool { return t.Text == "DeepEqual" || t.Text == "Diff" }); j >= 0 {
		a.sides = header.arguments(j + 1)
	} else if parts := header.split(";"); len(parts) > 0 {
		a.sides = parts[len(parts)-1].split("!=")
	}
	if len(a.sides) != 2 {
		a.sides = nil
	}
	return a, true
}

// equalityArguments returns the sides of assertEqual(a, b) or expect(a).toBe(b).
func (f testFile) equalityArguments(code tokens) []tokens {
	var sides []tokens
	if code.text(0) == "expect" {
		sides = code.arguments(1)
		sides = sides[:min(1, len(sides))]
	}
	negated := false
	i := code.find(0, func(i int) bool {
		negated = negated || code.text(i) == "not"
		return equalityCall.MatchString(code.text(i)) && code.text(i+1) == "("
	})
	arguments := code.arguments(i + 1)
	if f.language == testsource.Go && len(arguments) > 2 {
		arguments = arguments[1:]
	}
	if sides = append(sides, arguments...); negated || len(sides) < 2 {
		return nil
	}
	return sides[:2]
}
