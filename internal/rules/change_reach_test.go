package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/change/workspace"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/rust"
)

// nextestScene changes the crate web, and names one passed test of each of these crates.
func nextestScene(counts evidence.Counts, named ...string) *scene {
	e := evidence.Execution{Runner: rust.Cargo, Counts: counts}
	for _, crate := range named {
		e.Shares.Record(crate, evidence.Passed)
	}
	s := greenJobScene().changing("web/src/lib.rs").step("cargo nextest run").ran(e)
	var crates []*tool.Package
	for _, name := range []string{"api", "db", "web"} {
		crates = append(crates, &tool.Package{Name: name, Dir: name, Language: rust.Language, Tests: tool.HasTests})
	}
	s.Workspace = workspace.Of(crates...)
	return s
}

func TestOneRunOfSeveralCrates(t *testing.T) {
	t.Parallel()
	two := evidence.Counts{Passed: 2}
	checkScenes(t, "change-untested", []sceneCase{
		{"names the changed one", nextestScene(two, "api", "web"), report.Pass, ""},
		{"names every test, and none of it", nextestScene(two, "api", "db"), report.Fail, "block"},
		{"names only some tests", nextestScene(two, "api"), report.Pass, "warn"},
	})
	row := judge.Facts(nextestScene(evidence.Counts{Passed: 2, Skipped: 4}, "api", "web").Facts).Packages[0]
	if row.Passed != report.Exactly(1) || row.Skipped.Known {
		t.Errorf("one test of web passed, and the skips may be of any crate; got %+v", row)
	}
}

func TestTestsThatVanishFromAMemberCrateAreCounted(t *testing.T) {
	t.Parallel()
	run := func(inWeb int) evidence.Execution {
		return evidence.Execution{Runner: rust.Cargo, Dir: ".", Counts: evidence.Counts{Passed: 1 + inWeb}, Shares: evidence.Shares{
			{Package: "shop", Counts: evidence.Counts{Passed: 1}}, {Package: "web", Counts: evidence.Counts{Passed: inWeb}},
		}}
	}
	s := greenJobScene().changing("src/lib.rs").step("cargo nextest run").ran(run(1)).since(run(30))
	s.Workspace = workspace.Of(&tool.Package{Name: "shop", Dir: ".", Language: rust.Language, Tests: tool.HasTests})
	checkScenes(t, "tests-vanished", []sceneCase{{"beside a root crate", s, report.Pass, "warn"}})
}
