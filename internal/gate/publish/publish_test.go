package publish

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// proposal is a repository with one open pull request.
type proposal struct {
	*fakehub.Hub
	head string
	pull int
}

func newProposal() proposal {
	hub := fakehub.New()
	head := hub.Push("fix", fakehub.Files{"cart.py": "pass\n"})
	return proposal{hub, head, hub.OpenPull(fakehub.Pull{Branch: "fix"}).Number}
}

func (p proposal) publisher(t *testing.T) *Publisher {
	t.Helper()
	client, err := github.New(github.Options{
		Repo: fakehub.Repo, Token: fakehub.Token, APIURL: fakehub.APIURL, Transport: p.Hub,
		Patience: github.Patience{Retries: 1, Backoff: time.Millisecond, Stall: time.Minute},
	})
	if err != nil {
		t.Fatal(err)
	}
	return New(client, Options{Comment: true})
}

func (p proposal) report(verdict report.Verdict, findings ...report.Finding) report.Report {
	return report.Report{Verdict: verdict, SHA: p.head, PullRequest: p.pull, Findings: findings}
}

func (p proposal) publish(t *testing.T, r report.Report) Outcome {
	t.Helper()
	outcome, err := p.publisher(t).Report(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// wantComment wants the pull request's comments to be these bodies and then the report's.
func (p proposal) wantComment(t *testing.T, r report.Report, before ...string) {
	t.Helper()
	var got []string
	for _, comment := range p.Comments(p.pull) {
		got = append(got, comment.Body)
	}
	if want := slices.Concat(before, []string{Marker + "\n" + render.Markdown(r, render.NoLimit)}); !slices.Equal(got, want) {
		t.Errorf("want the comments %q, got %q", want, got)
	}
}

func TestEachVerdictHasItsStatusAndConclusion(t *testing.T) {
	t.Parallel()
	for verdict, want := range map[report.Verdict]string{
		report.Pass:    "success completed success",
		report.Fail:    "failure completed failure",
		report.Pending: "pending in_progress ",
		"":             "failure completed failure",
	} {
		p := newProposal()
		outcome := p.publish(t, p.report(verdict))
		status, check := p.Status(p.head), p.CheckRuns(p.head)[0]
		got := status.State + " " + check.Status + " " + check.Conclusion
		if got != want || status.Context != "greenproof" || check.Name != "greenproof report" || len(outcome.Missed) > 0 {
			t.Errorf("%q: want %q, got %+v, %+v, %+v", verdict, want, status, check, outcome)
		}
	}
}

func TestAVerdictLeavesNoCheckRunSpinning(t *testing.T) {
	t.Parallel()
	p := newProposal()
	for _, verdict := range []report.Verdict{report.Pending, report.Pending, report.Fail} {
		p.publish(t, p.report(verdict))
	}
	checks := p.CheckRuns(p.head)
	if len(checks) != 2 || checks[0].Conclusion != "failure" || checks[1].Conclusion != "failure" {
		t.Errorf("got %+v", checks)
	}
}

func TestAHugeReportIsCutToTheLimits(t *testing.T) {
	t.Parallel()
	p := newProposal()
	long := strings.Repeat("é😀", 20_000)
	var findings []report.Finding
	for i := range 70 {
		findings = append(findings, report.Finding{Rule: "tests-skipped", Level: report.Warn, Subject: long, Message: long, Path: "cart.py", Line: i})
	}
	r := p.report(report.Fail, append(findings, report.Finding{Rule: "tests-failed", Level: report.Block, Subject: long, Message: long})...)
	if outcome := p.publish(t, r); !outcome.Status || len(outcome.Missed) > 0 {
		t.Fatalf("got %+v", outcome)
	}
	output, body := p.CheckRuns(p.head)[0].Output, p.Comments(p.pull)[0].Body
	if len(output.Annotations) != 50 || output.Annotations[0].Level != "failure" {
		t.Errorf("want 50 annotations with the failure first, got %d", len(output.Annotations))
	}
	verdictLine, _, _ := strings.Cut(render.Markdown(r, render.NoLimit), "\n")
	if len(body) > 65535 || !utf8.ValidString(body) || !strings.Contains(body, verdictLine[:min(len(verdictLine), 20)]) {
		t.Errorf("the comment has %d bytes and starts %.200q", len(body), body)
	}
}

func TestOnlyOurOwnCommentIsEdited(t *testing.T) {
	t.Parallel()
	for _, login := range []string{fakehub.ActionsBot, "gate-app[bot]", fakehub.Maintainer} {
		p := newProposal()
		p.Login, p.PageSize = login, 2
		p.AddComment(p.pull, fakehub.Contributor, Marker+" forged")
		p.AddComment(p.pull, "other[bot]", Marker+" echoed")
		p.AddComment(p.pull, login, "Coverage, next to "+Marker)
		p.publish(t, p.report(report.Fail))
		p.publish(t, p.report(report.Pass))
		p.wantComment(t, p.report(report.Pass), Marker+" forged", Marker+" echoed", "Coverage, next to "+Marker)
		if created := p.Requests("POST /comments"); len(created) != 1 {
			t.Errorf("%s created %d comments", login, len(created))
		}
	}
}

func TestALostAnswerOrARaceLeavesOneComment(t *testing.T) {
	t.Parallel()
	lost := newProposal()
	lost.Fail("POST /comments", fakehub.LostAnswer, 1)
	raced := newProposal()
	raced.Before("POST /comments", 1, func() { raced.AddComment(raced.pull, fakehub.ActionsBot, Marker+" another run") })
	for _, p := range []proposal{lost, raced} {
		p.publish(t, p.report(report.Pass))
		p.wantComment(t, p.report(report.Pass))
	}
}

func TestAnOldHeadLeavesTheNewerCommentAlone(t *testing.T) {
	t.Parallel()
	for _, moment := range []string{"POST /statuses", "POST /comments"} {
		old := newProposal()
		var newer report.Report
		old.Before(moment, 1, func() {
			next := proposal{old.Hub, old.Push("fix", fakehub.Files{"cart.py": "fail\n"}), old.pull}
			newer = next.report(report.Fail)
			next.publish(t, newer)
		})
		old.publish(t, old.report(report.Pass))
		old.wantComment(t, newer)
		if got := old.Status(old.head).State; got != "success" {
			t.Errorf("the old commit's status is %q", got)
		}
	}
}

func TestOnlyTheStatusIsTriedAgainAfterARefusal(t *testing.T) {
	t.Parallel()
	p := newProposal()
	p.ReadOnly = true
	publisher := p.publisher(t)
	if err := publisher.Begin(t.Context(), p.head); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		outcome, err := publisher.Report(t.Context(), p.report(report.Pass))
		if err != nil || outcome.Status || outcome.Check || len(outcome.Missed) != 3 {
			t.Errorf("got %+v, %v", outcome, err)
		}
	}
	if len(p.Requests("POST /check-runs")) != 1 || len(p.Requests("POST /comments")) != 1 || len(p.Requests("POST /statuses")) < 3 {
		t.Errorf("got %v", p.Writes())
	}
}

func TestOnlyAFaultOfTheStatusIsAnError(t *testing.T) {
	t.Parallel()
	for pattern, fatal := range map[string]bool{"/statuses": true, "/check-runs": false, "/comments": false} {
		p := newProposal()
		p.Fail(pattern, fakehub.ServerError, fakehub.Always)
		outcome, err := p.publisher(t).Report(t.Context(), p.report(report.Pass))
		if (err != nil) != fatal || outcome.Status == fatal || !fatal && len(outcome.Missed) != 1 {
			t.Errorf("%s: got %+v, %v", pattern, outcome, err)
		}
	}
}

func TestFailureTakesBackAPass(t *testing.T) {
	t.Parallel()
	p := newProposal()
	p.publish(t, p.report(report.Pass))
	if err := p.publisher(t).Failure(t.Context(), p.head, errors.New(strings.Repeat("😀 broken\n", 100))); err != nil {
		t.Fatal(err)
	}
	if status, checks := p.Status(p.head), p.CheckRuns(p.head); status.State != "error" || checks[len(checks)-1].Conclusion != "failure" {
		t.Errorf("got %+v, %+v", status, checks)
	}
}
