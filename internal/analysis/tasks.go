package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// SilentTestTasks counts the test tasks that succeeded without a runner's
// summary, as when only the output of failed tasks is shown.
func (rs *Results) SilentTestTasks() int {
	printed := map[string]bool{}
	// Without prefixes the summaries are there, but belong to no task.
	unattributed := map[evidence.Origin]bool{}
	for _, e := range rs.Evidence.Executions {
		printed[e.Task] = true
		if e.Task == "" && e.Forms.Has(evidence.FromLog) {
			unattributed[stepKey(e.Origin)] = true
		}
	}
	silent := 0
	for _, run := range rs.Evidence.TaskRuns {
		if unattributed[stepKey(run.Origin)] {
			continue
		}
		if len(run.Tasks) == 0 && slices.ContainsFunc(run.Targets, IsTestTarget) {
			silent += run.Successful
		}
		for _, task := range run.Tasks {
			if task.State.Successful() && !printed[task.ID] && IsTestTask(task) {
				silent++
			}
		}
	}
	return silent
}

// IsTestTarget reports whether a task runner was asked for tests, by "test" or by "package#test".
func IsTestTarget(target string) bool {
	return catalog.NamesTests(target[strings.LastIndexByte(target, '#')+1:])
}

// IsTestTask reports whether a task runs tests: by its role, or else by a test's name
// and more to it than `echo "no tests"`.
func IsTestTask(task evidence.Task) bool {
	if task.Role != evidence.RoleByName {
		return task.Role == evidence.RoleTests
	}
	if !catalog.NamesTests(task.Name()) {
		return false
	}
	return task.Command == "" || !list.All(purpose.Parse(task.Command, "").Commands, purpose.Command.IsChore)
}

// RunnersStarted reports whether a test runner started, or a task runner was asked for tests.
func (rs *Results) RunnersStarted() bool {
	return len(rs.Evidence.Executions) > 0 || slices.ContainsFunc(rs.Evidence.TaskRuns, rs.AskedForTests)
}

// AskedForTests reports whether a task runner was meant to run tests, or found nothing at all to do.
func (rs *Results) AskedForTests(run evidence.TaskRun) bool {
	foundNothing := len(run.Targets) == 0 && run.Counted && run.Total == 0
	return slices.ContainsFunc(run.Targets, IsTestTarget) || slices.ContainsFunc(run.Tasks, IsTestTask) || foundNothing && !rs.OnlyChores(run)
}

// OnlyChores reports whether a task runner was plainly asked for no tests, and started none.
func (rs *Results) OnlyChores(run evidence.TaskRun) bool {
	step := rs.StepAt(run.Origin)
	script := rs.Script(step.Step)
	plainly := len(run.Targets) > 0 && purpose.CommandOf(TaskCommand(run)...).IsChore() ||
		list.SomeAndAll(run.Tasks, func(task evidence.Task) bool { return task.Role == evidence.RoleChore }) ||
		list.SomeAndAll(script.Commands, purpose.Command.IsChore)
	return plainly && !slices.ContainsFunc(run.Tasks, IsTestTask) && len(step.executions) == 0 && len(script.Tests()) == 0
}

// TaskRunner returns what is particular to the run's task runner.
func TaskRunner(run evidence.TaskRun) *tool.Tasks {
	return cmp.Or(catalog.Runner(run.Runner).Tasks, &tool.Tasks{Command: words.List(run.Runner)})
}

// TaskCommand is the command line that asks for the run's targets.
func TaskCommand(run evidence.TaskRun) []string {
	return append(TaskRunner(run).Command.Fields(), run.Targets...)
}

// Replayer returns the runner whose cache replayed an execution, or "" if that is not known.
func (rs *Results) Replayer(e evidence.Execution) evidence.Runner {
	runs := rs.StepAt(e.Origin).taskRuns
	for _, run := range runs {
		replayedAll := run.Total > 0 && run.Cached == run.Total
		if replayedAll || slices.ContainsFunc(run.Tasks, func(task evidence.Task) bool { return task.ID == e.Task && task.State == evidence.TaskCached }) {
			return run.Runner
		}
	}
	if e.Task != "" && len(runs) == 0 && catalog.Runner(e.Runner).Tasks == nil {
		return ""
	}
	return e.Runner
}

// TaskIDs returns the sorted ids of the tasks in a state that accept takes.
func TaskIDs(run evidence.TaskRun, accept func(evidence.TaskState) bool) []string {
	var ids []string
	for _, task := range run.Tasks {
		if accept(task.State) {
			ids = append(ids, task.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// IsFailedTask is a filter for tasks that ran and failed.
func IsFailedTask(state evidence.TaskState) bool { return state == evidence.TaskFailed }
