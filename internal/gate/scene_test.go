package gate_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// These tests run on the clock of testing/synctest, so the gate has the patience that it has in a job.

const (
	gateFile = ".github/workflows/greenproof.yml"
	passing  = "tests/test_cart.py .   [100%]\n===== 1 passed in 0.01s =====\n"
)

// repository has a Python package, and a gate that follows the workflows CI and E2E.
type repository struct {
	*fakehub.Hub
	t    *testing.T
	pull *fakehub.Pull
	head string
}

func scene(t *testing.T, name string, test func(*repository)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, func(t *testing.T) {
			r := &repository{Hub: fakehub.New(), t: t}
			r.Push("main", fakehub.Files{
				"pyproject.toml": "[project]\nname = \"cart\"\n", "cart.py": "TOTAL = 1\n", "tests/test_cart.py": "def test_total():\n    assert total()\n",
				gateFile: "on: {workflow_run: {workflows: [CI, E2E]}, pull_request: }\njobs: {gate: {steps: [uses: octo/greenproof@v1]}}",
			})
			r.workflow("ci", "pull_request", "")
			test(r)
		})
	})
}

// workflow adds a file to the default branch. Without jobs, it has one that runs pytest.
func (r *repository) workflow(name, on, jobs string) {
	r.Push("main", fakehub.Files{
		".github/workflows/" + name + ".yml": fmt.Sprintf("name: %s\non: %s\njobs: {%s}\n", strings.ToUpper(name), on, cmp.Or(jobs, "test: {steps: [run: pytest]}")),
	})
}

func (r *repository) policy(text string) {
	r.Push("main", fakehub.Files{".github/greenproof.yml": text})
}

// propose opens a pull request. Without files, it changes the package's code.
func (r *repository) propose(pull fakehub.Pull, files fakehub.Files) {
	if files == nil {
		files = fakehub.Files{"cart.py": "TOTAL = 2\n"}
	}
	pull.Branch = "fix"
	r.head = r.AddCommit(fakehub.Commit{Branch: "fix", From: pull.Base, Files: files})
	r.pull = r.OpenPull(pull)
}

func greenJob(name string) fakehub.Job { return fakehub.ScriptJob(name, "pytest", passing) }

// run adds a pull_request run, opening the usual pull request first if there is none.
func (r *repository) run(workflow string, jobs ...fakehub.Job) *fakehub.Run {
	if r.pull == nil {
		r.propose(fakehub.Pull{}, nil)
	}
	return r.AddRun(fakehub.Run{SHA: r.head, Workflow: workflow + ".yml", Name: strings.ToUpper(workflow), Jobs: jobs})
}

// outcome is what one run of the gate did.
type outcome struct {
	gate.Result
	r        *repository
	err      error
	took     time.Duration
	requests int
}

func (r *repository) start(request collect.Request, options gate.Options) outcome {
	client, err := github.New(github.Options{
		APIURL: fakehub.APIURL, Token: fakehub.Token, Repo: fakehub.Repo, Transport: r.Hub,
		Reserve: publish.Reserve, Patience: github.Unattended(10 * time.Minute),
	})
	if err != nil {
		r.t.Error(err)
	}
	began, spent := time.Now(), r.Quota()
	result, err := gate.Run(r.t.Context(), client, request, options)
	return outcome{result, r, err, time.Since(began), r.Quota() - spent}
}

// check is "greenproof check --pr".
func (r *repository) check() outcome {
	return r.start(collect.Request{Pull: r.pull.Number}, gate.Options{})
}

// on is the action with "gate: status".
func (r *repository) on(trigger gate.Trigger) outcome {
	request := collect.Request{SHA: r.head}
	if trigger.Kind != gate.RunMoved {
		request.Pull = r.pull.Number
	}
	return r.start(request, gate.Options{
		Options: collect.Options{EventDriven: true, Self: collect.Self{Workflow: gateFile}},
		Post:    &publish.Options{Comment: true, StatusIsGate: true}, Trigger: trigger,
	})
}

var pushed, edited, asked = gate.Trigger{Kind: gate.Proposed}, gate.Trigger{Kind: gate.Edited}, gate.Trigger{}

func ended(run *fakehub.Run) gate.Trigger {
	return gate.Trigger{Kind: gate.RunMoved, Run: run.ID, Attempt: 1, Completed: true}
}

// is wants the verdict, and each part in the text of some finding.
func (o outcome) is(want report.Verdict, parts ...string) outcome {
	o.r.t.Helper()
	findings := fmt.Sprintf("%+v", o.Report.Findings)
	if o.err != nil || o.Report.Verdict != want || !list.All(parts, func(part string) bool { return strings.Contains(findings, part) }) {
		o.r.t.Errorf("want %s with %q, got %q (%v, idle %q): %s", want, parts, o.Report.Verdict, o.err, o.Idle, findings)
	}
	return o
}

func (o outcome) fails(part string) outcome {
	o.r.t.Helper()
	if o.err == nil || !strings.Contains(o.err.Error(), part) {
		o.r.t.Errorf("want an error with %q, got %v and the verdict %q", part, o.err, o.Report.Verdict)
	}
	return o
}

// leaves wants the commit's status in this state, with each part in its description.
func (o outcome) leaves(state string, parts ...string) outcome {
	o.r.t.Helper()
	got := o.r.Status(o.r.head)
	if got.State != state || !list.All(parts, func(part string) bool { return strings.Contains(got.Description, part) }) {
		o.r.t.Errorf("want the status %q with %q, got %+v (%v)", state, parts, got, o.err)
	}
	return o
}

// after wants the gate to have taken this long on the test's clock, give or take one pause.
func (o outcome) after(want time.Duration) {
	o.r.t.Helper()
	if o.took < want || o.took > want+want/2 {
		o.r.t.Errorf("want it to take %s, took %s", want, o.took)
	}
}

// readsNoEvidence wants the event settled without a job having been listed.
func (o outcome) readsNoEvidence() {
	o.r.t.Helper()
	if last := o.r.Requests(""); o.err != nil || slices.ContainsFunc(last[max(len(last)-o.requests, 0):], func(r fakehub.Request) bool { return r.Matches("/jobs") }) || o.Posted.Check {
		o.r.t.Errorf("want only a glance, got %d requests (%v)", o.requests, o.err)
	}
}

// failsFor gives a fault to the requests that match, for so long from now.
func (r *repository) failsFor(pattern string, fault fakehub.Fault, lasts time.Duration) {
	until := time.Now().Add(lasts)
	r.Intercept(func(request fakehub.Request) fakehub.Fault {
		if request.Matches(pattern) && time.Now().Before(until) {
			return fault
		}
		return fakehub.NoFault
	})
}
