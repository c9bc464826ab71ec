package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// hubWithHistory has four merged pull requests, 7 to 10, of which 9 was merged
// first; then one that was closed unmerged, and an open one.
func hubWithHistory(t *testing.T) *hub {
	t.Helper()
	h := newHub(t)
	for i, past := range []struct {
		log string
		day int
	}{{"turbo/incident-tail", 2}, {"", 3}, {"pytest/all-pass", 1}, {"pytest/default", 4}} {
		merged := time.Date(2026, 11, past.day, 0, 0, 0, 0, time.UTC)
		h.propose(fakehub.Pull{Branch: fmt.Sprint("change-", i), Closed: true, Merged: merged}, fakehub.Files{"app.py": fmt.Sprint(i)})
		if past.log != "" {
			h.ci(fakehub.ScriptJob("test", "./ci", recorded.File(t, past.log+"/output.log")))
		}
	}
	h.propose(fakehub.Pull{Branch: "abandoned", Closed: true}, fakehub.Files{"app.py": "x"})
	h.propose(fakehub.Pull{Branch: "open"}, fakehub.Files{"app.py": "y"})
	return h
}

func TestLastJudgesMergedPullRequestsAndWritesNothing(t *testing.T) {
	t.Parallel()
	h := hubWithHistory(t)
	got := h.invocation().run(t, "check", "--last", "3", "--format", "json").wantExit(t, 0)
	var result report.Backtest
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil {
		t.Fatal(err)
	}
	var verdicts []string
	for _, pull := range result.PullRequests {
		verdicts = append(verdicts, fmt.Sprint(pull.Number, " ", pull.Verdict, " ", pull.Blocks))
	}
	if diff := cmp.Diff([]string{"10 pass []", "8 fail [no-evidence]", "7 fail [tasks-incomplete tests-failed]"}, verdicts); diff != "" {
		t.Error(diff)
	}
	wantContains(t, got.stderr, "(1 of 3)", "(3 of 3)")
	wantContains(t, h.invocation().run(t, "check", "--last", "50").wantExit(t, 0).stdout,
		"Of 4 merged pull requests, 2 would have passed and 2 been blocked", "Commonest rules", "tests-skipped")
	if writes := h.Writes(); len(writes) > 0 {
		t.Errorf("wrote %v", writes)
	}
}

func TestLastKeepsWhatItJudgedBesideAnError(t *testing.T) {
	t.Parallel()
	h := hubWithHistory(t)
	h.Fail("GET /pulls/8", fakehub.Forbidden, 1)
	got := h.invocation().run(t, "check", "--last", "4").wantExit(t, 1)
	wantContains(t, got.stdout, "2 would have passed and 1 been blocked; 1 got no verdict")
	wantContains(t, got.stderr, "could not judge pull request 8")
	wantContains(t, h.invocation().run(t, "check", "--last", "2", "--post").wantExit(t, 1).stderr, "--last only reads")
	wantContains(t, h.invocation().run(t, "check", "--last", "0").wantExit(t, 1).stderr, "not 0")
}
