package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
)

// Results is what the evidence comes to, once the policy and the steps' own
// scripts have had their say. The Facts stay as they were given.
type Results struct {
	Facts
	// Evidence is the part of Facts.Evidence that counts. It is without what the
	// policy ignores, and without the failures that were meant, retried or allowed.
	Evidence evidence.Set
	*Steps
	// Pending is set while a run that matters has not ended. Logs may be unread then.
	Pending bool
	// Refused adds the receipts of other commits to those that the Facts refuse.
	Refused []RefusedReceipt
	// Retries are the failures that a later run in the same job repaired.
	Retries []Retry
	// Evasions holds, by its file, each failed receipt whose command later passed only by leaving its tests out.
	Evasions map[string]Evasion
	// Excused holds the jobs that were allowed to fail and hide no gap, each
	// with the tests that failed in it.
	Excused map[evidence.JobRef][]string
	// Skips are the skipped groups that no other execution ran.
	Skips []Skip
}

// Of derives the results from the facts.
func Of(facts Facts) *Results {
	r := &Results{Facts: facts}
	receipts := sortReceipts(facts)
	admitted := newView(InScope(facts.Evidence, facts.Policy).Without(receipts.rejects), scriptCache{runners: facts.Policy.Runners})
	lastTries, retries := admitted.asMeant().lastTries()
	r.Excused = lastTries.excusedJobs(facts.Policy)
	counted := lastTries.without(r.Excused)
	r.Evidence, r.Steps, r.Retries = counted.Evidence, counted.Steps, slices.Concat(retries, receipts.retries)
	r.Refused, r.Evasions = slices.Concat(facts.Refused, receipts.refused), receipts.evasions
	r.Pending, r.Skips = r.waitsForRuns(), untestedSkips(r.Evidence.Executions)
	return r
}

// waitsForRuns reports whether evidence that matters may still come.
func (rs *Results) waitsForRuns() bool {
	if rs.Subject != Commit {
		return false
	}
	mayTest, anyPending := false, false
	for _, run := range rs.Evidence.Runs {
		if rs.Matters(run) && run.State.Pending() {
			return true
		}
		mayTest = mayTest || rs.Matters(run)
		anyPending = anyPending || run.State.Pending()
	}
	switch needsRuns := !rs.Exempt() || rs.NeedsLive(); {
	case rs.WaitEnded || !needsRuns:
		return false
	case len(rs.AbsentWith(Possible, Due)) > 0:
		return true
	case mayTest || rs.TriggersKnown:
		return false
	default:
		// Runs register together, so once all have ended no test run is on its way.
		return anyPending || len(rs.Evidence.Runs) == 0
	}
}

// RunFailed reports whether a run that matters has already failed, whatever its logs will show.
func (rs *Results) RunFailed() bool {
	return slices.ContainsFunc(rs.Evidence.Runs, func(run evidence.Run) bool {
		badJobs := list.Filter(run.Jobs, func(job evidence.Job) bool { return IsBadJob(job) && !job.Chore })
		failed := run.State.Bad() || slices.ContainsFunc(badJobs, func(job evidence.Job) bool { return !MayYetBeExcused(run, job) })
		// A job that was allowed to fail is judged on its log, with the others.
		return failed && run.State != evidence.StateSucceeded && rs.Matters(run)
	})
}

// Matters reports whether the verdict depends on how the run ends.
func (rs *Results) Matters(run evidence.Run) bool {
	return !run.RunsNoTests || rs.Policy.Workflows.Require.Matches(policy.WorkflowNames(run.Workflow, run.Name)...) ||
		slices.ContainsFunc(run.Jobs, rs.RequiresJob)
}

// RequiresJob reports whether the policy requires the job.
func (rs *Results) RequiresJob(job evidence.Job) bool {
	return rs.Policy.Jobs.Require.Matches(policy.JobNames(job.Ref.Name)...)
}

// TestsRan reports whether the evidence shows that any test executed.
func (rs *Results) TestsRan() bool {
	return slices.ContainsFunc(rs.Evidence.Executions, evidence.Execution.Ran) || rs.SilentTestTasks() > 0
}

// SomethingWentWrong reports whether a failure already explains why no test ran.
func (rs *Results) SomethingWentWrong() bool {
	return slices.ContainsFunc(rs.Evidence.Executions, func(e evidence.Execution) bool { return !e.Clean() }) ||
		slices.ContainsFunc(rs.Evidence.TaskRuns, func(r evidence.TaskRun) bool { return !r.Complete() })
}
