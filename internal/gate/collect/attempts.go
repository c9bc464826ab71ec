package collect

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// run is a run with the jobs that count, and the state that they give it.
type run struct {
	listedRun
	jobs []job
	// replaced holds jobs whose results no longer count, though their artifacts remain.
	replaced []github.Job
	// midway holds jobs that run tests and are now running greenproof.
	midway  []job
	noTests bool
	// unfinished is the run's own state, whatever jobs are set aside.
	unfinished bool
}

func (r run) origin(j job) evidence.Origin {
	return evidence.Origin{Job: evidence.JobRef{Run: r.ID, ID: j.ID, Name: j.Name}, URL: cmp.Or(j.URL, r.URL)}
}

// testsBaseBranch reports whether the job's results are about other code than the commit's.
func (r run) testsBaseBranch(j job) bool {
	return r.Event == "pull_request" && j.declaredAs(purpose.Steps.OnlyBaseBranch)
}

// job is the attempt of a job that counts.
type job struct {
	github.Job
	// declared is what the workflow file may mean by the job's name.
	declared []*workflow.Job
	// firstID and firstAttempt are those under which a job that was carried over really ran.
	firstID      int64
	firstAttempt int
	chore        bool
	failedBefore int
	// unfinished is set on a job that has failed but is still running, so has no log.
	unfinished bool
}

// newestAttempt chooses the jobs of a run's newest attempt.
func newestAttempt(listed listedRun) run {
	r := run{listedRun: listed}
	for _, j := range listed.allJobs {
		if j.Attempt > r.Attempt {
			// A re-run began between the two listings.
			r.Attempt, r.State = j.Attempt, evidence.StateRunning
		}
	}
	r.unfinished = r.State.Pending()
	current := list.Filter(listed.allJobs, r.isCurrent)
	for _, j := range current {
		counted := job{Job: j, declared: r.file.Match(j.Name), firstID: j.ID, firstAttempt: j.Attempt}
		var failures []time.Time
		for _, old := range listed.allJobs {
			switch {
			case old.Name != j.Name || slices.ContainsFunc(current, func(c github.Job) bool { return c.ID == old.ID }):
			case isSameExecution(old, j):
				counted.firstID, counted.firstAttempt = min(counted.firstID, old.ID), min(counted.firstAttempt, old.Attempt)
			case isFailure(old.State) && (old.Started.IsZero() || !slices.Contains(failures, old.Started)):
				failures = append(failures, old.Started)
			}
		}
		counted.failedBefore = len(failures)
		r.jobs = append(r.jobs, counted)
	}
	r.replaced = list.Filter(listed.allJobs, func(old github.Job) bool {
		return !slices.ContainsFunc(current, func(j github.Job) bool { return j.ID == old.ID || isSameExecution(old, j) })
	})
	return r
}

// isCurrent reports whether a job stands for the newest attempt. GitHub lists
// the jobs that a partial re-run carries over again; a server that does not, or
// that numbers no attempts, leaves the newest of each name.
func (r run) isCurrent(j github.Job) bool {
	if j.Attempt == r.Attempt || r.Attempt == 1 {
		return true
	}
	superseded := slices.ContainsFunc(r.allJobs, func(other github.Job) bool {
		return other.Name == j.Name && (other.Attempt > j.Attempt || j.Attempt == 0 && other.ID > j.ID)
	})
	// What did not succeed is what a re-run runs again, perhaps under other names.
	stillFailing, unnumbered := r.State.Bad() && j.State.Bad(), j.Attempt == 0 && !j.State.Bad()
	return !superseded && (j.State == evidence.StateSucceeded || stillFailing || unnumbered)
}

// isSameExecution recognises a job that was carried over: it keeps its times.
func isSameExecution(a, b github.Job) bool {
	return a.Name == b.Name && a.State == b.State && !a.Started.IsZero() && a.Started.Equal(b.Started)
}

func isFailure(state evidence.State) bool { return state.Bad() && state != evidence.StateCancelled }

func (j job) pending() bool { return j.State.Pending() }
func (j job) bad() bool     { return j.State.Bad() }
func (j job) skipped() bool { return j.State == evidence.StateSkipped }

// neverStarted reports whether the job was skipped, or cancelled before it reached a runner.
func (j job) neverStarted() bool {
	return j.skipped() || j.State == evidence.StateCancelled && len(j.Steps) == 0
}

// stoppedShort reports whether the job left steps of its own unreached.
func (j job) stoppedShort() bool {
	return slices.ContainsFunc(j.Steps, func(step github.Step) bool {
		return step.State == evidence.StateSkipped && !strings.HasPrefix(step.Name, "Post ")
	})
}

func (j job) mayFail() bool {
	return list.SomeAndAll(j.declared, func(d *workflow.Job) bool { return d.MayFail })
}

// declaredAs reports whether the file knows the job, and its steps are surely so.
func (j job) declaredAs(holds func(purpose.Steps) bool) bool {
	return list.SomeAndAll(j.declared, func(d *workflow.Job) bool { return holds(d.Steps) })
}

// mayTest reports whether the file or the names of its steps speak of tests.
func (j job) mayTest() bool {
	if len(j.declared) > 0 {
		return slices.ContainsFunc(j.declared, func(d *workflow.Job) bool { return d.Steps.Has(purpose.Tests, purpose.UnknownScript) }) ||
			j.listedSteps().Has(purpose.Tests)
	}
	return j.listedSteps().Has(purpose.Tests) ||
		slices.ContainsFunc(j.Steps, func(step github.Step) bool { return purpose.NamesTests(step.Name) })
}

// doesOtherWork reports whether a job is there for something else than tests, by its name or by its steps.
func (j job) doesOtherWork() bool {
	verb, _, _ := strings.Cut(j.Name, " ")
	return purpose.NamesChore(j.Name) || list.SomeAndAll(j.declared, func(d *workflow.Job) bool {
		switch {
		case d.IsChore() || purpose.NamesChore(d.Key):
			return true
		case d.Steps.Has(purpose.Tests):
			return false
		case purpose.NamesTests(d.Key) || purpose.NamesTests(j.Name):
			// "Publish to the test registry"
			return purpose.NamesChore(verb) && !d.Steps.Has(purpose.UnknownScript)
		default:
			// An unknown script is taken for other work where it waits for an occasion.
			return d.OnFailure || d.OnEvent
		}
	})
}

// listedSteps returns what the API's names tell of the steps.
func (j job) listedSteps() purpose.Steps {
	var steps purpose.Steps
	for _, listed := range j.Steps {
		if step, told := j.stepNamed(listed.Name); told {
			steps = append(steps, step)
		}
	}
	return steps
}

func (j job) stepNamed(name string) (purpose.Step, bool) {
	for _, declared := range j.declared {
		if i := slices.IndexFunc(declared.Steps, func(step purpose.Step) bool { return step.Name == name }); i >= 0 {
			return declared.Steps[i], true
		}
	}
	return purpose.Listed(name)
}

func loggedSteps(log evidence.Set) purpose.Steps {
	var steps purpose.Steps
	for _, step := range log.Steps {
		if !step.Post {
			steps = append(steps, purpose.Logged(step))
		}
	}
	return steps
}

func (r run) isBad() bool { return r.State.Bad() || slices.ContainsFunc(r.jobs, job.bad) }
