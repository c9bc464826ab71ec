package gate_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestEventsWhileRunsAreUnderway(t *testing.T) {
	t.Parallel()
	running := greenJob("test").In(fakehub.InProgress)
	twoRunning := func(r *repository) (ci, e2e *fakehub.Run) {
		r.workflow("e2e", "pull_request", "")
		ci, e2e = r.run("ci", running), r.run("e2e", running)
		r.on(pushed).is(report.Pending).leaves("pending").readsNoEvidence()
		return ci, e2e
	}
	scene(t, "only the last reads the evidence", func(r *repository) {
		ci, e2e := twoRunning(r)
		r.UpdateJobs(ci, greenJob("test"))
		r.on(ended(ci)).is(report.Pending).readsNoEvidence()
		r.UpdateJobs(e2e, greenJob("test"))
		r.on(ended(e2e)).is(report.Pass).leaves("success")

		r.Rerun(ci, running)
		r.on(gate.Trigger{Kind: gate.RunMoved, Run: ci.ID, Attempt: 2}).leaves("pending").readsNoEvidence()
	})
	scene(t, "a failure is told at once, and stays until it is re-run", func(r *repository) {
		ci, _ := twoRunning(r)
		r.UpdateJobs(ci, greenJob("test").Failing())
		r.on(ended(ci)).is(report.Fail, "run-failed")
		r.on(ended(ci)).leaves("failure").readsNoEvidence()
		r.Rerun(ci, running)
		r.on(gate.Trigger{Kind: gate.RunMoved, Run: ci.ID, Attempt: 2}).leaves("pending")
	})
	scene(t, "an override stays", func(r *repository) {
		ci, _ := twoRunning(r)
		r.AddComment(7, fakehub.Maintainer, "/greenproof override "+r.head+" the runners are down")
		r.on(asked).leaves("success")
		r.UpdateJobs(ci, greenJob("test"))
		r.on(ended(ci)).leaves("success")
	})
	scene(t, "an agent hears of the template at once", func(r *repository) {
		r.propose(fakehub.Pull{Author: "Copilot"}, nil)
		r.run("ci", running)
		r.on(pushed).is(report.Fail, "template-field")
	})
	scene(t, "a chore or an ignored run holds nothing up", func(r *repository) {
		r.workflow("e2e", "pull_request", "")
		r.workflow("style", "pull_request", "test: {steps: [run: ruff check]}")
		r.policy("workflows: {ignore: [E2E]}")
		r.run("e2e", running)
		r.run("style", fakehub.ScriptJob("test", "ruff check", "").In(fakehub.InProgress))
		r.on(ended(r.run("ci", greenJob("test")))).is(report.Pass)
	})
	scene(t, "a pending status that lands after the verdict is mended", func(r *repository) {
		ci := r.run("ci", running)
		r.Before("POST /statuses", 1, func() { r.UpdateJobs(ci, greenJob("test")) })
		r.on(pushed).leaves("success")
	})
}

func TestEventsThatComeTooLate(t *testing.T) {
	t.Parallel()
	for _, fork := range []string{"", "guest"} {
		scene(t, "superseded "+fork, func(r *repository) {
			r.propose(fakehub.Pull{Fork: fork}, nil)
			ci := r.run("ci", greenJob("test"))
			r.Push("fix", fakehub.Files{"cart.py": "TOTAL = 3\n"})
			r.on(ended(ci)).leaves("").readsNoEvidence()
			r.on(edited).leaves("").readsNoEvidence()
			// The pull request may also be behind the event.
			r.on(gate.Trigger{Kind: gate.Proposed, Before: r.Tip("fix")}).leaves("success")
		})
		scene(t, "closed "+fork, func(r *repository) {
			r.propose(fakehub.Pull{Fork: fork}, fakehub.Files{"README.md": "# Cart\n"})
			ci := r.run("ci", fakehub.Job{Name: "test", State: fakehub.Skipped})
			r.on(ended(ci)).leaves("success")
			r.Edit(func() { r.pull.Closed = true })
			r.on(ended(ci)).leaves("success").readsNoEvidence()
			r.start(collect.Request{SHA: r.head}, gate.Options{}).is(report.Pass)
		})
	}
}
