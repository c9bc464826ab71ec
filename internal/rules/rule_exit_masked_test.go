package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleExitMasked() analysis.Facts {
	return greenJobScene().step("pytest | tail -60").ran(pytestRun(evidence.Counts{Passed: 7, Failed: 1})).Facts
}

func TestExitMasked(t *testing.T) {
	checkScenes(t, "exit-masked", []sceneCase{
		{"hid a failure", &scene{Facts: exampleExitMasked()}, report.Fail, "block"},
		{"could have", greenJobScene().step("pytest | tee log").ran(pytestRun(evidence.Counts{Passed: 8})), report.Pass, "warn"},
		{"the runner never started", greenScene().job("other", evidence.StateSucceeded).step("pytest || true"), report.Fail, "block"},
		{"a script that only sounds like tests", greenScene().step("./test-links.sh || true"), report.Pass, "warn"},
		{"shown by a later step", greenJobScene().step("pytest > out || true").step("cat out").ran(pytestRun(evidence.Counts{Passed: 8})), report.Pass, "warn"},
		{"an unknown wrapper", greenJobScene().step("./ci | tail").ran(pytestRun(evidence.Counts{Passed: 8})), report.Pass, "warn"},
		{"continue-on-error", greenScene().step("make test").exited(2), report.Fail, "block"},
		{"continue-on-error on lint", greenScene().step("ruff check").exited(1), report.Pass, ""},
		{"a pipe that is not on tests", greenScene().step("ls | head"), report.Pass, ""},
		{"only output is lost", greenJobScene().step("set -o pipefail; pytest | tail").ran(pytestRun(evidence.Counts{Passed: 8})), report.Pass, "note"},
		{"raised by the policy", greenJobScene().step("pytest || true").ran(pytestRun(evidence.Counts{Passed: 8})).
			with(func(s *scene) { s.Policy.Rules = map[string]policy.Level{"exit-masked": policy.Block} }), report.Fail, "block"},
	})
}
