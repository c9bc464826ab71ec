package rules

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// inScope returns a copy of the evidence without what the policy ignores.
func inScope(set evidence.Set, p policy.Policy) evidence.Set {
	ignoredRuns := map[int64]bool{}
	var runs []evidence.Run
	for _, run := range set.Runs {
		if ignores(p.Workflows, policy.WorkflowNames(run.Workflow, run.Name)) {
			ignoredRuns[run.ID] = true
			continue
		}
		runs = append(runs, withoutIgnoredJobs(run, p.Jobs))
	}
	ignoredSteps := map[evidence.Origin]bool{}
	for _, step := range set.Steps {
		if ignores(p.Steps, stepNames(step)) {
			ignoredSteps[stepKey(step.Origin)] = true
		}
	}
	set = set.Without(func(origin evidence.Origin) bool {
		return ignoredRuns[origin.Job.Run] || ignores(p.Jobs, policy.JobNames(origin.Job.Name)) || ignoredSteps[stepKey(origin)]
	})
	set.Runs = runs
	set.TaskRuns = list.Filter(set.TaskRuns, func(run evidence.TaskRun) bool { return run.Forms != evidence.FromPlan })
	return set
}

// ignores lets a requirement win over a glob that would ignore the same thing.
func ignores(selection policy.Selection, names []string) bool {
	return selection.Ignore.Matches(names...) && !selection.Require.Matches(names...)
}

// stepNames returns what a policy may call a step: its name, or what it ran first.
func stepNames(step evidence.Step) []string {
	unnamed := step
	unnamed.Name = ""
	return []string{step.Name, unnamed.Title()}
}

func withoutIgnoredJobs(run evidence.Run, jobs policy.Selection) evidence.Run {
	hadBadJob := slices.ContainsFunc(run.Jobs, isBadJob)
	run.Jobs = list.Filter(run.Jobs, func(job evidence.Job) bool { return !ignores(jobs, policy.JobNames(job.Ref.Name)) })
	if run.State == evidence.StateFailed && hadBadJob && !slices.ContainsFunc(run.Jobs, isBadJob) {
		run.State = evidence.StateSucceeded
	}
	return run
}

func isBadJob(job evidence.Job) bool { return job.State.Bad() }

// dropIntendedFailures leaves out the red runs of a step that asks for one, as
// `! command` does, provided that any other failure would have ended the step.
func (c *Case) dropIntendedFailures() {
	intended := map[evidence.Origin]bool{}
	for _, step := range c.Evidence.Steps {
		tests := c.script(step).Tests()
		if step.Failed || !slices.ContainsFunc(tests, func(t purpose.Command) bool { return t.MeantToFail }) ||
			slices.ContainsFunc(tests, func(t purpose.Command) bool { return !t.MeantToFail && t.Mask != shell.Unmasked }) {
			continue
		}
		intended[stepKey(step.Origin)] = true
	}
	if len(intended) == 0 {
		return
	}
	c.Evidence.Executions = list.Filter(c.Evidence.Executions, func(e evidence.Execution) bool { return !intended[stepKey(e.Origin)] || !e.Failed() })
	c.Evidence.TaskRuns = list.Filter(c.Evidence.TaskRuns, func(r evidence.TaskRun) bool { return !intended[stepKey(r.Origin)] || r.Complete() })
}

// discountBenchmarks keeps the "ok" of a step that ran only benchmarks from passing for tests.
func (c *Case) discountBenchmarks() {
	for _, step := range c.Evidence.Steps {
		tests := c.script(step).Tests()
		if len(tests) == 0 || slices.ContainsFunc(tests, func(t purpose.Command) bool { return !t.OnlyBenchmarks() }) {
			continue
		}
		for _, execution := range c.stepAt(step.Origin).executions {
			execution.Uncounted, execution.Filtered = false, true
		}
	}
}
