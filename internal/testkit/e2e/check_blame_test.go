package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func failedTurboRun(task string) string {
	return strings.ReplaceAll("• Packages in scope: web\n• Running TASK in 1 package\nweb:TASK: cache miss, executing fe066a449c463411\n\n"+
		" Tasks:    0 successful, 1 total\nCached:    0 cached, 1 total\n  Time:    2s\nFailed:    web#TASK\n", "TASK", task)
}

func TestAFailedTaskThatIsNoTestOnlyWarns(t *testing.T) {
	t.Parallel()
	for task, want := range map[string]report.Verdict{"lint": report.Pass, "test": report.Fail, "check": report.Fail} {
		h := cartPull(t, nil)
		h.ci(greenJob(t, "unit"), fakehub.ScriptJob("more", "pnpm more || true", failedTurboRun(task)))
		h.verdict(t, want)
	}
}

func TestALoweredFailureDoesNotExcuseAbsentTests(t *testing.T) {
	t.Parallel()
	for rule, output := range map[string]string{
		"tests-incomplete": recorded.File(t, "pytest/all-pass/output.log")[:150],
		"tasks-incomplete": failedTurboRun("build"),
	} {
		h := pullOn(t, fakehub.Files{".github/greenproof.yml": "rules: {" + rule + ": warn}"}, fakehub.Files{"A.java": ""})
		h.ci(fakehub.ScriptJob("test", "./all.sh", output))
		h.verdict(t, report.Fail)
	}
}

func TestAMaskedTestToolMustShowResults(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]report.Verdict{
		"mvn verify || true": report.Fail, "npx playwright test || true": report.Fail, "make integration-test | tail": report.Fail,
		"mvn verify": report.Pass, "./smoke-test.sh || true": report.Pass,
	} {
		h := cartPull(t, nil)
		h.ci(greenJob(t, "unit"), fakehub.ScriptJob("more", script, "something went wrong"))
		h.verdict(t, want)
	}
}

func TestAPackageOfBrowserTests(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		scripts string
		step    fakehub.Step
		want    report.Verdict
	}{
		"run by its tool":       {`{"e2e": "playwright test"}`, fakehub.Step{Run: "pnpm --filter e2e exec playwright test"}, report.Pass},
		"run by an action":      {`{"test": "cypress run"}`, fakehub.Step{Uses: "cypress-io/github-action@v6"}, report.Pass},
		"not run":               {`{"e2e": "playwright test"}`, fakehub.Step{Run: "pnpm lint"}, report.Fail},
		"its unit tests aren't": {`{"test": "vitest run"}`, fakehub.Step{Run: "npx playwright test"}, report.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repository := turboRepository()
			maps.Copy(repository, fakehub.Files{"packages/e2e/package.json": `{"name": "e2e", "scripts": ` + c.scripts + "}", "packages/e2e/a.spec.ts": ""})
			h := pullOn(t, repository, fakehub.Files{"packages/e2e/pages.ts": "a()"})
			h.ci(fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/green/output.log")), fakehub.Job{Name: "e2e", Steps: []fakehub.Step{c.step}})
			h.verdict(t, c.want)
		})
	}
}

func TestWhereANewPythonTestMayLie(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		added, printed string
		want           report.Verdict
	}{
		{"src/shop/tests/test_new.py", ".tox/py/lib/python3.12/site-packages/shop/tests/test_new.py", report.Pass},
		{"examples/test_new.py", "tests/test_cart.py", report.Pass},
		{"src/shop/templates/project/tests/test_new.py", "tests/test_cart.py", report.Pass},
		{"benchmarks/test_new.py", "tests/test_cart.py", report.Pass},
		{"src/shop/tests/test_new.py", "tests/test_cart.py", report.Fail},
	} {
		h := pullOn(t, fakehub.Files{"pyproject.toml": "", "tests/test_cart.py": ""}, fakehub.Files{c.added: "def test_a():\n    assert f()\n"})
		h.ci(fakehub.ScriptJob("test", "tox", strings.Replace(recorded.File(t, "pytest/all-pass/output.log"), "cases/test_pass.py", c.printed, 1)))
		h.verdict(t, c.want)
	}
}

func TestAnUnknownActionInAWorkflowNamedForAChore(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]report.Verdict{"code-review.yml": report.Pass, "nightly.yml": report.Fail} {
		h := cartPull(t, fakehub.Files{".github/workflows/" + name: "jobs: {bot: {steps: [uses: some/bot@v1]}}"})
		h.ci(greenJob(t, "test"))
		bot := fakehub.Job{Name: "bot", Steps: []fakehub.Step{{Uses: "some/bot@v1"}}}
		h.AddRun(fakehub.Run{SHA: h.head, Workflow: name, Jobs: []fakehub.Job{bot.Failing()}})
		h.verdict(t, want)
	}
}

func TestTestsOfTheBaseBranchAreNoEvidence(t *testing.T) {
	t.Parallel()
	checkout := func(with string) string { return "{uses: actions/checkout@v5, with: {" + with + "}}, " }
	for steps, want := range map[string]report.Verdict{
		checkout("ref: main"): report.Fail,
		checkout("ref: '${{ github.event.pull_request.base.sha }}'"): report.Fail,
		checkout("ref: '${{ github.head_ref || github.base_ref }}'"): report.Pass,
		checkout("ref: main, path: old") + checkout(""):              report.Pass,
		checkout("ref: main, repository: other/suite"):               report.Pass,
		checkout("ref: main") + "run: git merge FETCH_HEAD, ":        report.Pass,
	} {
		t.Run(steps, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": "jobs: {test: {steps: [" + steps + "run: pytest]}}"})
			h.ci(greenJob(t, "test"))
			if r := h.verdict(t, want); want == report.Fail {
				wantAdvice(t, r, "no-evidence", "`ref`")
			}
		})
	}
}

func TestCodeWhoseTestsLeftNoReportWarns(t *testing.T) {
	t.Parallel()
	h := pullOn(t, nil, fakehub.Files{"src/a.clj": "(ns a)"})
	h.ci(greenJob(t, "scripts"), unstartedJob("clojure", fakehub.Skipped))
	wantFinding(t, h.verdict(t, report.Pass), "change-untested", report.Warn)
}

func TestAGoPackageBehindABuildTagNamesIt(t *testing.T) {
	t.Parallel()
	tagged := "//go:build integration\n\npackage a\nfunc TestA(t *testing.T) {}"
	h := pullOn(t, fakehub.Files{"go.mod": "module m", "a/a_test.go": tagged}, fakehub.Files{"a/a.go": "package a"})
	h.ci(fakehub.ScriptJob("test", "go test ./...", "?   \tm/a\t[no test files]\nok  \tm/b\t0.01s\n"))
	if finding := wantAdvice(t, h.verdict(t, report.Fail), "change-untested", "skips.allow"); !strings.Contains(finding.Message, "integration") {
		t.Errorf("want the tag named, got %s", finding.Message)
	}
}

func TestOneFailureInAMatrixIsToldOnce(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	jobs := []fakehub.Job{redJob(t, "test (a)"), redJob(t, "test (b)")}
	for leg := range 5 {
		cut := fakehub.ScriptJob(fmt.Sprintf("test (%d)", leg), "pytest", recorded.File(t, "pytest/all-pass/output.log")[:150])
		jobs = append(jobs, cut.In(fakehub.Cancelled))
	}
	h.ci(jobs...)
	got := map[string]int{}
	for _, finding := range h.verdict(t, report.Fail).Findings {
		got[finding.Rule]++
	}
	// The failing run stops at its first failure, which is another way to be incomplete.
	if got["tests-failed"] != 1 || got["tests-incomplete"] != 2 || got["run-failed"] != 3 {
		t.Errorf("want like findings told together, got %v", got)
	}
}

func TestAJobThatDiedExplainsAbsentEvidence(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.ci(fakehub.Job{Name: "test", Steps: []fakehub.Step{{Run: "pip install .", ExitCode: 1}, {Run: "pytest"}}})
	wantAdvice(t, h.verdict(t, report.Fail), "no-evidence", "Repair job `test`")
}

func TestASharedWorkflowIsTakenAtItsName(t *testing.T) {
	t.Parallel()
	for called, want := range map[string]report.Verdict{"title.yml@v1": report.Pass, "node.yml@release": report.Fail} {
		h := cartPull(t, fakehub.Files{".github/workflows/title.yml": "jobs: {call: {uses: org/shared/.github/workflows/" + called + "}}"})
		h.ci(greenJob(t, "test"))
		job := fakehub.Job{Name: "call / run", Steps: []fakehub.Step{{Uses: "some/bot@v1"}}}
		h.AddRun(fakehub.Run{SHA: h.head, Workflow: "title.yml", Jobs: []fakehub.Job{job.Failing()}})
		h.verdict(t, want)
	}
}

func TestATreeThatCannotBeListedIsAnError(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.ci(greenJob(t, "test"))
	h.Fail("/git/", fakehub.NotFound, fakehub.Always)
	wantContains(t, h.check(t).wantExit(t, 1).stderr, "cannot list the files")
}
