package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleFlaky() analysis.Facts {
	e := pytestRun(evidence.Counts{Passed: 8, Flaky: 1})
	e.Tests = []evidence.Test{{File: "tests/test_queue.py", Name: "test_drains", Outcome: evidence.Passed, Flaky: true}}
	return greenJobScene().step("pytest --reruns 2").ran(e).Facts
}

func TestFlaky(t *testing.T) {
	t.Parallel()
	checkScenes(t, "flaky", []sceneCase{
		{"a named test", &scene{Facts: exampleFlaky()}, report.Pass, "warn"},
		{"a count, on files", newScene().ran(pytestRun(evidence.Counts{Passed: 8, Flaky: 2})).with(func(s *scene) { s.Subject = analysis.Files }), report.Pass, "warn"},
		{"a job", greenScene().with(func(s *scene) { s.lastRun().Jobs[0].FailedAttempts = 1 }), report.Pass, "warn"},
		{"a job that still fails", greenScene().run("e2e.yml", evidence.StateFailed).job("e2e", evidence.StateFailed).
			with(func(s *scene) { s.lastRun().Jobs[0].FailedAttempts = 1 }), report.Fail, ""},
		{"first time green", greenScene(), report.Pass, ""},
	})
}
