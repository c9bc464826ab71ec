package collect

import (
	"context"
	"errors"
	"slices"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// pullAt returns the number of the oldest open pull request whose head is the
// commit, or else of one that was closed at it, or 0.
func pullAt(ctx context.Context, client *github.Client, sha string, runs []github.Run) (int, error) {
	pulls, err := PullsOfBranches(ctx, client, runs)
	if err != nil {
		return 0, err
	}
	if pull, found := Heading(pulls, sha); found && pull.Open {
		return pull.Number, nil
	}
	holding, err := client.PullsWithCommit(ctx, sha)
	if err != nil && !github.Refused(err) {
		return 0, err
	}
	pulls = append(pulls, holding...)
	// That call misses forks, and no run tells where the commit lives.
	if _, found := Heading(pulls, sha); !found && len(branchesOf(runs)) == 0 {
		if pulls, err = client.OpenPulls(ctx); err != nil && !errors.Is(err, github.ErrNotFound) {
			return 0, err
		}
	}
	pull, _ := Heading(pulls, sha)
	return pull.Number, nil
}

// PullsOfBranches lists the pull requests from the branches that the runs were started for.
func PullsOfBranches(ctx context.Context, client *github.Client, runs []github.Run) ([]github.Pull, error) {
	var all []github.Pull
	for _, head := range branchesOf(runs) {
		pulls, err := client.PullsFrom(ctx, head)
		// The repository's runs were readable, so a 404 is a server without the call.
		if err != nil && !errors.Is(err, github.ErrNotFound) {
			return nil, err
		}
		all = append(all, pulls...)
	}
	return all, nil
}

func branchesOf(runs []github.Run) []string {
	var heads []string
	for _, run := range runs {
		if head := run.HeadOwner + ":" + run.Branch; run.HeadOwner != "" && run.Branch != "" && !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	return heads
}

// Heading returns the oldest pull request whose head is the commit, an open one before any other.
func Heading(pulls []github.Pull, sha string) (github.Pull, bool) {
	pulls = list.Filter(pulls, func(pull github.Pull) bool { return pull.HeadSHA == sha })
	if open := list.Filter(pulls, func(pull github.Pull) bool { return pull.Open }); len(open) > 0 {
		pulls = open
	}
	if len(pulls) == 0 {
		return github.Pull{}, false
	}
	return slices.MinFunc(pulls, func(a, b github.Pull) int { return a.Number - b.Number }), true
}
