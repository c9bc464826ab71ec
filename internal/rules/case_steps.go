package rules

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose"
)

// stepResults is a step and what it printed. A log can hold tens of thousands
// of results, so the rules look them up rather than search.
type stepResults struct {
	step       evidence.Step
	executions []*evidence.Execution
	taskRuns   []*evidence.TaskRun
	// wentWrong is set when they show a failure or an unfinished run.
	wentWrong bool
}

func stepKey(origin evidence.Origin) evidence.Origin {
	return evidence.Origin{Job: origin.Job, File: origin.File, Step: origin.Step}
}

func (c *Case) index() {
	c.steps = map[evidence.Origin]*stepResults{}
	entry := func(origin evidence.Origin) *stepResults {
		key := stepKey(origin)
		if c.steps[key] == nil {
			c.steps[key] = &stepResults{}
		}
		return c.steps[key]
	}
	for _, step := range c.Evidence.Steps {
		entry(step.Origin).step = step
	}
	for i, execution := range c.Evidence.Executions {
		results := entry(execution.Origin)
		results.executions = append(results.executions, &c.Evidence.Executions[i])
		results.wentWrong = results.wentWrong || !execution.Clean()
	}
	for i, run := range c.Evidence.TaskRuns {
		results := entry(run.Origin)
		results.taskRuns = append(results.taskRuns, &c.Evidence.TaskRuns[i])
		results.wentWrong = results.wentWrong || !run.Complete()
	}
}

// stepAt returns the step that printed origin. Its step is zero in a plain log.
func (c *Case) stepAt(origin evidence.Origin) stepResults {
	if results := c.steps[stepKey(origin)]; results != nil {
		return *results
	}
	return stepResults{}
}

// printed reports whether the step shows any result.
func (s stepResults) printed() bool { return len(s.executions)+len(s.taskRuns) > 0 }

// script returns a step's commands.
func (c *Case) script(step evidence.Step) purpose.Script {
	key := [2]string{step.Script, step.Shell}
	script, ok := c.scripts[key]
	if !ok {
		script = purpose.Parse(step.Script, step.Shell)
		c.scripts[key] = script
	}
	return script
}

// executionsIn returns the executions of the step at origin.
func (c *Case) executionsIn(origin evidence.Origin) []evidence.Execution {
	return values(c.stepAt(origin).executions)
}

func (c *Case) taskRunsIn(origin evidence.Origin) []evidence.TaskRun {
	return values(c.stepAt(origin).taskRuns)
}

func values[T any](pointers []*T) []T {
	items := make([]T, len(pointers))
	for i, pointer := range pointers {
		items[i] = *pointer
	}
	return items
}
