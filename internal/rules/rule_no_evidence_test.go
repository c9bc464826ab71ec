package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/python"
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
		{"a test task without counts", greenJobScene().step("./gradlew test").ran(evidence.Execution{Runner: "Gradle", Task: ":test", Uncounted: true}), report.Pass, "note"},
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

func TestASilentStepIsNamedBesideOthers(t *testing.T) {
	named := func(name string) func(*scene) {
		return func(s *scene) { s.Evidence.Steps[len(s.Evidence.Steps)-1].Name = name }
	}
	printsFailures := func(s *scene) { s.Evidence.Steps[len(s.Evidence.Steps)-1].FailureLine = "3 passed, 2 failed" }
	uploads := func(runner evidence.Runner) func(*scene) {
		return func(s *scene) {
			s.Evidence.Executions = append(s.Evidence.Executions, evidence.Execution{
				Origin: evidence.Origin{Job: evidence.JobRef{Run: s.here.Job.Run}, File: "reports/junit.xml"},
				Forms:  evidence.FromJUnit, Runner: runner, Counts: evidence.Counts{Passed: 3},
			})
		}
	}
	eight := pytestRun(evidence.Counts{Passed: 8})
	checkScenes(t, "no-evidence", []sceneCase{
		{"a step that only its name shows to be tests", greenScene().step("./ci.sh").with(named("Integration tests")), report.Pass, "warn"},
		{"a step that prepares for tests", greenScene().step("./ci.sh").with(named("Start the test database")), report.Pass, ""},
		{"a second command in one step", greenJobScene().step("pytest\n./run-tests.sh").ran(eight), report.Pass, "warn"},
		{"a second command that may have run the same runner", greenJobScene().step("pytest\n./run-tests.sh").ran(eight).ran(eight), report.Pass, ""},
		{"a command in another branch", greenJobScene().step("if [ -n \"$A\" ]; then pytest; else ./run-tests.sh; fi").ran(eight), report.Pass, ""},
		{"hidden output before another runner's step", greenJobScene().step("./run-tests.sh > out.log").step("pytest").ran(eight), report.Pass, "warn"},
		{"hidden output that a later step shows", greenJobScene().step("./run-tests.sh > out.log").step("cat out.log").ran(eight), report.Pass, ""},
		{"a report that may be its own", greenJobScene().step("./run-tests.sh").with(uploads(python.Pytest)), report.Pass, ""},
		{"a report of another language", greenJobScene().step("npx jest").with(uploads(python.Pytest)), report.Pass, "warn"},
		{"a report of another step", greenJobScene().step("pytest > out.log").step("./run-tests.sh").with(uploads(python.Pytest)), report.Pass, "warn"},
		{"a failure behind a lost exit code", greenScene().step("./ci.sh || true").with(printsFailures), report.Fail, "block"},
		{"a failure beside a runner in one step", greenJobScene().step("./run-tests.sh || true\npytest").with(printsFailures).ran(eight), report.Fail, "block"},
		{"a silent step beside a runner that ran nothing", greenJobScene().step("pytest").ran(pytestRun(evidence.Counts{})).step("./run-tests.sh"), report.Fail, "warn"},
	})
}

func TestASilenceThatTheBaseHad(t *testing.T) {
	const script = "npm run test:e2e"
	silent := func() *scene { return greenScene().job("e2e", evidence.StateSucceeded).step(script) }
	after := func(base *scene) *scene {
		return silent().changing("cart.py").with(func(s *scene) { s.Base = &analysis.CommitEvidence{SHA: redSHA, Evidence: base.Evidence} })
	}
	checkScenes(t, "no-evidence", []sceneCase{
		{"silent there too", after(silent()), report.Pass, "note"},
		{"it printed results there", after(silent().ran(evidence.Execution{Counts: evidence.Counts{Passed: 3}})), report.Pass, "warn"},
		{"the step is new", after(greenScene()), report.Pass, "warn"},
		{"the policy forbids any", after(silent()).with(setting("no-evidence", report.Warn)), report.Pass, "warn"},
	})
}
