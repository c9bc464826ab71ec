package rules_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js"
)

func exampleChangeUntested() analysis.Facts { return webLeftOut().Facts }

func webLeftOut() *scene {
	return monorepoScene("packages/api/src/api.js", "packages/web/src/web.js").passing("api", 3)
}

func TestChangeUntested(t *testing.T) {
	t.Parallel()
	const newTest, newPath = "it('adds', () => {})", "packages/api/src/new.test.js"
	unnamedTasks := func(scope ...string) func(*scene) {
		return func(s *scene) {
			s.step("turbo run test --output-logs=errors-only").turbo(evidence.Task{ID: "#test", State: evidence.TaskSucceeded})
			s.Evidence.TaskRuns[0].Tasks, s.Evidence.TaskRuns[0].Scope = nil, scope
		}
	}
	checkScenes(t, "change-untested", []sceneCase{
		{"left out", &scene{Facts: exampleChangeUntested()}, report.Fail, "block"},
		{"in another job", webLeftOut().job("web", evidence.StateSucceeded).passing("web", 2), report.Pass, ""},
		{"on a working tree", webLeftOut().with(func(s *scene) { s.Subject = analysis.WorkTree }), report.Fail, "block"},
		{"on files", webLeftOut().with(func(s *scene) { s.Subject = analysis.Files }), report.Pass, ""},
		{"while a run is pending", webLeftOut().run("web.yml", evidence.StateQueued), report.Pending, ""},
		{"only its licence changed", monorepoScene("packages/web/LICENSE").passing("api", 3), report.Pass, ""},
		{"it has no tests", webLeftOut().with(func(s *scene) { s.Workspace.Packages[2].Tests = tool.HasNoTests }), report.Pass, ""},
		{"it is excluded", webLeftOut().with(func(s *scene) { s.Workspace.Packages[2].Excluded = true }), report.Pass, ""},
		{"the tree is cut short", webLeftOut().with(func(s *scene) { s.Workspace.Incomplete = true }), report.Pass, "warn"},
		{"the change is cut short", webLeftOut().passing("web", 1).with(func(s *scene) { s.Change.Truncated = true }), report.Pass, "warn"},
		{"a runner that names nothing", webLeftOut().step("vitest").ran(evidence.Execution{Runner: js.Vitest, Counts: evidence.Counts{Passed: 9}}), report.Pass, "warn"},
		{"a runner of another language", webLeftOut().step("pytest").ran(pytestRun(evidence.Counts{Passed: 9})), report.Fail, "block"},
		{"a test step without a result", webLeftOut().step("make test"), report.Pass, "warn"},
		{"browser tests without a result", webLeftOut().step("npx playwright test"), report.Fail, "block"},
		{"a cached task without output", webLeftOut().step("turbo test").turbo(evidence.Task{ID: "@demo/web#test", State: evidence.TaskCached}), report.Pass, ""},
		{"only its build ran", webLeftOut().step("turbo build").turbo(evidence.Task{ID: "@demo/web#build", State: evidence.TaskSucceeded}), report.Fail, "block"},
		{"unnamed tasks in scope", webLeftOut().with(unnamedTasks("@demo/web")), report.Pass, ""},
		{"unnamed tasks out of scope", webLeftOut().with(unnamedTasks("@demo/api")), report.Fail, "block"},
		{"named as never started in a log that lost its head", webLeftOut().step("turbo test").
			turbo(evidence.Task{ID: "@demo/web#test", State: evidence.TaskNeverStarted}).
			with(func(s *scene) { s.Evidence.TaskRuns[0].Total = 41 }), report.Fail, "block"},
		{"new file never collected", monorepoScene().passing("api", 3).holding(newPath, newTest, change.Added), report.Fail, "block"},
		{"new file without tests", monorepoScene().passing("api", 3).holding(newPath, "export {}", change.Added), report.Pass, ""},
		{"new file that ran compiled", monorepoScene().passing("api", 3).holding("packages/api/lib/api.test.ts", newTest, change.Added), report.Pass, "note"},
	})
}

func TestPackageTable(t *testing.T) {
	t.Parallel()
	s := monorepoScene("packages/api/a.js", "packages/web/a.js", "pnpm-lock.yaml").step("pnpm test").
		ran(vitestIn("api", evidence.Counts{Passed: 3, Skipped: 2}))
	want := []report.Package{
		{Name: "@demo/api", Dir: "packages/api", Status: report.PackageRan, Passed: report.Exactly(3), Failed: report.Exactly(0), Skipped: report.Exactly(2)},
		{Name: "@demo/web", Dir: "packages/web", Status: report.PackageNeverStarted},
	}
	if diff := cmp.Diff(want, judge.Facts(s.Facts).Packages); diff != "" {
		t.Error(diff)
	}
}

func TestTouchesNoTestedPackage(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]bool{".github/CODEOWNERS": true, "pnpm-lock.yaml": false, "packages/web/a.js": false} {
		if got := rules.NewCase(monorepoScene(file, "README.md").Facts).Reach.TouchesNoTestedPackage(); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
	if rules.NewCase(monorepoScene("LICENSE").with(func(s *scene) { s.Change.Truncated = true }).Facts).Reach.TouchesNoTestedPackage() {
		t.Error("a change that is cut short may touch anything")
	}
}
