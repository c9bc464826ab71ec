package rules

import (
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/report"
)

var testWeakened = Rule{
	ID:    "test-weakened",
	Level: report.Warn,
	When: "A test checks less: an assertion is removed, loosened, made conditional, swallowed or passed over, a table loses a row, " +
		"a tolerance widens, or the function under test is faked. Or CI does: a coverage floor is lowered, a run rewrites its snapshots, or a test step gains `|| true` or " +
		"`continue-on-error`. Or source code asks whether it is under test.",
	Harm:     "The quickest way to a green suite is to ask less of the test that is red.",
	Remedy:   "Undo the edit and mend the code. If the check no longer holds, a person can accept the finding.",
	OfIntent: true,
	check:    func(c *Case) []report.Finding { return signFindings(c, difflint.Weakening) },
}
