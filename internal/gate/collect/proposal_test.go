package collect_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func TestAPolicyThatIsNotWhereItShouldBeIsNoDefault(t *testing.T) {
	t.Parallel()
	s := newScene(fakehub.Files{".github/greenproof.yml": "version: 1\njobs: {require: [e2e]}"})
	if _, _, err := s.try(t.Context(), collect.Options{PolicyPath: "ci/gate.yml"}); err == nil || !strings.Contains(err.Error(), "no file ci/gate.yml") {
		t.Errorf("want the named policy missed, got %v", err)
	}
	facts, _, err := collect.Facts(t.Context(), s.client, collect.Target{SHA: s.head, BaseBranch: "deleted"}, collect.Options{})
	if err != nil || !facts.Policy.Jobs.Require.Matches("e2e") {
		t.Errorf("want the default branch's policy for a deleted base, got %+v, %v", facts.Policy.Jobs, err)
	}
}

func TestFilesThatCannotBeListedAreNotExempt(t *testing.T) {
	t.Parallel()
	s := newScene(nil)
	s.Fail("/files", fakehub.NotFound, fakehub.Always)
	s.Fail("/compare/", fakehub.NotFound, fakehub.Always)
	if change := s.wantVerdict(t, collect.Options{}, report.Pending).Change; change == nil || !change.Truncated {
		t.Errorf("want a change whose files are unknown, got %+v", change)
	}
}

func TestPullRequestTargetCountsWhenItChecksOutThePullRequest(t *testing.T) {
	t.Parallel()
	s := newScene(fakehub.Files{".github/workflows/ci.yml": `
jobs:
  test:
    steps:
      - {uses: actions/checkout@v5, with: {ref: "${{ github.event.pull_request.head.sha }}"}}
      - run: pytest`})
	s.AddRun(fakehub.Run{SHA: s.head, Event: "pull_request_target", Jobs: []fakehub.Job{hidden(t, "test")}})
	s.wantVerdict(t, collect.Options{}, report.Fail)
}
