package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

// unreadCoverage is evidence-unreadable for coverage reports, which cannot hide a failed test.
func unreadCoverage(c *Case) []report.Finding {
	faults := c.Executed.Faults
	if len(faults) == 0 {
		return nil
	}
	first := faults[0]
	name := cmp.Or(first.Path, first.Origin.File)
	finding := report.Finding{
		Level: report.Note, Subject: name,
		Message: fmt.Sprintf("The coverage report %s could not be read: %s.", report.Code(name), first.Fault.Detail),
		Fix:     unreadCoverageAdvice(first),
	}
	for _, other := range faults[1:] {
		finding.Items = append(finding.Items, cmp.Or(other.Path, other.Origin.File)+": "+other.Fault.Detail)
	}
	finding.Items = firstOf(finding.Items)
	// It could only have shown that more lines ran.
	ran, known := c.Executed.Counts()
	known += undecidedLines(c)
	minimum, noChange := c.Policy.Coverage.Min, c.Subject == analysis.Files
	switch {
	case noChange && minimum > 0 || !minimum.MetBy(ran, known):
		finding.Level = report.Block
	case (noChange || ran < known) && slices.ContainsFunc(faults, isBroken):
		finding.Level = report.Warn
	}
	return []report.Finding{at(first.Origin, finding)}
}

func isBroken(unread evidence.Coverage) bool { return unread.Fault.Kind == evidence.Malformed }

func unreadCoverageAdvice(unread evidence.Coverage) string {
	switch unread.Fault.Kind {
	case evidence.Malformed:
		return "Check what writes it, and run the tests again."
	case evidence.Unavailable:
		return fmt.Sprintf("Make a fresh one with `gh run rerun %d`, or by pushing a commit.", unread.Origin.Job.Run)
	default:
		return "Upload the reports apart from their HTML, merged into few artifacts, or name them under `artifacts.read` in the policy."
	}
}
