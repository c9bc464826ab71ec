package collect

import (
	"context"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
)

// standing is how far the runs' states alone settle the verdict.
type standing uint8

const (
	undecided standing = iota
	failed
	finished
)

// results asks the analysis, so that what is waited for is exactly what the rules wait for.
func (c *collector) results(runs []run) *analysis.Results {
	return analysis.Of(analysis.Facts{
		Subject: analysis.Commit, SHA: c.target.SHA, Policy: c.facts.Policy, Change: c.facts.Change,
		WaitEnded: c.facts.WaitEnded, RunFacts: c.runFacts(runs), Evidence: evidence.Set{Runs: describe(runs)},
	})
}

func (c *collector) standing(runs []run) standing {
	results := c.results(runs)
	level, set := c.facts.LevelOf("run-failed")
	failureBlocks := !set || level == policy.Block
	switch {
	case failureBlocks && results.RunFailed():
		return failed
	case results.Pending:
		return undecided
	default:
		return finished
	}
}

// unfinished returns the runs that the verdict waits for.
func (c *collector) unfinished(runs []run) []run {
	results := c.results(runs)
	awaited := list.Filter(results.Evidence.Runs, func(r evidence.Run) bool { return r.State.Pending() && results.Matters(r) })
	return list.Filter(runs, func(r run) bool {
		return slices.ContainsFunc(awaited, func(a evidence.Run) bool { return a.ID == r.ID })
	})
}

// look settles the runs once. It reads no log while the verdict can only be
// pending, and those of failed runs first: they may turn out not to count.
func (c *collector) look(ctx context.Context) ([]run, error) {
	listed, err := c.head.list(ctx)
	for err == nil {
		runs := c.head.settle(listed)
		standing, unfinished := c.standing(runs), len(c.unfinished(runs)) > 0
		if c.forecast == nil && standing != failed && !unfinished && !c.facts.Exempt() {
			c.forecast, err = c.expect(ctx, runs)
			continue
		}
		unread := c.head.unreadLogs(runs)
		ofFailed := list.Filter(unread, func(l logOf) bool { return l.job.bad() || l.run.State.Bad() })
		c.head.putOff = map[int64]bool{}
		switch {
		case len(unread) == 0 || standing == undecided:
			return runs, nil
		case len(ofFailed) > 0:
			unread = ofFailed
		case unfinished && c.EventDriven:
			for _, l := range unread {
				c.head.putOff[l.run.ID] = true
			}
			return runs, nil
		}
		err = c.head.readLogs(ctx, unread)
	}
	return nil, err
}
