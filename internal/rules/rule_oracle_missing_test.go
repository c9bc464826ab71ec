package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

const oracleID = "tests/test_cart.py::test_total"

var (
	passedOracle = namedRun(map[string]evidence.Outcome{oracleID: evidence.Passed})
	failedOracle = namedRun(map[string]evidence.Outcome{oracleID: evidence.Failed})
)

// oracleScene is a pull request whose oracle exists, and whose one job printed this execution.
func oracleScene(e evidence.Execution) *scene {
	s := greenJobScene().step("pytest -v").ran(e).proposedAs(analysis.PullRequest{}).saying(filledTemplate)
	s.Oracles = []analysis.Oracle{{
		Written: oracleID, Presence: analysis.Present, Path: "tests/test_cart.py", Named: true, TestsInFile: 2,
		Tests: []testsource.Test{{Name: "test_total", Span: testsource.Span{Start: 12, End: 15}}},
	}}
	return s
}

func exampleOracleMissing() analysis.Facts {
	s := greenScene()
	s.Oracles = []analysis.Oracle{{Written: "tests/test_carts.py", Presence: analysis.Absent, Nearest: "tests/test_cart.py"}}
	return s.Facts
}

func TestOracleMissing(t *testing.T) {
	checkScenes(t, "oracle-missing", []sceneCase{
		{"no such file", &scene{Facts: exampleOracleMissing()}, report.Fail, "block"},
		{"while CI runs", (&scene{Facts: exampleOracleMissing()}).run("e2e.yml", evidence.StateRunning), report.Fail, "block"},
		{"an unread tree", greenScene().with(func(s *scene) { s.Oracles = []analysis.Oracle{{Written: oracleID}} }), report.Pass, "warn"},
		{"present", oracleScene(passedOracle), report.Pass, ""},
	})
}
