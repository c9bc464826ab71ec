package rules_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

// tasks adds a run of a task runner that prints neither its targets nor its totals.
func (s *scene) tasks(runner evidence.Runner, tasks ...evidence.Task) *scene {
	run := evidence.TaskRun{Runner: runner, Origin: s.next(), Forms: evidence.FromLog, Counted: true, Tasks: tasks}
	for _, task := range tasks {
		run.Count(task.State)
	}
	s.Evidence.TaskRuns = append(s.Evidence.TaskRuns, run)
	return s
}

func task(id string, role evidence.TaskRole, state evidence.TaskState) evidence.Task {
	return evidence.Task{ID: id, Role: role, State: state}
}

func wantFinding(t *testing.T, s *scene, rule, message, fix string) {
	t.Helper()
	findings := judge.Facts(s.Facts).Findings
	for _, finding := range findings {
		if finding.Rule == rule && finding.Message == message && strings.HasPrefix(finding.Fix, fix) {
			return
		}
	}
	t.Errorf("want %s saying %q and %q among %+v", rule, message, fix, findings)
}

func TestAnyTaskRunnerMustFinishItsTasks(t *testing.T) {
	failed := task("py312", evidence.RoleMayTest, evidence.TaskFailed)
	passed := task("py311", evidence.RoleMayTest, evidence.TaskSucceeded)
	checkScenes(t, "tasks-incomplete", []sceneCase{
		{"one died before its runner", greenScene().tasks("tox", passed, failed), report.Fail, "block"},
		{"one had nothing to do", greenScene().tasks("acme", passed, task(":docs:test", evidence.RoleTests, evidence.TaskEmpty)), report.Pass, ""},
		{"only a chore failed", greenScene().step("./ci").tasks("acme", task("style", evidence.RoleChore, evidence.TaskFailed)), report.Pass, "warn"},
	})
	wantFinding(t, greenScene().tasks("acme", passed, failed), "tasks-incomplete", "Only 1 of 2 tasks succeeded. 1 failed: `py312`.", "Fix `py312`, then")
}

func TestOnlyATestTaskProvesTests(t *testing.T) {
	skipped := evidence.Task{ID: ":api:test", Role: evidence.RoleTests, State: evidence.TaskSkipped, Reason: "onlyIf"}
	alone := func(tasks ...evidence.Task) *scene { return greenJobScene().step("./ci").tasks("tox", tasks...) }
	checkScenes(t, "nothing-ran", []sceneCase{
		{"it succeeded", alone(task(":api:verify", evidence.RoleTests, evidence.TaskSucceeded)), report.Pass, ""},
		{"it was skipped", alone(skipped), report.Fail, "block"},
		{"it was skipped beside tests that ran", greenScene().tasks("acme", skipped), report.Pass, "warn"},
		{"another run did not skip it", greenScene().tasks("acme", skipped).tasks("acme", task(":api:test", evidence.RoleTests, evidence.TaskSucceeded)), report.Pass, ""},
		{"a module that is named for tests", alone(task("tests", evidence.RoleMayTest, evidence.TaskSucceeded)), report.Fail, ""},
	})
	wantFinding(t, alone(skipped), "nothing-ran", "The task runner started, but ran no test task. `:api:test` was skipped: `onlyIf`.", "Install the interpreters")
}

func TestAdviceOnACacheComesFromItsOwner(t *testing.T) {
	replayed := evidence.Execution{Runner: "go test", Task: "api#test", Replayed: true, Counts: evidence.Counts{Passed: 1}}
	under := func(runner evidence.Runner, state evidence.TaskState) *scene {
		return greenJobScene().step("./ci").ran(replayed).tasks(runner, task("api#test", evidence.RoleByName, state))
	}
	const message = "A cache replayed the results of `api#test`."
	wantFinding(t, under("acme", evidence.TaskCached), "tasks-cached", message, "For fresh results, run the tests without the cache.")
	wantFinding(t, under("turbo", evidence.TaskCached), "tasks-cached", message, "For fresh results, run `turbo run test --force`.")
	wantFinding(t, under("turbo", evidence.TaskSucceeded), "tasks-cached", message, "For fresh results, run `go test` with")
}

func TestOnlyTheSameTestsRepairATask(t *testing.T) {
	unit := func(state evidence.TaskState) evidence.Task { return task("unit", evidence.RoleMayTest, state) }
	result := func(file string, outcome evidence.Outcome) evidence.Execution {
		e := pytestRun(evidence.Counts{})
		e.Task, e.Tests, e.AllTests = "unit", []evidence.Test{{File: file, Name: "test_a", Outcome: outcome}}, true
		e.Counts.Record(outcome)
		return e
	}
	failed := func() *scene {
		return greenScene().step("./ci").ran(result("a.py", evidence.Failed)).tasks("tox", unit(evidence.TaskFailed))
	}
	died := func() *scene { return greenScene().step("./ci").tasks("tox", unit(evidence.TaskFailed)) }
	green := unit(evidence.TaskSucceeded)
	checkScenes(t, "tasks-incomplete", []sceneCase{
		{"they pass", failed().ran(result("a.py", evidence.Passed)).tasks("tox", green), report.Pass, ""},
		{"it had died before them", died().ran(result("a.py", evidence.Passed)).tasks("tox", green), report.Pass, ""},
		{"it succeeds without tests", failed().tasks("tox", green), report.Fail, "block"},
		{"it had died, and succeeds without tests", died().tasks("tox", green), report.Fail, "block"},
		{"other tests pass", failed().ran(result("b.py", evidence.Passed)).tasks("tox", green), report.Fail, "block"},
		{"another runner has a namesake", died().ran(result("a.py", evidence.Passed)).tasks("nox", green), report.Fail, "block"},
		{
			"it is skipped", died().ran(result("a.py", evidence.Passed)).
				tasks("tox", unit(evidence.TaskSkipped), task("other", evidence.RoleMayTest, evidence.TaskSucceeded)), report.Fail, "block",
		},
	})
}
