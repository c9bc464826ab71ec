package ruby

import (
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var checks = &testsource.Checks{
	Statement: assertion, Declares: "def", BodyAfter: "def do {", Indented: true, Redeclares: true, Focus: focusMarks,
	Failures: "Exception Assertion ExpectationNotMetError", Suppressors: "suppress", Fakes: "allow stub stubs",
	UnderTest: lazyre.New(`\benv\.test\?|defined\?[ (]+(?:::)?(?:RSpec|Minitest)\b|_ENV["']\] ?[!=]= ?["']test["']`),
}

func focusMarks(c testsource.Code) (marks []testsource.Code) {
	for i, piece := range c {
		startsLine := c.At(i-1).Line < piece.Line || c.Is(i-2, "RSpec", ".")
		isCall := startsLine && words.List("fit fspecify fexample fdescribe fcontext").Has(piece.Text) && !c.Is(i+1, "=") && !c.Is(i+1, ".")
		if isCall || c.Is(i, "focus", ":", "true", "do") || c.Is(i-2, ",", ":", "focus", "do") {
			marks = append(marks, c[i:i+1])
		}
	}
	return marks
}

var assertingMethod = lazyre.New(`^(?:assert|refute|must_|wont_|expect$|expects$|is_expected$|should|flunk$)`)

// assertion reads a check, whose arguments need no brackets.
func assertion(c testsource.Code, i int) (testsource.Assertion, bool) {
	if !assertingMethod.MatchString(c[i].Text) || c.Is(i-1, "def") || c.Is(i-1, ":") || c.Is(i, "should") && c.At(i+1).Kind == testsource.String {
		return testsource.Assertion{}, false
	}
	code := c[i:c.Find(i, func(j int) bool {
		return j > i && (c.Is(j, ";") || c[j].Line > c[j-1].EndLine() && !c.Is(j-1, ",") && !c.Is(j-1, ".") && !c.Is(j, "."))
	})]
	if modifier := code.Index("if", "unless", "rescue"); modifier > 0 && code.Index("do") < 0 {
		code = code[:modifier]
	}
	return testsource.Assertion{Code: code, Quote: code}, true
}
