package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/gate/github"
)

// The list of runs may lag behind the event that announces one.
const (
	maxLag     = 2 * time.Minute
	lagPoll    = 500 * time.Millisecond
	maxLagPoll = 8 * time.Second
)

// Trigger is what the event that started the gate says. The zero value is a person's wish for a verdict.
type Trigger struct {
	Kind TriggerKind
	// Run, Attempt and Completed are the news of a workflow_run event.
	Run       int64
	Attempt   int
	Completed bool
	// Before is the head that a push to a pull request replaced.
	Before string
}

// TriggerKind is what has happened.
type TriggerKind uint8

// The kinds of trigger.
const (
	Asked TriggerKind = iota
	// Proposed is a commit that is new to a pull request or a merge queue.
	Proposed
	// Edited is any other change to a pull request.
	Edited
	RunMoved
)

// await lists the runs once the API agrees with the event. Otherwise a re-run would
// keep its old green, or the last event of all would leave the status pending.
func (t Trigger) await(ctx context.Context, client *github.Client, sha string) ([]github.Run, error) {
	for deadline, pause := time.Now().Add(maxLag), lagPoll; ; pause = min(pause*5/4, maxLagPoll) {
		runs, err := client.Runs(ctx, sha)
		if err != nil || !slices.ContainsFunc(runs, t.isAheadOf) {
			return runs, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("GitHub's list of runs is behind its event about run %d, attempt %d; run the gate again", t.Run, t.Attempt)
		}
		if err := github.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func (t Trigger) isAheadOf(run github.Run) bool {
	missesEnd := run.Attempt == t.Attempt && t.Completed && run.State.Underway()
	return run.ID == t.Run && (run.Attempt < t.Attempt || missesEnd)
}

func (t Trigger) startsRerun() bool { return t.Attempt > 1 && !t.Completed }
