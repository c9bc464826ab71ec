package jvm

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Others: "require", Declares: "void", BodyAfter: "{",
	ExpectsFailure: func(c testsource.Code, i int) bool {
		return c.Is(i, "@", "PendingFeature") || c.Is(i, "@", "ExpectedToFail") || c.Is(i, "pendingUntilFixed")
	},
	Focus: focusMarks,
}

var (
	// infixMatcher stands between two values, as in: total shouldBe 3.
	infixMatcher = lazyre.New(`^(?:should|must)(?:[A-Z_]\w*)?$`)
	// checkingCall checks without being called an assertion.
	checkingCall = lazyre.New(`^(?:(?:coV|v)erify(?:No\w+|Order|Sequence|All)?|fail|intercept|andExpect|expect[A-Z]\w*|should[A-Z]\w*|thrown)$`)
)

// assertion reads what the shared rules do not: matchers, mocks, the keyword and AssertJ's equality.
func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	word, opensCall := c[i].Text, words.List("( < { [").Has(c.At(i+1).Text)
	followsValue := i > 0 && c[i-1].EndLine() == c[i].Line && (c[i-1].Kind != testsource.Punct || words.List(") ] }").Has(c[i-1].Text))
	isInfix := followsValue && !words.List("void fun def").Has(c[i-1].Text) && infixMatcher.MatchString(word)
	namesTest := (word == "should" || word == "must") && (c.At(i+1).Kind == testsource.String || c.Is(i+1, "{"))
	isCall := opensCall && !followsValue && (checkingCall.MatchString(word) || word == "assertThat" || word == "assertThrows" || word == "assertFailsWith")
	if isKeyword := word == "assert" && !opensCall && !c.Is(i+1, "."); !isKeyword && !isCall && (!isInfix || namesTest) {
		return testsource.Assertion{}, false
	}
	statement := c[i:c.StatementEnd(i)]
	a := testsource.Assertion{Code: statement, Quote: statement}
	if isInfix {
		start := i
		for start > 0 && c[start-1].Line == c[i].Line && !words.List("{ ;").Has(c[start-1].Text) {
			start--
		}
		if a.Quote = c[start : i+len(statement)]; words.List("shouldBe shouldEqual mustBe mustEqual").Has(word) && len(statement) > 1 {
			a.Sides = []testsource.Code{c[start:i], statement[1:]}
		}
	}
	if end := statement.After(1); word == "assertThat" && statement.Is(end, ".", "isEqualTo", "(") {
		if left, right := statement.Inside(1), statement.Inside(end+2); len(left) > 0 && len(right) > 0 {
			a.Sides = []testsource.Code{left, right}
		}
	}
	return a, true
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
