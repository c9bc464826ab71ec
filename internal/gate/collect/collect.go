// Package collect gathers from GitHub the facts about one commit: its policy,
// its change, the runs that count, and what their logs and artifacts show.
package collect

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/inspect"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/policy"
)

// Options says how to collect. The zero value looks once, from outside any job.
type Options struct {
	// Wait is how long to wait for runs that have not ended.
	Wait time.Duration
	// Poll is the first pause between two looks. It defaults to two seconds.
	Poll time.Duration
	// PolicyPath is the policy's place on the base branch. It defaults to
	// policy.DefaultPath. Any other path must exist.
	PolicyPath string
	// PolicyFile is a file on this machine to use instead.
	PolicyFile string
	// Self is the job that greenproof runs in.
	Self Self
	// EventDriven is set when events start the gate, and nobody waits for its exit
	// code. It then leaves a commit pending only if such an event is still to come.
	EventDriven bool
	// Trigger is the run whose event started the gate, if one did.
	Trigger int64
	// Progress is told what is being waited for.
	Progress func(format string, args ...any)
	// Now is the clock that facts are dated by. It defaults to time.Now.
	Now func() time.Time
}

func (o Options) withDefaults() Options {
	o.Poll, o.PolicyPath = cmp.Or(o.Poll, 2*time.Second), cmp.Or(o.PolicyPath, policy.DefaultPath)
	if o.Progress == nil {
		o.Progress = func(string, ...any) {}
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return o
}

// fileBudget is how many of the repository's files one check may fetch.
const fileBudget = 220

// defaultBranch is how the API of trees knows it.
const defaultBranch = "HEAD"

// collector is the state of one call of Facts.
type collector struct {
	Options
	client *github.Client
	target Target
	facts  analysis.Facts
	files  *github.Trees
	// policyRef names the branch that holds the policy.
	policyRef string
	head      *survey
	// forecast is nil until the runs that there are no longer keep the verdict open.
	forecast *forecast
}

func newCollector(client *github.Client, target Target, options Options) *collector {
	c := &collector{Options: options.withDefaults(), client: client, target: target, files: client.Trees(fileBudget), policyRef: cmp.Or(target.BaseBranch, defaultBranch)}
	c.facts = analysis.Facts{Subject: analysis.Commit, SHA: target.SHA, PolicyPath: c.PolicyPath, Queued: target.GroupBase != ""}
	if pull := target.Pull; pull != nil {
		c.facts.Description, c.facts.BaseTip = pull.Body, pull.BaseSHA
		c.facts.PullRequest = &analysis.PullRequest{Number: pull.Number, URL: pull.URL, Author: pull.Author, Branch: pull.HeadBranch, Labels: pull.Labels}
	}
	return c
}

// Facts collects all that the rules need, and a snapshot for Changed.
func Facts(ctx context.Context, client *github.Client, target Target, options Options) (analysis.Facts, Snapshot, error) {
	c := newCollector(client, target, options)
	requests, err := c.readProposal(ctx)
	if err != nil {
		return analysis.Facts{}, Snapshot{}, err
	}
	c.head = c.survey(target.SHA, newWorkflowFiles(client, target))
	runs, err := c.await(ctx)
	if err != nil {
		return analysis.Facts{}, Snapshot{}, err
	}
	c.facts.RunFacts = c.runFacts(runs)
	snapshot := Snapshot{collector: c, runs: c.fingerprint(runs), commands: requests}
	if err := c.readEvidence(ctx, runs); err != nil {
		return analysis.Facts{}, Snapshot{}, err
	}
	c.facts.Now = c.Now()
	if err := inspect.Repository(ctx, &c.facts, c.trees()); err != nil {
		return analysis.Facts{}, Snapshot{}, err
	}
	return c.facts, snapshot, nil
}

// readEvidence reads what the settled runs left, and then the other commits
// that it is held against.
func (c *collector) readEvidence(ctx context.Context, runs []run) error {
	head, standing := c.head, c.standing(runs)
	head.failed, head.code = standing == failed, c.facts.CodePaths()
	set := head.evidence(runs)
	if standing != undecided {
		uploaded, err := head.readArtifacts(ctx, runs, everyArtifact)
		if err != nil {
			return err
		}
		set.Add(uploaded)
	}
	c.facts.Evidence = join.Accounts(set)
	if standing != finished || c.facts.Exempt() {
		return nil
	}
	var base *analysis.CommitEvidence
	var earlier []analysis.CommitEvidence
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		base, err = c.readBase(ctx, head.files)
		return err
	})
	group.Go(func() (err error) {
		earlier, err = c.readEarlier(ctx, head.files)
		return err
	})
	err := group.Wait()
	c.facts.Base, c.facts.Earlier = base, earlier
	return err
}

func (c *collector) trees() inspect.Trees {
	trees := inspect.Trees{Head: c.files.At(c.target.SHA), At: c.files.At, Same: c.files.Same, Tip: c.files.At(c.policyRef)}
	if change := c.facts.Change; change != nil && change.Base != "" {
		trees.Base = c.files.At(change.Base)
	}
	return trees
}

// concurrently calls do for each item, a bounded number at a time.
func concurrently[T, R any](ctx context.Context, items []T, do func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(github.Concurrency)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = do(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// eachConcurrently is concurrently for calls that neither fail nor return anything.
func eachConcurrently[T any](ctx context.Context, items []T, call func(context.Context, T)) {
	_, _ = concurrently(ctx, items, func(ctx context.Context, item T) (nothing struct{}, _ error) {
		call(ctx, item)
		return nothing, nil
	})
}
