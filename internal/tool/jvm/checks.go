package jvm

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Others: "require", MessageFirst: true, Declares: "void", BodyAfter: "{", Focus: focusMarks,
	Failures: "Throwable Error AssertionError AssertionFailedError", Suppressors: "runCatching Try assumingThat", Swallows: expectsException,
	TableCalls: "CsvSource ValueSource", Provides: providesRows, Fakes: "thenReturn doReturn",
	UnderTest: lazyre.New(`"(?:org\.)?(?:junit|testng)[."]|"surefire\.|"org\.gradle\.test\.worker"`),
}

var (
	// infixMatcher stands between two values, as in: total shouldBe 3.
	infixMatcher = lazyre.New(`^(?:should|must)(?:[A-Z_]\w*)?$`)
	// checkingCall checks without being called an assertion.
	checkingCall = lazyre.New(`^(?:(?:coV|v)erify(?:No\w+|Order|Sequence|All)?|fail|intercept|andExpect|expect[A-Z]\w*|should[A-Z]\w*|thrown)$`)
)

// assertion reads what the shared rules do not: matchers, mocks and the keyword.
func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	word, opensCall := c[i].Text, words.List("( < { [").Has(c.At(i+1).Text)
	followsValue := i > 0 && c[i-1].EndLine() == c[i].Line && (c[i-1].Kind != testsource.Punct || words.List(") ] }").Has(c[i-1].Text))
	isInfix := followsValue && !words.List("void fun def").Has(c[i-1].Text) && infixMatcher.MatchString(word)
	namesTest := (word == "should" || word == "must") && (c.At(i+1).Kind == testsource.String || c.Is(i+1, "{"))
	isCall := opensCall && !followsValue && (checkingCall.MatchString(word) || word == "assertThat" || word == "assertThrows" || word == "assertFailsWith")
	if isKeyword := word == "assert" && !opensCall && !c.Is(i+1, "."); !isKeyword && !isCall && (!isInfix || namesTest) {
		return testsource.Assertion{}, false
	}
	a := c.Call(i)
	switch {
	case isInfix:
		start := i
		for start > 0 && c[start-1].Line == c[i].Line && !words.List("{ ;").Has(c[start-1].Text) {
			start--
		}
		a.Receiver, a.Quote = c[start:i], c[start:i+len(a.Code)]
	case !isCall:
		a.Code = c[i:c.StatementEnd(i)]
		a.Quote, a.Condition = a.Code, a.Code.Cut(1, a.Code.Find(1, func(j int) bool { return a.Code.Is(j, ":") }))
	default:
		a.Inert = word == "assertThat" && a.Code.After(1) == len(a.Code) && len(a.Code.Arguments(1)) == 1 && c.Is(i+len(a.Code), ";")
	}
	return a, true
}

// expectsException finds @Test(expected = ...), under which a test passes by failing.
func expectsException(test testsource.Code) []testsource.Stretch {
	for i := range test {
		if test.Is(i, "@", "Test", "(") && test.Inside(i+2).Index("expected", "expectedExceptions") >= 0 {
			return []testsource.Stretch{{Over: test, By: test[i:test.After(i+2)]}}
		}
	}
	return nil
}

func providesRows(function testsource.Code) bool {
	header := function.Cut(0, function.Index("{"))
	return header.Index("Arguments", "Parameters", "DataProvider") >= 0 || header.Index("static") >= 0 && header.Index("Stream", "Object") >= 0
}

// focusMarks finds Spock's @IgnoreRest, munit's "name".only and Kotest's "f:name" {.
func focusMarks(c testsource.Code) []testsource.Code {
	var marks []testsource.Code
	for i, token := range c {
		isTitle := token.Kind == testsource.String
		opensTest := c.Is(i+1, "{") || c.Is(i+1, ")", "{")
		switch {
		case c.Is(i, "@", "IgnoreRest"):
			marks = append(marks, c[i:i+2])
		case isTitle && c.Is(i+1, ".", "only", ")"):
			marks = append(marks, c[i:i+3])
		case isTitle && opensTest && strings.HasPrefix(token.Value(), "f:"):
			marks = append(marks, c[i:i+1])
		}
	}
	return marks
}
