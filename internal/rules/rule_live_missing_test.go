package rules_test

import (
	"fmt"
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

func liveScene(paths ...string) *scene {
	s := greenScene().changing(paths...)
	s.Policy.Live = policy.Live{
		Classes: []policy.Class{{Name: "persistence", Paths: policy.PathGlobs{"src/store/**"}, Scenarios: []string{"save-todo"}}},
		Scenarios: []policy.Scenario{{
			Name: "save-todo", Restart: "scripts/server restart", Backends: []policy.Backend{{Name: "sqlite"}, {Name: "postgres"}},
		}},
	}
	return s
}

// ranLive uploads a receipt from a job of its own.
func (s *scene) ranLive(backend int, result evidence.LiveResult, edits ...func(*evidence.Receipt)) *scene {
	trial := s.Policy.Live.Trials("save-todo")[backend]
	r := evidence.Receipt{
		Origin: evidence.Origin{File: fmt.Sprintf("receipts-%d/live.greenproof.jsonl", len(s.Evidence.Receipts))},
		Argv:   trial.Argv(), Commit: s.SHA, Result: string(result),
		Live: &evidence.Live{Scenario: trial.Name, Backend: trial.Backend.Name, Definition: trial.Digest(), Result: result},
	}
	if result != evidence.LivePass {
		r.Live.Cause = "the marker is not in the stored state after the flow and the restart"
	}
	for _, edit := range edits {
		edit(&r)
	}
	s.Evidence.Receipts = append(s.Evidence.Receipts, r)
	return s
}

func exampleLiveMissing() analysis.Facts {
	return liveScene("src/store/todos.py").ranLive(0, evidence.LivePass).ranLive(1, evidence.LiveFail).Facts
}

func TestLiveMissing(t *testing.T) {
	t.Parallel()
	const pass, fail, untested = evidence.LivePass, evidence.LiveFail, evidence.LiveUntested
	half := func() *scene { return liveScene("src/store/todos.py").ranLive(0, pass) }
	checkScenes(t, "live-missing", []sceneCase{
		{"a backend failed", &scene{Facts: exampleLiveMissing()}, report.Fail, "block"},
		{"both passed", half().ranLive(1, pass), report.Pass, ""},
		{"a backend never ran", half(), report.Fail, "block"},
		{"untested", half().ranLive(1, untested), report.Fail, "block"},
		{"an unknown result", half().ranLive(1, ""), report.Fail, "block"},
		{"untested in one job and passed in another", half().ranLive(1, pass).ranLive(1, untested), report.Pass, ""},
		{"failed in one job and passed in another", half().ranLive(1, pass).ranLive(1, fail), report.Fail, "block"},
		{"another definition", half().ranLive(1, pass, func(r *evidence.Receipt) { r.Live.Definition = "0" }), report.Fail, "block"},
		{"another commit", half().ranLive(1, pass, func(r *evidence.Receipt) { r.Commit = "0" }), report.Fail, "block"},
		{"an edited store", half().ranLive(1, pass, func(r *evidence.Receipt) { r.Dirty = []string{"src/store/a.py"} }), report.Fail, "block"},
		{"a stamped version", half().ranLive(1, pass, func(r *evidence.Receipt) { r.Dirty = []string{"version.py"} }), report.Pass, ""},
		{"something left", half().ranLive(1, pass, func(r *evidence.Receipt) { r.Live.Left = []string{"a row"} }), report.Pass, "warn"},
		{"outside the class", liveScene("src/web/page.py"), report.Pass, ""},
		{"a failure outside the class", liveScene("src/web/page.py").ranLive(0, fail), report.Pass, "warn"},
		{"an exempt file of the class", liveScene("src/store/prompt.md"), report.Fail, "block"},
		{"a cut list", liveScene("src/web/page.py").with(func(s *scene) { s.Change.Truncated = true }), report.Fail, "block"},
		{"moved out of the class", liveScene("src/a.py").with(func(s *scene) { s.Change.Files[0].OldPath = "src/store/a.py" }), report.Fail, "block"},
		{"still running", half().run("live.yml", evidence.StateRunning), report.Pending, ""},
	})
}
