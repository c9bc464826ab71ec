package gate_test

import (
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// tells wants a finding of the rule at this level, and none at another.
func (o outcome) tells(rule string, level report.Level) {
	o.r.t.Helper()
	found := slices.DeleteFunc(o.Report.Findings, func(f report.Finding) bool { return f.Rule != rule })
	if len(found) != 1 || found[0].Level != level {
		o.r.t.Errorf("want %s at %s, got %+v", rule, level, found)
	}
}

func TestASkippedJobWarnsOnlyIfItMayHoldTests(t *testing.T) {
	t.Parallel()
	const onMain = `if: "github.ref == 'refs/heads/main'"`
	for _, c := range []struct {
		name, declared string
		level          report.Level
	}{
		{"publish", "publish: {" + onMain + ", steps: [run: npm test, run: npm publish]}", report.Note},
		{"Publish to the test registry", "up: {name: Publish to the test registry, steps: [uses: octo/upload@v1]}", report.Note},
		{"ship", "ship: {" + onMain + ", steps: [run: ./ship.sh]}", report.Note},
		{"db", "db: {if: needs.paths.outputs.db, steps: [run: ./db.sh]}", report.Warn},
		{"slow", "slow: {" + onMain + ", steps: [run: pytest -m slow]}", report.Warn},
		{"e2e", "e2e: {" + onMain + ", steps: [run: ./browser.sh]}", report.Warn},
	} {
		scene(t, c.name, func(r *repository) {
			r.workflow("ci", "pull_request", "test: {steps: [run: pytest]}, "+c.declared)
			r.run("ci", greenJob("test"), fakehub.Job{Name: c.name, State: fakehub.Skipped})
			r.check().is(report.Pass).tells("job-skipped", c.level)
		})
	}
}

func TestTheBaseCommitTellsWhatWasAlreadySo(t *testing.T) {
	t.Parallel()
	onBase := func(r *repository, workflow string, jobs ...fakehub.Job) {
		r.AddRun(fakehub.Run{SHA: r.Push("main", fakehub.Files{"base.py": ""}), Workflow: workflow + ".yml", Event: "push", Jobs: jobs})
	}
	for output, level := range map[string]report.Level{"": report.Note, passing: report.Warn} {
		scene(t, "a silent step, "+string(level), func(r *repository) {
			r.workflow("e2e", "[push, pull_request]", "")
			onBase(r, "e2e", fakehub.ScriptJob("test", "pytest", output))
			r.run("ci", greenJob("test"))
			r.run("e2e", fakehub.ScriptJob("test", "pytest", ""))
			r.check().is(report.Pass).tells("no-evidence", level)
		})
	}
	scene(t, "a nightly job", func(r *repository) {
		r.workflow("ci", "[push, pull_request]", "test: {steps: [run: pytest]}, slow: {steps: [run: pytest -m slow]}")
		jobs := []fakehub.Job{greenJob("test"), {Name: "slow", State: fakehub.Skipped}}
		onBase(r, "ci", jobs...)
		r.run("ci", jobs...)
		r.check().is(report.Pass).tells("job-skipped", report.Note)
	})
}

func TestAPathFilterThatStartsNoTests(t *testing.T) {
	t.Parallel()
	const filtered = "{pull_request: {paths: ['**.py']}}"
	scene(t, "left alone", func(r *repository) {
		r.workflow("ci", filtered, "")
		r.propose(fakehub.Pull{}, fakehub.Files{"logo.svg": "<svg/>"})
		r.check().is(report.Pass).tells("no-evidence", report.Note)
	})
	scene(t, "with code that it leaves out", func(r *repository) {
		r.workflow("ci", "{pull_request: {paths: ['lib/**']}}", "")
		r.propose(fakehub.Pull{}, nil)
		r.check().is(report.Fail).tells("no-evidence", report.Block)
	})
}
