package rules

import (
	"fmt"

	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// The file is not called rule_echo_test.go, which Go would take for a test.
var echoTest = Rule{
	ID:    "echo-test",
	Level: report.Warn,
	When: "A new assertion compares an expression with itself, takes its expected value from the code under test, or " +
		"repeats a distinctive literal that the same patch introduced; or a new test asserts nothing.",
	Harm:     "Such a test passes for any patch, right or wrong.",
	Remedy:   "Take the expected value from the specification or the bug report, and see the test fail with `greenproof prove`.",
	OfIntent: true,
	check: func(c *Case) []report.Finding {
		return signFindings(list.Filter(c.Signs, func(sign difflint.Sign) bool { return !sign.Kind.Weakens() }))
	},
}

// signWording is the message and the fix for each kind of sign. The message
// takes the sign's subject and its quote.
var signWording = map[difflint.Kind][2]string{
	difflint.SelfComparison:    {"%s compares an expression with itself: %s.", expectedAdvice},
	difflint.ExpectedFromCode:  {"%s takes its expected value from the code under test: %s.", expectedAdvice},
	difflint.RepeatedLiteral:   {"%s expects a literal that the same patch put into the code: %s.", expectedAdvice},
	difflint.NoAssertion:       {"The new test %s asserts nothing.%.0s", "Assert on the result, so that a wrong one fails."},
	difflint.AssertionsRemoved: {"%s lost assertions, such as %s.", restoreAdvice},
	difflint.TestRemoved:       {"%s was removed with its assertions, while the code that it tested stays.%.0s", restoreAdvice},
	difflint.SkipAdded:         {"%s is now %s.", restoreAdvice},
	difflint.FocusAdded:        {"%s now has %s, which turns its other tests off.", "Remove it."},
	difflint.TestExcluded:      {"The runner's configuration now leaves out %s: %s.", restoreAdvice},
	difflint.FailureIgnored:    {"A failure of %s no longer fails the step: %s.", restoreAdvice},
}

const (
	expectedAdvice = "Write the expected value from the specification, and see the test fail without the change: `greenproof prove -- COMMAND`."
	restoreAdvice  = "Undo it, or say in the description why the check no longer holds."
	// maxQuote keeps a long assertion from filling the comment.
	maxQuote = 120
)

// signFindings makes one finding of each file's signs of one kind, at the first of them.
func signFindings(signs []difflint.Sign) []report.Finding {
	type group struct {
		path string
		kind difflint.Kind
	}
	var findings []report.Finding
	position := map[group]int{}
	for _, sign := range signs {
		if i, seen := position[group{sign.Path, sign.Kind}]; seen {
			findings[i].Items = append(findings[i].Items, fmt.Sprintf("also line %d: %s", sign.Line, sign.Subject))
			continue
		}
		position[group{sign.Path, sign.Kind}] = len(findings)
		wording := signWording[sign.Kind]
		finding := report.Finding{
			Subject: sign.Path, Where: sign.Path, Fix: wording[1],
			Message: fmt.Sprintf(wording[0], report.Code(sign.Subject), report.Code(fmt.Sprintf("%.*s", maxQuote, sign.Quote))),
		}
		if sign.Line > 0 {
			finding.Path, finding.Line, finding.Where = sign.Path, sign.Line, fmt.Sprintf("%s:%d", sign.Path, sign.Line)
		}
		findings = append(findings, finding)
	}
	return findings
}
