package analysis

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// Retry is a failure that passed when it was tried again.
type Retry struct {
	Origin evidence.Origin
	// Names are the tests or tasks that failed at first, where they are known.
	Names []string
}

// lastTries returns the evidence without the failures that a later run in the
// same log repaired, and those failures.
func (v view) lastTries() (view, []Retry) {
	set, ofTasks := v.lastTaskRuns()
	executions, ofTests := v.lastExecutions(set.Executions)
	set.Executions = executions
	retries := slices.Concat(ofTasks, ofTests)
	if len(retries) > 0 {
		v = newView(set, v.scripts)
	}
	if slices.ContainsFunc(set.Steps, func(step evidence.Step) bool { return step.Failed }) {
		set.Steps = v.repairedSteps(retries)
		v = newView(set, v.scripts)
	}
	return v, retries
}

// repairedSteps returns the steps, of which those that a later one made up for have not failed.
func (v view) repairedSteps(retries []Retry) []evidence.Step {
	repaired := map[evidence.Origin]bool{}
	for _, retry := range retries {
		repaired[stepKey(retry.Origin)] = true
	}
	// The last line on which a step began that ran tests and succeeded.
	type sameStep struct {
		log          evidence.Origin
		name, script string
	}
	anyPassed, samePassed := map[evidence.Origin]int{}, map[sameStep]int{}
	for _, step := range v.Evidence.Steps {
		if key := (sameStep{logKey(step.Origin), step.Name, step.Script}); !step.Failed && v.StepAt(step.Origin).printed() {
			anyPassed[key.log], samePassed[key] = max(anyPassed[key.log], step.Origin.Line), max(samePassed[key], step.Origin.Line)
		}
	}
	return list.Map(v.Evidence.Steps, func(step evidence.Step) evidence.Step {
		key := sameStep{logKey(step.Origin), step.Name, step.Script}
		testsPassedLater := repaired[stepKey(step.Origin)] && anyPassed[key.log] > step.Origin.Line
		stepPassedLater := step.Script != "" && !step.Concurrent && samePassed[key] > step.Origin.Line
		if madeUpFor := testsPassedLater || stepPassedLater; madeUpFor && !v.StepAt(step.Origin).WentWrong {
			step.Failed = false
		}
		return step
	})
}

func logKey(origin evidence.Origin) evidence.Origin {
	return evidence.Origin{Job: origin.Job, File: origin.File}
}

// maxRetryDistance is how many passing runs after a failure may be its retry.
const maxRetryDistance = 100

// following returns the first runs after a line, of those of one log in order.
func following(runs []int, line int, lineOf func(run int) int) []int {
	runs = runs[sort.Search(len(runs), func(i int) bool { return lineOf(runs[i]) > line }):]
	return runs[:min(len(runs), maxRetryDistance)]
}

// ComesAfter reports whether both lie in one log, in this order.
func ComesAfter(later, earlier evidence.Origin) bool {
	return later.SameLog(earlier) && later.Line > earlier.Line
}

func (v view) lastExecutions(all []evidence.Execution) (kept []evidence.Execution, retries []Retry) {
	if !slices.ContainsFunc(all, evidence.Execution.Failed) {
		return all, nil
	}
	executions := slices.Clone(all)
	dropped := map[int]bool{}
	clean := map[retryTarget][]int{}
	for i, execution := range executions {
		if execution.Clean() {
			clean[targetOf(execution)] = append(clean[targetOf(execution)], i)
		}
	}
	lineOf := func(i int) int { return executions[i].Origin.Line }
	for _, runs := range clean {
		slices.SortStableFunc(runs, func(a, b int) int { return lineOf(a) - lineOf(b) })
	}
	// repaired holds the failures that became passes, and so can repair earlier ones.
	repaired := map[retryTarget][]int{}
	// Latest first, so that the second of three attempts is settled before the first.
	for i, first := range slices.Backward(executions) {
		if !first.Failed() || !first.Forms.Has(evidence.FromLog) {
			continue
		}
		target := targetOf(first)
		nearest := repaired[target][max(0, len(repaired[target])-maxRetryDistance):]
		for _, j := range slices.Concat(following(clean[target], first.Origin.Line, lineOf), nearest) {
			later := executions[j]
			otherFolder := later.Dir != first.Dir && later.Dir != "" && first.Dir != ""
			switch {
			case dropped[j], otherFolder, !ComesAfter(later.Origin, first.Origin), v.otherEnvironment(later, first), v.ranAtOnce(later, first):
				continue
			case repeatsSuite(later, first) || v.repeatsCommand(later, first):
				dropped[i] = true
				executions[j].Counts.Flaky = min(later.Counts.Passed, max(later.Counts.Flaky, first.Counts.Failed))
			case len(first.Faults) == 0 && repeatsFailures(later, first):
				dropped[j] = true
				executions[i] = asRepaired(first)
				repaired[target] = append(repaired[target], i)
			default:
				continue
			}
			retries = append(retries, Retry{Origin: first.Origin, Names: failedTestLabels(first)})
			break
		}
	}
	kept = executions[:0]
	for i, execution := range executions {
		if !dropped[i] {
			kept = append(kept, execution)
		}
	}
	return kept, retries
}

// otherEnvironment reports whether one call that runs the same tests under
// several interpreters printed both, and may have failed.
func (v view) otherEnvironment(later, first evidence.Execution) bool {
	if later.RerunsFailures || !later.Origin.SameStep(first.Origin) {
		return false
	}
	step := v.StepAt(first.Origin).Step
	tests := v.Script(step).Tests()
	if len(tests) != 1 || !tests[0].Known.Environments {
		return false
	}
	return step.Failed || tests[0].Mask == shell.ByOr || tests[0].Mask == shell.ByPipe
}

// ranAtOnce reports whether two steps printed them side by side, so that neither is a retry.
func (v view) ranAtOnce(a, b evidence.Execution) bool {
	return !a.Origin.SameStep(b.Origin) && v.StepAt(a.Origin).Step.Concurrent && v.StepAt(b.Origin).Step.Concurrent
}

// retryTarget is equal for executions of which one can be a retry of the other.
type retryTarget struct {
	job                      evidence.JobRef
	runner                   evidence.Runner
	file, task, pkg, variant string
}

func targetOf(e evidence.Execution) retryTarget {
	return retryTarget{e.Origin.Job, e.Runner, e.Origin.File, e.Task, e.Package, e.Variant}
}

// repeatsSuite reports whether passing ran all that failing did. Equal counts
// alone do not show that: two different suites can have the same size.
func repeatsSuite(passing, failing evidence.Execution) bool {
	return passing.Ran() && !passing.Replayed && passing.Counts.Total() >= failing.Counts.Total() &&
		passing.Counts.Skipped <= failing.Counts.Skipped && passesFailures(passing, failing)
}

// repeatsCommand reports whether two executions that name too little to
// compare came from one and the same command, and are of the same size.
func (v view) repeatsCommand(passing, failing evidence.Execution) bool {
	sameSize := passing.Counts.Total() == failing.Counts.Total() && passing.Counts.Skipped <= failing.Counts.Skipped
	namesTests, differs := passing.AllTests || len(passing.Files) > 0, !sameSize && !passing.Uncounted
	if namesTests || differs || passing.Filtered || !passing.Ran() {
		return false
	}
	first, second := v.soleTestCommand(failing.Origin), v.soleTestCommand(passing.Origin)
	return first != "" && first == second
}

// soleTestCommand returns the one test command of the step at origin, however
// often the step calls it. It is "" when the step may run different tests each time.
func (v view) soleTestCommand(origin evidence.Origin) string {
	step := v.StepAt(origin).Step
	if strings.Contains(strings.ToLower(step.Action), "retry") {
		return fmt.Sprint(step.Action, step.Origin.Step)
	}
	script := v.Script(step)
	if slices.ContainsFunc(script.Commands, func(command purpose.Command) bool { return command.Args[0] == "cd" }) {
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
	failed := list.Filter(failing.Tests, func(t evidence.Test) bool { return t.Outcome.Bad() })
	if len(failed) == 0 || !passing.AllTests && len(passing.Files) == 0 {
		return false
	}
	return !slices.ContainsFunc(failed, func(test evidence.Test) bool {
		if passing.AllTests && test.Name != "" {
			key := join.Key(failing, test)
			return !slices.ContainsFunc(passing.Tests, func(again evidence.Test) bool {
				return again.Outcome == evidence.Passed && join.Key(passing, again).Same(key)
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
