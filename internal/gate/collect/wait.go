package collect

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
)

// The pauses of a wait, in multiples of Options.Poll.
const (
	longestPause = 15
	// lateRunGrace is how long after one run the others of a commit may still register.
	lateRunGrace = 5
)

// standing is how far the runs' states alone settle the verdict.
type standing uint8

const (
	undecided standing = iota
	failed
	finished
)

// standing asks the analysis, so that what is waited for is exactly what the rules wait for.
func (c *collector) standing(runs []run) standing {
	results := analysis.Of(analysis.Facts{
		Subject: analysis.Commit, SHA: c.target.SHA, Policy: c.facts.Policy, Change: c.facts.Change,
		WaitEnded: c.facts.WaitEnded, Evidence: evidence.Set{Runs: describe(runs)},
	})
	failureBlocks := cmp.Or(c.facts.Policy.Rules["run-failed"], policy.Block) == policy.Block
	switch {
	case failureBlocks && results.RunFailed():
		return failed
	case results.Pending:
		return undecided
	default:
		return finished
	}
}

// await looks at the commit's runs until they settle the verdict or the wait ends.
func (c *collector) await(ctx context.Context, head *survey) ([]run, error) {
	start, pause, told := time.Now(), c.Poll, ""
	for {
		left := c.Wait - time.Since(start)
		c.facts.WaitEnded = c.Wait > 0 && left <= 0
		runs, err := c.look(ctx, head)
		if err != nil {
			return nil, err
		}
		awaited := c.awaited(runs, time.Since(start))
		if awaited == "" || left <= 0 {
			return runs, nil
		}
		if awaited != told {
			c.Progress("waiting up to %s for %s", left.Round(time.Second), awaited)
			told = awaited
		}
		if err := sleep(ctx, min(pause, c.Wait-time.Since(start))); err != nil {
			return nil, err
		}
		pause = min(pause*3/2, longestPause*c.Poll)
	}
}

// look settles the runs once. It reads no log while the verdict can only be
// pending, and those of failed runs first: they may turn out not to count.
func (c *collector) look(ctx context.Context, head *survey) ([]run, error) {
	listed, err := head.list(ctx)
	for err == nil {
		runs := head.settle(listed)
		unread := head.unreadLogs(runs)
		if len(unread) == 0 || c.standing(runs) == undecided {
			return runs, nil
		}
		if ofFailed := list.Filter(unread, func(l logOf) bool { return l.job.bad() || l.run.State.Bad() }); len(ofFailed) > 0 {
			unread = ofFailed
		}
		err = head.readLogs(ctx, unread)
	}
	return nil, err
}

// awaited names what is still worth waiting for, or nothing.
func (c *collector) awaited(runs []run, waited time.Duration) string {
	standing := c.standing(runs)
	if standing == failed || c.facts.Override != nil {
		return ""
	}
	if standing == undecided {
		var names []string
		for _, r := range list.Filter(runs, func(r run) bool { return r.State.Pending() && !r.noTests && r.opened }) {
			names = append(names, r.progress())
		}
		if len(names) == 0 {
			return "a run that tests this commit"
		}
		return strings.Join(names, ", ")
	}
	for _, required := range c.facts.Policy.Workflows.Require {
		if !c.facts.Exempt() && !slices.ContainsFunc(runs, func(r run) bool { return required.Matches(policy.WorkflowNames(r.Path, r.Name)...) }) {
			return fmt.Sprintf("the required workflow %s to start", required)
		}
	}
	grace := lateRunGrace * c.Poll
	isYoung := func(r run) bool { return c.Now().Sub(r.Created).Abs() < grace }
	if waited < grace && (slices.ContainsFunc(runs, isYoung) || !slices.ContainsFunc(runs, func(r run) bool { return !r.noTests })) {
		return "runs that register late"
	}
	return ""
}

func (r run) progress() string {
	if len(r.jobs) == 0 || r.State == evidence.StateAwaitingApproval {
		return fmt.Sprintf("%s (%s)", path.Base(r.Path), r.State)
	}
	return fmt.Sprintf("%s (%d of %d jobs done)", path.Base(r.Path), len(r.jobs)-len(list.Filter(r.jobs, job.pending)), len(r.jobs))
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
