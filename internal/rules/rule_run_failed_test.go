package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleRunFailed() analysis.Facts {
	return newScene().run("ci.yml", evidence.StateFailed).job("test", evidence.StateFailed, evidence.JobStep{Name: "Install", State: evidence.StateFailed}).Facts
}

func TestRunFailed(t *testing.T) {
	checkScenes(t, "run-failed", []sceneCase{
		{"died before its tests", &scene{Facts: exampleRunFailed()}, report.Fail, "block"},
		{"cancelled without jobs", greenScene().run("e2e.yml", evidence.StateCancelled), report.Fail, "block"},
		{"an unknown conclusion", greenScene().run("e2e.yml", ""), report.Fail, "block"},
		{"a preview deploy", failedPreview(), report.Pass, "warn"},
		{"a required preview deploy", failedPreview().with(func(s *scene) { s.Policy.Workflows.Require = policy.NameGlobs{"preview.yml"} }), report.Fail, "block"},
		{"a policy does not raise what lacks proof", failedPreview().with(func(s *scene) { s.Policy.Rules = map[string]policy.Level{"run-failed": policy.Block} }), report.Pass, "warn"},
		{"an ignored job", greenScene().run("b.yml", evidence.StateFailed).job("docs (linux)", evidence.StateFailed).with(func(s *scene) { s.Policy.Jobs.Ignore = policy.NameGlobs{"docs"} }), report.Pass, ""},
		{"allowed to fail, and passed elsewhere", allowedFailure("test_a.py"), report.Pass, "warn"},
		{"allowed to fail, with tests of its own", allowedFailure("test_b.py"), report.Fail, "block"},
		{"an allowed leg that died early", greenScene().job("test (3.15)", evidence.StateFailed).step("pip install .").exited(1), report.Pass, "warn"},
		{"an allowed job that died early", greenScene().job("browser", evidence.StateFailed).step("./setup").exited(1), report.Fail, "block"},
		{"an allowed lint job", greenScene().job("lint", evidence.StateFailed).step("ruff check").exited(1), report.Pass, "warn"},
		{"a saved log", greenScene().step("cargo publish").exited(101).with(func(s *scene) { s.Subject, s.Evidence.Runs = analysis.Files, nil }), report.Fail, "block"},
	})
}

func failedPreview() *scene {
	return greenScene().run("preview.yml", evidence.StateFailed).job("deploy", evidence.StateFailed).with(func(s *scene) { s.lastRun().RunsNoTests = true })
}

func allowedFailure(passedElsewhere string) *scene {
	return failedOnce("pytest").exited(1).with(func(s *scene) { s.lastRun().Jobs[0].State = evidence.StateFailed }).
		job("test (3.13)", evidence.StateSucceeded).step("pytest").ran(fileRun(passedElsewhere, evidence.Counts{Passed: 3}))
}
