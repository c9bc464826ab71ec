package analysis

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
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

// IsTestTask reports whether a task has a test's name, and more to it than `echo "no tests"`.
func IsTestTask(task evidence.Task) bool {
	if !catalog.NamesTests(task.Name()) {
		return false
	}
	return task.Command == "" || !list.All(purpose.Parse(task.Command, "").Commands, purpose.Command.IsChore)
}

// RunnersStarted reports whether a test runner started, or a task runner was asked for tests.
func (rs *Results) RunnersStarted() bool {
	return len(rs.Evidence.Executions) > 0 || slices.ContainsFunc(rs.Evidence.TaskRuns, func(run evidence.TaskRun) bool {
		return slices.ContainsFunc(run.Targets, IsTestTarget) || len(run.Targets) == 0 && run.Counted && run.Total == 0
	})
}

// OnlyChores reports whether a task runner was plainly asked for no tests, and started none.
func (rs *Results) OnlyChores(run evidence.TaskRun) bool {
	asked := purpose.CommandOf(TaskCommand(run)...)
	step := rs.StepAt(run.Origin)
	return asked.IsChore() && !slices.ContainsFunc(run.Tasks, IsTestTask) && len(step.executions) == 0 && len(rs.Script(step.Step).Tests()) == 0
}

// TaskCommand is the command line that asks for the run's targets.
func TaskCommand(run evidence.TaskRun) []string {
	return append(catalog.Runner(run.Runner).Tasks.Command.Fields(), run.Targets...)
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
