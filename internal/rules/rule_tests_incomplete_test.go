package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/python"
)

func exampleTestsIncomplete() analysis.Facts {
	return greenJobScene().step("pytest").ran(evidence.Execution{
		Runner: python.Pytest, Counts: evidence.Counts{Passed: 3},
		Faults: []evidence.Fault{{Kind: evidence.Incomplete, Detail: "8 tests were collected but 3 have an outcome"}},
	}).Facts
}

func TestTestsIncomplete(t *testing.T) {
	checkScenes(t, "tests-incomplete", []sceneCase{
		{"stopped early", &scene{Facts: exampleTestsIncomplete()}, report.Fail, "block"},
		{"finished", greenScene(), report.Pass, ""},
	})
}
