package rules

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// excuseAllowedFailures sets aside the evidence of each job that was allowed
// to fail, where another job passed the same tests or the job has none.
func (c *Case) excuseAllowedFailures() {
	c.excused = map[evidence.JobRef][]string{}
	for _, run := range c.Evidence.Runs {
		for _, job := range run.Jobs {
			if !allowedToFail(run, job) || c.requiresJob(job) || !c.coveredElsewhere(run, job) {
				continue
			}
			var failed []string
			for _, execution := range c.executionsOf(job.Ref) {
				failed = append(failed, failedTestLabels(execution)...)
			}
			c.excused[job.Ref] = failed
		}
	}
	if len(c.excused) == 0 {
		return
	}
	c.Evidence = c.Evidence.Without(func(origin evidence.Origin) bool {
		_, excused := c.excused[origin.Job]
		return excused
	})
}

// allowedToFail reports whether the job failed without failing its run.
func allowedToFail(run evidence.Run, job evidence.Job) bool {
	return job.State.Bad() && run.State == evidence.StateSucceeded
}

func (c *Case) executionsOf(job evidence.JobRef) []evidence.Execution {
	return list.Filter(c.Evidence.Executions, func(e evidence.Execution) bool { return e.Origin.Job == job })
}

func (c *Case) coveredElsewhere(run evidence.Run, job evidence.Job) bool {
	failing := list.Filter(c.executionsOf(job.Ref), func(e evidence.Execution) bool { return !e.Clean() })
	if len(failing) == 0 {
		return c.plainlyRunsNoTests(job) || c.hasPassingLeg(run, job)
	}
	return !slices.ContainsFunc(failing, func(failed evidence.Execution) bool {
		return !slices.ContainsFunc(c.Evidence.Executions, func(other evidence.Execution) bool {
			_, otherJob, _ := c.Evidence.JobAt(other.Origin)
			return otherJob.State == evidence.StateSucceeded && other.Clean() && c.passedSameTests(other, failed)
		})
	})
}

func (c *Case) passedSameTests(passing, failing evidence.Execution) bool {
	if passing.Runner != failing.Runner || passing.Owner() != failing.Owner() || !passing.Ran() {
		return false
	}
	if passesFailures(passing, failing) {
		return true
	}
	// Without names to compare, the same unfiltered command stands for the same tests.
	named := len(failedTestLabels(failing)) > 0 && (passing.AllTests || passing.AllFiles)
	passingStep := c.stepAt(passing.Origin).step
	failingStep := c.stepAt(failing.Origin).step
	return !named && !passing.Filtered && passingStep.Script != "" && passingStep.Script == failingStep.Script &&
		passing.Counts.Total() >= failing.Counts.Total() && passing.Counts.Executed() >= failing.Counts.Executed()
}

// hasPassingLeg reports whether another leg of the job's matrix ran the whole
// suite, which makes up for a leg that died before its tests.
func (c *Case) hasPassingLeg(run evidence.Run, job evidence.Job) bool {
	matrix := policy.JobNames(job.Ref.Name)[1]
	return slices.ContainsFunc(run.Jobs, func(leg evidence.Job) bool {
		if leg.State != evidence.StateSucceeded || policy.JobNames(leg.Ref.Name)[1] != matrix {
			return false
		}
		return slices.ContainsFunc(c.executionsOf(leg.Ref), func(e evidence.Execution) bool {
			step := c.stepAt(e.Origin).step
			narrowed := slices.ContainsFunc(c.script(step).Tests(), purpose.Command.Filtered)
			return e.Ran() && e.Clean() && !e.Filtered && !narrowed
		})
	})
}

// plainlyRunsNoTests reports whether a job's log and step names show a lint or
// a build, with nothing left unrun that could have been tests.
func (c *Case) plainlyRunsNoTests(job evidence.Job) bool {
	steps := list.Filter(c.Evidence.Steps, func(step evidence.Step) bool { return step.Origin.Job == job.Ref })
	if len(steps) == 0 || catalog.NamesTests(job.Ref.Name) ||
		slices.ContainsFunc(job.Steps, func(step evidence.JobStep) bool { return catalog.NamesTests(step.Name) }) {
		return false
	}
	return !purpose.Steps(list.Map(steps, purpose.Logged)).Has(purpose.UnknownScript, purpose.Tests)
}
