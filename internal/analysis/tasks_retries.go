package analysis

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// lastTaskRuns leaves out the task runs that a later one in the same log repaired, with their results.
func (v view) lastTaskRuns() (evidence.Set, []Retry) {
	set, all := v.Evidence, v.Evidence.TaskRuns
	if list.All(all, evidence.TaskRun.Complete) {
		return set, nil
	}
	lineOf := func(i int) int { return all[i].Origin.Line }
	complete := map[evidence.Origin][]int{}
	for i, run := range all {
		if log := logKey(run.Origin); run.Complete() {
			complete[log] = append(complete[log], i)
		}
	}
	for log := range complete {
		slices.SortStableFunc(complete[log], func(a, b int) int { return lineOf(a) - lineOf(b) })
	}
	var retries []Retry
	tries, retried := v.newAttempts(), map[evidence.Origin]bool{}
	set.TaskRuns = list.Filter(all, func(run evidence.TaskRun) bool {
		later := following(complete[logKey(run.Origin)], run.Origin.Line, lineOf)
		if run.Complete() || !slices.ContainsFunc(later, func(i int) bool { return tries.repairs(all[i], run) }) {
			return true
		}
		retried[tries.endOf(run.Origin)] = true
		retries = append(retries, Retry{Origin: run.Origin, Names: TaskIDs(run, IsFailedTask)})
		return false
	})
	// The retry ran or replayed every task, so the first attempt's results would count twice.
	set.Executions = list.Filter(set.Executions, func(e evidence.Execution) bool {
		rerunInPart := tries.printed[taskAt{logKey(e.Origin), e.Task}].onlyFailures
		return e.Task == "" || rerunInPart || !retried[tries.endOf(e.Origin)]
	})
	return set, retries
}

// attempts holds what the tasks of each log printed.
type attempts struct {
	// ends holds the last lines of a log's task runs, in order.
	ends map[evidence.Origin][]int
	// printed is a task's last result with numbers in a log, and lastRan the line of a step's last tests.
	printed map[taskAt]lastResult
	lastRan map[evidence.Origin]int
	// unrepaired holds the tasks, by the end of their run, with a failure that no later test made good.
	unrepaired map[taskAt]bool
}

type taskAt struct {
	place evidence.Origin
	id    string
}

type lastResult struct {
	line         int
	onlyFailures bool
}

func (v view) newAttempts() attempts {
	a := attempts{map[evidence.Origin][]int{}, map[taskAt]lastResult{}, map[evidence.Origin]int{}, map[taskAt]bool{}}
	for _, run := range v.Evidence.TaskRuns {
		a.ends[logKey(run.Origin)] = append(a.ends[logKey(run.Origin)], run.Origin.Line)
	}
	for _, lines := range a.ends {
		slices.Sort(lines)
	}
	for _, e := range v.Evidence.Executions {
		if key := (taskAt{logKey(e.Origin), e.Task}); !e.Uncounted && e.Origin.Line > a.printed[key].line {
			a.printed[key] = lastResult{e.Origin.Line, e.RerunsFailures}
		}
		if step := stepKey(e.Origin); e.Ran() {
			a.lastRan[step] = max(a.lastRan[step], e.Origin.Line)
		}
	}
	standing, _ := v.lastExecutions(slices.Clone(v.Evidence.Executions))
	for _, e := range standing {
		if e.Counts.Failed > 0 {
			a.unrepaired[taskAt{a.endOf(e.Origin), e.Task}] = true
		}
	}
	return a
}

// endOf is the place where the task run ends that holds this one.
func (a attempts) endOf(origin evidence.Origin) evidence.Origin {
	end, lines := stepKey(origin), a.ends[logKey(origin)]
	if next, _ := slices.BinarySearch(lines, origin.Line); next < len(lines) {
		end.Line = lines[next]
	}
	return end
}

// repairs reports whether later did all that run planned.
func (a attempts) repairs(later, run evidence.TaskRun) bool {
	if later.Runner != run.Runner || !ComesAfter(later.Origin, run.Origin) || !run.Counted || later.Total < run.Total {
		return false
	}
	if len(later.Tasks) == 0 {
		return len(run.Targets) > 0 && slices.Equal(later.Targets, run.Targets) && slices.Equal(later.Scope, run.Scope)
	}
	return list.SomeAndAll(run.Tasks, func(task evidence.Task) bool {
		i := slices.IndexFunc(later.Tasks, func(again evidence.Task) bool { return again.ID == task.ID })
		wasFine := task.State.Successful() || task.State.LeftOut()
		return i >= 0 && (wasFine || a.repairsTask(later, run, later.Tasks[i]))
	})
}

// repairsTask reports whether a task's later success is that of the same tests. A module
// or an environment succeeds just as well when it is told to run other tests, or none.
func (a attempts) repairsTask(later, run evidence.TaskRun, again evidence.Task) bool {
	switch hidesResults := IsTestTask(again) && a.printed[taskAt{logKey(run.Origin), again.ID}].line <= run.Origin.Line; {
	case again.State == evidence.TaskSkipped:
		return false
	case a.unrepaired[taskAt{a.endOf(run.Origin), again.ID}]:
		return hidesResults
	default:
		return again.Role != evidence.RoleMayTest || a.lastRan[stepKey(later.Origin)] > run.Origin.Line
	}
}
