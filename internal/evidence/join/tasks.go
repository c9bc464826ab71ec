package join

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// joinTaskRuns makes one TaskRun of the logs, summary and plan of an
// invocation. A plan that fits no invocation is left out: it proves nothing,
// and nothing says that it was ever meant to run.
func joinTaskRuns(s evidence.Set) evidence.Set {
	s = dropSavedCopies(s)
	var plans, told []evidence.TaskRun
	for _, run := range s.TaskRuns {
		if run.Forms == evidence.FromPlan {
			plans = append(plans, run)
		} else {
			told = append(told, run)
		}
	}
	slices.SortStableFunc(plans, func(a, b evidence.TaskRun) int { return cmp.Or(a.Total-b.Total, a.Origin.Compare(b.Origin)) })
	s.TaskRuns = dropStaleSummaries(mergeRecords(told))
	for i, run := range s.TaskRuns {
		if at := slices.IndexFunc(plans, func(plan evidence.TaskRun) bool { return follows(run, plan) }); at >= 0 {
			s.TaskRuns[i] = withPlan(run, plans[at])
		}
	}
	slices.SortStableFunc(s.TaskRuns, func(a, b evidence.TaskRun) int { return a.Origin.Compare(b.Origin) })
	s.Executions = withTaskDirs(s.Executions, s.TaskRuns)
	return s
}

// mergeRecords gives an invocation at most one record of each kind, so that
// matrix legs with equal numbers stay apart. A summary's id overrules that.
func mergeRecords(runs []evidence.TaskRun) []evidence.TaskRun {
	slices.SortStableFunc(runs, func(a, b evidence.TaskRun) int {
		return cmp.Or(cmp.Compare(recordOf(a.Origin, a.Forms), recordOf(b.Origin, b.Forms)), a.Origin.Compare(b.Origin))
	})
	type summaryKey struct {
		run int64
		id  string
	}
	var merged []evidence.TaskRun
	var kinds []record
	bySummary := map[summaryKey]int{}
	// earlier counts the invocations that a more direct kind of record told of.
	earlier, kind := 0, jobLog
	for _, run := range runs {
		if next := recordOf(run.Origin, run.Forms); next != kind {
			earlier, kind = len(merged), next
		}
		key := summaryKey{run.Origin.Job.Run, run.SummaryID}
		at, found := bySummary[key]
		found = found && kind != jobLog && (kind == reportRecord || !merged[at].Origin.SameLog(run.Origin))
		for i := 0; i < earlier && !found; i++ {
			at, found = i, kinds[i] != kind && merged[i].Origin.Job.Run == key.run && sameInvocation(merged[i], run)
		}
		if found {
			merged[at], kinds[at] = mergeRuns(merged[at], run), kind
		} else {
			at, merged, kinds = len(merged), append(merged, run), append(kinds, kind)
		}
		if key.id != "" {
			bySummary[key] = at
		}
	}
	return merged
}

// dropStaleSummaries leaves out the summaries that a restored cache brought
// along: those of another commit than the one that the run's logs vouch for.
func dropStaleSummaries(runs []evidence.TaskRun) []evidence.TaskRun {
	vouched := map[int64][]string{}
	for _, run := range runs {
		if run.Commit != "" && run.Forms != evidence.FromJSON && run.Origin.Job.Run != 0 {
			vouched[run.Origin.Job.Run] = append(vouched[run.Origin.Job.Run], run.Commit)
		}
	}
	return slices.DeleteFunc(runs, func(run evidence.TaskRun) bool {
		commits := vouched[run.Origin.Job.Run]
		return run.Forms == evidence.FromJSON && run.Commit != "" && len(commits) > 0 && !slices.Contains(commits, run.Commit)
	})
}

// sameInvocation reports whether the two can be records of one invocation.
func sameInvocation(r, other evidence.TaskRun) bool {
	if r.SummaryID != "" && other.SummaryID != "" {
		return r.SummaryID == other.SummaryID
	}
	if r.Runner != other.Runner || !sameOrUnknown(r.Targets, other.Targets) || !sameOrUnknown(r.Scope, other.Scope) {
		return false
	}
	tasks, shared, unknown := tasksByID(r.Tasks), 0, false
	for _, task := range other.Tasks {
		known, listed := tasks[task.ID]
		if known.Hash != "" && task.Hash != "" && known.Hash != task.Hash {
			return false
		}
		if unknown = unknown || !listed; listed && known.Hash == task.Hash {
			shared++
		}
	}
	if r.Counted && other.Counted {
		namesOthers := unknown && len(r.Tasks) >= r.Total
		return !namesOthers && r.Total == other.Total && r.Successful == other.Successful && r.Cached == other.Cached
	}
	return shared > 0
}

func sameOrUnknown(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.Equal(asSet(a), asSet(b))
}

// asSet leaves out the root package, which not every record lists.
func asSet(names []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == evidence.RootPackage })
}

func tasksByID(tasks []evidence.Task) map[string]evidence.Task {
	byID := make(map[string]evidence.Task, len(tasks))
	for _, task := range tasks {
		byID[task.ID] = task
	}
	return byID
}

// mergeRuns adds another record of the invocation. The worst outcome wins.
func mergeRuns(r, other evidence.TaskRun) evidence.TaskRun {
	r.Tasks = mergeTasks(r, other)
	r.Forms |= other.Forms
	r.SummaryID, r.Commit = cmp.Or(r.SummaryID, other.SummaryID), cmp.Or(r.Commit, other.Commit)
	if len(r.Targets) == 0 {
		r.Targets = other.Targets
	}
	if len(r.Scope) == 0 {
		r.Scope = other.Scope
	}
	switch {
	case !other.Counted:
		// Its only fault is the missing end, which this record has or lacks itself.
		return r
	case r.Counted:
		r.Total, r.Successful = max(r.Total, other.Total), min(r.Successful, other.Successful)
		r.Cached = min(r.Successful, max(r.Cached, other.Cached))
	default:
		r.Counted, r.Total, r.Successful, r.Cached = true, other.Total, other.Successful, other.Cached
		// Equal hashes do not show that a summary is of the run that was cut off.
		if other.Forms.Has(evidence.FromLog) {
			r.Faults = nil
		}
	}
	for _, fault := range other.Faults {
		if !slices.Contains(r.Faults, fault) {
			r.Faults = append(slices.Clip(r.Faults), fault)
		}
	}
	return r
}

// mergeTasks believes a summary over what was deduced from a log, except for a
// failure. A summary leaves out exactly the tasks that did not finish.
func mergeTasks(r, other evidence.TaskRun) []evidence.Task {
	isSummary := other.Forms == evidence.FromJSON
	theirs := tasksByID(other.Tasks)
	tasks := slices.Clone(r.Tasks)
	for i := range tasks {
		task := &tasks[i]
		their, listed := theirs[task.ID]
		delete(theirs, task.ID)
		task.Dir, task.Command = cmp.Or(task.Dir, their.Dir), cmp.Or(task.Command, their.Command)
		task.Hash = cmp.Or(task.Hash, their.Hash)
		switch {
		case task.State == evidence.TaskFailed:
		case listed && (isSummary || task.State == evidence.TaskUnknown || their.State == evidence.TaskFailed):
			task.State = their.State
		case isSummary && !task.State.Unfinished() && other.Successful < other.Total:
			task.State = evidence.TaskInterrupted
		}
	}
	for _, task := range other.Tasks {
		if _, unseen := theirs[task.ID]; unseen {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// follows reports whether plan is a dry run of this invocation.
func follows(r, plan evidence.TaskRun) bool {
	if r.Runner != plan.Runner || r.Origin.Job.Run != plan.Origin.Job.Run || r.Total > plan.Total || !sameOrUnknown(r.Scope, plan.Scope) {
		return false
	}
	planned := tasksByID(plan.Tasks)
	if slices.ContainsFunc(r.Tasks, func(task evidence.Task) bool { return planned[task.ID].ID == "" }) {
		return false
	}
	if len(r.Targets) > 0 && slices.ContainsFunc(plan.Targets, func(name string) bool {
		return !slices.ContainsFunc(r.Targets, func(target string) bool { return target == name || strings.HasSuffix(target, "#"+name) })
	}) {
		return false
	}
	// A green run is held to a larger plan only if both surely asked for the same.
	bothSayWhat, brokeOff := len(r.Targets) > 0 && len(r.Scope) > 0, !r.Complete() && len(r.Tasks) > 0
	return r.Total == plan.Total || bothSayWhat || brokeOff
}

// withPlan adds the tasks that the task runner never counted, because they stood behind
// one that did not succeed.
func withPlan(r, plan evidence.TaskRun) evidence.TaskRun {
	unnamed := evidence.TaskUnknown
	switch successful := countSuccessful(r.Tasks); {
	case r.Complete() && r.Total == plan.Total:
		unnamed = evidence.TaskSucceeded
	case r.Counted && successful >= r.Successful:
		unnamed = evidence.TaskNeverStarted
	}
	plan.Tasks = slices.Clone(plan.Tasks)
	named := tasksByID(r.Tasks)
	for i := range plan.Tasks {
		if _, ok := named[plan.Tasks[i].ID]; !ok {
			plan.Tasks[i].State = unnamed
		}
	}
	r.Tasks = mergeTasks(r, plan)
	r.Forms, r.Total = r.Forms|evidence.FromPlan, plan.Total
	if len(r.Targets) == 0 {
		r.Targets = plan.Targets
	}
	return r
}

func countSuccessful(tasks []evidence.Task) int {
	n := 0
	for _, task := range tasks {
		if task.State.Successful() {
			n++
		}
	}
	return n
}

// withTaskDirs gives executions the folder that only a summary or plan knows, in place.
func withTaskDirs(executions []evidence.Execution, runs []evidence.TaskRun) []evidence.Execution {
	for _, run := range runs {
		if !run.Forms.Has(evidence.FromJSON | evidence.FromPlan) {
			continue
		}
		tasks := tasksByID(run.Tasks)
		for i := range executions {
			if e := &executions[i]; e.Task != "" && e.Dir == "" && e.Origin.SameStep(run.Origin) {
				e.Dir = tasks[e.Task].Dir
			}
		}
	}
	return executions
}
