package collect

import (
	"context"

	"github.com/greenproof/greenproof/internal/github"
)

// Snapshot is what a set of facts rested on.
type Snapshot struct{ target Target }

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
	was := snapshot.target.Pull
	if was == nil {
		return Unchanged, nil
	}
	now, err := client.Pull(ctx, was.Number)
	switch {
	case err != nil:
		return Unchanged, err
	case now.HeadSHA != snapshot.target.SHA:
		return HeadMoved, nil
	case now.Body != was.Body:
		return PullEdited, nil
	}
	return Unchanged, nil
}
