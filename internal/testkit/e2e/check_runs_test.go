package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// cartPull is a person's pull request that changes a tested Python module, on a
// default branch that also holds these files.
func cartPull(t *testing.T, base fakehub.Files) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", fakehub.Files{"cart.py": "TOTAL = 1\n", "tests/test_cart.py": "def test_total():\n    assert total()\n"})
	h.Push("main", base)
	h.propose(fakehub.Pull{}, fakehub.Files{"cart.py": "TOTAL = 2\n"})
	return h
}

// greenJob passes five tests.
func greenJob(t *testing.T, name string) fakehub.Job {
	t.Helper()
	return fakehub.ScriptJob(name, "pytest", recorded.File(t, "pytest/all-pass/output.log"))
}

// redJob fails a test.
func redJob(t *testing.T, name string) fakehub.Job {
	t.Helper()
	return fakehub.ScriptJob(name, "pytest", recorded.File(t, "pytest/stop-x/output.log")).Failing()
}

func unstartedJob(name string, state fakehub.State) fakehub.Job {
	return fakehub.Job{Name: name, State: state}
}

func wantRuns(t *testing.T, r report.Report, want ...*fakehub.Run) {
	t.Helper()
	absent := func(run *fakehub.Run) bool {
		return !slices.ContainsFunc(r.Runs, func(got report.Run) bool { return got.ID == run.ID })
	}
	if len(r.Runs) != len(want) || slices.ContainsFunc(want, absent) {
		t.Errorf("want the verdict to rest on %d particular runs, got %+v", len(want), r.Runs)
	}
}

func wantPassedTests(t *testing.T, r report.Report, want int) {
	t.Helper()
	if r.Tests.Passed != report.Exactly(want) {
		t.Errorf("want %d passed tests, got %+v", want, r.Results)
	}
}

func wantRequests(t *testing.T, h *hub, pattern string, want int) {
	t.Helper()
	if got := h.Requests(pattern); len(got) != want {
		t.Errorf("want %d requests like %q, got %v", want, pattern, got)
	}
}

func TestCheckBlocksTheIncidentInAGreenJob(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	job := fakehub.ScriptJob("test", "pnpm test | tail -60", recorded.File(t, "turbo/incident-tail/output.log"))
	job.Steps[1].Name = "Test everything"
	h.ci(job)

	r := h.verdict(t, report.Fail)
	incomplete := wantFinding(t, r, "tasks-incomplete", report.Block)
	wantContains(t, incomplete.Message, "33", "41")
	wantContains(t, incomplete.URL, "/job/", "#step:3:")
	wantContains(t, wantFinding(t, r, "exit-masked", report.Block).Subject, "Test everything")
	if r.Requests != h.Quota() || len(h.Writes()) != 0 {
		t.Errorf("want %d requests reported and no write, got %d and %v", h.Quota(), r.Requests, h.Writes())
	}
}

func TestCheckNeverLooksAtAnotherCommitsRun(t *testing.T) {
	t.Parallel()
	for _, ignoresFilter := range []bool{false, true} {
		h := cartPull(t, nil)
		h.Edit(func() { h.IgnoreRunFilter, h.PageSize = ignoresFilter, 1 })
		other := fakehub.Run{SHA: h.Push("other", fakehub.Files{"a.py": ""}), Jobs: []fakehub.Job{greenJob(t, "test")}}
		h.AddRun(other)
		wantRuns(t, h.verdict(t, report.Pending))

		own := h.ci(redJob(t, "test"))
		h.AddRun(other)
		wantRuns(t, h.verdict(t, report.Fail), own)
	}
}

func TestWhichRunsCount(t *testing.T) {
	t.Parallel()
	type jobs = []fakehub.Job
	green, red := greenJob(t, "test"), redJob(t, "test")
	lint := fakehub.ScriptJob("lint", "ruff check .", "All checks passed!")
	skipped := unstartedJob("test", fakehub.Skipped)
	for name, c := range map[string]struct {
		runs   []fakehub.Run // oldest first
		want   report.Verdict
		counts []int
	}{
		"a newer run replaces a failure":  {[]fakehub.Run{{Jobs: jobs{red}}, {Jobs: jobs{green}}}, report.Pass, []int{1}},
		"a newer failure replaces a pass": {[]fakehub.Run{{Jobs: jobs{green}}, {Jobs: jobs{red}}}, report.Fail, []int{1}},
		"both events must hold":           {[]fakehub.Run{{Event: "push", Jobs: jobs{red}}, {Jobs: jobs{green}}}, report.Fail, []int{0, 1}},
		"one job name in two workflows":   {[]fakehub.Run{{Workflow: "e2e.yml", Jobs: jobs{red}}, {Jobs: jobs{green}}}, report.Fail, []int{0, 1}},
		"a skipped run erases no failure": {[]fakehub.Run{{Jobs: jobs{red}}, {Jobs: jobs{skipped}}}, report.Fail, []int{0}},
		"a skipped run erases no pass":    {[]fakehub.Run{{Jobs: jobs{green}}, {Jobs: jobs{skipped}}}, report.Pass, []int{0}},
		"a skipped job erases no failure": {[]fakehub.Run{{Jobs: jobs{lint, red}}, {Jobs: jobs{lint, skipped}}}, report.Fail, []int{0, 1}},
		"a skipped job erases no pass":    {[]fakehub.Run{{Jobs: jobs{lint.Failing(), green}}, {Jobs: jobs{lint, skipped}}}, report.Pass, []int{0, 1}},
		"a skipped matrix erases no leg": {[]fakehub.Run{
			{Jobs: jobs{greenJob(t, "unit"), redJob(t, "py 3.12")}},
			{Jobs: jobs{greenJob(t, "unit"), unstartedJob("py ${{ matrix.python }}", fakehub.Skipped)}},
		}, report.Fail, []int{0, 1}},
		"a skipped job waits for an older run": {[]fakehub.Run{
			{Jobs: jobs{lint.In(fakehub.InProgress)}}, {Jobs: jobs{greenJob(t, "unit"), skipped}},
		}, report.Pending, []int{0, 1}},
		"cancelled and replaced":            {[]fakehub.Run{{Jobs: jobs{green.In(fakehub.Cancelled)}}, {Jobs: jobs{green}}}, report.Pass, []int{1}},
		"cancelled, replacement has no job": {[]fakehub.Run{{Jobs: jobs{green.In(fakehub.Cancelled)}}, {}}, report.Pending, []int{1}},
		"cancelled and not replaced":        {[]fakehub.Run{{Jobs: jobs{green.In(fakehub.Cancelled)}}}, report.Fail, []int{0}},
		"cancelled, then skipped":           {[]fakehub.Run{{Jobs: jobs{green.In(fakehub.Cancelled)}}, {Jobs: jobs{skipped}}}, report.Fail, []int{0}},
		"a twin cancelled before it began":  {[]fakehub.Run{{Jobs: jobs{green}}, {Jobs: jobs{unstartedJob("test", fakehub.Cancelled)}}}, report.Pass, []int{0}},
		"a later run that hung":             {[]fakehub.Run{{Jobs: jobs{green}}, {Jobs: jobs{green.In(fakehub.Cancelled)}}}, report.Fail, []int{1}},
		"awaiting approval":                 {[]fakehub.Run{{State: fakehub.ActionRequired}}, report.Pending, []int{0}},
		"an edit awaits approval after CI":  {[]fakehub.Run{{Jobs: jobs{green}}, {State: fakehub.ActionRequired}}, report.Pass, []int{0}},
		"queued beside a green workflow":    {[]fakehub.Run{{Jobs: jobs{green}}, {Workflow: "e2e.yml"}}, report.Pending, []int{0, 1}},
		"a workflow that cannot start":      {[]fakehub.Run{{Jobs: jobs{green}}, {Workflow: "e2e.yml", State: fakehub.StartupFailure}}, report.Fail, []int{0, 1}},
		"tests skipped after a failed need": {[]fakehub.Run{{Jobs: jobs{lint.Failing(), skipped}}}, report.Fail, []int{0}},
		"a failed job is a verdict at once": {[]fakehub.Run{{Jobs: jobs{red, lint.In(fakehub.InProgress)}}}, report.Fail, []int{0}},
		"a run's status ahead of its jobs":  {[]fakehub.Run{{State: fakehub.Success, Jobs: jobs{green, lint.In(fakehub.InProgress)}}}, report.Pending, []int{0}},
		"a green run that lists no job":     {[]fakehub.Run{{Jobs: jobs{green}}, {Workflow: "e2e.yml", State: fakehub.Success}}, report.Fail, []int{0, 1}},
		"a nightly failure":                 {[]fakehub.Run{{Jobs: jobs{green}}, {Event: "schedule", Jobs: jobs{red}}}, report.Pass, []int{0}},
		"a dispatched pass":                 {[]fakehub.Run{{Jobs: jobs{red}}, {Event: "workflow_dispatch", Jobs: jobs{green}}}, report.Fail, []int{0}},
		"tests of the base branch's code":   {[]fakehub.Run{{Event: "pull_request_target", Jobs: jobs{green}}}, report.Pending, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := cartPull(t, nil)
			var counting []*fakehub.Run
			for i, run := range c.runs {
				run.SHA = h.head
				if added := h.AddRun(run); slices.Contains(c.counts, i) {
					counting = append(counting, added)
				}
			}
			wantRuns(t, h.verdict(t, c.want), counting...)
			if c.want == report.Pending {
				wantRequests(t, h, "/logs", 0)
			}
		})
	}
}

func TestReruns(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	h.Edit(func() { h.PageSize = 1 })
	run := h.ci(greenJob(t, "unit"), redJob(t, "db"))
	h.verdict(t, report.Fail)

	h.Rerun(run, greenJob(t, "db").In(fakehub.InProgress))
	h.verdict(t, report.Pending)

	h.UpdateJobs(run, greenJob(t, "db"))
	r := h.verdict(t, report.Pass)
	wantPassedTests(t, r, 10)
	flaky := wantFinding(t, r, "flaky", report.Warn)
	if text := flaky.Message + strings.Join(flaky.Items, " "); !strings.Contains(text, "db") || strings.Contains(text, "unit") || r.Runs[0].Attempt != 2 {
		t.Errorf("want db alone to be flaky in attempt 2, got %+v in %+v", flaky, r.Runs)
	}

	h.Rerun(run)
	h.verdict(t, report.Pending)
}

func TestAPartialRerunKeepsAHiddenFailure(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	masked := fakehub.ScriptJob("unit", "pytest || true", recorded.File(t, "pytest/stop-x/output.log"))
	h.Rerun(h.ci(masked, redJob(t, "db")), greenJob(t, "db"))
	wantFinding(t, h.verdict(t, report.Fail), "tests-failed", report.Block)
}

func TestARerunOfAnOlderRunIsTheNewest(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	older := h.ci(redJob(t, "test"))
	h.ci(redJob(t, "test"))
	h.Rerun(older, greenJob(t, "test"))
	wantRuns(t, h.verdict(t, report.Pass), older)
}

func TestAJobThatIsAllowedToFail(t *testing.T) {
	t.Parallel()
	h := cartPull(t, fakehub.Files{".github/workflows/ci.yml": `
jobs:
  test: {steps: [run: pytest]}
  nightly: {continue-on-error: true, steps: [run: pytest]}
`})
	output := func(last string) string { return "collected 1 item\n\ntests/test_cart.py::test_total " + last }
	nightly := fakehub.ScriptJob("nightly", "pytest -v", "=== test session starts ===\n"+output("FAILED [100%]\n\n=== 1 failed in 0.01s ===")).Failing()
	nightly.ContinueOnError = true
	test := fakehub.ScriptJob("test", "pytest -v", "=== test session starts ===\n"+output("PASSED [100%]\n\n=== 1 passed in 0.01s ==="))
	run := h.ci(nightly, test.In(fakehub.InProgress))
	h.verdict(t, report.Pending)

	h.UpdateJobs(run, test)
	wantFinding(t, h.verdict(t, report.Pass), "run-failed", report.Warn)

	h.UpdateJobs(run, test.In(fakehub.Skipped))
	wantFinding(t, h.verdict(t, report.Fail), "run-failed", report.Block)
}

func TestWorkflowsWithoutTests(t *testing.T) {
	t.Parallel()
	title := fakehub.Job{Name: "other", Steps: []fakehub.Step{{Uses: "amannn/action-semantic-pull-request@v5"}}}
	install := fakehub.Step{Run: "npm ci", ExitCode: 1}
	diedEarly := fakehub.Job{Name: "other", Steps: []fakehub.Step{install, {Name: "Go", Run: "npm test"}}}
	for name, c := range map[string]struct {
		steps, policy string
		job           fakehub.Job
		want          report.Verdict
	}{
		"a failed title check":        {steps: "uses: amannn/action-semantic-pull-request@v5", job: title.Failing(), want: report.Pass},
		"the same without its file":   {job: title.Failing(), want: report.Pass},
		"the same when required":      {job: title.Failing(), policy: "workflows: {require: [other.yml]}", want: report.Fail},
		"a preview awaiting approval": {steps: "run: npx vercel deploy", job: unstartedJob("other", fakehub.Waiting), want: report.Pass},
		"another gate that waits":     {steps: "uses: wechuli/allcheckspassed@v1", job: unstartedJob("other", fakehub.InProgress), want: report.Pass},
		"a script that is not known":  {steps: "run: ./ci.sh", job: unstartedJob("other", fakehub.InProgress), want: report.Pending},
		"died before its tests":       {steps: "run: npm ci, run: npm test", job: diedEarly, want: report.Fail},
		"died early without its file": {job: diedEarly, want: report.Fail},
		"a build that ran tests": {
			steps: "run: npm run build", want: report.Fail,
			job: fakehub.ScriptJob("other", "npm run build", recorded.File(t, "pytest/stop-x/output.log")).Failing(),
		},
		"a failure that the policy ignores": {job: redJob(t, "other"), policy: "workflows: {ignore: [other.yml]}", want: report.Pass},
		"a running job that it ignores":     {job: unstartedJob("other", fakehub.InProgress), policy: "jobs: {ignore: [other]}", want: report.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := fakehub.Files{".github/greenproof.yml": "version: 1\n" + c.policy}
			if c.steps != "" {
				files[".github/workflows/other.yml"] = "jobs: {other: {steps: [" + c.steps + "]}}"
			}
			h := cartPull(t, files)
			h.ci(greenJob(t, "test"))
			h.AddRun(fakehub.Run{SHA: h.head, Workflow: "other.yml", Jobs: []fakehub.Job{c.job}})
			h.verdict(t, c.want)
		})
	}
}

func TestARequiredWorkflowCountsUnderAnyEvent(t *testing.T) {
	t.Parallel()
	h := cartPull(t, fakehub.Files{".github/greenproof.yml": "version: 1\nworkflows: {require: [slow.yml]}"})
	h.ci(greenJob(t, "test"))
	wantFinding(t, h.verdict(t, report.Fail), "run-missing", report.Block)

	h.AddRun(fakehub.Run{SHA: h.head, Workflow: "slow.yml", Event: "workflow_dispatch", Jobs: []fakehub.Job{greenJob(t, "slow")}})
	wantPassedTests(t, h.verdict(t, report.Pass), 10)
}

func TestNoRunYet(t *testing.T) {
	t.Parallel()
	h := cartPull(t, nil)
	wantFinding(t, h.verdict(t, report.Pending), "run-pending", report.Note)
	ended := h.check(t, "--wait", "200ms")
	wantFinding(t, ended.wantVerdict(t, report.Fail), "no-evidence", report.Block)
	wantContains(t, ended.stderr, "waiting up to")
}

func TestAnExemptChangeNeedsNoRunButNoFailure(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.propose(fakehub.Pull{}, fakehub.Files{"docs/guide.md": "# Guide\n"})
	h.verdict(t, report.Pass)
	h.verdict(t, report.Pass, "--wait", "100ms")
	h.ci(redJob(t, "test"))
	h.verdict(t, report.Fail)
}
