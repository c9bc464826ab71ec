package rules_test

import (
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

func exampleTasksIncomplete() analysis.Facts {
	return greenJobScene().step("pnpm test").turbo(
		evidence.Task{ID: "core#test", State: evidence.TaskSucceeded},
		evidence.Task{ID: "cli#test", State: evidence.TaskFailed},
		evidence.Task{ID: "api#test", State: evidence.TaskNeverStarted},
	).Facts
}

func TestTasksIncomplete(t *testing.T) {
	checkScenes(t, "tasks-incomplete", []sceneCase{
		{"one failed and one never started", &scene{Facts: exampleTasksIncomplete()}, report.Fail, "block"},
		{"all succeeded", greenScene().turbo(evidence.Task{ID: "a#test", State: evidence.TaskSucceeded}), report.Pass, ""},
		{"no footer", greenScene().turbo(evidence.Task{ID: "a#test"}).with(func(s *scene) { s.Evidence.TaskRuns[0].Counted = false }), report.Fail, "block"},
		{"a plan alone is no run", greenScene().turbo(evidence.Task{ID: "a#test"}).with(func(s *scene) { s.Evidence.TaskRuns[0].Forms = evidence.FromPlan }), report.Pass, ""},
		{"a retry of every task repairs it", greenJobScene().step("pnpm test || pnpm test").
			turbo(evidence.Task{ID: "a#test", State: evidence.TaskFailed}).turbo(evidence.Task{ID: "a#test", State: evidence.TaskSucceeded}), report.Pass, ""},
		{"a later run of other tasks does not", greenJobScene().step("./ci").
			turbo(evidence.Task{ID: "a#test", State: evidence.TaskFailed}).turbo(evidence.Task{ID: "b#test", State: evidence.TaskSucceeded}), report.Fail, "block"},
	})
}

func TestTasksIncompleteNamesTheTasks(t *testing.T) {
	r := judge.Facts(exampleTasksIncomplete())
	if want := "Only 1 of 3 tasks succeeded. 1 failed: `cli#test`. 1 never started: `api#test`."; r.Findings[0].Message != want {
		t.Errorf("got %q, want %q", r.Findings[0].Message, want)
	}
	if !slices.Equal(r.Tasks.Unfinished, []string{"api#test"}) || r.Tests.Skipped.Known {
		t.Errorf("want api#test unfinished and the skips unknown, got %+v and %+v", r.Tasks, r.Tests)
	}
}
