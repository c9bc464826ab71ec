package github

import (
	"context"

	gh "github.com/google/go-github/v66/github"
)

// DeleteComment removes a comment.
func (c *Client) DeleteComment(ctx context.Context, id int64) error {
	_, err := c.api.Issues.DeleteComment(ctx, c.owner, c.name, id)
	return c.explain(err, writePulls, "delete comment %d", id)
}

// OpenCheckRuns lists the ids of a commit's check runs of one name that are in progress.
func (c *Client) OpenCheckRuns(ctx context.Context, sha, name string) ([]int64, error) {
	checks, err := allPages(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		list, response, err := c.api.Checks.ListCheckRunsForRef(ctx, c.owner, c.name, sha,
			&gh.ListCheckRunsOptions{CheckName: &name, Filter: new("all"), ListOptions: page})
		if err != nil {
			return nil, nil, err
		}
		return list.CheckRuns, response, nil
	})
	var ids []int64
	for _, check := range checks {
		if check.GetName() == name && check.GetStatus() != "completed" {
			ids = append(ids, check.GetID())
		}
	}
	return ids, c.explain(err, writeChecks, "list the check runs of commit %s", sha)
}

// CloseCheckRun ends a check run with the conclusion, title and summary of another.
func (c *Client) CloseCheckRun(ctx context.Context, id int64, as CheckRun) error {
	_, _, err := c.api.Checks.UpdateCheckRun(ctx, c.owner, c.name, id, gh.UpdateCheckRunOptions{
		Name: as.Name, Status: new("completed"), Conclusion: &as.Conclusion,
		Output: &gh.CheckRunOutput{Title: &as.Title, Summary: &as.Summary},
	})
	return c.explain(err, writeChecks, "end check run %d", id)
}
