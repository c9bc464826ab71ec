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
	edit := func(before, after string) *scene {
		return greenScene().changing(".github/workflows/ci.yml").with(func(s *scene) {
			s.Change.Files[0].Patch = change.Diff([]byte(before+"\n"), []byte(after+"\n"))
		})
	}
	bump := func() *scene {
		return edit("- uses: actions/checkout@v4", "# Pinned.\n- uses: actions/checkout@de0fac2e # v6.0.2")
	}
	idle := func(s *scene) { s.IdleWorkflows, s.lastRun().RunsNoTests = s.Change.Paths(), true }
	checkScenes(t, "policy-changed", []sceneCase{
		{"the test workflow", &scene{Facts: examplePolicyChanged()}, report.Pass, "warn"},
		{"an action's version", bump(), report.Pass, "note"},
		{"an action's version, under a strict policy", bump().with(setting("policy-changed", report.Block)), report.Fail, "block"},
		{"another action", edit("- uses: actions/checkout@v4", "- uses: other/checkout@v4"), report.Pass, "warn"},
		{"a version and a command", edit("- uses: a/b@v4\n- run: pytest", "- uses: a/b@v5\n- run: pytest -k fast"), report.Pass, "warn"},
		{"a step turned into a comment", edit("- run: pytest", "# - run: pytest"), report.Pass, "warn"},
		{"steps in another order", edit("- uses: a/b@v4\n- run: pytest", "- run: pytest\n- uses: a/b@v4"), report.Pass, "warn"},
		{"a called workflow's version", edit("uses: a/b/.github/workflows/t.yml@v1", "uses: a/b/.github/workflows/t.yml@v2"), report.Pass, "warn"},
		{"the gate's version", edit("- uses: a/greenproof@v2", "- uses: a/greenproof@v1"), report.Pass, "warn"},
		{"a workflow without tests", edit("- run: ruff check", "- run: ruff check .").with(idle), report.Pass, "note"},
		{"the policy", greenScene().changing(policy.DefaultPath), report.Pass, "warn"},
		{"an unrelated workflow", greenScene().changing(".github/workflows/release.yml"), report.Pass, ""},
		{"a removed workflow", greenScene().changing(".github/workflows/e2e.yml").with(func(s *scene) { s.Change.Files[0].Status = change.Removed }), report.Pass, "warn"},
	})
}
