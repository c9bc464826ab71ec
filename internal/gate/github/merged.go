package github

import (
	"context"
	"slices"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// MergedPull is a pull request that was merged.
type MergedPull struct {
	Number   int
	Title    string
	URL      string
	MergedAt time.Time
}

// LastMerged returns the n pull requests that were merged last, newest first.
// GitHub sorts by update, which is never before the merge, so the list is read
// until no later entry can have been merged after those in hand.
func (c *Client) LastMerged(ctx context.Context, n int) ([]MergedPull, error) {
	options := &gh.PullRequestListOptions{State: "closed", Sort: "updated", Direction: "desc", ListOptions: gh.ListOptions{PerPage: 100}}
	var merged []MergedPull
	for {
		pulls, response, err := c.api.PullRequests.List(ctx, c.owner, c.name, options)
		if err != nil {
			return nil, c.explain(err, readPulls, "list the merged pull requests")
		}
		for _, pull := range pulls {
			// An update during the listing moves a pull request to another page.
			seen := slices.ContainsFunc(merged, func(m MergedPull) bool { return m.Number == pull.GetNumber() })
			if pull.MergedAt != nil && !seen {
				merged = append(merged, MergedPull{pull.GetNumber(), pull.GetTitle(), pull.GetHTMLURL(), pull.MergedAt.Time})
			}
		}
		slices.SortStableFunc(merged, func(a, b MergedPull) int { return b.MergedAt.Compare(a.MergedAt) })
		merged = merged[:min(len(merged), n)]
		if len(pulls) == 0 || response.NextPage <= options.Page ||
			len(merged) == n && !pulls[len(pulls)-1].GetUpdatedAt().After(merged[n-1].MergedAt) {
			return merged, nil
		}
		options.Page = response.NextPage
	}
}
