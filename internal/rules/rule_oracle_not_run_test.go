package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

func oracleEnded(outcome evidence.Outcome) *scene {
	return oracleScene(namedRun(map[string]evidence.Outcome{oracleID: outcome, "tests/test_cart.py::test_empty": evidence.Passed}))
}

func exampleOracleNotRun() analysis.Facts { return oracleEnded(evidence.Skipped).Facts }

func TestOracleNotRun(t *testing.T) {
	others := namedRun(map[string]evidence.Outcome{"tests/test_tax.py::test_total": evidence.Passed})
	scriptOracle := func(s *scene) {
		s.Oracles = []analysis.Oracle{{Written: "e2e.sh", Path: "e2e.sh", Presence: analysis.Present}}
	}
	with := func(kind difflint.Kind, name string) *scene {
		return oracleEnded(evidence.Passed).with(func(s *scene) { s.Signs = []difflint.Sign{{Kind: kind, Path: "tests/test_cart.py", Subject: name}} })
	}
	checkScenes(t, "oracle-not-run", []sceneCase{
		{"skipped", &scene{Facts: exampleOracleNotRun()}, report.Fail, "block"},
		{"expected to fail", oracleEnded(evidence.XFailed), report.Fail, "block"},
		{"failed", oracleEnded(evidence.Failed), report.Fail, "block"},
		{"passed", oracleEnded(evidence.Passed), report.Pass, ""},
		{"shadowed by the test that passed", with(difflint.Shadowed, "test_total"), report.Fail, "block"},
		{"never awaited", with(difflint.NeverAwaited, "test_total"), report.Fail, "block"},
		{"beside a test that is never awaited", with(difflint.NeverAwaited, "test_empty"), report.Pass, ""},
		{"only suspected of echoing the patch", with(difflint.RepeatedLiteral, "test_total"), report.Pass, ""},
		{"only its namesake ran", oracleScene(others), report.Fail, "block"},
		{"skipped in one job and passed in another", oracleEnded(evidence.Skipped).job("db", evidence.StateSucceeded).step("pytest -v").ran(passedOracle), report.Pass, ""},
		{"no names", oracleScene(pytestRun(evidence.Counts{Passed: 8})), report.Pass, "warn"},
		{"its whole file passed", oracleScene(fileRun("tests/test_cart.py", evidence.Counts{Passed: 2})), report.Pass, ""},
		{"only part of its file ran", oracleScene(fileRun("tests/test_cart.py", evidence.Counts{Passed: 1})), report.Pass, "warn"},
		{"a runner that is not read", oracleScene(others).step("tox -e slow"), report.Pass, "warn"},
		{"while CI runs", oracleScene(others).run("e2e.yml", evidence.StateRunning), report.Pending, ""},
		{"a script that CI ran", oracleScene(others).step("sh e2e.sh").with(scriptOracle), report.Pass, ""},
	})
}
