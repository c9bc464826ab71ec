package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// pullOn opens a person's pull request that makes a change to a repository.
func pullOn(t *testing.T, repository, change fakehub.Files) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", repository)
	h.propose(fakehub.Pull{}, change)
	return h
}

func turboRepository() fakehub.Files {
	return fakehub.Files{
		"package.json":              `{"scripts": {"test": "turbo run test", "test:ci": "turbo run test --affected"}}`,
		"pnpm-workspace.yaml":       "packages: [packages/*]",
		"packages/api/package.json": `{"name": "@demo/api", "scripts": {"test": "vitest run"}}`,
		"packages/web/package.json": `{"name": "@demo/web", "scripts": {"test": "vitest run"}}`,
	}
}

func wantNoRule(t *testing.T, r report.Report, rule string) {
	t.Helper()
	if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule }) {
		t.Errorf("want no %s, got %+v", rule, r.Findings)
	}
}

// wantAdvice wants one of the rule's findings to have this in its fix, and returns it.
func wantAdvice(t *testing.T, r report.Report, rule, advice string) report.Finding {
	t.Helper()
	i := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule && strings.Contains(f.Fix, advice) })
	if i < 0 {
		t.Fatalf("want %s to advise %q, got %+v", rule, advice, r.Findings)
	}
	return r.Findings[i]
}

func TestAnUntestedPackageGetsTheAdviceForItsCause(t *testing.T) {
	t.Parallel()
	turbo := func(run string) fakehub.Job {
		return fakehub.ScriptJob("test", "pnpm test", recorded.File(t, "turbo/"+run+"/output.log"))
	}
	lint := fakehub.ScriptJob("lint", "npx eslint .", "")
	diedEarly := fakehub.Job{Name: "test", Steps: []fakehub.Step{{Run: "pnpm install", ExitCode: 1}, {Run: "pnpm test"}}}
	for name, c := range map[string]struct {
		jobs   []fakehub.Job
		advice string
	}{
		"another task failed": {[]fakehub.Job{turbo("incident-github")}, "`@demo/cli#test`"},
		"a filter":            {[]fakehub.Job{turbo("zero-filter-glob")}, "--filter=@demo/api --filter=@demo/web"},
		"the job died":        {[]fakehub.Job{diedEarly}, "Repair job `test`"},
		"the job was skipped": {[]fakehub.Job{lint, unstartedJob("test", fakehub.Skipped)}, "why `test` was skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, turboRepository(), fakehub.Files{"packages/api/a.js": "a()", "packages/web/a.js": "a()"})
			h.ci(c.jobs...)
			if finding := wantAdvice(t, h.verdict(t, report.Fail), "change-untested", c.advice); len(finding.Items) > 0 {
				t.Errorf("the items repeat the message: %+v", finding)
			}
		})
	}
}

func TestAnAffectedOnlyRunThatFindsNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, script string
		want         report.Verdict
	}{
		{".github/workflows/ci.yml", "pnpm turbo run test --affected", report.Pass},
		{"pnpm-lock.yaml", "pnpm test:ci", report.Pass},
		{"Dockerfile", "pnpm turbo run test '--filter=...[origin/main]'", report.Pass},
		{".github/workflows/ci.yml", "pnpm turbo run test --filter=nothing", report.Fail},
		{"packages/api/a.js", "pnpm test:ci", report.Fail},
	} {
		t.Run(c.file+" "+c.script, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, turboRepository(), fakehub.Files{c.file: "jobs: {test: {steps: [run: pnpm test]}}"})
			h.ci(fakehub.ScriptJob("test", c.script, recorded.File(t, "turbo/affected-nothing/output.log")))
			h.verdict(t, c.want)
		})
	}
}

func TestChangesThatAPathFilterRightlyLeavesUntested(t *testing.T) {
	t.Parallel()
	job := func(step string) string { return "jobs: {a: {steps: [" + step + "]}}" }
	tested := fakehub.Files{"package.json": `{"scripts": {"test": "jest"}}`, ".github/workflows/ci.yml": job("run: npm test")}
	untested := fakehub.Files{"package.json": "{}"}
	for name, c := range map[string]struct {
		repository, change fakehub.Files
		want               report.Verdict
	}{
		"a linter's settings":        {tested, fakehub.Files{".eslintrc.json": "{}", ".pre-commit-config.yaml": "repos: []"}, report.Pass},
		"a workflow without tests":   {tested, fakehub.Files{".github/workflows/stale.yml": job("uses: actions/stale@v9")}, report.Pass},
		"a release workflow":         {tested, fakehub.Files{".github/workflows/release.yml": job("run: ./ship.sh")}, report.Pass},
		"a workflow that may test":   {tested, fakehub.Files{".github/workflows/more.yml": job("run: ./all.sh")}, report.Fail},
		"the tests taken out of CI":  {tested, fakehub.Files{".github/workflows/ci.yml": job("run: npm run lint")}, report.Fail},
		"code at the root":           {tested, fakehub.Files{"a.js": "a()"}, report.Fail},
		"a repository with no tests": {untested, fakehub.Files{"a.js": "a()", "package-lock.json": "{}"}, report.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, c.repository, c.change)
			h.ci(fakehub.ScriptJob("lint", "npx eslint .", ""))
			h.verdict(t, c.want)
		})
	}
}

func TestAGoPackageWhoseTestFilesHoldNoTest(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]report.Verdict{
		"func BenchmarkA(b *testing.B) {}": report.Pass,
		"var Exported = hidden":            report.Pass,
		"func TestA(t *testing.T) {}":      report.Fail,
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, fakehub.Files{"go.mod": "module m", "a/a_test.go": "package a\n" + source}, fakehub.Files{"a/a.go": "package a"})
			h.ci(fakehub.ScriptJob("test", "go test ./...", "ok  \tm/a\t0.01s [no tests to run]\nok  \tm/b\t0.01s\n"))
			h.verdict(t, want)
		})
	}
}

func TestAnExampleProjectOnlyWarns(t *testing.T) {
	t.Parallel()
	const manifest = `{"scripts": {"test": "jest"}}`
	for dir, want := range map[string]report.Verdict{"examples/app": report.Pass, "web": report.Fail} {
		h := pullOn(t, fakehub.Files{"package.json": manifest, "cases/pass.test.js": "", dir + "/package.json": manifest}, fakehub.Files{dir + "/a.js": "a()"})
		h.ci(fakehub.ScriptJob("test", "npm test", recorded.File(t, "jest/all-pass/output.log")))
		h.verdict(t, want)
	}
}

func TestANewCargoTestFileThatRanIsCollected(t *testing.T) {
	t.Parallel()
	h := pullOn(t, fakehub.Files{"Cargo.toml": "[package]\nname = \"demo\"", "src/lib.rs": ""},
		fakehub.Files{"tests/api.rs": "many_tests!();"})
	h.ci(fakehub.ScriptJob("test", "cargo test", recorded.File(t, "cargo-test/default/output.log")))
	wantNoRule(t, h.verdict(t, report.Pass), "change-untested")
}

func TestEveryShardMustRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags []string
		want  report.Verdict
	}{
		"all":                    {[]string{"--shard=1/2", "--shard 2/2"}, report.Pass},
		"one left out":           {[]string{"--shard=1/3", "--shard=2/3"}, report.Fail},
		"a sample and the whole": {[]string{"--shard=1/9", ""}, report.Pass},
		"one from a variable":    {[]string{"--shard=1/2", "--shard=$SHARD"}, report.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := pullOn(t, fakehub.Files{"package.json": "{}", "cases/pass.test.js": ""}, fakehub.Files{"a.js": "a()"})
			var jobs []fakehub.Job
			for i, flag := range c.flags {
				jobs = append(jobs, fakehub.ScriptJob(fmt.Sprintf("test (%d)", i), "npx jest "+flag, recorded.File(t, "jest/all-pass/output.log")))
			}
			h.ci(jobs...)
			if r := h.verdict(t, c.want); c.want == report.Fail {
				wantFinding(t, r, "tests-incomplete", report.Block)
			}
		})
	}
}

func TestACancelledRunGivesWayToItsTwinOfAnotherEvent(t *testing.T) {
	t.Parallel()
	type jobs = []fakehub.Job
	green, cancelled := greenJob(t, "test"), greenJob(t, "test").In(fakehub.Cancelled)
	const group = "concurrency: {group: '${{ github.head_ref || github.ref_name }}', cancel-in-progress: true}\n"
	for name, c := range map[string]struct {
		header     string
		push, pull jobs
		want       report.Verdict
	}{
		"replaced":                    {group, jobs{cancelled}, jobs{green}, report.Pass},
		"its replacement is running":  {group, jobs{cancelled}, jobs{green.In(fakehub.InProgress)}, report.Pending},
		"no group":                    {"", jobs{cancelled}, jobs{green}, report.Pass},
		"it had failed":               {group, jobs{cancelled, redJob(t, "db")}, jobs{green, greenJob(t, "db")}, report.Fail},
		"a job that only a push runs": {group, jobs{cancelled}, jobs{greenJob(t, "db"), unstartedJob("test", fakehub.Skipped)}, report.Fail},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": c.header + "jobs: {test: {steps: [run: pytest]}, db: {steps: [run: pytest]}}"})
			h.AddRun(fakehub.Run{SHA: h.head, Event: "push", Jobs: c.push})
			h.ci(c.pull...)
			h.verdict(t, c.want)
		})
	}
}

func TestAWorkflowKnownOnlyByItsNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		workflow, job string
		want          report.Verdict
	}{
		{"preview.yml", "deploy", report.Pass},
		{"preview.yml", "e2e", report.Pending},
		{"ci.yml", "lint", report.Pending},
	} {
		h := cartPull(t, nil)
		h.AddRun(fakehub.Run{SHA: h.head, Workflow: "unit.yml", Jobs: []fakehub.Job{greenJob(t, "test")}})
		h.AddRun(fakehub.Run{SHA: h.head, Workflow: c.workflow, Jobs: []fakehub.Job{unstartedJob(c.job, fakehub.Waiting)}})
		h.verdict(t, c.want)
	}
}

func TestLegsThatAgreeNeedOnlyAFewReports(t *testing.T) {
	t.Parallel()
	junit := fakehub.Files{"junit.xml": recorded.File(t, "pytest/default/junit.xml")}
	for name, c := range map[string]struct {
		script    func(leg int) string
		downloads int
	}{
		"a matrix": {func(int) string { return "pytest" }, 4},
		"shards":   {func(leg int) string { return fmt.Sprint("pytest --splits 100 --group ", leg+1) }, 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": "jobs: {test: {steps: [run: pytest]}}"})
			var jobs []fakehub.Job
			for leg := range 100 {
				job := fakehub.ScriptJob(fmt.Sprintf("test (%d)", leg), c.script(leg), recorded.File(t, "pytest/default/output.log"))
				jobs = append(jobs, job.Uploading(fmt.Sprint("junit-", leg), junit))
			}
			h.ci(jobs...)
			r := h.verdict(t, report.Pass)
			wantPassedTests(t, r, 800)
			wantRequests(t, h, "/zip", c.downloads)
			if others := h.Quota() - c.downloads; others > 116 {
				t.Errorf("want at most 116 requests besides the reports, got %d", others)
			}
		})
	}
}

func TestARetriedTestIsNamedOnce(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	passing := strings.NewReplacer("test_pass.py .....", "test_fail.py .........", "5 items", "9 items", "5 passed", "9 passed").
		Replace(recorded.File(t, "pytest/all-pass/output.log"))
	failing, _, _ := strings.Cut(recorded.File(t, "pytest/two-runs-fail-then-pass/output.log"), "0.16s")
	h.ci(fakehub.ScriptJob("test", "pytest || pytest", failing+"0.16s ====\n"+passing))
	if finding := wantAdvice(t, h.verdict(t, report.Pass), "flaky", "first failure"); strings.Contains(finding.Message, "2 tests") {
		t.Errorf("the tests are named and counted again: %s", finding.Message)
	}
}

func TestAdviceFitsTheTool(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		script, output string
		want           report.Verdict
		rule, advice   string
	}{
		{"./mvnw -B verify", "BUILD SUCCESS", report.Fail, "no-evidence", "surefire-reports"},
		{"./gradlew check", "BUILD SUCCESSFUL", report.Fail, "no-evidence", "build/test-results"},
		{"pytest > out.txt", "", report.Fail, "no-evidence", "`> out.txt` keeps it out"},
		{"go test ./...", recorded.File(t, "go-test/cached/output.log"), report.Pass, "tasks-cached", "run `go test` with `-count=1`"},
	} {
		base := fakehub.Files{"pom.xml": ""}
		if c.want == report.Fail {
			base["src/test/java/ATest.java"] = ""
		}
		h := pullOn(t, base, fakehub.Files{"src/A.java": "class A {}"})
		h.ci(fakehub.ScriptJob("test", c.script, c.output))
		wantAdvice(t, h.verdict(t, c.want), c.rule, c.advice)
	}
}

func TestSkipsOfOneFileAndReasonAreNamedTogether(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.ci(fakehub.ScriptJob("test", "pytest -rs", recorded.File(t, "pytest/all-skipped/output.log")))
	if finding := wantAdvice(t, h.verdict(t, report.Fail), "tests-skipped", "skips.allow"); !strings.Contains(finding.Message, "3 tests in") {
		t.Errorf("want one group of 3 tests, got %s", finding.Message)
	}
}
