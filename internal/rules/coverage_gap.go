package rules

import (
	"cmp"
	"fmt"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/executed"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// CoverageGap says why nothing is known of some files' changed lines, and the one thing to do.
// It speaks of the first file's doubt.
func CoverageGap(c *Case, files []executed.File) *report.CoverageGap {
	if len(files) == 0 {
		return nil
	}
	doubt := files[0].Doubt
	named := report.CodeList(pathsOf(list.Filter(files, func(file executed.File) bool { return file.Doubt == doubt })), 3)
	gap := &report.CoverageGap{Files: pathsOf(files), Fix: coverageAdvice(c, files)}
	switch {
	case doubt == analysis.ShiftedByMerge:
		gap.Reason = fmt.Sprintf("The tests ran on a merge with the base branch, which changed %s too, and the line numbers cannot be mapped.", named)
		gap.Fix = "Merge the base branch into this one, or rebase onto it."
	case doubt == analysis.AmbiguousName:
		gap.Reason = fmt.Sprintf("The coverage has a name that fits %s and another file.", named)
		gap.Fix = "Upload a report that names its files from the repository's root, or by absolute paths."
	case doubt == analysis.LinesNotListed:
		gap.Reason = fmt.Sprintf("The coverage in the log does not list all the lines of %s that did not run.", named)
	case doubt == analysis.DiffNotRead:
		gap.Reason = fmt.Sprintf("The change to %s is too large to read.", named)
		gap.Fix = "Split the change, or list the path under `exempt` in the policy."
	case len(c.Executed.Faults) > 0:
		fault := c.Executed.Faults[0]
		gap.Reason = fmt.Sprintf("The coverage report %s could not be read.", report.Code(cmp.Or(fault.Path, fault.Origin.File)))
		gap.Fix = unreadCoverageAdvice(fault)
	case doubt == analysis.FileLeftOut:
		gap.Reason = fmt.Sprintf("The coverage leaves out %s, as it may do with a file that no test loads.", named)
		gap.Fix = fmt.Sprintf("Have the coverage tool measure %s.", named)
	default:
		gap.Reason = "No coverage was found."
	}
	return gap
}

// coverageAdvice says how to get line coverage, in the first of the files' languages that tells.
func coverageAdvice(c *Case, files []executed.File) string {
	local := c.Subject == analysis.WorkTree
	for _, file := range files {
		if measured := catalog.MeasuredAs(file.Path); measured.Language != nil && local {
			return measured.LocalAdvice
		} else if measured.Language != nil {
			return measured.Advice
		}
	}
	if local {
		return "Have the test command write an lcov or Cobertura report."
	}
	return "Upload an lcov or Cobertura report as an artifact named `coverage`."
}
