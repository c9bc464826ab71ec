package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleTestsVanished() analysis.Facts { return apiTestsWere(30, 27).Facts }

func apiTestsWere(before, now int) *scene {
	return monorepoScene("packages/api/src/api.js").passing("api", now).
		since(vitestIn("api", evidence.Counts{Passed: before}), vitestIn("web", evidence.Counts{Passed: 20}))
}

func TestTestsVanished(t *testing.T) {
	t.Parallel()
	departure := func(explained bool) func(*scene) {
		return func(s *scene) {
			before := testdiff.Read("packages/api/src/api.test.js", []byte("it('adds', () => {})"))
			s.Removals = testdiff.Compare([]testdiff.Revision{{Before: before, After: new(testdiff.Version)}})
			s.Removals[0].Departure = testdiff.Departure{Why: "it was deleted or commented out", Explained: explained}
		}
	}
	otherFile := func(script string) func(*scene) {
		return func(s *scene) {
			s.Evidence.Steps[0].Script, s.Evidence.Executions[0].Files[0].Path = script, "src/other.test.js"
		}
	}
	checkScenes(t, "tests-vanished", []sceneCase{
		{"fewer", &scene{Facts: exampleTestsVanished()}, report.Pass, "warn"},
		{"as many, and an unchanged package left out", apiTestsWere(12, 12), report.Pass, ""},
		{"removed with its code", apiTestsWere(30, 29).with(departure(true)), report.Pass, ""},
		{"more than were removed", apiTestsWere(30, 28).with(departure(true)), report.Pass, "warn"},
		{"removed alone", apiTestsWere(30, 29).with(departure(false)), report.Fail, "block"},
		{"a file left out", apiTestsWere(30, 2).with(otherFile("vitest run")), report.Pass, "warn"},
		{"a file left out as unaffected", apiTestsWere(30, 2).with(otherFile("vitest run --changed origin/main")), report.Pass, ""},
		{"a workflow of the base branch alone", apiTestsWere(30, 2).with(func(s *scene) { s.Base.Evidence.Runs[0].Workflow = "release.yml" }), report.Pass, ""},
		{"no base run", apiTestsWere(30, 2).with(func(s *scene) { s.Base.Evidence = evidence.Set{} }), report.Pass, "note"},
		{"base over budget", apiTestsWere(30, 30).with(func(s *scene) { s.Base.OverBudget = true }), report.Pass, "note"},
	})
}
