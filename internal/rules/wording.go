package rules

import (
	"cmp"
	"fmt"
	"path"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// at points a finding at the evidence for it.
func at(origin evidence.Origin, finding report.Finding) report.Finding {
	finding.Where, finding.URL = origin.String(), origin.URL
	return finding
}

// shortSHA abbreviates a commit for a sentence.
func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }

// codeList writes up to limit names as code: "`a`, `b` and 3 more".
func codeList(names []string, limit int) string {
	var parts []string
	for _, name := range names[:min(limit, len(names))] {
		parts = append(parts, report.Code(name))
	}
	if len(names) > limit {
		parts = append(parts, fmt.Sprintf("%d more", len(names)-limit))
	}
	return joinAnd(parts)
}

func joinAnd(parts []string) string { return words.Join(parts, "and") }

// executionTitle is the shortest name by which a reader finds an execution.
func executionTitle(e evidence.Execution) string {
	return cmp.Or(e.Task, e.Package, string(e.Runner), e.Origin.File, "tests")
}

// runTitle tells the runs of one workflow apart: "ci.yml (push)".
func runTitle(run evidence.Run) string {
	return fmt.Sprintf("%s (%s)", path.Base(run.Workflow), run.Event)
}

// faultDetails joins the details of the faults of one kind.
func faultDetails(faults []evidence.Fault, kind evidence.FaultKind) []string {
	var details []string
	for _, fault := range faults {
		if fault.Kind == kind {
			details = append(details, fault.Detail)
		}
	}
	return details
}

// rerunAdvice says how to run again the tests that printed origin.
func (c *Case) rerunAdvice(origin evidence.Origin) string {
	step := c.stepAt(origin).step
	if tests := c.script(step).Tests(); len(tests) > 0 {
		return "run " + report.Code(tests[0].String())
	}
	return "run the tests"
}
