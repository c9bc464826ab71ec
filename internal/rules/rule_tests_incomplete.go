package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

var testsIncomplete = Rule{
	ID:     "tests-incomplete",
	Level:  report.Block,
	When:   "A test runner stopped early, or its numbers do not add up.",
	Harm:   "A runner that is cut off still prints `3 passed` and can exit 0. The tests that it never reached are untested.",
	Remedy: "Remove what ends the run early: an exit call in the tested code, a crash, a timeout, or a bail-out after a failure.",
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, e := range c.Evidence.Executions {
			details := faultDetails(e.Faults, evidence.Incomplete)
			if len(details) == 0 || c.mayYetBeExcused(e.Origin) {
				continue
			}
			findings = append(findings, at(e.Origin, report.Finding{
				Subject: executionTitle(e),
				Message: fmt.Sprintf("%s did not give every test an outcome: %s.", report.Code(executionTitle(e)), strings.Join(details, "; ")),
				Fix:     "Find what cut the run short, then " + c.rerunAdvice(e.Origin) + " to the end.",
			}))
		}
		return findings
	},
}
