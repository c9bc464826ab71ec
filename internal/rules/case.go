package rules

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Case is the facts as the rules see them. Its Evidence is without what the
// policy ignores, and without the failures that were meant, repaired by a
// retry, or allowed.
type Case struct {
	Facts
	// Pending is set while a run that matters has not ended. Logs may be unread then.
	Pending bool
	// Retries are the failures that a later run in the same job repaired.
	Retries []Retry
	// Skips are the skipped groups that no other execution ran.
	Skips []Skip

	// excused holds the jobs that were allowed to fail and hide no gap, each
	// with the tests that failed in it.
	excused map[evidence.JobRef][]string
	// steps indexes Evidence. Whatever changes Evidence calls index afterwards.
	steps map[evidence.Origin]*stepResults
	// scripts holds each step's script, parsed once.
	scripts map[[2]string]purpose.Script
}

// NewCase prepares facts for judging. It does not change them.
func NewCase(facts Facts) *Case {
	c := &Case{Facts: facts, scripts: map[[2]string]purpose.Script{}}
	c.Evidence = inScope(facts.Evidence, facts.Policy)
	for _, settle := range []func(){
		c.dropRejectedReceipts, c.discountBenchmarks, c.dropIntendedFailures, c.dropRetriedFailures, c.excuseAllowedFailures,
	} {
		c.index()
		settle()
	}
	c.index()
	c.Pending = c.waitsForRuns()
	c.Skips = untestedSkips(c.Evidence.Executions)
	return c
}

// waitsForRuns reports whether evidence that matters may still come.
func (c *Case) waitsForRuns() bool {
	if c.Subject != Commit {
		return false
	}
	mayTest, anyPending := false, false
	for _, run := range c.Evidence.Runs {
		if c.matters(run) && run.State.Pending() {
			return true
		}
		mayTest = mayTest || c.matters(run)
		anyPending = anyPending || run.State.Pending()
	}
	// Runs register together, so once all have ended no test run is on its way.
	return !mayTest && !c.WaitEnded && (!c.Exempt() || c.NeedsLive()) && (anyPending || len(c.Evidence.Runs) == 0)
}

// matters reports whether the verdict depends on how the run ends.
func (c *Case) matters(run evidence.Run) bool {
	return !run.RunsNoTests || c.Policy.Workflows.Require.Matches(policy.WorkflowNames(run.Workflow, run.Name)...) ||
		slices.ContainsFunc(run.Jobs, c.requiresJob)
}

func (c *Case) requiresJob(job evidence.Job) bool {
	return c.Policy.Jobs.Require.Matches(policy.JobNames(job.Ref.Name)...)
}

// testsRan reports whether the evidence shows that any test executed.
func (c *Case) testsRan() bool {
	return slices.ContainsFunc(c.Evidence.Executions, evidence.Execution.Ran) || c.silentTestTasks() > 0
}

// silentTestTasks counts the test tasks that succeeded without a runner's
// summary, as when only the output of failed tasks is shown.
func (c *Case) silentTestTasks() int {
	printed := map[string]bool{}
	// Without prefixes the summaries are there, but belong to no task.
	unattributed := map[evidence.Origin]bool{}
	for _, e := range c.Evidence.Executions {
		printed[e.Task] = true
		if e.Task == "" && e.Forms.Has(evidence.FromLog) {
			unattributed[stepKey(e.Origin)] = true
		}
	}
	silent := 0
	for _, run := range c.Evidence.TaskRuns {
		if unattributed[stepKey(run.Origin)] {
			continue
		}
		if len(run.Tasks) == 0 && slices.ContainsFunc(run.Targets, isTestTarget) {
			silent += run.Successful
		}
		for _, task := range run.Tasks {
			if task.State.Successful() && !printed[task.ID] && isTestTask(task) {
				silent++
			}
		}
	}
	return silent
}

// isTestTarget reports whether a task runner was asked for tests, by "test" or by "package#test".
func isTestTarget(target string) bool {
	return catalog.NamesTests(target[strings.LastIndexByte(target, '#')+1:])
}

// isTestTask reports whether a task has a test's name, and more to it than `echo "no tests"`.
func isTestTask(task evidence.Task) bool {
	if !catalog.NamesTests(task.Name()) {
		return false
	}
	return task.Command == "" || !list.All(purpose.Parse(task.Command, "").Commands, purpose.Command.IsChore)
}

// somethingWentWrong reports whether a failure already explains why no test ran.
func (c *Case) somethingWentWrong() bool {
	return slices.ContainsFunc(c.Evidence.Executions, func(e evidence.Execution) bool { return !e.Clean() }) ||
		slices.ContainsFunc(c.Evidence.TaskRuns, func(r evidence.TaskRun) bool { return !r.Complete() })
}
