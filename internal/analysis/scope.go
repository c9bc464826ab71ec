package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// InScope returns the evidence without what the policy ignores.
func InScope(set evidence.Set, p policy.Policy) evidence.Set {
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
	hadBadJob := slices.ContainsFunc(run.Jobs, IsBadJob)
	run.Jobs = list.Filter(run.Jobs, func(job evidence.Job) bool { return !ignores(jobs, policy.JobNames(job.Ref.Name)) })
	if run.State == evidence.StateFailed && hadBadJob && !slices.ContainsFunc(run.Jobs, IsBadJob) {
		run.State = evidence.StateSucceeded
	}
	return run
}

// IsBadJob reports whether the job failed, timed out or was cancelled.
func IsBadJob(job evidence.Job) bool { return job.State.Bad() }

// asMeant takes each step at its script's word. It leaves out the red runs of a step
// that asks for one, and keeps the "ok" of mere benchmarks from passing for tests.
func (v view) asMeant() view {
	wantsRed, benchmarks := map[evidence.Origin]bool{}, map[evidence.Origin]bool{}
	set := v.Evidence
	set.Steps = list.Filter(set.Steps, func(step evidence.Step) bool { return !v.failureIsInLog(step) })
	for _, step := range set.Steps {
		tests := v.Script(step).Tests()
		// Any other failure must have ended the step.
		hidesOthers := slices.ContainsFunc(tests, func(t purpose.Command) bool { return !t.MeantToFail && t.Mask != shell.Unmasked })
		if !step.Failed && !hidesOthers && slices.ContainsFunc(tests, func(t purpose.Command) bool { return t.MeantToFail }) {
			wantsRed[stepKey(step.Origin)] = true
		}
		if list.SomeAndAll(tests, purpose.Command.OnlyBenchmarks) {
			benchmarks[stepKey(step.Origin)] = true
		}
	}
	if len(wantsRed)+len(benchmarks) == 0 && len(set.Steps) == len(v.Evidence.Steps) {
		return v
	}
	set.TaskRuns = list.Filter(set.TaskRuns, func(r evidence.TaskRun) bool { return !wantsRed[stepKey(r.Origin)] || r.Complete() })
	set.Executions = list.Filter(set.Executions, func(e evidence.Execution) bool { return !wantsRed[stepKey(e.Origin)] || !e.Failed() })
	for i := range set.Executions {
		if e := &set.Executions[i]; benchmarks[stepKey(e.Origin)] {
			e.Uncounted, e.Filtered = false, true
		}
	}
	return newView(set, v.scripts)
}
