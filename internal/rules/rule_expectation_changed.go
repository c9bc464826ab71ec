package rules

import (
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/report"
)

var expectationChanged = Rule{
	ID:       "expectation-changed",
	Level:    report.Note,
	When:     "An existing test now expects something else: a value, a row of a table or a snapshot, or the same value of another input. The finding shows before and after.",
	Harm:     "A test that is edited to expect what broken code gives is green again, and guards the fault.",
	Remedy:   reviewAdvice,
	OfIntent: true,
	check:    func(c *Case) []report.Finding { return signFindings(c, difflint.Expectation) },
}
