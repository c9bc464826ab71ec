package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var testsFailed = Rule{
	ID:         "tests-failed",
	Level:      report.Block,
	When:       "A test, suite, import or hook failed, whatever the exit code.",
	Harm:       "A pipe, a wrapper script or a runner's own bug can turn a failure into exit code 0.",
	Remedy:     "Fix the failure. A step that is meant to fail can be written as `! command` or ignored in the policy.",
	PolicyKeys: []string{"steps.ignore"},
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, execution := range c.Evidence.Executions {
			if execution.Failed() && !c.MayYetBeExcused(execution.Origin) {
				findings = append(findings, at(execution.Origin, failedTests(c, execution)))
			}
		}
		return toldOnce(findings)
	},
}

// maxNamedFailures bounds a report on a suite that failed wholesale.
const maxNamedFailures = 50

func failedTests(c *Case, e evidence.Execution) report.Finding {
	var parts []string
	if e.Counts.Failed > 0 {
		parts = append(parts, words.Count(e.Counts.Failed, "test")+" failed")
	}
	if e.Counts.Errors > 0 {
		parts = append(parts, words.Count(e.Counts.Errors, "error")+" came from outside a test's body")
	}
	finding := report.Finding{
		Subject: e.Title(),
		Message: fmt.Sprintf("In %s, %s.", report.Code(e.Title()), words.And(slices.Concat(parts, faultDetails(e.Faults, evidence.Failure)))),
		Fix:     "Fix the failure, then " + rerunAdvice(c, e.Origin) + ".",
	}
	for _, test := range e.Tests {
		if !test.Outcome.Bad() || len(finding.Items) == maxNamedFailures {
			continue
		}
		item := e.Label(test)
		if test.Message != "" {
			item += ": " + test.Message
		}
		finding.Items = append(finding.Items, item)
		if file := e.Path(test.File); finding.Path == "" && !evidence.IsAbs(file) {
			finding.Path, finding.Line = file, int(test.Line)
		}
	}
	if evasion, evaded := c.Evasions[e.Origin.File]; evaded {
		return withEvasion(finding, evasion, rerunAdvice(c, e.Origin))
	}
	return finding
}
