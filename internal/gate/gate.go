// Package gate is the pipeline behind check, action and demo: collect, judge,
// and publish a verdict that is still true when it lands.
package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/report"
)

// maxRounds bounds how often a commit that keeps changing is judged.
const maxRounds = 5

// Options says how to collect and what to publish.
type Options struct {
	collect.Options
	// Post is nil when nothing is to be written.
	Post *publish.Options
	// Trigger is the event that started the gate, if one did.
	Trigger Trigger
}

// Result is a verdict and what became of it.
type Result struct {
	Report report.Report
	// Facts are what the report rests on. They are kept only when nothing is posted.
	Facts  analysis.Facts
	Posted publish.Outcome
	// Idle says why there was nothing to judge. There is then no Report.
	Idle string
}

// Run judges one commit. When it posts and then fails or is cancelled, it leaves
// an error status in place of any verdict from before it began.
func Run(ctx context.Context, client *github.Client, request collect.Request, options Options) (Result, error) {
	if options.Progress == nil {
		options.Progress = func(string, ...any) {}
	}
	options.Options.Trigger = options.Trigger.Run
	g := &gate{client: client, request: request, options: options, deadline: time.Now().Add(options.Wait)}
	if options.Post == nil {
		r, _, err := g.judge(ctx)
		return Result{Report: r, Facts: g.facts}, err
	}
	g.publisher = publish.New(client, *options.Post)
	if options.EventDriven && options.Trigger.Kind != Asked && request.SHA != "" {
		// What a glance cannot do, the full check tries again and reports.
		if result, err := g.glance(ctx); err == nil && result != nil {
			return *result, nil
		}
	}
	result, err := g.judgeAndPost(ctx)
	if err != nil {
		return Result{}, g.withdraw(ctx, err)
	}
	for _, missed := range result.Posted.Missed {
		options.Progress("%v", missed)
	}
	return result, nil
}

type gate struct {
	client    *github.Client
	publisher *publish.Publisher
	request   collect.Request
	options   Options
	deadline  time.Time
	// facts are those that were judged last.
	facts analysis.Facts
	// sha is the commit being judged, once it is known.
	sha string
	// caughtUp is set once the list of runs agrees with the trigger.
	caughtUp bool
}

// judgeAndPost looks at the facts again both before and after it posts. So of
// two racing runs, the one that writes last either was right or writes again.
func (g *gate) judgeAndPost(ctx context.Context) (Result, error) {
	var drift collect.Drift
	for round := range maxRounds {
		if round > 0 {
			g.options.Progress("%s; judging again", drift)
		}
		r, snapshot, err := g.judge(ctx)
		if err != nil {
			return Result{}, err
		}
		if drift, err = collect.Changed(ctx, g.client, snapshot); err != nil {
			return Result{}, err
		}
		// On a commit that never settles, only a pass is unsafe to post.
		settle := round == maxRounds-1 && r.Verdict != report.Pass
		if outdates(drift) && !settle {
			continue
		}
		posted, err := g.publisher.Report(ctx, r)
		if err != nil {
			return Result{}, err
		}
		if drift, err = collect.Changed(ctx, g.client, snapshot); err != nil {
			return Result{}, err
		}
		followsHead := g.request.SHA == "" && drift == collect.HeadMoved
		if settle || !outdates(drift) && !followsHead {
			return Result{Report: r, Posted: posted}, nil
		}
	}
	return Result{}, fmt.Errorf("the facts changed %d times while they were judged (last, %s); run the gate again", maxRounds, drift)
}

// outdates reports whether the drift makes a verdict untrue of its own commit.
func outdates(drift collect.Drift) bool {
	return drift != collect.Unchanged && drift != collect.HeadMoved
}

func (g *gate) judge(ctx context.Context) (report.Report, collect.Snapshot, error) {
	target, err := collect.Resolve(ctx, g.client, g.request)
	if err == nil && target.SHA != g.sha {
		err = g.begin(ctx, target.SHA)
	}
	if err != nil {
		return report.Report{}, collect.Snapshot{}, err
	}
	options := g.options.Options
	if options.Wait > 0 {
		// A wait that is used up is still a wait: its end turns "not yet" into "never".
		options.Wait = max(time.Until(g.deadline), time.Nanosecond)
	}
	facts, snapshot, err := collect.Facts(ctx, g.client, target, options)
	if err != nil {
		return report.Report{}, collect.Snapshot{}, err
	}
	g.facts = facts
	r := judge.Facts(facts)
	r.Requests = g.client.Requests()
	return r, snapshot, nil
}

func (g *gate) begin(ctx context.Context, sha string) error {
	g.sha = sha
	if g.publisher != nil {
		if err := g.publisher.Begin(ctx, sha); err != nil {
			return err
		}
	}
	if g.options.Trigger.Run == 0 || g.caughtUp {
		return nil
	}
	_, err := g.options.Trigger.await(ctx, g.client, sha)
	return err
}

// Abandon is for a caller that cannot even start the gate. It takes back any
// earlier verdict on the requested commit, and returns the cause.
func Abandon(ctx context.Context, client *github.Client, request collect.Request, post publish.Options, cause error) error {
	g := &gate{client: client, request: request, publisher: publish.New(client, post)}
	if target, err := collect.Resolve(ctx, client, request); err == nil {
		g.sha = target.SHA
	}
	return g.withdraw(ctx, cause)
}

func (g *gate) withdraw(ctx context.Context, cause error) error {
	patience := 30 * time.Second
	if ctx.Err() != nil {
		// The runner kills a cancelled step after ten seconds.
		cause, patience = fmt.Errorf("the run was cancelled (%w)", context.Cause(ctx)), 5*time.Second
	}
	const fullSHALength = 40
	if g.sha == "" && len(g.request.SHA) == fullSHALength {
		g.sha = g.request.SHA
	}
	if g.sha == "" || errors.Is(cause, github.ErrUnauthorized) {
		return cause
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := g.publisher.Failure(ctx, g.sha, cause); err != nil {
		return fmt.Errorf("%w; and the status could not be set to error: %w", cause, err)
	}
	return cause
}
