package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleRunMissing() analysis.Facts {
	return requiringJob("integration").job("integration", evidence.StateSkipped).Facts
}

func TestRunMissing(t *testing.T) {
	checkScenes(t, "run-missing", []sceneCase{
		{"skipped", &scene{Facts: exampleRunMissing()}, report.Fail, "block"},
		{"absent", requiringJob("integration"), report.Fail, "block"},
		{"a matrix leg", requiringJob("integration").job("integration (pg)", evidence.StateSucceeded), report.Pass, ""},
		{"ran for another event", requiringJob("test").run("ci.yml", evidence.StateSucceeded).job("test", evidence.StateSkipped), report.Pass, ""},
		{"may yet come", requiringJob("integration").run("e2e.yml", evidence.StateRunning), report.Pending, ""},
		{"an exempt change", requiringJob("integration").changing("docs/a.txt"), report.Pass, ""},
		{"a workflow", greenScene().with(func(s *scene) { s.Policy.Workflows.Require = policy.NameGlobs{"ci.yml", "e2e.yml"} }), report.Fail, "block"},
	})
}

func requiringJob(name policy.NameGlob) *scene {
	return greenScene().with(func(s *scene) { s.Policy.Jobs.Require = policy.NameGlobs{name} })
}
