package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/golang"
	"github.com/greenproof/greenproof/internal/tool/python"
)

func exampleTestsFailed() analysis.Facts {
	return greenJobScene().step("./scripts/ci").ran(fileRun("tests/test_cart.py", evidence.Counts{Passed: 7, Failed: 1})).Facts
}

func TestTestsFailed(t *testing.T) {
	checkScenes(t, "tests-failed", []sceneCase{
		{"in a green job", &scene{Facts: exampleTestsFailed()}, report.Fail, "block"},
		{"a failure that no test owns", greenScene().ran(evidence.Execution{Faults: []evidence.Fault{{Kind: evidence.Failure, Detail: "the build failed"}}}), report.Fail, "block"},
		{"an exempt change", failedOnce("pytest").changing("README.md"), report.Fail, "block"},
		{"outranks pending", failedOnce("pytest").run("e2e.yml", evidence.StateRunning), report.Fail, "block"},
		{"repaired by --lf", failedOnce("pytest || pytest --lf").ran(evidence.Execution{Runner: python.Pytest, RerunsFailures: true, Counts: evidence.Counts{Passed: 1}}), report.Pass, ""},
		{"repaired by the whole suite", failedOnce("pytest || pytest").ran(fileRun("test_a.py", evidence.Counts{Passed: 3})), report.Pass, ""},
		{"repaired on the third try", failedOnce("./retry pytest").ran(fileRun("test_a.py", evidence.Counts{Passed: 2, Failed: 1})).ran(fileRun("test_a.py", evidence.Counts{Passed: 3})), report.Pass, ""},
		{"repaired in a later step", failedOnce("pytest").exited(1).step("pytest").ran(fileRun("test_a.py", evidence.Counts{Passed: 3})), report.Pass, ""},
		{"repaired by the same command without names", failedOnce("pytest -q || pytest -q").ran(pytestRun(evidence.Counts{Passed: 3})), report.Pass, ""},
		{"another command of the same size", failedOnce("pytest -q a || true; pytest -q b").ran(pytestRun(evidence.Counts{Passed: 3})), report.Fail, "block"},
		{"another file of the same size", failedOnce("./ci").ran(fileRun("test_b.py", evidence.Counts{Passed: 3})), report.Fail, "block"},
		{"the same file without the failing test", failedOnce("./ci").ran(fileRun("test_a.py", evidence.Counts{Passed: 2})), report.Fail, "block"},
		{"one other test of the file", failedOnce("./ci").ran(evidence.Execution{Runner: python.Pytest, Filtered: true, Counts: evidence.Counts{Passed: 1}, Files: []evidence.TestFile{{Path: "test_a.py"}}}), report.Fail, "block"},
		{"the failing test skipped the second time", failedOnce("./ci").ran(fileRun("test_a.py", evidence.Counts{Passed: 2, Skipped: 1})), report.Fail, "block"},
		{"a Go package tried again", goPackageTwice("go test ./... || go test ./..."), report.Pass, ""},
		{"a Go package with other tags", goPackageTwice("go test -tags db ./... || true; go test ./..."), report.Fail, "block"},
		{"a pass before the failure", greenJobScene().step("./ci").ran(fileRun("test_a.py", evidence.Counts{Passed: 3})).ran(fileRun("test_a.py", evidence.Counts{Passed: 2, Failed: 1})), report.Fail, "block"},
		{"a pass in another job", failedOnce("pytest").job("again", evidence.StateSucceeded).step("true").step("pytest").ran(fileRun("test_a.py", evidence.Counts{Passed: 3})), report.Fail, "block"},
		{"a step that asks for red", failedOnce("! pytest").step("pytest b").ran(pytestRun(evidence.Counts{Passed: 9})), report.Pass, ""},
		{"an ignored step", failedOnce("pytest red || true").step("pytest").ran(pytestRun(evidence.Counts{Passed: 9})).
			with(func(s *scene) { s.Policy.Steps.Ignore = policy.NameGlobs{"pytest red*"} }), report.Pass, ""},
	})
}

func failedOnce(script string) *scene {
	return greenJobScene().step(script).ran(fileRun("test_a.py", evidence.Counts{Passed: 2, Failed: 1}))
}

func TestRetriedTestsCountOnce(t *testing.T) {
	for name, retry := range map[string]evidence.Execution{
		"failures only": {Runner: python.Pytest, RerunsFailures: true, Counts: evidence.Counts{Passed: 1}},
		"whole suite":   fileRun("test_a.py", evidence.Counts{Passed: 3}),
	} {
		got := judge.Facts(failedOnce("./ci").ran(retry).Facts).Tests
		if got.Passed.N != 3 || got.Failed.N != 0 || got.Flaky.N != 1 {
			t.Errorf("%s: want 3 passed and 1 flaky, got %+v", name, got)
		}
	}
}

func goPackageTwice(script string) *scene {
	return greenJobScene().step(script).
		ran(evidence.Execution{Runner: golang.GoTest, Package: "m/db", Uncounted: true, Counts: evidence.Counts{Failed: 1}}).
		ran(evidence.Execution{Runner: golang.GoTest, Package: "m/db", Uncounted: true})
}
