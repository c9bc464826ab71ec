package gate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestCheckRunsAmongTheJobs(t *testing.T) {
	t.Parallel()
	for _, check := range []fakehub.Job{
		{Name: "greenproof report", State: fakehub.InProgress},
		{Name: "greenproof report", State: fakehub.Failure},
		{Name: "JUnit Test Report", State: fakehub.Success},
		{Name: "JUnit Test Report", State: fakehub.Failure},
	} {
		// It is not known whether a run's state takes in such a check.
		for _, state := range []fakehub.State{"", fakehub.Success} {
			scene(t, fmt.Sprint(check.Name, check.State, state), func(r *repository) {
				check := check
				check.CheckRun = true
				run := r.run("ci", greenJob("test"), check)
				r.Edit(func() { run.State = state })
				if o := r.check().is(report.Pass); strings.Contains(fmt.Sprint(o.Report.Findings), check.Name) {
					r.t.Errorf("got %+v", o.Report.Findings)
				}
			})
		}
	}
	scene(t, "a job that never reached a machine is no check run", func(r *repository) {
		r.workflow("ci", "pull_request", "test: {steps: [run: pytest]}, db: {uses: octo/shared/.github/workflows/db.yml@v1}")
		r.run("ci", greenJob("test"), fakehub.Job{Name: "db", State: fakehub.Failure, CheckRun: true})
		r.check().is(report.Fail, "run-failed")
	})
}

func TestARedJobWithoutTests(t *testing.T) {
	t.Parallel()
	const audit = "audit: {steps: [run: pip-audit]}, test: {steps: [run: pytest]"
	failed := fakehub.ScriptJob("audit", "pip-audit", "Found 1 known vulnerability").Failing()
	scene(t, "warns", func(r *repository) {
		r.workflow("ci", "pull_request", audit+"}")
		ci := r.run("ci", failed, greenJob("test").In(fakehub.InProgress))
		r.check().is(report.Pending)
		r.UpdateJobs(ci, greenJob("test"))
		r.check().is(report.Pass, "Rule:run-failed Level:warn", "no test job needs it")
	})
	scene(t, "blocks when a test job needs it", func(r *repository) {
		r.workflow("ci", "pull_request", audit+"}, db: {needs: audit, steps: [run: pytest db]}")
		r.run("ci", failed, greenJob("test"), fakehub.Job{Name: "db", State: fakehub.Skipped})
		r.check().is(report.Fail, "Rule:run-failed Level:block")
	})
	for _, policy := range []string{"jobs: {require: [audit]}", "workflows: {require: [CI]}"} {
		scene(t, "blocks under "+policy, func(r *repository) {
			r.workflow("ci", "pull_request", audit+"}")
			r.policy(policy)
			r.run("ci", failed, greenJob("test"))
			r.check().is(report.Fail, "Rule:run-failed Level:block")
		})
	}
	scene(t, "an autofix workflow warns", func(r *repository) {
		r.workflow("autofix", "pull_request", "fix: {steps: [run: ruff format, uses: autofix-ci/action@v1]}")
		r.run("autofix", fakehub.Job{Name: "fix", Steps: []fakehub.Step{{Run: "ruff format"}, {Uses: "autofix-ci/action@v1", ExitCode: 1}}})
		r.run("ci", greenJob("test"))
		r.check().is(report.Pass, "Rule:run-failed Level:warn")
	})
}

func TestWorkflowsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	scene(t, "run-name", func(r *repository) {
		r.workflow("ci", "pull_request\nrun-name: Tests for ${{ github.actor }}", "")
		r.policy("workflows: {require: [CI]}")
		r.propose(fakehub.Pull{}, nil)
		r.AddRun(fakehub.Run{SHA: r.head, Name: "Tests for contributor", Jobs: []fakehub.Job{greenJob("test")}})
		r.check().is(report.Pass)
	})
	scene(t, "tests in a parallel step", func(r *repository) {
		r.workflow("e2e", "pull_request", "all: {steps: [parallel: [run: ruff check, run: pytest]]}")
		r.run("ci", greenJob("test"))
		e2e := r.run("e2e", fakehub.ScriptJob("all", "pip install .", "").In(fakehub.InProgress))
		r.check().is(report.Pending)
		r.UpdateJobs(e2e, fakehub.ScriptJob("all", "pip install .", "").Failing())
		r.check().is(report.Fail, "Rule:run-failed Level:block")
	})
	scene(t, "a stack takes its policy from the bottom", func(r *repository) {
		r.Push("layer", fakehub.Files{".github/greenproof.yml": "rules: {tests-failed: off, exit-masked: off}"})
		r.propose(fakehub.Pull{Base: "layer", StackBase: "main"}, nil)
		r.run("ci", redJob("test"))
		r.check().is(report.Fail, "tests-failed")
	})
	scene(t, "a cancelled push run beside a green one of the pull request", func(r *repository) {
		r.workflow("ci", "[push, pull_request]", "")
		r.run("ci", greenJob("test"))
		r.AddRun(fakehub.Run{SHA: r.head, Event: "push", Jobs: []fakehub.Job{fakehub.ScriptJob("test", "pytest", "").In(fakehub.Cancelled)}})
		r.check().is(report.Pass)
	})
}

func TestAnOverrideIsDatedASecondLate(t *testing.T) {
	t.Parallel()
	for late, want := range map[time.Duration]report.Verdict{time.Second: report.Pass, 10 * time.Second: report.Fail} {
		scene(t, late.String(), func(r *repository) {
			r.run("ci", redJob("test"))
			comment := r.AddComment(7, fakehub.Maintainer, "/greenproof override "+r.head+" a known outage")
			r.Edit(func() { comment.Updated = comment.Created.Add(late) })
			r.check().is(want)
		})
	}
}
