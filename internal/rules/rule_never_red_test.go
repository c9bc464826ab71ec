package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

const redSHA = "9b1e7d3c5a2f4e6d8b0a1c3e5f7d9b2a4c6e8f0a"

// afterRed adds an earlier commit on which the reproduction script printed this execution and failed.
func (s *scene) afterRed(e evidence.Execution) *scene {
	red := newScene().run("ci.yml", evidence.StateFailed).job("test", evidence.StateFailed).step("./scripts/repro.sh").ran(e).exited(1)
	s.Earlier = append(s.Earlier, analysis.CommitEvidence{SHA: redSHA, Evidence: red.Evidence})
	return s
}

// passedOnBase gives the base commit a run in which the oracle passed.
func (s *scene) passedOnBase() *scene {
	s.Base = &analysis.CommitEvidence{SHA: redSHA, Evidence: greenJobScene().step("pytest -v").ran(passedOracle).Evidence}
	return s
}

func exampleNeverRed() analysis.Facts {
	return oracleScene(passedOracle).changing("cart.py").passedOnBase().Facts
}

// setting gives a rule a level in the policy.
func setting(rule string, level report.Level) func(*scene) {
	return func(s *scene) { s.Policy.Rules = map[string]policy.Level{rule: policy.Level(level)} }
}

func TestNeverRed(t *testing.T) {
	proved := func(result evidence.ProofResult, target string, red ...evidence.Test) *scene {
		s := oracleScene(passedOracle)
		s.Evidence.Receipts = []evidence.Receipt{{
			Origin: evidence.Origin{File: "proof"}, Argv: []string{"pytest", target}, Commit: s.SHA,
			Proof: &evidence.Proof{Result: result, Base: redSHA, RedTests: red},
		}}
		return s
	}
	other := namedRun(map[string]evidence.Outcome{oracleID: evidence.Passed, "tests/test_tax.py::test_rate": evidence.Failed})
	demand := setting("never-red", report.Block)
	checkScenes(t, "never-red", []sceneCase{
		{"untouched, and green on the base", &scene{Facts: exampleNeverRed()}, report.Pass, "warn"},
		{"edited, and green on the base", oracleScene(passedOracle).changing("tests/test_cart.py").passedOnBase(), report.Pass, ""},
		{"untouched, without a run of the base", oracleScene(passedOracle).changing("cart.py"), report.Pass, ""},
		{"no reason, and the policy demands red", oracleScene(passedOracle).with(demand), report.Fail, "block"},
		{"red, and the policy demands it", oracleScene(passedOracle).afterRed(failedOracle).with(demand), report.Pass, ""},
		{"red on an earlier commit", oracleScene(passedOracle).afterRed(failedOracle), report.Pass, ""},
		{"another test was red", oracleScene(passedOracle).afterRed(other).with(demand), report.Fail, "block"},
		{"it only failed to load", oracleScene(passedOracle).afterRed(fileRun("tests/test_cart.py", evidence.Counts{Errors: 1})).with(demand), report.Fail, "block"},
		{"proven", proved(evidence.Proven, "tests", failedOracle.Tests...), report.Pass, ""},
		{"proven for another test", proved(evidence.Proven, "tests", other.Tests[1]), report.Pass, "warn"},
		{"proven without names", proved(evidence.Proven, oracleID), report.Pass, ""},
		{"proven without names for the whole suite", proved(evidence.Proven, "tests"), report.Pass, "warn"},
		{"inconclusive", proved(evidence.Inconclusive, oracleID, failedOracle.Tests...), report.Pass, "warn"},
		{"an oracle that did not run", oracleEnded(evidence.Skipped), report.Fail, ""},
		{"no oracle", greenScene(), report.Pass, ""},
	})
}
