package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read/taught"
)

// Step is a step and what it printed. A log can hold tens of thousands
// of results, so the rules look them up rather than search.
type Step struct {
	Step       evidence.Step
	executions []*evidence.Execution
	taskRuns   []*evidence.TaskRun
	// WentWrong is set when they show a failure or an unfinished run.
	WentWrong bool
}

func stepKey(origin evidence.Origin) evidence.Origin {
	return evidence.Origin{Job: origin.Job, File: origin.File, Step: origin.Step}
}

// Steps finds each step of some evidence, with its results and its commands.
type Steps struct {
	byOrigin map[evidence.Origin]*Step
	scripts  scriptCache
}

// scriptCache holds each script, with its shell, parsed once.
type scriptCache struct {
	// runners are those that the policy teaches, whose commands run tests.
	runners []policy.Runner
	parsed  map[[2]string]purpose.Script
}

// view is evidence with its steps. A derivation that leaves something out makes a new one.
type view struct {
	Evidence evidence.Set
	*Steps
}

func newView(set evidence.Set, scripts scriptCache) view {
	if scripts.parsed == nil {
		scripts.parsed = map[[2]string]purpose.Script{}
	}
	steps := &Steps{byOrigin: map[evidence.Origin]*Step{}, scripts: scripts}
	entry := func(origin evidence.Origin) *Step {
		key := stepKey(origin)
		if steps.byOrigin[key] == nil {
			steps.byOrigin[key] = &Step{}
		}
		return steps.byOrigin[key]
	}
	for _, step := range set.Steps {
		entry(step.Origin).Step = step
	}
	for i, execution := range set.Executions {
		results := entry(execution.Origin)
		results.executions = append(results.executions, &set.Executions[i])
		results.WentWrong = results.WentWrong || !execution.Clean()
	}
	for i, run := range set.TaskRuns {
		results := entry(run.Origin)
		results.taskRuns = append(results.taskRuns, &set.TaskRuns[i])
		results.WentWrong = results.WentWrong || !run.Complete()
	}
	return view{set, steps}
}

// StepAt returns the step that printed origin. Its step is zero in a plain log.
func (st *Steps) StepAt(origin evidence.Origin) Step {
	if results := st.byOrigin[stepKey(origin)]; results != nil {
		return *results
	}
	return Step{}
}

// printed reports whether the step shows any result. Green tasks that may not be tests are none.
func (s Step) printed() bool {
	return len(s.executions) > 0 || slices.ContainsFunc(s.taskRuns, func(run *evidence.TaskRun) bool {
		foundNothing := run.Total == 0 && len(run.Tasks) == 0
		return !run.Complete() || foundNothing || slices.ContainsFunc(run.Targets, IsTestTarget) || slices.ContainsFunc(run.Tasks, IsTestTask)
	})
}

// Script returns a step's commands.
func (st *Steps) Script(step evidence.Step) purpose.Script {
	key := [2]string{step.Script, step.Shell}
	script, ok := st.scripts.parsed[key]
	if !ok {
		script = taught.Script(st.scripts.runners, purpose.Parse(step.Script, step.Shell))
		st.scripts.parsed[key] = script
	}
	return script
}

// ExecutionsIn returns the executions of the step at origin.
func (st *Steps) ExecutionsIn(origin evidence.Origin) []evidence.Execution {
	return Values(st.StepAt(origin).executions)
}

// TaskRunsIn returns the task runs of the step at origin.
func (st *Steps) TaskRunsIn(origin evidence.Origin) []evidence.TaskRun {
	return Values(st.StepAt(origin).taskRuns)
}

// Values copies what the pointers point to.
func Values[T any](pointers []*T) []T {
	items := make([]T, len(pointers))
	for i, pointer := range pointers {
		items[i] = *pointer
	}
	return items
}
