package rust

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Others: "expect require should", Declares: "fn", BodyAfter: "{", ChecksByRunning: true,
	Suppressors: "catch_unwind", Swallows: shouldPanic, Row: row,
	UnderTest: lazyre.New(`\bcfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)\]`),
}

var assertingMacro = lazyre.New(`^(?:(?:debug_|prop_)?assert\w*|panic|unreachable)$`)

func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !c.Is(i+1, "!") || !assertingMacro.MatchString(c[i].Text) {
		return testsource.Assertion{}, false
	}
	code := c.Cut(i, c.After(i+2))
	return testsource.Assertion{Code: code, Quote: code, Guard: !strings.Contains(c[i].Text, "assert")}, true
}

// shouldPanic finds the attribute under which a test passes by failing.
func shouldPanic(test testsource.Code) []testsource.Stretch {
	for i := 0; test.Is(i, "#", "["); i = test.After(i + 1) {
		if test.Is(i+2, "should_panic") {
			return []testsource.Stretch{{Over: test, By: test[i:test.After(i+1)]}}
		}
	}
	return nil
}

func row(c testsource.Code, i int) testsource.Code {
	if !c.Is(i, "#", "[") || !words.List("case test_case").Has(c.At(i+2).Text) {
		return nil
	}
	attribute := c.Inside(i + 1)
	if open := attribute.Index("("); open > 0 {
		return attribute.Inside(open)
	}
	return nil
}
