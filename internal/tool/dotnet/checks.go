package dotnet

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, BodyAfter: "{ =>", Digits: map[string]int{"Equal": 15},
	Failures: "Exception AssertionException XunitException AssertFailedException", Unawaited: unawaited, Row: row,
	UnderTest: lazyre.New(`(?:Contains|StartsWith)\("(?i:xunit|nunit|testhost|Microsoft\.(?:VisualStudio\.)?TestPlatform)`),
}

var assertingName = lazyre.New(`^(?:(?:Classic|Collection|String|File)?Assert$|Should|Verif|(?:DidNot)?Received|MustHave|MustNotHave|ExpectedException$|Approv|MatchSnapshot)`)

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	isCall := c.Is(i+1, "(") || c.Is(i+1, ".") || c.Is(i+1, "<")
	isDeclared := c.Is(i-1, "void") || c.Is(i-1, "Task") || c.Is(i-1, "class")
	if !isCall || isDeclared || !assertingName.MatchString(c[i].Text) {
		return testsource.Assertion{}, false
	}
	code := c[i:c.Find(i, func(j int) bool { return c.Is(j, ";") })]
	return testsource.Assertion{Code: code, Quote: code, Inert: len(code) == 3 && code.Is(0, "Should", "(", ")")}, true
}

// unawaited finds the checks that return a task, and whose task is dropped. NUnit's ThrowsAsync returns none.
func unawaited(_, test testsource.Code) (found []testsource.Stretch) {
	isXunit := test.Is(0, "[", "Fact") || test.Is(0, "[", "Theory")
	for i, token := range test {
		returnsTask := words.List("ThrowAsync NotThrowAsync ThrowsExceptionAsync").Has(token.Text) || isXunit && words.List("ThrowsAsync ThrowsAnyAsync").Has(token.Text)
		if start := test.ChainStart(i); returnsTask && words.List("{ } ;").Has(test.At(start-1).Text) {
			statement := test[start:test.Find(start, func(j int) bool { return test.Is(j, ";") })]
			if statement.Index("Wait", "Result", "GetAwaiter") < 0 {
				found = append(found, testsource.Stretch{Over: statement, By: statement})
			}
		}
	}
	return found
}

func row(c testsource.Code, i int) testsource.Code {
	switch {
	case c.Is(i+1, "(") && words.List("InlineData TestCase DataRow Arguments").Has(c[i].Text) && words.List("[ ,").Has(c.At(i-1).Text):
		return c.Inside(i + 1)
	case c.Is(i, "yield", "return"):
		return c.Cut(i+2, c.StatementEnd(i))
	default:
		return nil
	}
}
