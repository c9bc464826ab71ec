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
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
)

// The pauses of a wait, in multiples of Options.Poll.
const (
	longestPause = 15
	// lateRunGrace is how long after one run the others of a commit may still register.
	lateRunGrace = 5
)

// maxUnheardWait is how long a gate that events start waits for a run whose end will not start it.
const maxUnheardWait = 10 * time.Minute

// await looks at the commit's runs until they settle the verdict or the wait ends.
func (c *collector) await(ctx context.Context) ([]run, error) {
	start, pause, told := time.Now(), c.Poll, ""
	for {
		c.facts.WaitEnded = c.facts.WaitEnded || c.Wait > 0 && time.Since(start) >= c.Wait
		runs, err := c.look(ctx)
		if err != nil {
			return nil, err
		}
		w, err := c.awaited(ctx, runs, time.Since(start))
		left := w.patience - time.Since(start)
		switch {
		case err != nil || w.what == "" || w.patience == 0:
			return runs, err
		case left <= 0 && (c.facts.WaitEnded || len(w.unheard) > 0):
			c.facts.Unheard = w.unheard
			return runs, nil
		case left <= 0:
			c.facts.WaitEnded = true
			continue
		case w.what != told:
			c.Progress("waiting up to %s for %s", left.Round(time.Second), w.what)
			told = w.what
		}
		if err := github.Sleep(ctx, min(pause, left)); err != nil {
			return nil, err
		}
		pause = min(pause*3/2, longestPause*c.Poll)
	}
}

// wait is something that is still worth waiting for. The zero value is nothing.
type wait struct {
	what string
	// patience is counted from the first look.
	patience time.Duration
	// unheard holds the runs that are waited for because no event will tell of their end.
	unheard []int64
}

func (c *collector) awaited(ctx context.Context, runs []run, waited time.Duration) (w wait, err error) {
	standing := c.standing(runs)
	if standing == failed || c.facts.Override != nil {
		return wait{}, nil
	}
	if unfinished := c.unfinished(runs); len(unfinished) > 0 {
		w = wait{what: strings.Join(list.Map(unfinished, run.progress), ", "), patience: c.Wait}
		if c.EventDriven {
			w.unheard, err = c.unheard(ctx, unfinished)
		}
		if len(w.unheard) > 0 {
			w.patience = cmp.Or(c.Wait, maxUnheardWait)
		}
		return w, err
	}
	if standing == undecided {
		return c.awaitedStart(c.runFacts(runs)), nil
	}
	return wait{what: c.straggler(runs, waited), patience: c.Wait}, nil
}

// awaitedStart gives the whole wait only to a run that nothing is known to hold back.
func (c *collector) awaitedStart(facts analysis.RunFacts) wait {
	w := wait{what: "a run that tests this commit", patience: c.Wait}
	if awaited := facts.AbsentWith(analysis.Possible, analysis.Due); len(awaited) > 0 {
		w.what = strings.Join(list.Map(awaited, func(a analysis.AbsentWorkflow) string { return path.Base(a.Path) }), ", ") + " to start"
		if !slices.ContainsFunc(awaited, func(a analysis.AbsentWorkflow) bool { return a.Outlook == analysis.Due && a.Cause == "" }) {
			w.patience = min(c.Wait, registration)
		}
	}
	if c.EventDriven && (c.forecast == nil || !c.forecast.blind) {
		w.patience = cmp.Or(w.patience, registration)
	}
	return w
}

// straggler names a run that may still change a verdict which could be given now, or nothing.
func (c *collector) straggler(runs []run, waited time.Duration) string {
	facts := c.runFacts(runs)
	for _, required := range c.facts.Policy.Workflows.Require {
		started := slices.ContainsFunc(runs, func(r run) bool { return required.Matches(policy.WorkflowNames(r.Path, r.Name)...) })
		heldBack := slices.ContainsFunc(facts.Absent, func(w analysis.AbsentWorkflow) bool {
			return w.Cause != "" && required.Matches(policy.WorkflowNames(w.Path, w.Name)...)
		})
		if !c.facts.Exempt() && !started && !heldBack {
			return fmt.Sprintf("the required workflow %s to start", required)
		}
	}
	grace := lateRunGrace * c.Poll
	mayLackSome := c.hasYoung(runs, grace) || !slices.ContainsFunc(runs, func(r run) bool { return !r.noTests })
	if waited < grace && !facts.TriggersKnown && mayLackSome {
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
