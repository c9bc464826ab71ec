package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/golang"
)

func exampleNothingRan() analysis.Facts {
	return greenJobScene().step("pytest -k chekout").ran(pytestRun(evidence.Counts{Deselected: 8})).Facts
}

func TestNothingRan(t *testing.T) {
	checkScenes(t, "nothing-ran", []sceneCase{
		{"a filter that matches nothing", &scene{Facts: exampleNothingRan()}, report.Fail, "block"},
		{"all skipped", greenJobScene().step("pytest").ran(pytestRun(evidence.Counts{Skipped: 3})), report.Fail, "block"},
		{"a test task that only echoes", greenJobScene().turbo(evidence.Task{ID: "a#test", Command: "echo none", State: evidence.TaskSucceeded}), report.Fail, "block"},
		{"a test task whose runner found none", greenJobScene().ran(evidence.Execution{Task: "a#test"}).turbo(evidence.Task{ID: "a#test", State: evidence.TaskSucceeded}), report.Fail, "block"},
		{"only benchmarks", goBenchmarks("go test -run='^$' -bench=. ./api"), report.Fail, "block"},
		{"tests with their benchmarks", goBenchmarks("go test -bench=. ./api"), report.Pass, ""},
		{"a chosen test with benchmarks", goBenchmarks("go test -run TestCart -bench . ./api"), report.Pass, ""},
		{"one empty among others", greenScene().ran(pytestRun(evidence.Counts{})), report.Pass, "warn"},
		{"a package without tests", greenScene().ran(evidence.Execution{Runner: golang.GoTest, NoTestFiles: true}), report.Pass, ""},
	})
}

func goBenchmarks(script string) *scene {
	return greenJobScene().step(script).ran(evidence.Execution{Runner: golang.GoTest, Package: "m/api", Uncounted: true})
}
