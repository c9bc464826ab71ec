package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
)

// The list of runs may lag behind the event that announces one.
const (
	maxLag  = 20 * time.Second
	lagPoll = 500 * time.Millisecond
)

// Trigger is what a workflow_run event says of a run.
type Trigger struct {
	Run       int64
	Attempt   int
	Completed bool
}

// await returns once the API agrees with the event. Otherwise a re-run would
// keep its old green, or the last event of all would leave the status pending.
func (t Trigger) await(ctx context.Context, client *github.Client, sha string) error {
	if t.Run == 0 {
		return nil
	}
	for deadline := time.Now().Add(maxLag); ; {
		runs, err := client.Runs(ctx, sha)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(runs, t.isAheadOf) {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("GitHub's list of runs is behind its event about run %d, attempt %d; run the gate again", t.Run, t.Attempt)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lagPoll):
		}
	}
}

func (t Trigger) isAheadOf(run github.Run) bool {
	unfinished := run.State == evidence.StateRunning || run.State == evidence.StateQueued
	missesEnd := run.Attempt == t.Attempt && t.Completed && unfinished
	return run.ID == t.Run && (run.Attempt < t.Attempt || missesEnd)
}
