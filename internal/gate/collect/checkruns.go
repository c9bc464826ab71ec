package collect

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// isBare reports whether a job shows no sign of having asked for a machine.
func isBare(j github.Job) bool { return len(j.Steps) == 0 && j.Runner == "" && !j.Labelled }

// splitCheckRuns takes out the check runs that were made through the API. GitHub
// adds one to some run of the commit and lists it as a job, with no steps and no log.
func (r *listedRun) splitCheckRuns() {
	described := slices.ContainsFunc(r.allJobs, func(j github.Job) bool { return !isBare(j) })
	isCheckRun := func(j github.Job) bool {
		declared := r.file.Match(j.Name)
		switch {
		case len(j.Steps) > 0 || slices.ContainsFunc(declared, (*workflow.Job).HasOwnName):
			return false
		case j.Name == github.OwnCheckName:
			return true
		case r.file != nil && len(declared) == 0 && r.State == evidence.StateSucceeded:
			return true
		default:
			// A skipped call of another workflow is bare too.
			return isBare(j) && described && (j.State != evidence.StateSkipped || r.file != nil && len(declared) == 0)
		}
	}
	r.checkRuns = list.Filter(r.allJobs, isCheckRun)
	r.allJobs = slices.DeleteFunc(r.allJobs, isCheckRun)
}

// strangers returns the check runs that surely are no jobs, so that the run's state may be taken without them.
func (r run) strangers() []job {
	sure := list.Filter(r.checkRuns, func(j github.Job) bool {
		return j.Name == github.OwnCheckName || r.file != nil && len(r.file.Match(j.Name)) == 0
	})
	if len(r.jobs) == 0 {
		return nil
	}
	return list.Map(sure, func(j github.Job) job { return job{Job: j} })
}
