package gate_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// falseGreen is a pull request whose green job hid a failed test.
type falseGreen struct {
	*fakehub.Hub
	head string
	pull int
}

func newFalseGreen() falseGreen {
	hub := fakehub.New()
	head := hub.Push("fix", fakehub.Files{"app.py": "x = 1"})
	hub.AddRun(fakehub.Run{SHA: head, Jobs: []fakehub.Job{
		fakehub.ScriptJob("test", "pytest -q || true", ".F                 [100%]\n1 failed, 1 passed in 0.02s\n"),
	}})
	return falseGreen{hub, head, hub.OpenPull(fakehub.Pull{Branch: "fix"}).Number}
}

func (g falseGreen) post(t *testing.T, stall time.Duration) (gate.Result, error) {
	t.Helper()
	client, err := github.New(github.Options{
		APIURL: fakehub.APIURL, Token: fakehub.Token, Repo: fakehub.Repo, Transport: g.Hub,
		Patience: github.Patience{Retries: 2, Backoff: time.Microsecond, Stall: stall, RateLimit: time.Millisecond},
	})
	if err != nil {
		t.Fatal(err)
	}
	return gate.Run(t.Context(), client, collect.Request{Pull: g.pull}, gate.Options{Post: &publish.Options{Comment: true}})
}

// Every call of a check that posts fails in turn, writes included.
func TestNoFaultPostsAPassOrASecondComment(t *testing.T) {
	t.Parallel()
	clean := newFalseGreen()
	if _, err := clean.post(t, time.Minute); err != nil {
		t.Fatal(err)
	}
	for _, fault := range []fakehub.Fault{
		fakehub.ServerError, fakehub.TooManyRequests, fakehub.Reset, fakehub.Stall, fakehub.CutBody, fakehub.LostAnswer,
	} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			for n, call := range clean.Requests("") {
				for _, times := range []int{1, 100} {
					if problem := failAndRerun(t, n, times, fault); problem != "" {
						t.Errorf("call %d (%s) and the next %d: %s", n, call, times-1, problem)
					}
				}
			}
		})
	}
}

func failAndRerun(t *testing.T, first, times int, fault fakehub.Fault) string {
	t.Helper()
	g := newFalseGreen()
	var calls atomic.Int64
	var mended atomic.Bool
	g.Intercept(func(fakehub.Request) fakehub.Fault {
		if n := int(calls.Add(1)) - 1; n >= first && n < first+times && !mended.Load() {
			return fault
		}
		return fakehub.NoFault
	})
	stall := time.Minute
	if fault == fakehub.Stall {
		stall = 5 * time.Millisecond
	}
	if result, err := g.post(t, stall); err == nil && result.Report.Verdict != report.Fail {
		return fmt.Sprint("the verdict is ", result.Report.Verdict)
	}
	mended.Store(true)
	if _, err := g.post(t, time.Minute); err != nil {
		return fmt.Sprint("the rerun failed: ", err)
	}
	for _, status := range g.Statuses(g.head) {
		if status.State == "success" {
			return "a success was posted"
		}
	}
	if comments, status := g.Comments(g.pull), g.Status(g.head); len(comments) != 1 || status.State != "failure" {
		return fmt.Sprintf("the rerun left %d comments and the status %s", len(comments), status.State)
	}
	return ""
}
