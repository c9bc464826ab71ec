package php

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var checks = &testsource.Checks{
	Statement: assertion, Declares: "function", BodyAfter: "{ =>", Focus: focusMarks,
	Failures:   `Throwable Exception \Throwable \Exception AssertionFailedError ExpectationFailedException`,
	TableCalls: "with", Row: row, Provides: providesRows,
	UnderTest: lazyre.New(`runningUnitTests\(|PHPUNIT_(?:COMPOSER_INSTALL|RUNNING)|environment\(["']testing["']\)|class_exists\(.*PHPUnit`),
}

var assertingName = lazyre.New(`^(?:assert|expect|should[A-Z]|throws|(?:fail|addToAssertionCount|DoesNotPerformAssertions)$)`)

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	isCall := (c.Is(i+1, "(") || c.Is(i+1, "]")) && !c.Is(i-1, "function")
	if !isCall || !assertingName.MatchString(c[i].Text) {
		return testsource.Assertion{}, false
	}
	code := c[i:c.Find(i, func(j int) bool { return c.Is(j, ";") })]
	return testsource.Assertion{Code: code, Quote: code, Inert: code.Is(0, "addToAssertionCount"), Whole: code.Is(0, "expect")}, true
}

func focusMarks(c testsource.Code) (marks []testsource.Code) {
	for i := range c {
		if c.Is(i, "}", ")", "->", "only", "(", ")") {
			marks = append(marks, c[i+2:i+6])
		}
	}
	return marks
}

func row(c testsource.Code, i int) testsource.Code {
	switch {
	case c.Is(i, "TestWith", "("):
		return c.Inside(i + 1)
	case c.Is(i, "yield"):
		return c.Cut(i+1, c.StatementEnd(i))
	default:
		return nil
	}
}

var providerName = lazyre.New(`(?i)provide|data|cases`)

func providesRows(function testsource.Code) bool {
	returnsRows := function.Is(function.Index("{")+1, "return", "[", "[")
	return returnsRows || providerName.MatchString(function.At(function.Index("function")+1).Text)
}
