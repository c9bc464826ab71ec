package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func examplePolicyChanged() analysis.Facts {
	return greenScene().changing(".github/workflows/ci.yml").Facts
}

func TestPolicyChanged(t *testing.T) {
	checkScenes(t, "policy-changed", []sceneCase{
		{"the test workflow", &scene{Facts: examplePolicyChanged()}, report.Pass, "warn"},
		{"the policy", greenScene().changing(policy.DefaultPath), report.Pass, "warn"},
		{"an unrelated workflow", greenScene().changing(".github/workflows/release.yml"), report.Pass, ""},
		{"a removed workflow", greenScene().changing(".github/workflows/e2e.yml").with(func(s *scene) { s.Change.Files[0].Status = change.Removed }), report.Pass, "warn"},
	})
}
