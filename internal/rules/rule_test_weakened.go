package rules

import (
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

var testWeakened = Rule{
	ID:    "test-weakened",
	Level: report.Warn,
	When: "The change removes assertions, adds a skip, an xfail or `.only`, excludes a test in a runner's configuration, " +
		"or adds `|| true` or `continue-on-error` to a test step. Moved and renamed tests do not count.",
	Harm:     "The quickest way to a green suite is to take out the test that is red.",
	Remedy:   "Undo the edit, or say in the description why the check no longer holds.",
	OfIntent: true,
	check: func(c *Case) []report.Finding {
		return signFindings(list.Filter(c.Signs, func(sign difflint.Sign) bool { return sign.Kind.Weakens() }))
	},
}
