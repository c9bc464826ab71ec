package gate_test

import (
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestRunsThatHaveNotRegistered(t *testing.T) {
	t.Parallel()
	scene(t, "a second test workflow keeps the commit pending", func(r *repository) {
		r.workflow("e2e", "pull_request", "")
		r.run("ci", greenJob("test"))
		r.check().is(report.Pending, "e2e.yml")
		r.run("e2e", greenJob("test"))
		r.check().is(report.Pass)
	})
	scene(t, "a run for another event has registered", func(r *repository) {
		r.workflow("e2e", "[push, pull_request]", "")
		r.run("ci", greenJob("test"))
		r.AddRun(fakehub.Run{SHA: r.head, Workflow: "e2e.yml", Event: "push", Jobs: []fakehub.Job{greenJob("test")}})
		r.check().is(report.Pass)
	})
	for name, setUp := range map[string]func(*repository){
		"disabled":      func(r *repository) { r.workflow("e2e", "pull_request", ""); r.Disabled = []string{"e2e.yml"} },
		"ignored":       func(r *repository) { r.workflow("e2e", "pull_request", ""); r.policy("workflows: {ignore: [E2E]}") },
		"without tests": func(r *repository) { r.workflow("e2e", "pull_request", "style: {steps: [run: ruff check]}") },
		"another branch": func(r *repository) {
			r.workflow("e2e", "{pull_request: {branches: [release]}, push: {branches: [main]}}", "")
		},
		"on a label": func(r *repository) { r.workflow("e2e", "{pull_request: {types: [labeled]}}", "") },
		"added to the base since": func(r *repository) {
			r.propose(fakehub.Pull{}, nil)
			r.workflow("e2e", "pull_request", "")
		},
		"removed from the base": func(r *repository) {
			r.workflow("e2e", "pull_request", "")
			r.propose(fakehub.Pull{}, nil)
			r.Push("main", fakehub.Files{".github/workflows/e2e.yml": fakehub.Removed})
		},
		"on push, for a fork": func(r *repository) { r.workflow("e2e", "push", ""); r.propose(fakehub.Pull{Fork: "guest"}, nil) },
	} {
		scene(t, "not expected: "+name, func(r *repository) {
			setUp(r)
			r.on(ended(r.run("ci", greenJob("test")))).is(report.Pass).after(0)
		})
	}
	scene(t, "one that comes late is waited for", func(r *repository) {
		r.workflow("e2e", "pull_request", "")
		ci := r.run("ci", greenJob("test"))
		time.AfterFunc(20*time.Second, func() { r.run("e2e", greenJob("test").In(fakehub.Queued)) })
		r.on(ended(ci)).is(report.Pending).leaves("pending").after(20 * time.Second)
	})
	scene(t, "one that never comes blocks, until it is judged again", func(r *repository) {
		r.workflow("e2e", "pull_request", "")
		r.on(ended(r.run("ci", greenJob("test")))).is(report.Fail, "run-missing", "e2e.yml", "/greenproof recheck").after(time.Minute)
		r.run("e2e", greenJob("test"))
		r.on(asked).is(report.Pass).leaves("success")
	})
	scene(t, "a merge conflict is named", func(r *repository) {
		r.propose(fakehub.Pull{Conflict: true}, nil)
		r.check().is(report.Pending, "has a merge conflict")
		r.on(asked).is(report.Fail, "has a merge conflict").after(time.Minute)
	})
}

func TestChangesThatStartNoTests(t *testing.T) {
	t.Parallel()
	const filtered = "{pull_request: {paths: ['src/**', '!src/**.md']}}"
	scene(t, "a licence passes at once", func(r *repository) {
		r.workflow("ci", filtered, "")
		r.propose(fakehub.Pull{}, fakehub.Files{"LICENSE": "MIT"})
		r.on(pushed).is(report.Pass).leaves("success").after(0)
	})
	scene(t, "code that has tests blocks at once", func(r *repository) {
		r.workflow("ci", filtered, "")
		r.propose(fakehub.Pull{}, nil)
		r.on(pushed).is(report.Fail, "paths: [src/**, !src/**.md]").after(0)
	})
	scene(t, "a commit that asks to skip CI", func(r *repository) {
		r.propose(fakehub.Pull{}, nil)
		r.head = r.AddCommit(fakehub.Commit{Branch: "fix", Message: "Tidy [skip ci]"})
		r.on(pushed).is(report.Fail, "[skip ci]").after(0)
	})
	scene(t, "pull_request_target tests the base", func(r *repository) {
		r.workflow("ci", "pull_request_target", "")
		r.propose(fakehub.Pull{}, nil)
		r.on(pushed).is(report.Fail, "pull_request_target")
		run := r.AddRun(fakehub.Run{SHA: r.head, Event: "pull_request_target", Jobs: []fakehub.Job{greenJob("test")}})
		r.on(ended(run)).is(report.Fail, "pull_request_target")
	})
}

func TestRunsWhoseEndStartsNoGate(t *testing.T) {
	t.Parallel()
	running := greenJob("test").In(fakehub.InProgress)
	scene(t, "it is waited for", func(r *repository) {
		r.workflow("db", "pull_request", "")
		ci, db := r.run("ci", greenJob("test")), r.run("db", running)
		time.AfterFunc(3*time.Minute, func() { r.UpdateJobs(db, greenJob("test")) })
		r.on(ended(ci)).is(report.Pass).after(3 * time.Minute)
	})
	scene(t, "and named when it outlasts the wait", func(r *repository) {
		r.workflow("db", "pull_request", "")
		r.run("db", running)
		r.on(ended(r.run("ci", greenJob("test")))).is(report.Fail, "Name `DB` under `workflow_run`").after(10 * time.Minute)
	})
	scene(t, "the pull request that adds the gate", func(r *repository) {
		r.Push("main", fakehub.Files{gateFile: fakehub.Removed})
		r.propose(fakehub.Pull{}, fakehub.Files{gateFile: "on: {workflow_run: {workflows: [CI]}}\njobs: {gate: {steps: [uses: octo/greenproof@v1]}}"})
		ci := r.run("ci", running)
		time.AfterFunc(3*time.Minute, func() { r.UpdateJobs(ci, greenJob("test")) })
		r.on(pushed).is(report.Pass)
	})
	scene(t, "a second file of the gate follows it", func(r *repository) {
		r.workflow("db", "pull_request", "")
		r.workflow("later", "{workflow_run: {workflows: [DB]}}", "gate: {steps: [uses: octo/greenproof@v1]}")
		r.run("db", running)
		r.on(ended(r.run("ci", greenJob("test")))).is(report.Pending).after(0)
	})
}
