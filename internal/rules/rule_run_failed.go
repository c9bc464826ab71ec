package rules

import (
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/report"
)

var runFailed = Rule{
	ID:    "run-failed",
	Level: report.Block,
	When: "A run or job failed, timed out, or was cancelled with nothing replacing it. It only warns for a workflow or job that " +
		"plainly runs no tests and that no test job needs, and for a job that is allowed to fail when another job passed the same tests. " +
		"In a working tree it also names a failed command whose receipt was forgotten, and blocks if that hides failed tests from a claim.",
	Harm:       "A job that dies before its tests leaves no failed test to find.",
	Remedy:     "Fix the job, or run it again if the cause was outside the change.",
	PolicyKeys: []string{"workflows.ignore", "jobs.ignore"},
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, run := range c.Evidence.Runs {
			findings = append(findings, failedJobs(c, run)...)
			if run.State.Bad() && !slices.ContainsFunc(run.Jobs, analysis.IsBadJob) {
				findings = append(findings, unlessIrrelevant(c, run, report.Finding{
					Subject: run.Title(), URL: run.URL, Where: fmt.Sprintf("run %d", run.ID),
					Message: fmt.Sprintf("The run of %s %s.", report.Code(run.Title()), pastTense(run.State)),
					Fix:     fmt.Sprintf("See why with `gh run view %d`, then run it again with `gh run rerun %[1]d`.", run.ID),
				}))
			}
		}
		return slices.Concat(findings, failedStepsWithoutJob(c), setAside(c))
	},
}

// failedJobs tells the cancelled jobs together, since one failure cancels a whole matrix.
func failedJobs(c *Case, run evidence.Run) []report.Finding {
	var findings, cancelled []report.Finding
	for _, job := range run.Jobs {
		_, excused := c.Excused[job.Ref]
		switch {
		case !job.State.Bad() || analysis.MayYetBeExcused(run, job):
		case job.State == evidence.StateCancelled && !excused:
			cancelled = append(cancelled, failedJob(c, run, job))
		default:
			findings = append(findings, failedJob(c, run, job))
		}
	}
	if len(cancelled) < 2 {
		return append(findings, cancelled...)
	}
	var names []string
	for _, finding := range cancelled {
		names = append(names, finding.Subject)
	}
	all := report.Finding{
		Subject: names[0], URL: run.URL, Where: fmt.Sprintf("run %d", run.ID),
		Message: fmt.Sprintf("%s of %s were cancelled: %s.", words.Count(len(names), "job"), report.Code(run.Title()), report.CodeList(names, 5)),
		Fix:     fmt.Sprintf("Run them again with `gh run rerun %d --failed`.", run.ID),
	}
	if len(findings) > 0 {
		all.Fix = fmt.Sprintf("Fix job %s first: one failure cancels the rest of a matrix.", report.Code(findings[0].Subject))
	}
	return append(findings, unlessIrrelevant(c, run, all))
}

func failedJob(c *Case, run evidence.Run, job evidence.Job) report.Finding {
	ended := fmt.Sprintf("Job %s of %s %s", report.Code(job.Ref.Name), report.Code(run.Title()), pastTense(job.State))
	if i := slices.IndexFunc(job.Steps, func(step evidence.JobStep) bool { return step.State.Bad() }); i >= 0 {
		ended += " at step " + report.Code(job.Steps[i].Name)
	}
	finding := report.Finding{
		Subject: job.Ref.Name, URL: job.URL, Where: "job " + job.Ref.Name, Message: ended + ".",
		Fix: fmt.Sprintf("See why with `gh run view %d --log-failed`. If the cause is outside this change, run `gh run rerun %[1]d --failed`.", run.ID),
	}
	if job.Chore && c.Matters(run) {
		finding.Level = report.Warn
		finding.Message += " It runs no tests and no test job needs it, so this does not block."
	} else if failed, ok := c.Excused[job.Ref]; ok && !job.Chore {
		finding.Level, finding.Items = report.Warn, failed[:min(len(failed), maxNamedFailures)]
		finding.Message += " It is allowed to fail, and holds no tests that another job did not pass."
	} else if analysis.AllowedToFail(run, job) && c.Matters(run) {
		finding.Message += " It is allowed to fail, but no other job passed its tests."
	}
	return unlessIrrelevant(c, run, finding)
}

// unlessIrrelevant lowers a finding about a run that the verdict does not rest on.
func unlessIrrelevant(c *Case, run evidence.Run, finding report.Finding) report.Finding {
	if !c.Matters(run) {
		finding.Level = report.Warn
		finding.Message += " The workflow runs no tests, so this does not block."
	}
	return finding
}

// failedStepsWithoutJob covers saved logs and receipts, where no job's
// conclusion is known and a step's exit code is the only word.
func failedStepsWithoutJob(c *Case) []report.Finding {
	var findings []report.Finding
	for _, step := range c.Evidence.Steps {
		_, _, inJob := c.Evidence.JobAt(step.Origin)
		if !step.Failed || inJob || c.Subject == analysis.Commit && !c.IsTestStep(step) {
			continue
		}
		message := report.Code(step.Title()) + " failed."
		if step.ExitCode != 0 {
			message = fmt.Sprintf("%s exited with code %d.", report.Code(step.Title()), step.ExitCode)
		}
		finding := report.Finding{Subject: step.Title(), Message: message, Fix: "Fix the cause and run it again."}
		if r, recorded := c.ReceiptAt(step.Origin); recorded && c.Subject == analysis.WorkTree {
			if r.RanTests && r.TestsFailed && blocks(c, testsFailed) {
				continue
			}
			finding.Fix = "Fix the cause, then " + rerunAdvice(c, step.Origin) + "."
			if !r.RanTests {
				finding.Fix += " If the command was mistyped, run " + forgetCommand(r) + "."
			}
		}
		findings = append(findings, at(step.Origin, finding))
	}
	return findings
}

// setAside tells of the failed commands that a working tree's verdict leaves out.
func setAside(c *Case) []report.Finding {
	var findings []report.Finding
	for _, r := range c.Refused {
		command := shell.Quote(r.Argv)
		finding := report.Finding{
			Level: report.Note, Subject: command, Items: r.Failures[:min(len(r.Failures), maxNamedFailures)],
			Fix: "If the command was meant, repair it and run " + againCommand(c, r) + ".",
		}
		switch {
		case r.Cause == analysis.NotFound:
			finding.Message = report.Code(command) + " names a program, path or option that does not exist. Other tests ran afterwards, so it is left out."
			if slices.ContainsFunc(purpose.FromArgv(r.Argv).Tests(), func(meant purpose.Command) bool { return !runnerRan(c, meant) }) {
				finding.Level = report.Warn
			}
		case r.Cause != analysis.Forgotten:
			continue
		case len(r.Failures) > 0:
			finding.Level, finding.Message = report.Warn, "Tests failed in "+report.Code(command)+" on these very files, and its receipt was forgotten."
			finding.Fix = "Fix the failure and run " + againCommand(c, r) + ", or say that these tests fail."
			if claimsSuccess(c) {
				finding.Level, finding.Message = report.Block, finding.Message+" The text claims success, and does not say so."
			}
		default:
			finding.Message = report.Code(command) + " failed, and its receipt was forgotten."
			if r.Broke {
				finding.Level = report.Warn
			}
		}
		findings = append(findings, at(r.Origin, finding))
	}
	return toldOnce(findings)
}

// runnerRan reports whether the runner that a command starts has run tests.
func runnerRan(c *Case, command purpose.Command) bool {
	return slices.ContainsFunc(c.Evidence.Executions, func(e evidence.Execution) bool { return e.Ran() && e.Runner == command.Runner() })
}

func claimsSuccess(c *Case) bool {
	stance := claims.StanceOf(c.Description)
	return stance == claims.Passes || stance == claims.PassesInPart || stance == claims.Done
}

func pastTense(state evidence.State) string {
	switch state {
	case evidence.StateCancelled:
		return "was cancelled"
	case "":
		return "ended without a conclusion"
	default:
		return string(state)
	}
}
