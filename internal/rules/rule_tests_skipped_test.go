package rules_test

import (
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleTestsSkipped() analysis.Facts {
	return skippingDB().Facts
}

func TestTestsSkipped(t *testing.T) {
	checkScenes(t, "tests-skipped", []sceneCase{
		{"with a reason", &scene{Facts: exampleTestsSkipped()}, report.Pass, "warn"},
		{"allowed", skippingDB().with(allowUntil(time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC))), report.Pass, ""},
		{"allowed until yesterday", skippingDB().with(allowUntil(time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC))), report.Pass, "warn"},
	})
}

func TestSkipsThatTheChangeDidNotCause(t *testing.T) {
	const workflow = ".github/workflows/ci.yml"
	onBase := func(base *scene, changed ...string) *scene {
		return skippingDB().changing(changed...).with(func(s *scene) { s.Base = &analysis.CommitEvidence{SHA: redSHA, Evidence: base.Evidence} })
	}
	fewer := skippingDB().with(func(s *scene) {
		s.Evidence.Executions[0].Counts.Skipped, s.Evidence.Executions[0].Skips[0].Count = 3, 3
	})
	naming := func(skipped string) *scene {
		outcomes := map[string]evidence.Outcome{"a.py::x": evidence.Passed, "a.py::y": evidence.Passed, "a.py::" + skipped: evidence.Skipped}
		return greenJobScene().step("pytest -v").ran(namedRun(outcomes)).changing("cart.py")
	}
	expired := allowUntil(time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC))
	checkScenes(t, "tests-skipped", []sceneCase{
		{"the base had it", onBase(skippingDB(), "cart.py"), report.Pass, "note"},
		{"the base ran them", onBase(greenScene(), "cart.py"), report.Pass, "warn"},
		{"the base skipped fewer", onBase(fewer, "cart.py"), report.Pass, "warn"},
		{"the base has no run", onBase(newScene(), "cart.py"), report.Pass, "warn"},
		{"the job that ran them is gone", onBase(skippingDB().job("database", evidence.StateSucceeded), workflow), report.Pass, "warn"},
		{"another edit of the workflow", onBase(skippingDB(), workflow), report.Pass, "note"},
		{"its allowance has ended", onBase(skippingDB(), "cart.py").with(expired), report.Pass, "warn"},
		{"the policy forbids skips", onBase(skippingDB(), "cart.py").with(setting("tests-skipped", report.Block)), report.Fail, "block"},
	})
	swapped := naming("z").with(func(s *scene) { s.Base = &analysis.CommitEvidence{SHA: redSHA, Evidence: naming("w").Evidence} })
	checkScenes(t, "tests-skipped", []sceneCase{{"one skip for another", swapped, report.Pass, "warn"}})
}

func skippingDB() *scene {
	e := pytestRun(evidence.Counts{Passed: 8, Skipped: 4})
	e.Skips = []evidence.SkipGroup{{File: "tests/test_db.py", Reason: "DATABASE_URL is not set", Count: 4}}
	return greenJobScene().step("pytest -rs").ran(e)
}

func allowUntil(day time.Time) func(*scene) {
	return func(s *scene) {
		s.Policy.Skips.Allow = []policy.Allowance{{Match: "*database_url*", Why: "no database", Until: day}}
	}
}

func TestSkippedInOneJobAndRunInAnother(t *testing.T) {
	const skipped, passed = evidence.Skipped, evidence.Passed
	for name, c := range map[string]struct {
		first, second evidence.Execution
		untested      int
	}{
		"by name":                       {namedRun(map[string]evidence.Outcome{"a.py::x": skipped, "a.py::y": passed}), namedRun(map[string]evidence.Outcome{"a.py::x": passed, "a.py::y": skipped}), 0},
		"a namesake in another file":    {namedRun(map[string]evidence.Outcome{"a.py::x": skipped}), namedRun(map[string]evidence.Outcome{"b.py::x": passed}), 1},
		"by file":                       {fileRun("a.py", evidence.Counts{Skipped: 4}), fileRun("a.py", evidence.Counts{Passed: 4}), 0},
		"part of the file":              {fileRun("a.py", evidence.Counts{Skipped: 4}), fileRun("a.py", evidence.Counts{Passed: 1}), 4},
		"another file of the same size": {fileRun("a.py", evidence.Counts{Skipped: 4}), fileRun("b.py", evidence.Counts{Passed: 4}), 4},
		"by count":                      {pytestRun(evidence.Counts{Passed: 5, Skipped: 3}), pytestRun(evidence.Counts{Passed: 8}), 0},
		"a suite of another size":       {pytestRun(evidence.Counts{Passed: 5, Skipped: 3}), pytestRun(evidence.Counts{Passed: 9}), 3},
		"skipped in both":               {fileRun("a.py", evidence.Counts{Passed: 1, Skipped: 3}), fileRun("a.py", evidence.Counts{Passed: 1, Skipped: 3}), 3},
	} {
		s := greenJobScene().step("pytest").ran(c.first).job("other", evidence.StateSucceeded).step("pytest").ran(c.second)
		untested := 0
		for _, group := range judge.Facts(s.Facts).SkipGroups {
			untested += group.Count
		}
		if untested != c.untested {
			t.Errorf("%s: %d untested, want %d", name, untested, c.untested)
		}
	}
}
