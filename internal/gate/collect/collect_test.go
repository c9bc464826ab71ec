package collect_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// scene is a fake, served in process, with pull request 7 from base to head.
type scene struct {
	*fakehub.Hub
	pull       *fakehub.Pull
	base, head string
	client     *github.Client
}

func newScene(files fakehub.Files) *scene {
	s := &scene{Hub: fakehub.New()}
	s.Push("main", fakehub.Files{"cart.py": "TOTAL = 1\n", "tests/test_cart.py": "def test_total():\n    assert total()\n"})
	s.base = s.Push("main", files)
	s.head = s.Push("fix", fakehub.Files{"cart.py": "TOTAL = 2\n"})
	s.pull = s.OpenPull(fakehub.Pull{Branch: "fix"})
	s.connect(time.Minute)
	return s
}

func (s *scene) connect(stall time.Duration) {
	client, err := github.New(github.Options{
		Repo: fakehub.Repo, Token: fakehub.Token, APIURL: fakehub.APIURL, Transport: s.Hub,
		Patience: github.Patience{Retries: 1, Backoff: time.Microsecond, Stall: stall, RateLimit: time.Millisecond},
	})
	if err != nil {
		panic(err)
	}
	s.client = client
}

func (s *scene) ci(jobs ...fakehub.Job) *fakehub.Run {
	return s.AddRun(fakehub.Run{SHA: s.head, Jobs: jobs})
}

func (s *scene) try(ctx context.Context, options collect.Options) (analysis.Facts, collect.Snapshot, error) {
	target, err := collect.Resolve(ctx, s.client, collect.Request{SHA: s.head[:10]})
	if err != nil {
		return analysis.Facts{}, collect.Snapshot{}, err
	}
	options.Poll = cmp.Or(options.Poll, time.Millisecond)
	return collect.Facts(ctx, s.client, target, options)
}

func (s *scene) collect(tb testing.TB, options collect.Options) (analysis.Facts, collect.Snapshot) {
	tb.Helper()
	facts, snapshot, err := s.try(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return facts, snapshot
}

func (s *scene) wantVerdict(tb testing.TB, options collect.Options, want report.Verdict) analysis.Facts {
	tb.Helper()
	facts, _ := s.collect(tb, options)
	if r := judge.Facts(facts); r.Verdict != want {
		tb.Fatalf("want %s, got %s: %+v", want, r.Verdict, r.Findings)
	}
	return facts
}

func pytestFile(tb testing.TB, name string) string {
	tb.Helper()
	return recorded.File(tb, "pytest/"+name)
}

func green(tb testing.TB, name string) fakehub.Job {
	tb.Helper()
	return fakehub.ScriptJob(name, "pytest", pytestFile(tb, "all-pass/output.log"))
}

// hidden is a job that succeeds although a test fails.
func hidden(tb testing.TB, name string) fakehub.Job {
	tb.Helper()
	return fakehub.ScriptJob(name, "pytest | cat", pytestFile(tb, "stop-x/output.log"))
}

var patiently = collect.Options{Wait: time.Minute}

func TestPollingCostsNoQuotaAndNoLog(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	run := s.ci(green(t, "unit"), green(t, "db").In(fakehub.InProgress))
	var early, late, logs int
	s.Before("/actions/runs?", 4, func() { early = s.Quota() })
	s.Before("/actions/runs?", 14, func() {
		late, logs = s.Quota(), len(s.Requests("/logs"))
		s.UpdateJobs(run, green(t, "db"))
	})
	var told []string
	options := patiently
	options.Progress = func(format string, args ...any) { told = append(told, fmt.Sprintf(format, args...)) }
	facts := s.wantVerdict(t, options, report.Pass)
	if late != early || logs != 0 || facts.WaitEnded {
		t.Errorf("ten looks took the quota from %d to %d and read %d logs", early, late, logs)
	}
	if len(told) != 1 || !strings.Contains(told[0], "ci.yml (1 of 2 jobs done)") {
		t.Errorf("want progress once, got %q", told)
	}
}

func TestAWaitEndsAtTheFirstFailedJob(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	run := s.ci(green(t, "unit").In(fakehub.InProgress), green(t, "db").In(fakehub.InProgress))
	s.Before("/actions/runs?", 4, func() { s.UpdateJobs(run, hidden(t, "db").Failing()) })
	if s.wantVerdict(t, patiently, report.Fail).WaitEnded {
		t.Error("want no waiting for the other job")
	}
}

func TestAWaitOutlastsAnOldGatesFailure(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	s.AddRun(fakehub.Run{SHA: s.head, Workflow: "gate.yml", Jobs: []fakehub.Job{fakehub.ScriptJob("gate", "greenproof check", "").Failing()}})
	s.Before("/actions/runs?", 5, func() { s.ci(green(t, "unit")) })
	s.wantVerdict(t, patiently, report.Pass)
}

func TestAWaitAllowsForRunsThatRegisterLate(t *testing.T) {
	t.Parallel()
	for name, policy := range map[string]string{"just after the first": "", "required": "workflows: {require: [e2e.yml]}"} {
		s := newScene(fakehub.Files{".github/greenproof.yml": "version: 1\n" + policy})
		s.ci(green(t, "unit"))
		runs, _ := s.client.Runs(t.Context(), s.head)
		s.Before("/actions/runs?", 3, func() {
			s.AddRun(fakehub.Run{SHA: s.head, Workflow: "e2e.yml", Jobs: []fakehub.Job{hidden(t, "e2e")}})
		})
		options := collect.Options{Wait: time.Minute, Poll: 400 * time.Millisecond}
		if policy == "" {
			options.Now = func() time.Time { return runs[0].Created }
		}
		if facts, _ := s.collect(t, options); len(facts.Evidence.Runs) != 2 {
			t.Errorf("%s: want both runs, got %+v", name, facts.Evidence.Runs)
		}
	}
}

func TestALogThatIsNotWhereItShouldBe(t *testing.T) {
	t.Parallel()
	t.Run("just after its job", func(t *testing.T) {
		t.Parallel()
		s := newScene(nil)
		jobs, _ := s.client.Jobs(t.Context(), s.ci(green(t, "unit")).ID)
		s.Fail("/logs", fakehub.NotFound, 2)
		s.wantVerdict(t, collect.Options{Now: func() time.Time { return jobs[0].Completed }}, report.Pass)
	})
	t.Run("under a carried job's new id", func(t *testing.T) {
		t.Parallel()
		s := newScene(nil)
		run := s.ci(green(t, "unit"), hidden(t, "db").Failing())
		s.Rerun(run, green(t, "db"))
		jobs, _ := s.client.Jobs(t.Context(), run.ID)
		s.Fail(fmt.Sprintf("/jobs/%d/logs", jobs[2].ID), fakehub.NotFound, fakehub.Always)
		s.wantVerdict(t, collect.Options{}, report.Pass)
	})
}

func TestStepsGetTheirNamesAndLinks(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	nested := "::group::Run npm ci\nshell: /usr/bin/bash -e {0}\n::endgroup::\n"
	s.ci(fakehub.Job{Name: "test", Steps: []fakehub.Step{
		{Uses: "actions/checkout@v5"},
		{Name: "Never", Run: "ls", Skipped: true},
		{Name: "Prepare", Uses: "./.github/actions/prepare", Output: nested},
		{Name: "Unit tests", Run: "pytest", Output: "=== test session starts ===\ncollected 1 item\n\n=== 1 passed in 0.01s ==="},
	}})
	facts, _ := s.collect(t, collect.Options{})
	steps, run := facts.Evidence.Steps, facts.Evidence.Executions[0]
	if last := steps[len(steps)-1]; steps[0].Name != "" || steps[1].Name != "Prepare" || last.Name != "Unit tests" {
		t.Errorf("got the steps %+v", steps)
	}
	// "Set up job" is step 1, and four lines of heading precede the four of output.
	if !strings.HasSuffix(run.Origin.URL, "#step:5:8") {
		t.Errorf("want a link to the summary line, got %s", run.Origin.URL)
	}
}

func TestAJobThatOnlyRunsOnFailureIsNotCarriedOver(t *testing.T) {
	t.Parallel()
	s := newScene(fakehub.Files{".github/workflows/ci.yml": "jobs: {test: {steps: [run: pytest]}, alarm: {if: failure(), steps: [run: exit 1]}}"})
	alarm := fakehub.ScriptJob("alarm", "exit 1", "").Failing()
	s.ci(hidden(t, "test").Failing(), alarm)
	s.ci(green(t, "test"), alarm.In(fakehub.Skipped))
	if job := s.wantVerdict(t, collect.Options{}, report.Pass).Evidence.Runs[0].Jobs[0]; job.FailedAttempts != 1 {
		t.Errorf("want the replaced failure counted, got %+v", job)
	}
}

func TestAJobWithoutTestsThatAwaitsApprovalHoldsNothingUp(t *testing.T) {
	t.Parallel()
	for after, want := range map[string]report.Verdict{"echo deployed": report.Pass, "npm run e2e": report.Pending} {
		s := newScene(fakehub.Files{".github/workflows/ci.yml": `
jobs:
  test: {steps: [run: pytest]}
  preview: {needs: test, steps: [run: vercel deploy]}
  after: {needs: preview, steps: [run: ` + after + `]}`})
		s.ci(green(t, "test"), fakehub.Job{Name: "preview", State: fakehub.Waiting})
		s.wantVerdict(t, collect.Options{}, want)
	}
}

func TestTheBaseIsTheMergeBaseAndHasABudget(t *testing.T) {
	t.Parallel()
	for legs, overBudget := range map[int]bool{3: false, 25: true} {
		s := newScene(nil)
		s.NoRunLogs = true
		jobs := []fakehub.Job{fakehub.ScriptJob("lint", "ruff check", "")}
		for leg := range legs {
			jobs = append(jobs, green(t, fmt.Sprint("test ", leg)))
		}
		s.ci(jobs...)
		s.AddRun(fakehub.Run{SHA: s.base, Event: "push", Jobs: jobs})
		s.AddRun(fakehub.Run{SHA: s.Push("main", fakehub.Files{"later.py": ""}), Event: "push", Jobs: []fakehub.Job{hidden(t, "test 0")}})

		base := s.wantVerdict(t, collect.Options{}, report.Pass).Base
		read := len(s.Requests("/jobs/ /logs")) - len(jobs)
		if base.SHA != s.base || base.OverBudget != overBudget || read != min(legs, 20) || len(base.Evidence.Executions) != read {
			t.Errorf("%d legs: read %d logs of %s, over budget %v", legs, read, base.SHA, base.OverBudget)
		}
	}
}

func TestEarlierCommitsAreReadOnlyForAnOracle(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	red := s.head
	s.ci(hidden(t, "test").Failing(), green(t, "other"))
	for _, total := range []string{"3", "4"} {
		s.head = s.Push("fix", fakehub.Files{"cart.py": "TOTAL = " + total})
		s.ci(green(t, "test"))
	}
	if facts, _ := s.collect(t, collect.Options{}); len(facts.Earlier) != 0 || len(s.Requests(red)) != 0 {
		t.Errorf("want no earlier commit looked at, got %+v", facts.Earlier)
	}
	s.Edit(func() { s.pull.Body = "Oracle test path: tests/test_cart.py" })
	facts, _ := s.collect(t, collect.Options{})
	failedOnce := func(set evidence.Set) bool { return len(set.Executions) == 1 && set.Executions[0].Failed() }
	if len(facts.Earlier) != 1 || facts.Earlier[0].SHA != red || !failedOnce(facts.Earlier[0].Evidence) {
		t.Errorf("want the failure of %s, got %+v", red, facts.Earlier)
	}
}

func TestAPushWhileCollectingDoesNotLendItsFiles(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	s.Before("/pulls/7/files", 1, func() { s.Push("fix", fakehub.Files{"cart.py": "TOTAL = 1\n", "README.md": "docs"}) })
	if facts, _ := s.collect(t, collect.Options{}); facts.Exempt() {
		t.Errorf("want the judged commit's own change, got %+v", facts.Change)
	}
}

func TestChanged(t *testing.T) {
	t.Parallel()
	gate := fakehub.Job{Name: "gate", Steps: []fakehub.Step{{Uses: "octo/greenproof@v1"}}, State: fakehub.InProgress}
	for name, c := range map[string]struct {
		do   func(*scene, *fakehub.Run)
		want collect.Drift
	}{
		"nothing":   {func(*scene, *fakehub.Run) {}, collect.Unchanged},
		"a comment": {func(s *scene, _ *fakehub.Run) { s.AddComment(7, fakehub.ActionsBot, "verdict") }, collect.Unchanged},
		"another gate": {func(s *scene, _ *fakehub.Run) {
			s.AddRun(fakehub.Run{SHA: s.head, Workflow: "gate.yml", Jobs: []fakehub.Job{gate}})
		}, collect.Unchanged},
		"a queued re-run":  {func(s *scene, run *fakehub.Run) { s.Rerun(run) }, collect.RunsChanged},
		"a whole re-run":   {func(s *scene, run *fakehub.Run) { s.Rerun(run, hidden(t, "test")) }, collect.RunsChanged},
		"a new run":        {func(s *scene, _ *fakehub.Run) { s.ci(hidden(t, "test")) }, collect.RunsChanged},
		"a re-run, a push": {func(s *scene, run *fakehub.Run) { s.Rerun(run); s.Push("fix", nil) }, collect.RunsChanged},
		"a push":           {func(s *scene, _ *fakehub.Run) { s.Push("fix", nil) }, collect.HeadMoved},
		"the description":  {func(s *scene, _ *fakehub.Run) { s.Edit(func() { s.pull.Body = "new" }) }, collect.PullEdited},
		"a label":          {func(s *scene, _ *fakehub.Run) { s.Edit(func() { s.pull.Labels = []string{"agent"} }) }, collect.PullEdited},
		"an override": {func(s *scene, _ *fakehub.Run) {
			s.AddComment(7, fakehub.Maintainer, "/greenproof override "+s.head+" ok")
		}, collect.PullEdited},
	} {
		s := newScene(nil)
		run := s.ci(green(t, "test"))
		_, snapshot := s.collect(t, collect.Options{})
		quota := s.Quota()
		c.do(s, run)
		if got, err := collect.Changed(t.Context(), s.client, snapshot); got != c.want || err != nil {
			t.Errorf("%s: want %q, got %q, %v", name, c.want, got, err)
		}
		if name == "nothing" && s.Quota() != quota {
			t.Errorf("want a free look, got %d requests", s.Quota()-quota)
		}
	}
}
