package collect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/policy"
)

// Snapshot is what a set of facts rested on.
type Snapshot struct {
	collector *collector

	runs     string
	commands []github.Comment
}

// Drift is a way in which facts have gone out of date. It reads as a clause.
type Drift string

// The kinds of drift. After HeadMoved the facts still hold for their own commit.
const (
	Unchanged   Drift = ""
	RunsChanged Drift = "a run started, ended or was re-run"
	PullEdited  Drift = "the pull request was edited"
	HeadMoved   Drift = "the pull request has a newer commit"
)

// Changed looks again at what the facts rested on, just before a verdict is
// posted. When nothing has changed it costs no quota. On RunsChanged and
// PullEdited, resolve and collect again.
func Changed(ctx context.Context, client *github.Client, snapshot Snapshot) (Drift, error) {
	c := snapshot.collector
	listed, err := c.head.list(ctx)
	if err != nil {
		return Unchanged, err
	}
	if c.fingerprint(c.head.settle(listed)) != snapshot.runs {
		return RunsChanged, nil
	}
	was := c.target.Pull
	if was == nil {
		return Unchanged, nil
	}
	now, err := client.Pull(ctx, was.Number)
	if err != nil {
		return Unchanged, err
	}
	commands, err := c.commands(ctx)
	sameComment := func(a, b github.Comment) bool { return a.ID == b.ID && a.Body == b.Body }
	switch {
	case err != nil:
		return Unchanged, err
	case now.Body != was.Body || now.BaseBranch != was.BaseBranch || !slices.Equal(now.Labels, was.Labels),
		!slices.EqualFunc(commands, snapshot.commands, sameComment):
		return PullEdited, nil
	case now.HeadSHA != c.target.SHA:
		return HeadMoved, nil
	default:
		return Unchanged, nil
	}
}

// fingerprint stays the same for as long as the runs give the same verdict. So
// progress towards a pending one is no change, nor is a job ending beside a failed one.
func (c *collector) fingerprint(runs []run) string {
	standing := c.standing(runs)
	var text strings.Builder
	fmt.Fprint(&text, standing)
	for _, r := range runs {

		matters := r.opened && (!r.noTests || c.facts.Policy.Workflows.Require.Matches(policy.WorkflowNames(r.Path, r.Name)...))
		if matters && (standing == finished || standing == failed && r.isBad()) {
			fmt.Fprintf(&text, " %d.%d", r.ID, r.Attempt)
		}
	}
	return text.String()
}
