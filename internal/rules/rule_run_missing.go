package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

var runMissing = Rule{
	ID:    "run-missing",
	Level: report.Block,
	When: "A workflow, job or step that the policy requires is absent or was skipped. Or a test workflow's triggers " +
		"say that it starts for the commit, and it has no run when a wait ends.",
	Harm:          "GitHub counts a skipped job as passed, and a workflow that never starts leaves nothing to fail.",
	Remedy:        "Check the workflow's triggers, path filters and `if` conditions, or correct the name in the policy.",
	PolicyKeys:    []string{"workflows.require", "workflows.ignore", "jobs.require", "steps.require", "exempt"},
	needsWholeRun: true,
	ofIntentIf: func(c *Case, finding report.Finding) bool {
		return slices.ContainsFunc(c.AbsentWith(analysis.LeftOutByPaths), func(w analysis.AbsentWorkflow) bool {
			return strings.HasSuffix(finding.Message, sayAbsent(w))
		})
	},
	check: func(c *Case) []report.Finding {
		if c.Subject != analysis.Commit || c.Exempt() {
			return nil
		}
		var workflows, jobs, steps []candidate
		for _, run := range c.Evidence.Runs {
			workflows = append(workflows, candidate{policy.WorkflowNames(run.Workflow, run.Name), run.State, run.URL})
			for _, job := range run.Jobs {
				jobs = append(jobs, candidate{policy.JobNames(job.Ref.Name), job.State, job.URL})
				for _, step := range job.Steps {
					steps = append(steps, candidate{[]string{step.Name}, step.State, job.URL})
				}
			}
		}
		findings := missing("workflow", c.Policy.Workflows.Require, workflows)
		findings = append(explainAbsence(c, findings), overdue(c)...)
		findings = append(findings, missing("job", c.Policy.Jobs.Require, jobs)...)
		return append(findings, missing("step", c.Policy.Steps.Require, steps)...)
	},
}

// recheckAdvice ends a remedy that starts no event.
const recheckAdvice = "comment `/greenproof recheck`."

// overdue reports the workflows that should have started, unless the policy's own demand already does.
func overdue(c *Case) []report.Finding {
	var findings []report.Finding
	for _, w := range c.AbsentWith(analysis.Due) {
		if c.Policy.Workflows.Require.Matches(policy.WorkflowNames(w.Path, w.Name)...) {
			continue
		}
		finding := report.Finding{
			Subject: path.Base(w.Path), Message: sayAbsent(w),
			Fix: "Push a commit, or close and reopen the pull request, to start it. If it has started since, " + recheckAdvice,
		}
		if w.Cause != "" {
			finding.Fix = "Remove that cause, and push a commit."
		}
		findings = append(findings, unlessNothingToTest(c, finding))
	}
	return findings
}

// explainAbsence adds what is known of why a required workflow did not start.
func explainAbsence(c *Case, required []report.Finding) []report.Finding {
	for i, finding := range required {
		for _, w := range c.Absent {
			if w.Cause != "" && policy.NameGlob(finding.Subject).Matches(policy.WorkflowNames(w.Path, w.Name)...) {
				required[i].Message += " " + sayAbsent(w)
			}
		}
	}
	return required
}

func sayAbsent(w analysis.AbsentWorkflow) string {
	file := report.Code(path.Base(w.Path))
	if w.Cause == "" {
		return fmt.Sprintf("The triggers of %s say that it starts for this commit, but GitHub lists no run of it.", file)
	}
	return fmt.Sprintf("%s did not test this commit: %s.", file, w.Cause)
}

// onlyPathsKeptTestsOut reports whether a path filter is the whole reason that no test ran.
func onlyPathsKeptTestsOut(c *Case, _ report.Finding) bool {
	noneStarted := !c.TestsRan() && len(c.SilentTestSteps()) == 0 && len(c.AbsentWith(analysis.Due)) == 0
	return noneStarted && len(c.AbsentWith(analysis.LeftOutByPaths)) > 0
}

// absenceCauses says why test workflows did not start, in sentences, or returns "".
func absenceCauses(c *Case) string {
	const most = 3
	explained := list.Filter(c.Absent, func(w analysis.AbsentWorkflow) bool { return w.Cause != "" || w.Outlook == analysis.Due })
	return strings.Join(list.Map(explained[:min(len(explained), most)], sayAbsent), " ")
}

// candidate is a workflow, job or step that may meet a requirement.
type candidate struct {
	names []string
	state evidence.State
	url   string
}

func missing(kind string, required policy.NameGlobs, candidates []candidate) []report.Finding {
	var findings []report.Finding
	for _, glob := range required {
		// What ran once, for either event, is not missing.
		ran := map[string]bool{}
		matches := list.Filter(candidates, func(c candidate) bool { return glob.Matches(c.names...) })
		for _, match := range matches {
			ran[match.names[0]] = ran[match.names[0]] || match.state != evidence.StateSkipped
		}
		finding := report.Finding{
			Subject: string(glob),
			Message: fmt.Sprintf("The policy requires the %s %s, but none ran for this commit.", kind, report.Code(string(glob))),
			Fix:     fmt.Sprintf("Check its triggers and conditions, or correct `%ss.require` on the base branch.", kind),
		}
		skipped := list.Filter(matches, func(c candidate) bool { return !ran[c.names[0]] })
		if len(skipped) > 0 {
			finding.URL = skipped[0].url
			finding.Message = fmt.Sprintf("The policy requires the %s %s, but it was skipped.", kind, report.Code(skipped[0].names[0]))
		}
		if len(matches) == 0 || len(skipped) > 0 {
			findings = append(findings, finding)
		}
	}
	return findings
}
