package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/report"
)

func noun(n int, singular string) string {
	if n == 1 {
		return singular
	}
	return singular + "s"
}

// findingGroups holds the findings by what a reader must do about them.
type findingGroups struct {
	blocks, waits, accepted, review, notes []report.Finding
}

func groupFindings(r report.Report) findingGroups {
	var groups findingGroups
	for _, finding := range r.Findings {
		switch {
		case finding.Pending:
			groups.waits = append(groups.waits, finding)
		case finding.AcceptedBy != "":
			// Who accepted it, and why, takes the place of the remedy.
			finding.Fix = fmt.Sprintf("Accepted by %s: %s", report.Code(finding.AcceptedBy), report.Code(finding.AcceptedReason))
			groups.accepted = append(groups.accepted, finding)
		case finding.NeedsReview():
			groups.review = append(groups.review, finding)
		case finding.Level == report.Note:
			groups.notes = append(groups.notes, finding)
		default:
			groups.blocks = append(groups.blocks, finding)
		}
	}
	return groups
}

// refusal is the answer to a command that had no effect.
func refusal(r report.Refusal) string {
	return fmt.Sprintf("%s by %s does not hold: %s.", report.Code("/greenproof "+r.Command), report.Code(r.By), r.Reason)
}

// resultName tells apart jobs of one name in different runs.
func resultName(r report.Report, result report.Result) string {
	twin := slices.ContainsFunc(r.Results, func(other report.Result) bool { return other.Name == result.Name && other.Run != result.Run })
	for _, run := range r.Runs {
		if twin && run.ID == result.Run {
			return fmt.Sprintf("%s (%s, %s)", result.Name, baseName(run.Workflow), run.Event)
		}
	}
	return result.Name
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// uncommitted follows the commit's name, so that a pasted report does not pass for one of that commit.
func uncommitted(r report.Report) string {
	if r.Uncommitted {
		return " with uncommitted changes"
	}
	return ""
}
