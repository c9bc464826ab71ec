package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// glance settles an event in a few requests where it can: one about a commit that
// no longer matters, or one after which the verdict can only be pending. It returns
// nil for any other.
func (g *gate) glance(ctx context.Context) (*Result, error) {
	trigger, sha := g.options.Trigger, g.request.SHA
	target := collect.Target{SHA: sha, BaseBranch: strings.TrimPrefix(g.request.GroupBranch, "refs/heads/")}
	if g.request.Pull > 0 {
		pull, err := g.client.Pull(ctx, g.request.Pull)
		if err != nil {
			return nil, err
		}
		// The pull request may lag behind the event of its own push.
		if why := whyMoot([]github.Pull{pull}, sha, true); why != "" && pull.HeadSHA != trigger.Before {
			return &Result{Idle: why}, nil
		}
		target = collect.TargetOf(pull, sha)
	}
	runs, err := trigger.await(ctx, g.client, sha)
	if err != nil {
		return nil, err
	}
	g.caughtUp = true
	mayOnlyWait := g.options.Wait == 0 && slices.ContainsFunc(runs, func(r github.Run) bool { return r.State.Underway() })
	var standing github.Status
	if mayOnlyWait && trigger.Kind != Proposed {
		if standing, err = g.publisher.Standing(ctx, sha); err != nil {
			return nil, err
		}
	}
	// A commit's first status is pending, whatever it is proposed for.
	isFirst := mayOnlyWait && standing.State == ""
	if group, queued := collect.GroupOf(sha, runs); queued {
		target = group
	} else if trigger.Kind == RunMoved && !isFirst {
		pulls, err := collect.PullsOfBranches(ctx, g.client, runs)
		if err != nil {
			return nil, err
		}
		onlyProposed := list.SomeAndAll(runs, func(r github.Run) bool { return strings.HasPrefix(r.Event, "pull_request") })
		if why := whyMoot(pulls, sha, onlyProposed); why != "" {
			return &Result{Idle: why}, nil
		}
		pull, _ := collect.Heading(pulls, sha)
		target.BaseBranch = pull.BaseBranch
	}
	if !mayOnlyWait {
		return nil, nil
	}
	return g.keepPending(ctx, target, runs, standing)
}

// whyMoot says why nobody needs a verdict on the commit, or returns "". The pull
// requests are those of its branch. Unless onlyProposed, a closed one may be an old use of the branch's name.
func whyMoot(pulls []github.Pull, sha string, onlyProposed bool) string {
	if pull, found := collect.Heading(pulls, sha); found {
		if pull.Open {
			return ""
		}
		return fmt.Sprintf("pull request #%d is closed", pull.Number)
	}
	if i := slices.IndexFunc(pulls, func(pull github.Pull) bool { return pull.Open || onlyProposed }); i >= 0 {
		return fmt.Sprintf("pull request #%d has a newer commit", pulls[i].Number)
	}
	return ""
}

// keepPending leaves the verdict to the event of a run that has yet to end, if there is one.
func (g *gate) keepPending(ctx context.Context, target collect.Target, runs []github.Run, standing github.Status) (*Result, error) {
	trigger := g.options.Trigger
	blocked := standing.State == github.StatusFailure
	if publish.IsOverride(standing) || blocked && trigger.Kind == Edited {
		return nil, nil
	}
	staysBlocked := blocked && !trigger.startsRerun()
	glance, err := collect.Outstanding(ctx, g.client, target, runs, g.options.Options, !staysBlocked)
	switch {
	case err != nil || glance == nil:
		return nil, err
	case staysBlocked:
		return &Result{Idle: "the commit is blocked, and is judged again when its last run ends"}, nil
	case slices.ContainsFunc(judge.Facts(glance.Facts).Findings, isTemplateBlock):
		// The author can mend that while CI runs.
		return nil, nil
	}
	glance.Facts.Description, glance.Facts.Policy.Template.Applies = "", policy.Never
	r := judge.Facts(glance.Facts)
	if standing.State != github.StatusPending {
		if err := g.publisher.Pending(ctx, r); err != nil {
			return nil, err
		}
		// If the run has ended meanwhile, its verdict may have been posted first.
		if runs, err = g.client.Runs(ctx, target.SHA); err != nil || !slices.ContainsFunc(runs, func(run github.Run) bool {
			return run.ID == glance.Run.ID && run.State.Pending()
		}) {
			return nil, err
		}
	}
	r.Requests = g.client.Requests()
	return &Result{Report: r, Posted: publish.Outcome{Status: true}}, nil
}

func isTemplateBlock(f report.Finding) bool {
	return f.Rule == "template-field" && f.Level == report.Block
}
