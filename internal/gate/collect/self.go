package collect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// Self is the job that greenproof runs in.
type Self struct {
	RunID int64
	// Job is the job's key in the workflow file, which need not be its name.
	Job string
	// Runner is the name of the machine.
	Runner string
	// Workflow is the path of the job's workflow file.
	Workflow string
}

// SelfFromEnv reads the current job from what GitHub Actions sets. Outside a
// job it returns the zero value.
func SelfFromEnv(getenv func(string) string) Self {
	// A missing or odd number stays 0, which matches no run.
	run, _ := strconv.ParseInt(getenv("GITHUB_RUN_ID"), 10, 64)
	file, _, _ := strings.Cut(getenv("GITHUB_WORKFLOW_REF"), "@")
	self := Self{RunID: run, Job: getenv("GITHUB_JOB"), Runner: getenv("RUNNER_NAME")}
	if own, inRepository := strings.CutPrefix(file, getenv("GITHUB_REPOSITORY")+"/"); inRepository {
		self.Workflow = own
	}
	return self
}

// find returns the id of the current job among the newest attempt's, or 0.
// Nothing in a job's environment gives its id, so the signs are tried from the
// strongest down, each narrowing the choice.
func (s Self) find(r run) int64 {
	if r.ID != s.RunID {
		return 0
	}
	declaredAsSelf := func(d *workflow.Job) bool { return d.Key == s.Job || strings.HasSuffix(d.Key, "/"+s.Job) }
	candidates := list.Filter(r.jobs, func(j job) bool {
		elsewhere := j.Runner != "" && s.Runner != "" && j.Runner != s.Runner
		another := s.Job != "" && len(j.declared) > 0 && !slices.ContainsFunc(j.declared, declaredAsSelf)
		return j.State.Pending() && !elsewhere && !another
	})
	recognised := false
	for _, sign := range []func(job) bool{
		func(j job) bool { return j.Runner != "" && j.Runner == s.Runner },
		func(j job) bool { return slices.ContainsFunc(j.declared, declaredAsSelf) },
		func(j job) bool { return j.Name == s.Job },
		func(j job) bool { return j.listedSteps().Has(purpose.Gate) },
		func(j job) bool { return j.State == evidence.StateRunning && !j.mayTest() },
		func(j job) bool {
			return j.State == evidence.StateRunning && strings.Contains(strings.ToLower(j.Name), "greenproof")
		},
	} {
		if narrowed := list.Filter(candidates, sign); len(narrowed) > 0 {
			candidates, recognised = narrowed, true
		}
	}
	if !recognised || len(candidates) != 1 {
		return 0
	}
	return candidates[0].ID
}
