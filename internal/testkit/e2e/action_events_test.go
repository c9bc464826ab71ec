package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const filledTemplate = `- Invariant: The total is never negative.
- Oracle test path: tests/test_cart.py
- Failing command hash: none: this is new behaviour, so nothing failed before
- Reproduced on: sandbox
- Ship check: yes, @maintainer
`

func TestActionOnAnEditedDescription(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.propose(fakehub.Pull{Branch: "codex/cart"}, fakehub.Files{"tests/test_cart.py": "def test_total():\n    assert total() >= 0\n"})
	h.ci(fakehub.ScriptJob("test", "pytest -q", ".\n1 passed in 0.01s\n"))
	wantContains(t, h.step(t, "pull_request", h.pullEvent()).finish(t, 2).summary, "template-field")

	h.Edit(func() { h.pull.Body = filledTemplate })
	edited := h.pullEvent()
	edited["action"] = "edited"
	h.step(t, "pull_request", edited).finish(t, 0)
	h.wantStatus(t, h.head, "success")
	if comments := h.Comments(h.pull.Number); len(comments) != 1 || strings.Contains(comments[0].Body, "template-field") {
		t.Errorf("want the one comment brought up to date, got %+v", comments)
	}
}

func TestActionOnWorkflowRunsOfAFork(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{Fork: "contributor"})
	job := honestTestJob(t)
	run := h.ci(job)
	h.step(t, "workflow_run", runEvent(run, 1, "completed"), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "success")

	h.Rerun(run, job.In(fakehub.InProgress))
	h.step(t, "workflow_run", runEvent(run, 2, "in_progress"), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "pending")

	h.UpdateJobs(run, job.Failing())
	h.step(t, "workflow_run", runEvent(run, 2, "completed"), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "failure")
	if comments := h.Comments(h.pull.Number); len(comments) != 1 {
		t.Errorf("want one comment on the fork's pull request, got %+v", comments)
	}
}

func TestActionWaitsForTheAPIToCatchUpWithTheEvent(t *testing.T) {
	t.Parallel()
	job := honestTestJob(t)
	// By this listing a gate that did not wait would have finished.
	const late = 6

	ended := actionHub(t, fakehub.Pull{})
	run := ended.ci(job.In(fakehub.InProgress))
	ended.Before("GET /actions/runs?", late, func() { ended.UpdateJobs(run, job) })
	ended.step(t, "workflow_run", runEvent(run, 1, "completed"), "gate=status").finish(t, 0)
	ended.wantStatus(t, ended.head, "success")

	again := actionHub(t, fakehub.Pull{})
	rerun := again.ci(job)
	again.Before("GET /actions/runs?", late, func() { again.Rerun(rerun) })
	again.step(t, "workflow_run", runEvent(rerun, 2, "in_progress"), "gate=status").finish(t, 0)
	again.wantNeverGreen(t, again.head, 0)
}

func TestActionInAMergeQueue(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	base := h.Push("main", fakehub.Files{".github/greenproof.yml": "template: {applies: all}"})
	h.propose(fakehub.Pull{}, fakehub.Files{"cart.py": "total = 1\n"})
	group := h.Push(fmt.Sprintf("gh-readonly-queue/main/pr-%d-%s", h.pull.Number, base), fakehub.Files{"cart.py": "total = 1\n"})
	event := payload{"merge_group": payload{"head_sha": group, "base_sha": base, "base_ref": "refs/heads/main"}}
	h.step(t, "merge_group", event, "gate=status").finish(t, 0)
	h.wantStatus(t, group, "pending")

	run := h.AddRun(fakehub.Run{SHA: group, Event: "merge_group", Jobs: []fakehub.Job{honestTestJob(t)}})
	h.step(t, "workflow_run", runEvent(run, 1, "completed"), "gate=status").finish(t, 0)
	h.wantStatus(t, group, "success")
	h.step(t, "merge_group", event).finish(t, 0)
	if len(h.Statuses(h.head)) > 0 || len(h.Comments(h.pull.Number)) > 0 {
		t.Error("the group's verdict reached the pull request")
	}
}

func TestActionOnPushes(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{Branch: "codex/cart"})
	h.AddRun(fakehub.Run{SHA: h.head, Event: "push", Jobs: []fakehub.Job{honestTestJob(t)}})
	branch := payload{"ref": "refs/heads/codex/cart", "after": h.head, "head_commit": payload{"id": h.head}}
	wantContains(t, h.step(t, "push", branch).finish(t, 2).summary, "template-field")

	released := h.Push("main", fakehub.Files{"cart.py": "total = 2\n"})
	h.AddRun(fakehub.Run{SHA: released, Event: "push", Jobs: []fakehub.Job{honestTestJob(t)}})
	annotatedTag := payload{"ref": "refs/tags/v1", "after": strings.Repeat("a", 40), "head_commit": payload{"id": released}}
	h.step(t, "push", annotatedTag).finish(t, 0)
	h.wantStatus(t, released, "success")
}

func TestActionSpendsNothingOnIrrelevantEvents(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	for _, step := range []actionStep{
		h.step(t, "push", payload{"deleted": true, "after": strings.Repeat("0", 40), "head_commit": nil}),
		h.step(t, "issue_comment", h.commentEvent("Looks good to me.")),
		h.step(t, "issue_comment", h.commentEvent("<!-- greenproof -->\nA maintainer may comment /greenproof override.")),
		h.step(t, "issue_comment", payload{"issue": payload{"number": 3}, "comment": payload{"body": "/greenproof override abcdef0 why"}}),
	} {
		wantContains(t, step.finish(t, 0).stderr, "nothing to judge")
	}
	if requests := h.Requests(""); len(requests) > 0 {
		t.Errorf("want no request, got %v", requests)
	}
}

func TestActionOnAnOverride(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	h.ci(maskedTestJob(t))
	command := "/greenproof override " + h.head + " the runner lost its log"

	h.AddComment(h.pull.Number, fakehub.Contributor, command)
	h.step(t, "issue_comment", h.commentEvent(command), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "failure")

	override := h.AddComment(h.pull.Number, fakehub.Maintainer, command)
	o := h.step(t, "issue_comment", h.commentEvent(command), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "success")
	wantContains(t, o.summary, "the runner lost its log", "tasks-incomplete")

	h.Edit(func() { override.Body = "Never mind." })
	edited := h.commentEvent("Never mind.")
	edited["changes"] = payload{"body": payload{"from": command}}
	h.step(t, "issue_comment", edited, "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "failure")
}

func TestActionDispatchTurnsARedStatusGreen(t *testing.T) {
	t.Parallel()
	for name, input := range map[string]func(*hub) string{
		"by number":    func(h *hub) string { return fmt.Sprintf("pull-request=#%d", h.pull.Number) },
		"by short SHA": func(h *hub) string { return "sha=" + h.head[:8] },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := actionHub(t, fakehub.Pull{})
			h.Push("main", fakehub.Files{".github/greenproof.yml": "workflows: {require: [typo.yml]}"})
			h.ci(honestTestJob(t))
			h.step(t, "workflow_dispatch", payload{}, "gate=status", "wait=1s", input(h)).finish(t, 0)
			h.wantStatus(t, h.head, "failure")

			h.Push("main", fakehub.Files{".github/greenproof.yml": "workflows: {require: [ci.yml]}"})
			h.step(t, "workflow_dispatch", payload{}, "gate=status", input(h)).finish(t, 0)
			h.wantStatus(t, h.head, "success")
		})
	}
}

func TestActionJudgesAgainWhenTheFactsMove(t *testing.T) {
	t.Parallel()
	job := honestTestJob(t)
	for name, move := range map[string]func(*hub, *fakehub.Run){
		"a re-run": func(h *hub, run *fakehub.Run) { h.Rerun(run, job.Failing()) },
		"an edit":  func(h *hub, _ *fakehub.Run) { h.Edit(func() { h.pull.Body = "All 9000 tests pass." }) },
	} {
		for _, moment := range []string{"GET /logs", "POST /check-runs"} {
			t.Run(name+" at "+moment, func(t *testing.T) {
				t.Parallel()
				h := actionHub(t, fakehub.Pull{})
				run := h.ci(job)
				h.Before(moment, 1, func() { move(h, run) })
				h.step(t, "pull_request", h.pullEvent()).finish(t, 2)
				h.wantStatus(t, h.head, "failure")
				if moment == "GET /logs" {
					h.wantNeverGreen(t, h.head, 0)
				}
			})
		}
	}
}

func TestActionNeverPassesFactsThatKeepChanging(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	h.ci(honestTestJob(t))
	h.Intercept(func(fakehub.Request) fakehub.Fault {
		h.Edit(func() { h.pull.Body += "." })
		return fakehub.NoFault
	})
	wantContains(t, h.step(t, "pull_request", h.pullEvent()).finish(t, 1).stderr, "run the gate again")
	h.wantNeverGreen(t, h.head, 0)
}

func TestActionWhenTheHeadMoves(t *testing.T) {
	t.Parallel()
	for event, wantNewer := range map[string]string{"pull_request": "", "workflow_dispatch": "pending"} {
		h := actionHub(t, fakehub.Pull{})
		h.ci(honestTestJob(t))
		pushed := make(chan string, 1)
		h.Before("GET /logs", 1, func() { pushed <- h.Push("fix", fakehub.Files{"cart.py": "total = -1\n"}) })
		inputs := []string{"gate=status"}
		if event == "workflow_dispatch" {
			inputs = append(inputs, "pull-request=7")
		}
		h.step(t, event, h.pullEvent(), inputs...).finish(t, 0)
		if got := h.Status(<-pushed).State; got != wantNewer {
			t.Errorf("%s: want the newer commit's status %q, got %q", event, wantNewer, got)
		}
		for _, comment := range h.Comments(h.pull.Number) {
			if strings.Contains(comment.Body, h.head[:7]) {
				t.Errorf("%s: the comment is about the old commit:\n%s", event, comment.Body)
			}
		}
	}
}

func TestActionOnARunThatNeverComes(t *testing.T) {
	t.Parallel()
	const tests = "on: pull_request\njobs: {test: {steps: [run: pytest]}}"
	h := newHub(t)
	h.Push("main", fakehub.Files{".github/workflows/ci.yml": tests, ".github/workflows/e2e.yml": tests})
	h.propose(fakehub.Pull{}, fakehub.Files{"cart.py": "total = 1\n"})
	run := h.ci(honestTestJob(t))
	h.verdict(t, report.Pending)

	o := h.step(t, "workflow_run", runEvent(run, 1, "completed"), "gate=status", "wait=10ms").finish(t, 0)
	h.wantStatus(t, h.head, "failure")
	wantContains(t, o.summary, "run-missing", "e2e.yml", "/greenproof recheck")

	h.AddRun(fakehub.Run{SHA: h.head, Workflow: "e2e.yml", Jobs: []fakehub.Job{honestTestJob(t)}})
	h.step(t, "issue_comment", h.commentEvent("/greenproof recheck"), "gate=status").finish(t, 0)
	h.wantStatus(t, h.head, "success")

	h.Edit(func() { h.pull.Closed = true })
	wantContains(t, h.step(t, "workflow_run", runEvent(run, 1, "completed"), "gate=status").finish(t, 0).stderr, "#7 is closed")
}

func TestActionWhenTheQuotaWillNotLast(t *testing.T) {
	t.Parallel()
	h := actionHub(t, fakehub.Pull{})
	h.ci(honestTestJob(t))
	h.Edit(func() { h.Limit = &fakehub.RateLimit{Remaining: 16, Reset: time.Now().Add(time.Hour)} })
	h.step(t, "pull_request", h.pullEvent(), "gate=status").finish(t, 1)
	h.wantStatus(t, h.head, "error")
	wantContains(t, h.Status(h.head).Description, "UTC", "/greenproof recheck")
}
