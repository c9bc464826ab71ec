package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

// at points a finding at the evidence for it.
func at(origin evidence.Origin, finding report.Finding) report.Finding {
	finding.Where, finding.URL = origin.String(), origin.URL
	return finding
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
func rerunAdvice(c *Case, origin evidence.Origin) string {
	if r, recorded := c.ReceiptAt(origin); recorded && c.Subject == analysis.WorkTree {
		return "run " + runAgainCommand(c, r)
	}
	step := c.StepAt(origin).Step
	if tests := c.Script(step).Tests(); len(tests) > 0 {
		return "run " + report.Code(tests[0].String())
	}
	return "run the tests"
}

// toldOnce joins findings that differ only in their place, as those of a matrix's legs do.
func toldOnce(findings []report.Finding) []report.Finding {
	var told []report.Finding
	var elsewhere [][]string
	first := map[string]int{}
	for _, finding := range findings {
		key := fmt.Sprintf("%q", append([]string{string(finding.Level), finding.Message}, finding.Items...))
		if i, seen := first[key]; seen {
			elsewhere[i] = append(elsewhere[i], finding.Where)
			continue
		}
		first[key] = len(told)
		told, elsewhere = append(told, finding), append(elsewhere, nil)
	}
	for i, places := range elsewhere {
		if len(places) > 0 {
			told[i].Message += fmt.Sprintf(" The same at %s.", report.CodeList(slices.Compact(places), 3))
		}
	}
	return told
}
