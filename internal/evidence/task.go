package evidence

import (
	"cmp"
	"strings"
)

// TaskRun is one invocation of a task runner.
type TaskRun struct {
	// Origin is the footer, or the first line when there is no footer.
	Origin Origin
	Forms  Form
	Runner Runner
	// Targets are the task names that were asked for, and Scope the packages
	// that the filter chose. Either is empty when the evidence does not say.
	Targets []string
	Scope   []string
	// SummaryID is the id of the summary that it wrote to a file, which the footer
	// names too. Commit is the commit that the summary says was checked out.
	SummaryID string
	Commit    string

	// Counted is set when the evidence shows the run's end, and so its numbers. Total is
	// the plan's size when a plan is known. Successful includes Cached.
	Counted                   bool
	Total, Successful, Cached int

	// Tasks holds the tasks that the evidence names.
	Tasks  []Task
	Faults []Fault
	// Repeats is how many more times a very long log showed the same. Only totals count them.
	Repeats int
}

// Complete reports whether every task is known to have succeeded, or to have been left out on purpose.
func (r TaskRun) Complete() bool {
	if !r.Counted || r.Successful != r.Total || len(r.Faults) > 0 {
		return false
	}
	for _, task := range r.Tasks {
		if !task.State.Successful() && !task.State.LeftOut() {
			return false
		}
	}
	return true
}

// Count adds a task in this state to the numbers, for a task runner that prints none.
func (r *TaskRun) Count(state TaskState) {
	if !state.LeftOut() {
		r.Total++
	}
	if state.Successful() {
		r.Successful++
	}
	if state == TaskCached {
		r.Cached++
	}
}

// RootPackage is the package of a task in the repository's root.
const RootPackage = "//"

// Task is one unit of a task runner's work: a script of a package, a module, a target or an environment.
type Task struct {
	// ID is what the report calls it, and what an Execution's Task holds.
	ID string
	// Of is its package and Does its own name, where the id is not "package#name".
	Of, Does string
	Role     TaskRole
	State    TaskState
	// Reason says why it was skipped, when the evidence does.
	Reason string
	// Dir is the package's folder and Command its script, when the evidence gives them.
	Dir     string
	Command string
	// Hash is the task's cache key.
	Hash string
}

// Package is the package that the task belongs to, or "".
func (t Task) Package() string {
	if name, _, found := strings.Cut(t.ID, "#"); found && t.Of == "" {
		return name
	}
	return t.Of
}

// Name is what the task is called within its package.
func (t Task) Name() string { return cmp.Or(t.Does, t.ID[strings.IndexByte(t.ID, '#')+1:]) }

// TaskRole is what a task's success says of tests.
type TaskRole uint8

// The roles of a task.
const (
	// RoleByName leaves it to the task's name: "test" runs tests, and "build" does not.
	RoleByName TaskRole = iota
	// RoleTests is a task that cannot succeed without running tests.
	RoleTests
	// RoleMayTest is a task whose success proves no test. Only the results that it printed count.
	RoleMayTest
	// RoleChore is a task that plainly runs no tests, whatever its name.
	RoleChore
)

// TaskState is how a task ended. The zero value is not a success.
type TaskState uint8

// The states of a task.
const (
	// TaskUnknown is a task of an incomplete run whose own outcome the evidence does not tell.
	TaskUnknown TaskState = iota
	TaskNeverStarted
	TaskInterrupted
	TaskFailed
	TaskSucceeded
	TaskCached
	// TaskSkipped was passed over on purpose, and TaskEmpty had nothing to work on. A task that
	// was passed over because another failed is TaskNeverStarted.
	TaskSkipped
	TaskEmpty
)

// LeftOut reports whether the task runner did not mean to run the task. It is then in none of the numbers.
func (s TaskState) LeftOut() bool { return s == TaskSkipped || s == TaskEmpty }

// Successful reports whether the task succeeded, now or in the run that was cached.
func (s TaskState) Successful() bool { return s == TaskSucceeded || s == TaskCached }

// Unfinished reports whether the task never started or was interrupted.
func (s TaskState) Unfinished() bool { return s == TaskNeverStarted || s == TaskInterrupted }
