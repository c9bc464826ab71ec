package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/shell"
)

// Retry is a failure that passed when it was tried again.
type Retry struct {
	Origin evidence.Origin
	// Names are the tests or tasks that failed at first, where they are known.
	Names []string
}

// dropRetriedFailures moves the failures that a later run in the same log
// repaired out of the evidence and into Retries.
func (c *Case) dropRetriedFailures() {
	var repairedSteps []evidence.Origin
	c.dropRetriedTaskRuns(&repairedSteps)
	c.dropRetriedExecutions(&repairedSteps)
	c.index()
	for i, step := range c.Evidence.Steps {
		if !step.Failed || c.stepAt(step.Origin).wentWrong {
			continue
		}
		if slices.ContainsFunc(repairedSteps, step.Origin.SameStep) && c.laterStepSucceeded(step, func(evidence.Step) bool { return true }) ||
			c.laterStepSucceeded(step, func(later evidence.Step) bool {
				return step.Script != "" && later.Script == step.Script && later.Name == step.Name
			}) {
			c.Evidence.Steps[i].Failed = false
		}
	}
}

// laterStepSucceeded reports whether a later step that accept takes ran tests and succeeded.
func (c *Case) laterStepSucceeded(step evidence.Step, accept func(evidence.Step) bool) bool {
	return slices.ContainsFunc(c.Evidence.Steps, func(later evidence.Step) bool {
		return comesAfter(later.Origin, step.Origin) && !later.Failed && accept(later) &&
			c.stepAt(later.Origin).printed()
	})
}

func comesAfter(later, earlier evidence.Origin) bool {
	return later.SameLog(earlier) && later.Line > earlier.Line
}

func (c *Case) dropRetriedTaskRuns(repairedSteps *[]evidence.Origin) {
	all := c.Evidence.TaskRuns
	complete := filter(all, evidence.TaskRun.Complete)
	c.Evidence.TaskRuns = filter(all, func(run evidence.TaskRun) bool {
		if run.Complete() || !slices.ContainsFunc(complete, func(later evidence.TaskRun) bool { return repeatsTasks(later, run) }) {
			return true
		}
		// The retry ran or replayed every task, so this attempt's results would count twice.
		start := 0
		for _, earlier := range all {
			if comesAfter(run.Origin, earlier.Origin) {
				start = max(start, earlier.Origin.Line)
			}
		}
		c.Evidence.Executions = filter(c.Evidence.Executions, func(e evidence.Execution) bool {
			return e.Task == "" || !e.Origin.SameStep(run.Origin) || e.Origin.Line < start || e.Origin.Line > run.Origin.Line
		})
		c.Retries = append(c.Retries, Retry{Origin: run.Origin, Names: taskIDs(run, isFailedTask)})
		*repairedSteps = append(*repairedSteps, run.Origin)
		return false
	})
}

// repeatsTasks reports whether later ran everything that run planned.
func repeatsTasks(later, run evidence.TaskRun) bool {
	if !comesAfter(later.Origin, run.Origin) || !run.Counted || later.Total < run.Total {
		return false
	}
	if len(later.Tasks) == 0 {
		return len(run.Targets) > 0 && slices.Equal(later.Targets, run.Targets) && slices.Equal(later.Scope, run.Scope)
	}
	return len(run.Tasks) > 0 && !slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool {
		return !slices.ContainsFunc(later.Tasks, func(again evidence.Task) bool { return again.ID == task.ID })
	})
}

func (c *Case) dropRetriedExecutions(repairedSteps *[]evidence.Origin) {
	executions := c.Evidence.Executions
	dropped := map[int]bool{}
	clean := map[retryTarget][]int{}
	for i, execution := range executions {
		if execution.Clean() {
			clean[targetOf(execution)] = append(clean[targetOf(execution)], i)
		}
	}
	// Latest first, so that the second of three attempts is settled before the first.
	for i := len(executions) - 1; i >= 0; i-- {
		first := executions[i]
		if !first.Failed() || !first.Forms.Has(evidence.FromLog) {
			continue
		}
		for _, j := range clean[targetOf(first)] {
			later := executions[j]
			if dropped[j] || !comesAfter(later.Origin, first.Origin) || later.Dir != first.Dir && later.Dir != "" && first.Dir != "" {
				continue
			}
			switch {
			case repeatsSuite(later, first) || c.repeatsCommand(later, first):
				dropped[i] = true
				executions[j].Counts.Flaky = min(later.Counts.Passed, max(later.Counts.Flaky, first.Counts.Failed))
			case len(first.Faults) == 0 && repeatsFailures(later, first):
				dropped[j] = true
				executions[i] = asRepaired(first)
				clean[targetOf(first)] = append(clean[targetOf(first)], i)
			default:
				continue
			}
			c.Retries = append(c.Retries, Retry{Origin: first.Origin, Names: failedTestLabels(first)})
			*repairedSteps = append(*repairedSteps, first.Origin)
			break
		}
	}
	c.Evidence.Executions = executions[:0]
	for i, execution := range executions {
		if !dropped[i] {
			c.Evidence.Executions = append(c.Evidence.Executions, execution)
		}
	}
}

// retryTarget is equal for executions of which one can be a retry of the other.
type retryTarget struct {
	job             evidence.JobRef
	runner          evidence.Runner
	file, task, pkg string
}

func targetOf(e evidence.Execution) retryTarget {
	return retryTarget{e.Origin.Job, e.Runner, e.Origin.File, e.Task, e.Package}
}

// repeatsSuite reports whether passing ran all that failing did. Equal counts
// alone do not show that: two different suites can have the same size.
func repeatsSuite(passing, failing evidence.Execution) bool {
	return passing.Ran() && !passing.Replayed && passing.Counts.Total() >= failing.Counts.Total() &&
		passing.Counts.Skipped <= failing.Counts.Skipped && passesFailures(passing, failing)
}

// repeatsCommand reports whether two executions that name too little to
// compare came from one and the same command, and are of the same size.
func (c *Case) repeatsCommand(passing, failing evidence.Execution) bool {
	sameSize := passing.Counts.Total() == failing.Counts.Total() && passing.Counts.Skipped <= failing.Counts.Skipped
	if passing.AllTests || len(passing.Files) > 0 || passing.Filtered || !passing.Ran() || !sameSize && !passing.Uncounted {
		return false
	}
	first, second := c.soleTestCommand(failing.Origin), c.soleTestCommand(passing.Origin)
	return first != "" && first == second
}

// soleTestCommand returns the one test command of the step at origin, however
// often the step calls it. It is "" when the step may run different tests each time.
func (c *Case) soleTestCommand(origin evidence.Origin) string {
	step := c.stepAt(origin).step
	if strings.Contains(strings.ToLower(step.Action), "retry") {
		return fmt.Sprint(step.Action, step.Origin.Step)
	}
	script := c.script(step)
	if slices.ContainsFunc(script.Commands, func(c shell.Command) bool { return c.Args[0] == "cd" }) {
		return ""
	}
	var commands []string
	for _, command := range script.Tests() {
		commands = append(commands, command.String())
	}
	if commands = slices.Compact(commands); len(commands) != 1 || strings.Contains(commands[0], "$") {
		return ""
	}
	return commands[0]
}

// repeatsFailures reports whether passing ran just the tests that failed in failing.
func repeatsFailures(passing, failing evidence.Execution) bool {
	failures := failing.Counts.Failed + failing.Counts.Errors
	if passing.Counts.Passed < failures {
		return false
	}
	return passing.RerunsFailures || passesFailures(passing, failing)
}

// passesFailures reports whether passing names, as passed, each test that
// failed in failing or, where it names no tests, that test's file.
func passesFailures(passing, failing evidence.Execution) bool {
	failed := filter(failing.Tests, func(t evidence.Test) bool { return t.Outcome.Bad() })
	if len(failed) == 0 || !passing.AllTests && len(passing.Files) == 0 {
		return false
	}
	return !slices.ContainsFunc(failed, func(test evidence.Test) bool {
		if passing.AllTests && test.Name != "" {
			key := failing.Key(test)
			return !slices.ContainsFunc(passing.Tests, func(again evidence.Test) bool {
				return again.Outcome == evidence.Passed && passing.Key(again).Same(key)
			})
		}
		return !slices.ContainsFunc(passing.Files, func(file evidence.TestFile) bool {
			before, after := fileCounts(failing, test.File), file.Counts
			if before.Total() == 0 || after.Total() == 0 {
				before, after = failing.Counts, passing.Counts
			}
			return evidence.SameFile(passing.Path(file.Path), failing.Path(test.File)) && after.Executed() >= before.Executed()
		})
	})
}

func fileCounts(e evidence.Execution, path string) evidence.Counts {
	for _, file := range e.Files {
		if file.Path == path {
			return file.Counts
		}
	}
	return evidence.Counts{}
}

// asRepaired returns the execution with its failures as flaky passes.
func asRepaired(e evidence.Execution) evidence.Execution {
	repair := func(counts evidence.Counts) evidence.Counts {
		counts.Flaky += counts.Failed + counts.Errors
		counts.Passed += counts.Failed + counts.Errors
		counts.Failed, counts.Errors = 0, 0
		return counts
	}
	e.Counts, e.Tests, e.Files = repair(e.Counts), slices.Clone(e.Tests), slices.Clone(e.Files)
	for i, test := range e.Tests {
		if test.Outcome.Bad() {
			e.Tests[i].Outcome, e.Tests[i].Flaky = evidence.Passed, true
		}
	}
	for i, file := range e.Files {
		e.Files[i].Counts, e.Files[i].Failed = repair(file.Counts), false
	}
	return e
}

func failedTestLabels(e evidence.Execution) []string {
	var labels []string
	for _, test := range e.Tests {
		if test.Outcome.Bad() {
			labels = append(labels, e.Label(test))
		}
	}
	return labels
}
