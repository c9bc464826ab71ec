package evidence

import "strings"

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

	// Counted is set when a footer or summary gave the numbers. Total is the
	// plan's size when a plan is known. Successful includes Cached.
	Counted                   bool
	Total, Successful, Cached int

	// Tasks holds the tasks that the evidence names.
	Tasks  []Task
	Faults []Fault
	// Repeats is how many more times a very long log showed the same. Only totals count them.
	Repeats int
}

// Complete reports whether every task is known to have succeeded.
func (r TaskRun) Complete() bool {
	if !r.Counted || r.Successful != r.Total || len(r.Faults) > 0 {
		return false
	}
	for _, task := range r.Tasks {
		if !task.State.Successful() {
			return false
		}
	}
	return true
}

// RootPackage is the package of a task in the repository's root.
const RootPackage = "//"

// Task is one script of one package.
type Task struct {
	// ID is "package#name".
	ID    string
	State TaskState
	// Dir is the package's folder and Command its script, when the evidence gives them.
	Dir     string
	Command string
	// Hash is the task's cache key.
	Hash string
}

// Package is the part of the id before the '#'.
func (t Task) Package() string {
	name, _, _ := strings.Cut(t.ID, "#")
	return name
}

// Name is the part of the id after the '#'.
func (t Task) Name() string {
	_, name, _ := strings.Cut(t.ID, "#")
	return name
}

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
)

// Successful reports whether the task succeeded, now or in the run that was cached.
func (s TaskState) Successful() bool { return s == TaskSucceeded || s == TaskCached }

// Unfinished reports whether the task never started or was interrupted.
func (s TaskState) Unfinished() bool { return s == TaskNeverStarted || s == TaskInterrupted }
