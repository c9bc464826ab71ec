package collect

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// withoutGates takes greenproof's own jobs out of one workflow's runs, and
// leaves out the runs that held nothing else.
func (s *survey) withoutGates(runs []run) []run {
	// gates holds the ids of the jobs, and namedIn a run in which a name was a gate's.
	gates, namedIn := map[int64]bool{}, map[string]int64{}
	gateOnly := false
	for _, r := range runs {
		self := s.Self.find(r)
		for _, j := range r.jobs {
			if gates[j.ID] = j.ID == self || s.isGate(j); gates[j.ID] && !j.mayTest() {
				namedIn[j.Name] = r.ID
			}
		}
		allGates := list.SomeAndAll(r.jobs, func(j job) bool { return gates[j.ID] && !j.mayTest() })
		isOwnEmptyRun := r.ID == s.Self.RunID && len(r.jobs) == 0
		gateOnly = gateOnly || allGates || isOwnEmptyRun
	}
	// A run or job that has not started shows nothing, but its twin in another run of the same file does.
	var kept []run
	for _, r := range runs {
		if r.file == nil && r.opened && gateOnly && len(r.jobs) == 0 {
			continue
		}
		own := list.Filter(r.jobs, func(j job) bool {
			twin, named := namedIn[j.Name]
			isTwinOfGate := named && twin != r.ID && s.showsNothing(j) && !j.mayTest()
			return gates[j.ID] || isTwinOfGate
		})
		if r, counts := s.setAside(r, own); counts {
			kept = append(kept, r)
		}
	}
	return kept
}

// showsNothing reports whether neither steps nor a log can tell what a job is.
func (s *survey) showsNothing(j job) bool {
	log, read := s.logs[j.ID]
	blankLog := read && len(log.Steps) == 0 && !showsTests(log)
	return len(j.Steps) == 0 && (j.pending() || j.neverStarted() || blankLog)
}

// isGate recognises a job that only runs greenproof, or is held up inside it.
// The job's name plays no part.
func (s *survey) isGate(j job) bool {
	log, read := s.logs[j.ID]
	switch {
	case showsTests(log):
		return false
	case j.pending() && slices.ContainsFunc(j.Steps, func(step github.Step) bool {
		return step.State == evidence.StateRunning && j.isGateStep(step)
	}):
		return true
	case j.declaredAs(purpose.Steps.OnlyGate):
		return !j.mayTest()
	case len(log.Steps) > 0:
		// A step that was not reached may have been the tests.
		return loggedSteps(log).OnlyGate() && (!j.stoppedShort() || !j.mayTest())
	default:
		return (read || j.pending()) && j.listedSteps().Has(purpose.Gate) && !j.mayTest()
	}
}

func (j job) isGateStep(listed github.Step) bool {
	step, told := j.stepNamed(listed.Name)
	return told && step.Kind() == purpose.Gate
}

// setAside removes a run's gates and the jobs that they hold up, and gives the
// run the state that it would have without them and without the jobs that are
// not waited for. It reports whether anything of the run is left.
func (s *survey) setAside(r run, gates []job) (run, bool) {
	var kept, heeded []job
	aside := r.strangers()
	for _, j := range r.jobs {
		j.chore = s.isChore(r, j)
		switch {
		case slices.ContainsFunc(gates, func(g job) bool { return g.ID == j.ID }):
			if j.mayTest() && slices.ContainsFunc(j.Steps, func(step github.Step) bool { return step.State.Bad() }) && j.pending() {
				failed := j
				failed.State, failed.unfinished = evidence.StateFailed, true
				kept, heeded = append(kept, failed), append(heeded, failed)
			} else if j.mayTest() {
				r.midway = append(r.midway, j)
			}
			aside = append(aside, j)
		case r.isHeldUp(j, gates):
			aside = append(aside, j)
		case s.isNotWaitedFor(j) || j.chore:
			kept, aside = append(kept, j), append(aside, j)
		default:
			if forgiven, ok := s.withoutOldVerdict(j); ok {
				aside, j = append(aside, j), forgiven
			}
			kept, heeded = append(kept, j), append(heeded, j)
		}
	}
	r.replaced = list.Filter(r.replaced, func(old github.Job) bool {
		return !slices.ContainsFunc(gates, func(g job) bool { return g.Name == old.Name && !g.mayTest() })
	})
	more := r.State.Pending() && s.awaitsUnlistedJobs(r, gates, aside)
	r.State, r.jobs = stateWithout(r.State, heeded, aside, more), kept
	return r, len(gates) == 0 || len(kept)+len(r.midway) > 0 || more
}

// isChore reports whether a job's failure says nothing of the tests: it runs
// none, none wait for it, and the policy does not ask for it.
func (s *survey) isChore(r run, j job) bool {
	log, read := s.logs[j.ID]
	switch {
	case !j.bad() || r.State == evidence.StateCancelled || s.requiresRun(r.Run) || s.requiresJob(j.Name) || showsTests(log) || j.mayTest() || purpose.NamesTests(j.Name):
		return false
	case len(j.declared) > 0:
		return list.All(j.declared, func(d *workflow.Job) bool { return d.IsChore() && !d.Steps.Has(purpose.Gate) && !r.file.ServesTests(d) })
	default:
		// Without the file, only a skipped job can show that it was needed.
		return read && purpose.NamesChore(j.Name) && loggedSteps(log).RunNoTests() && !slices.ContainsFunc(r.jobs, job.skipped)
	}
}

// isHeldUp reports whether a job's state is only an echo of a gate that it needs.
func (r run) isHeldUp(j job, gates []job) bool {
	unpassed := list.Filter(gates, func(g job) bool { return g.State != evidence.StateSucceeded })
	waits, reportsFailure := j.pending() && slices.ContainsFunc(unpassed, job.pending), j.bad() && j.declaredAs(purpose.Steps.RunNoTests)
	echo := waits || j.neverStarted() || reportsFailure
	return echo && list.SomeAndAll(j.declared, func(d *workflow.Job) bool { return r.needsAny(d, unpassed) })
}

func (r run) needsAny(declared *workflow.Job, jobs []job) bool {
	return slices.ContainsFunc(jobs, func(j job) bool {
		return slices.ContainsFunc(j.declared, func(other *workflow.Job) bool { return r.file.Needs(declared, other) })
	})
}

// isNotWaitedFor holds for what the policy ignores, and for a job without
// tests that waits for a person or for greenproof itself.
func (s *survey) isNotWaitedFor(j job) bool {
	stuck := j.State == evidence.StateAwaitingApproval && j.declaredAs(purpose.Steps.RunNoTests) ||
		j.pending() && j.declaredAs(purpose.Steps.WaitsForChecks)
	return s.ignoresJob(j.Name) || stuck && !s.requiresJob(j.Name)
}

// withoutOldVerdict forgives a job that did its other work and then failed only
// in a greenproof step. Otherwise one red verdict would keep every later one red.
func (s *survey) withoutOldVerdict(j job) (job, bool) {
	if !j.bad() {
		return j, false
	}
	failed := list.Filter(s.logs[j.ID].Steps, func(step evidence.Step) bool { return step.Failed })
	passed := list.Filter(j.Steps, func(step github.Step) bool { return !step.State.Bad() })
	onlyTheGate := list.SomeAndAll(failed, func(step evidence.Step) bool { return purpose.Logged(step).Kind() == purpose.Gate })
	testsUnreached := slices.ContainsFunc(j.Steps, func(listed github.Step) bool {
		runsTests := purpose.NamesTests(listed.Name)
		if step, told := j.stepNamed(listed.Name); told {
			runsTests = step.Kind() == purpose.Tests
		}
		return listed.State == evidence.StateSkipped && runsTests
	})
	if !onlyTheGate || len(j.Steps)-len(passed) > 1 || testsUnreached {
		return j, false
	}
	j.State, j.Steps = evidence.StateSucceeded, passed
	return j, true
}

// awaitsUnlistedJobs reports whether the file holds a job that is still to come.
// GitHub lists a job only once the jobs that it needs have ended.
func (s *survey) awaitsUnlistedJobs(r run, gates, aside []job) bool {
	if r.file == nil || slices.ContainsFunc(r.jobs, func(j job) bool { return len(j.declared) == 0 }) {
		return false
	}
	return slices.ContainsFunc(r.file.Jobs, func(d *workflow.Job) bool {
		listed := slices.ContainsFunc(r.jobs, func(j job) bool { return slices.Contains(j.declared, d) })
		heldUp := r.needsAny(d, list.Filter(gates, job.pending)) || d.Steps.RunNoTests() && r.needsAny(d, list.Filter(aside, job.pending))
		return !listed && !heldUp && !d.Steps.OnlyGate() && !s.ignoresJob(d.Key)
	})
}

// stateWithout is the state of a run, listed as it is, apart from some of its jobs.
func stateWithout(listed evidence.State, heeded, aside []job, moreToCome bool) evidence.State {
	running := slices.ContainsFunc(heeded, job.pending)
	switch {
	case running && !listed.Pending() && !listed.Bad():
		return evidence.StateRunning
	case listed.Pending() && (running || moreToCome || !slices.ContainsFunc(aside, job.pending)):
		return listed
	case !listed.Pending() && (!listed.Bad() || !slices.ContainsFunc(aside, job.bad)):
		return listed
	default:
		return stateOf(heeded)
	}
}

// stateOf is the state that these jobs alone would give a run.
func stateOf(jobs []job) evidence.State {
	if slices.ContainsFunc(jobs, job.pending) {
		return evidence.StateRunning
	}
	if i := slices.IndexFunc(jobs, func(j job) bool { return j.bad() && !j.mayFail() }); i >= 0 {
		return jobs[i].State
	}
	if list.SomeAndAll(jobs, job.skipped) {
		return evidence.StateSkipped
	}
	return evidence.StateSucceeded
}
