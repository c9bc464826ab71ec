package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

var evidenceUnreadable = Rule{
	ID:    "evidence-unreadable",
	Level: report.Block,
	When: "A log or report that matters is expired, truncated, malformed or over a limit. An artifact that was " +
		"not read is a note while other evidence shows the tests. A coverage report blocks only under `coverage.min`.",
	Harm:       "The part that cannot be read may hold the failure.",
	Remedy:     "Run the job again to get fresh evidence, or keep an artifact that is no test report out of the verdict.",
	PolicyKeys: []string{"artifacts.ignore", "artifacts.read", "coverage.min"},
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		var unread []string
		for _, problem := range c.Evidence.Problems {
			subject := cmp.Or(problem.Origin.File, problem.Origin.Job.Name, "input")
			if problem.Kind == evidence.Unread && problem.Origin.Job.ID != 0 && problem.Origin.File == "" {
				findings = append(findings, at(problem.Origin, report.Finding{
					Level: report.Note, Subject: subject, Fix: "Nothing, if other jobs run the tests.",
					Message: fmt.Sprintf("Job %s does not count: %s.", report.Code(subject), problem.Detail),
				}))
				continue
			}
			// If nothing else shows tests, no-evidence blocks.
			if problem.Kind == evidence.Unread {
				unread = append(unread, subject+": "+problem.Detail)
				continue
			}
			what := report.Code(subject)
			if problem.Origin.File == "" && problem.Origin.Job.Name != "" {
				what = "The log of job " + what
			}
			finding := at(problem.Origin, report.Finding{
				Subject: subject, Message: fmt.Sprintf("%s could not be read: %s.", what, problem.Detail), Fix: unreadableAdvice(problem),
			})
			if problem.Kind == evidence.Unavailable && c.Exempt() || slices.ContainsFunc(c.Evidence.Runs, func(run evidence.Run) bool {
				return run.ID == problem.Origin.Job.Run && !c.Matters(run)
			}) {
				finding.Level = report.Warn
			}
			findings = append(findings, finding)
		}
		if len(unread) > 0 {
			findings = append(findings, report.Finding{
				Level: report.Note, Subject: "artifacts", Items: unread,
				Message: "The verdict does not rest on " + words.Count(len(unread), "artifact") + " that greenproof did not read.",
				Fix:     "If one holds test reports, name it under `artifacts.read` in the policy.",
			})
		}
		return append(findings, unreadCoverage(c)...)
	},
}

func unreadableAdvice(problem evidence.Problem) string {
	run := problem.Origin.Job.Run
	switch {
	case problem.Kind == evidence.OverLimit:
		return "Make it smaller: upload the test reports apart from other files, and print less."
	case run == 0:
		return "Run the tests again and pass the whole file."
	case problem.Kind == evidence.Malformed && problem.Origin.File != "":
		return fmt.Sprintf("Check what writes it, then run `gh run rerun %d`. If it is no test report, name its artifact under `artifacts.ignore` in the policy.", run)
	default:
		return fmt.Sprintf("Make fresh evidence with `gh run rerun %d`, or by pushing a commit.", run)
	}
}
