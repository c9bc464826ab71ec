package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleTasksCached() analysis.Facts {
	return greenScene().turbo(evidence.Task{ID: "api#test", State: evidence.TaskCached}).Facts
}

func TestTasksCached(t *testing.T) {
	checkScenes(t, "tasks-cached", []sceneCase{
		{"a test task", &scene{Facts: exampleTasksCached()}, report.Pass, "note"},
		{"forbidden", greenScene().turbo(evidence.Task{ID: "api#test", State: evidence.TaskCached}).with(forbidCache), report.Fail, "block"},
		{"a cached build is no test result", greenScene().turbo(evidence.Task{ID: "api#build", State: evidence.TaskCached}).with(forbidCache), report.Pass, ""},
	})
}

func forbidCache(s *scene) { s.Policy.Rules = map[string]policy.Level{"tasks-cached": policy.Block} }
