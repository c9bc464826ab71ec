package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/report"
)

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
			told[i].Message += fmt.Sprintf(" The same at %s.", codeList(slices.Compact(places), 3))
		}
	}
	return told
}
