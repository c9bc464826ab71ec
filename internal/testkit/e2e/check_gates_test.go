package e2e

import (
	"fmt"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func gateJobNamed(name string) fakehub.Job {
	return fakehub.Job{Name: name, Steps: []fakehub.Step{{Name: "Judge", Uses: "octo/greenproof@v1"}}}
}

// checkFrom runs check as the job with this key in the run.
func (h *hub) checkFrom(t *testing.T, run *fakehub.Run, key string, env ...string) outcome {
	t.Helper()
	env = append(env, fmt.Sprint("GITHUB_RUN_ID=", run.ID), "GITHUB_JOB="+key)
	return h.invocation(env...).run(t, "check", "--sha", h.head, "--format", "json")
}

func TestOtherGateRunsNeverCount(t *testing.T) {
	t.Parallel()
	unnamed := fakehub.Job{Name: "verify", Steps: []fakehub.Step{{Uses: "octo/greenproof@v1"}}}
	quoting := fakehub.ScriptJob("verify", "greenproof check --pr 7", "=== 3 failed in 0.2s ===")
	file := fakehub.Files{".github/workflows/gate.yml": "jobs: {verify: {steps: [uses: octo/greenproof@v1]}}"}
	local := fakehub.Files{
		".github/workflows/gate.yml": "jobs: {verify: {steps: [uses: actions/checkout@v5, uses: ./]}}",
		"action.yml":                 "name: greenproof\nruns: {using: docker}",
	}
	for name, c := range map[string]struct {
		files fakehub.Files
		jobs  []fakehub.Job // one run each
	}{
		"by file":             {file, []fakehub.Job{unstartedJob("verify", fakehub.Cancelled), unstartedJob("verify", fakehub.Queued)}},
		"by a local action":   {local, []fakehub.Job{unstartedJob("verify", fakehub.InProgress)}},
		"by steps":            {nil, []fakehub.Job{unnamed.In(fakehub.InProgress)}},
		"by log":              {nil, []fakehub.Job{gateJobNamed("verify").Failing()}},
		"by a script's log":   {nil, []fakehub.Job{quoting.Failing()}},
		"by a twin that runs": {nil, []fakehub.Job{unnamed.In(fakehub.InProgress), unstartedJob("verify", fakehub.Queued)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, c.files)
			ci := h.ci(greenJob(t, "test"))
			for _, job := range c.jobs {
				h.AddRun(fakehub.Run{SHA: h.head, Workflow: "gate.yml", Jobs: []fakehub.Job{job}})
			}
			wantRuns(t, h.verdict(t, report.Pass), ci)
		})
	}
}

func TestAGateThatOnlyTheBaseBranchHasNeverCounts(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.Push("main", fakehub.Files{".github/workflows/gate.yml": "jobs: {verify: {steps: [uses: octo/greenproof@v1]}}"})
	ci := h.ci(greenJob(t, "test"))
	h.AddRun(fakehub.Run{SHA: h.head, Workflow: "gate.yml"})
	wantRuns(t, h.verdict(t, report.Pass), ci)
}

func TestTestJobsThatResembleTheGateCount(t *testing.T) {
	t.Parallel()
	failure := recorded.File(t, "pytest/stop-x/output.log")
	gate := fakehub.Step{Uses: "octo/greenproof@v1", Always: true}
	for name, steps := range map[string][]fakehub.Step{
		"by name alone":      {{Name: "Run greenproof check", Run: "pytest", Output: failure, ExitCode: 1}},
		"with a receipt":     {{Uses: "octo/greenproof/.github/actions/setup@v1"}, {Run: "greenproof run -- pytest", Output: failure, ExitCode: 1}},
		"with a gate step":   {{Run: "pytest", Output: failure, ExitCode: 1}, gate},
		"with a hidden loss": {{Run: "./ci.sh | cat", Output: failure}, gate},
		"that died early":    {{Run: "npm ci", ExitCode: 1}, {Run: "npm test"}, gate},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, nil)
			h.ci(greenJob(t, "test"), fakehub.Job{Name: "greenproof", Steps: steps})
			h.verdict(t, report.Fail)
		})
	}
}

func TestAnOldVerdictInsideATestJobIsForgiven(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	job := greenJob(t, "test")
	job.Steps = append(job.Steps, fakehub.Step{Uses: "octo/greenproof@v1", ExitCode: 2})
	h.ci(job)
	wantPassedTests(t, h.verdict(t, report.Pass), 5)
}

const gateAmongJobs = `
jobs:
  build: {steps: [run: npm run build]}
  test: {needs: build, steps: [run: pytest]}
  gate: {name: Evidence, steps: [uses: octo/greenproof@v1]}
  deploy: {needs: [gate], steps: [run: ./deploy.sh]}
`

func TestTheGateReadsItsSiblings(t *testing.T) {
	t.Parallel()
	h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": gateAmongJobs})
	run := h.ci(fakehub.ScriptJob("build", "npm run build", "done"), gateJobNamed("Evidence").In(fakehub.InProgress))
	// GitHub has yet to list the test job.
	h.checkFrom(t, run, "gate").wantVerdict(t, report.Pending)

	h.UpdateJobs(run, greenJob(t, "test"), unstartedJob("deploy", fakehub.Queued))
	wantPassedTests(t, h.checkFrom(t, run, "gate").wantVerdict(t, report.Pass), 5)

	h.UpdateJobs(run, gateJobNamed("Evidence").Failing(), unstartedJob("deploy", fakehub.Skipped))
	wantNoFinding(t, h.verdict(t, report.Pass), "job-skipped")

	h.UpdateJobs(run, redJob(t, "test"))
	h.verdict(t, report.Fail)
}

func TestTheCurrentJobIsFoundWithoutAWorkflowFile(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	own, other := unstartedJob("Evidence", fakehub.InProgress), unstartedJob("Slow", fakehub.InProgress)
	own.Runner, other.Runner = "runner 1", "runner 2"
	run := h.ci(greenJob(t, "test"), own, other)
	h.checkFrom(t, run, "gate", "RUNNER_NAME=runner 1").wantVerdict(t, report.Pending)

	h.UpdateJobs(run, greenJob(t, "Slow"))
	h.checkFrom(t, run, "gate", "RUNNER_NAME=runner 1").wantVerdict(t, report.Pass)
	h.checkFrom(t, run, "gate").wantVerdict(t, report.Pass)
	h.checkFrom(t, run, "gate", "RUNNER_NAME=runner 3").wantVerdict(t, report.Pending)
}

func TestTheGateAsTheLastStepOfATestJob(t *testing.T) {
	t.Parallel()
	for exitCode, want := range []report.Verdict{report.Pass, report.Fail} {
		h := cartPull(t, nil)
		job := fakehub.Job{Name: "test", State: fakehub.InProgress, Steps: []fakehub.Step{
			{Run: "pytest --junitxml=junit.xml", ExitCode: exitCode}, {Uses: "octo/greenproof@v1", Always: true},
		}}
		run := h.ci(job.Uploading("junit", fakehub.Files{"junit.xml": recorded.File(t, "pytest/all-pass/junit.xml")}))
		h.checkFrom(t, run, "test").wantVerdict(t, want)
	}
}
