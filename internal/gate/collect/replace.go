package collect

import (
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// replace settles the runs of one workflow and event, given newest first. The
// newest that really ran counts, and older ones only for the jobs that it skipped.
func replace(runs []run) []run {
	var ran []run
	for i, r := range runs {
		if !r.givesWay(runs[i+1:]) {
			ran = append(ran, r)
		}
	}
	if len(ran) == 0 {
		return runs[:1]
	}
	counted := ran[:1:1]
	for _, older := range ran[1:] {
		for _, r := range counted {
			r.countFailures(older)
		}
		if !counted[0].State.Pending() {
			counted = fillGaps(counted, older)
		}
	}
	return counted
}

// givesWay reports whether a run says less about the commit than older ones do.
func (r run) givesWay(older []run) bool {
	ran := list.Filter(older, func(o run) bool { return o.State != evidence.StateSkipped && o.State != evidence.StateCancelled })
	switch r.State {
	case evidence.StateSkipped:
		return true
	case evidence.StateAwaitingApproval:
		return len(r.jobs) == 0 && len(ran) > 0
	case evidence.StateCancelled:
		if slices.ContainsFunc(r.jobs, func(j job) bool { return isFailure(j.State) }) {
			return false
		}
		// A job that hangs until its time limit is also listed as cancelled. So one
		// that had begun gives way only to a twin that went on after it.
		cutShort := slices.ContainsFunc(r.jobs, func(j job) bool { return j.bad() && !j.neverStarted() })
		return slices.ContainsFunc(ran, func(o run) bool { return !cutShort || o.State.Pending() || o.end().After(r.end()) })
	default:
		return r.State == evidence.StateSucceeded && list.SomeAndAll(r.jobs, job.skipped)
	}
}

// cancelledFor reports whether the run was cancelled in favour of a twin of
// another event, which does all that this one would have.
func (r run) cancelledFor(twin run) bool {
	twinRan := twin.State != evidence.StateSkipped && twin.State != evidence.StateCancelled
	if r.State != evidence.StateCancelled || twin.Event == r.Event || !twinRan {
		return false
	}
	return list.All(r.jobs, func(j job) bool {
		i := slices.IndexFunc(twin.jobs, func(again job) bool { return !again.skipped() && again.fills(j) })
		return !isFailure(j.State) && (j.skipped() || twin.State.Pending() || i >= 0 && !j.hungBeside(twin.jobs[i]))
	})
}

// hungBeside reports whether a job took far longer than its twin. One that
// reaches its time limit is also listed as cancelled.
func (j job) hungBeside(twin job) bool {
	took := func(j job) time.Duration { return j.Completed.Sub(j.Started) }
	return j.bad() && !j.neverStarted() && took(j) > 2*took(twin)+time.Minute
}

func (r run) end() (end time.Time) {
	for _, j := range r.jobs {
		if j.Completed.After(end) {
			end = j.Completed
		}
	}
	return end
}

// countFailures notes which of the run's jobs failed in a run that it replaces.
func (r run) countFailures(older run) {
	for i, j := range r.jobs {
		if at := slices.IndexFunc(older.jobs, func(old job) bool { return old.Name == j.Name }); at >= 0 && !j.skipped() {
			r.jobs[i].failedBefore += older.jobs[at].failedBefore
			if isFailure(older.jobs[at].State) {
				r.jobs[i].failedBefore++
			}
		}
	}
}

// fillGaps adds the part of an older run that the newest one skipped.
func fillGaps(counted []run, older run) []run {
	gaps := list.Filter(counted[0].jobs, func(j job) bool {
		// A job that runs only after a failure is rightly skipped once there is none.
		return j.skipped() && !list.SomeAndAll(j.declared, func(d *workflow.Job) bool { return d.OnFailure && d.Steps.RunNoTests() })
	})
	var filling []job
	for _, old := range older.jobs {
		ranSince := slices.ContainsFunc(counted, func(r run) bool {
			return slices.ContainsFunc(r.jobs, func(j job) bool { return j.Name == old.Name && !j.skipped() })
		})
		if !ranSince && !old.neverStarted() && slices.ContainsFunc(gaps, old.fills) {
			filling = append(filling, old)
		} else {
			older.replaced = append(older.replaced, old.Job)
		}
	}
	// An unfinished run may not have reached the skipped jobs yet.
	if len(filling) == 0 && (len(gaps) == 0 || !older.State.Pending()) {
		return counted
	}
	counted[0].jobs = list.Filter(counted[0].jobs, func(j job) bool {
		return !j.skipped() || !slices.ContainsFunc(filling, func(old job) bool { return old.fills(j) })
	})
	if older.jobs = filling; older.State.Bad() {
		older.State = stateOf(filling)
	}
	return append(counted, older)
}

// fills reports whether the job is one that a skipped job stands for. A skipped
// matrix or called workflow is listed once, with its expressions as written.
func (j job) fills(gap job) bool {
	if len(j.declared) > 0 && len(gap.declared) > 0 && slices.ContainsFunc(j.declared, func(d *workflow.Job) bool { return d.Names(gap.Name) }) {
		return true
	}
	if stem, _, templated := strings.Cut(gap.Name, "${{"); templated {
		return strings.HasPrefix(j.Name, stem)
	}
	return j.Name == gap.Name || strings.HasPrefix(j.Name, gap.Name+" (") || strings.HasPrefix(j.Name, gap.Name+" / ")
}
