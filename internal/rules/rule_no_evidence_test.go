package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleNoEvidence() analysis.Facts {
	return greenJobScene().step("mvn -q test").Facts
}

func TestNoEvidence(t *testing.T) {
	checkScenes(t, "no-evidence", []sceneCase{
		{"an unknown runner", &scene{Facts: exampleNoEvidence()}, report.Fail, "block"},
		{"an unknown runner beside a known one", greenScene().job("java", evidence.StateSucceeded).step("mvn -q test"), report.Pass, "warn"},
		{"only a build", greenJobScene().step("pnpm build").turbo(evidence.Task{ID: "a#build", State: evidence.TaskSucceeded}), report.Fail, "block"},
		{"test tasks with hidden output", greenJobScene().step("pnpm test").turbo(evidence.Task{ID: "a#test", State: evidence.TaskSucceeded}), report.Pass, "warn"},
		{"no run yet", newScene(), report.Pending, ""},
		{"no run when the wait ends", newScene().with(func(s *scene) { s.WaitEnded = true }), report.Fail, "block"},
		{"an exempt change with no run", newScene().changing("docs/a.txt", "README.md"), report.Pass, ""},
		{"an exempt change that needs a live run", newScene().changing("docs/schema.sql").with(func(s *scene) {
			s.Policy.Live.Classes = []policy.Class{{Name: "schema", Paths: policy.PathGlobs{"docs/*.sql"}, Scenarios: []string{"migrate"}}}
		}), report.Pending, ""},
		{"an exempt list that was cut short", greenJobScene().changing("README.md").with(func(s *scene) { s.Change.Truncated = true }), report.Fail, "block"},
		{"code renamed into docs", greenJobScene().changing("docs/a.py").with(func(s *scene) { s.Change.Files[0].OldPath = "src/a.py" }), report.Fail, "block"},
	})
}
