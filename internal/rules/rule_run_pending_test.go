package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleRunPending() analysis.Facts {
	return newScene().run("ci.yml", evidence.StateAwaitingApproval).Facts
}

func TestRunPending(t *testing.T) {
	checkScenes(t, "run-pending", []sceneCase{
		{"awaiting approval", &scene{Facts: exampleRunPending()}, report.Pending, "note"},
		{"beside a green run", greenScene().run("e2e.yml", evidence.StateQueued), report.Pending, "note"},
		{"still running when the wait ends", newScene().run("ci.yml", evidence.StateRunning).with(func(s *scene) { s.WaitEnded = true }), report.Pending, "note"},
		{"no policy turns it off", greenScene().run("e2e.yml", evidence.StateRunning).with(func(s *scene) { s.Policy.Rules = map[string]policy.Level{"run-pending": policy.Off} }), report.Pending, "note"},
		{"another gate", greenScene().run("all-green.yml", evidence.StateRunning).with(func(s *scene) { s.lastRun().RunsNoTests = true }), report.Pass, "warn"},
		{"an ignored workflow", greenScene().run("slow.yml", evidence.StateRunning).with(func(s *scene) { s.Policy.Workflows.Ignore = policy.NameGlobs{"slow.yml"} }), report.Pass, ""},
		{"an override", newScene().run("ci.yml", evidence.StateRunning).with(func(s *scene) { s.Override = &report.Override{By: "maintainer"} }), report.Pass, "note"},
	})
}
