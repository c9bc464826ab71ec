package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// excusedJobs finds each failed chore, and each job that was allowed to fail where
// another job passed the same tests or the job has none. It names the tests that failed in it.
func (v view) excusedJobs(p policy.Policy) map[evidence.JobRef][]string {
	excused := map[evidence.JobRef][]string{}
	for _, run := range v.Evidence.Runs {
		for _, job := range run.Jobs {
			if job.Chore && job.State.Bad() {
				excused[job.Ref] = nil
			} else if AllowedToFail(run, job) && !p.Jobs.Require.Matches(policy.JobNames(job.Ref.Name)...) && v.coveredElsewhere(run, job) {
				excused[job.Ref] = slices.Concat(list.Map(v.Evidence.ExecutionsOf(job.Ref), failedTestLabels)...)
			}
		}
	}
	return excused
}

func (v view) without(jobs map[evidence.JobRef][]string) view {
	if len(jobs) == 0 {
		return v
	}
	return newView(v.Evidence.Without(func(origin evidence.Origin) bool {
		_, listed := jobs[origin.Job]
		return listed
	}), v.scripts)
}

// AllowedToFail reports whether the job failed without failing its run.
func AllowedToFail(run evidence.Run, job evidence.Job) bool {
	return job.State.Bad() && run.State == evidence.StateSucceeded
}

func (v view) coveredElsewhere(run evidence.Run, job evidence.Job) bool {
	failing := list.Filter(v.Evidence.ExecutionsOf(job.Ref), func(e evidence.Execution) bool { return !e.Clean() })
	if len(failing) == 0 {
		return v.plainlyRunsNoTests(job) || v.hasPassingLeg(run, job)
	}
	return !slices.ContainsFunc(failing, func(failed evidence.Execution) bool {
		return !slices.ContainsFunc(v.Evidence.Executions, func(other evidence.Execution) bool {
			_, otherJob, _ := v.Evidence.JobAt(other.Origin)
			return otherJob.State == evidence.StateSucceeded && other.Clean() && v.passedSameTests(other, failed)
		})
	})
}

func (v view) passedSameTests(passing, failing evidence.Execution) bool {
	if passing.Runner != failing.Runner || passing.Owner() != failing.Owner() || !passing.Ran() {
		return false
	}
	if passesFailures(passing, failing) {
		return true
	}
	// Without names to compare, the same unfiltered command stands for the same tests.
	named := len(failedTestLabels(failing)) > 0 && (passing.AllTests || passing.AllFiles)
	passingStep := v.StepAt(passing.Origin).Step
	failingStep := v.StepAt(failing.Origin).Step
	return !named && !passing.Filtered && passingStep.Script != "" && passingStep.Script == failingStep.Script &&
		passing.Counts.Total() >= failing.Counts.Total() && passing.Counts.Executed() >= failing.Counts.Executed()
}

// hasPassingLeg reports whether another leg of the job's matrix ran the whole
// suite, which makes up for a leg that died before its tests.
func (v view) hasPassingLeg(run evidence.Run, job evidence.Job) bool {
	matrix := policy.JobNames(job.Ref.Name)[1]
	return slices.ContainsFunc(run.Jobs, func(leg evidence.Job) bool {
		if leg.State != evidence.StateSucceeded || policy.JobNames(leg.Ref.Name)[1] != matrix {
			return false
		}
		return slices.ContainsFunc(v.Evidence.ExecutionsOf(leg.Ref), func(e evidence.Execution) bool {
			step := v.StepAt(e.Origin).Step
			filtered := slices.ContainsFunc(v.Script(step).Tests(), purpose.Command.Filtered)
			return e.Ran() && e.Clean() && !e.Filtered && !filtered
		})
	})
}

// plainlyRunsNoTests reports whether a job's log and step names show a lint or
// a build, with nothing left unrun that could have been tests.
func (v view) plainlyRunsNoTests(job evidence.Job) bool {
	steps := list.Filter(v.Evidence.Steps, func(step evidence.Step) bool { return step.Origin.Job == job.Ref })
	if len(steps) == 0 || catalog.NamesTests(job.Ref.Name) ||
		slices.ContainsFunc(job.Steps, func(step evidence.JobStep) bool { return catalog.NamesTests(step.Name) }) {
		return false
	}
	return !purpose.Steps(list.Map(steps, purpose.Logged)).Has(purpose.UnknownScript, purpose.Tests)
}

// MayYetBeExcused reports whether a job that is allowed to fail has failed
// while the jobs that could make up for it are still running.
func MayYetBeExcused(run evidence.Run, job evidence.Job) bool {
	return job.MayFail && !job.Chore && job.State.Bad() && run.State.Pending()
}

// MayYetBeExcused is the function of that name, for the job that origin lies in.
func (rs *Results) MayYetBeExcused(origin evidence.Origin) bool {
	run, job, _ := rs.Evidence.JobAt(origin)
	return MayYetBeExcused(run, job)
}
