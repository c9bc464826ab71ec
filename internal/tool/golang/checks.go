package golang

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, TesterFirst: true, Declares: "func", BodyAfter: "{", Swallows: recovers, Unawaited: unawaited, Forgives: exitsWithZero,
	Examples:  testsource.ExamplesBy(lazyre.New(`(?m)^func (Example\w*)\(\) \{\n(?:(?:[^}\n].*)?\n)*?\s*// ((?:Unordered o|O)utput:.*(?:\n\s*//.*)*)`)),
	UnderTest: lazyre.New(`\btesting\.Testing\(\)|flag\.Lookup\("test\.|os\.Args\b.*"(?:\.test|-test\.)|"testing\.tRunner`),
}

var suiteMethod = lazyre.New(`^(?:Require|Assert|(?:Not|No)?(?:Equal\w*|Nil|True|False|Error\w*|Contains|Len|Empty|Zero|InDelta))$`)

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	ofLibrary := words.List("assert require").Has(c[i].Text) && c.Is(i+1, ".")
	ofSuite := words.List("s suite").Has(c[i].Text) && c.Is(i+1, ".") && suiteMethod.MatchString(c.At(i+2).Text) && c.At(i-1).Line < c[i].Line
	if !ofLibrary && !ofSuite {
		return failingCondition(c, i)
	}
	a := c.Call(i)
	a.Guard = a.Code.Index("NoError", "NoErrorf", "New") >= 0
	// A tester that the runner does not know takes the failure.
	a.Inert = a.Code.Is(4, "new", "(", "testing") || a.Code.Is(4, "&", "testing")
	return a, true
}

// failingCondition reads "if got != want { t.Error… }" as one assertion.
func failingCondition(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !c.Is(i, "if") {
		return testsource.Assertion{}, false
	}
	isTester := func(at int) bool { return testsource.Tester.MatchString(c.At(at).Text) }
	// The body's brace ends its line, which that of a composite literal seldom does.
	endsLine := func(at int) bool { return at+1 == len(c) || c[at+1].Line > c[at].Line }
	open := c.Find(i, func(j int) bool { return c.Is(j, "{") && (endsLine(j) || isTester(j+1)) })
	fails := c.Find(open+1, func(j int) bool {
		return c.Is(j, "if") || isTester(j) && c.Is(j+1, ".") && testsource.TesterMethod.MatchString(c.At(j+2).Text)
	})
	header := c.Cut(i+1, open).Split(";")
	if !isTester(fails) || len(header) == 0 {
		return testsource.Assertion{}, false
	}
	a := testsource.Assertion{Code: c[i : fails+3], Quote: c[i:open], Condition: header[len(header)-1], FailsIf: true, Whole: true}
	a.Inert = c.Cut(open+1, fails).Index("return", "continue", "break") >= 0
	a.Guard = a.Condition.String() == "err != nil"
	if isDiff := len(header) > 1 && header[0].Index("Diff") >= 0; isDiff {
		a.Condition = header[0].From(header[0].Index(":=", "=") + 1)
	}
	return a, true
}

// recovers finds a deferred function that stops a panic and reports nothing.
func recovers(test testsource.Code) (found []testsource.Stretch) {
	for i := range test {
		if !test.Is(i, "defer", "func", "(", ")", "{") {
			continue
		}
		names := list.Map(test.Inside(i+4), func(token testsource.Piece) string { return token.Text })
		if slices.Contains(names, "recover") && !words.List("Error Errorf Fatal Fatalf Fail assert require panic =").HasAny(names) || slices.Equal(names, strings.Fields("_ = recover ( )")) {
			found = append(found, testsource.Stretch{Over: test[i:], By: test[i:test.After(i+4)]})
		}
	}
	return found
}

// unawaited finds a goroutine that the test starts as the last thing that it does.
func unawaited(_, test testsource.Code) []testsource.Stretch {
	body := test.Inside(test.Index("{"))
	at := body.Index("go")
	if at < 0 || !body.Is(at+1, "func") || body.StatementEnd(at) < len(body) || body.Index("defer", "Cleanup") >= 0 {
		return nil
	}
	return []testsource.Stretch{{Over: body[at:], By: body[at:]}}
}

// exitsWithZero finds a TestMain that drops the result of its tests.
func exitsWithZero(file testsource.Code) (found []testsource.Code) {
	for i := range file {
		if !file.Is(i, "func", "TestMain", "(") {
			continue
		}
		body := file.Inside(file.After(i + 2))
		exit := body.Find(0, func(j int) bool { return body.Is(j, "os", ".", "Exit", "(", "0", ")") })
		if exit < len(body) && body.From(body.Index("Run")).Index("if") < 0 {
			found = append(found, body[exit:exit+6])
		}
	}
	return found
}
