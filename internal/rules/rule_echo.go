package rules

import (
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/report"
)

// The file is not called rule_echo_test.go, which Go would take for a test.
var echoTest = Rule{
	ID:    "echo-test",
	Level: report.Warn,
	When: "A new test cannot fail: a later one of the same name shadows it, nothing awaits it, or it asserts nothing. " +
		"Or a new assertion compares an expression with itself, takes its expected value from the code under test, or " +
		"repeats a distinctive literal that the same patch introduced.",
	Harm:     "Such a test passes for any patch, right or wrong.",
	Remedy:   "Take the expected value from the specification or the bug report, and see the test fail with `greenproof prove`.",
	OfIntent: true,
	check:    func(c *Case) []report.Finding { return signFindings(c, difflint.Echo) },
}
