package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Pull is a pull request.
type Pull struct {
	Number int
	URL    string
	Open   bool
	Body   string
	Author string
	Labels []string
	// HeadRepo is "owner/name". It is empty when the fork was deleted.
	HeadSHA, HeadBranch, HeadRepo string
	// BaseSHA is a commit of the base branch, but not always its tip or the merge base.
	BaseSHA, BaseBranch string
	// These are not set in a listing. StackBase is the branch below the whole stack that the pull request is a layer of.
	ChangedFiles int
	StackBase    string
	Conflicts    bool
}

func pullOf(p *gh.PullRequest) Pull {
	return Pull{
		Number: p.GetNumber(), URL: p.GetHTMLURL(), Open: p.GetState() != "closed",
		Body: p.GetBody(), Author: p.GetUser().GetLogin(),
		Labels:  list.Map(p.Labels, (*gh.Label).GetName),
		HeadSHA: p.GetHead().GetSHA(), HeadBranch: p.GetHead().GetRef(), HeadRepo: p.GetHead().GetRepo().GetFullName(),
		BaseSHA: p.GetBase().GetSHA(), BaseBranch: p.GetBase().GetRef(),
		ChangedFiles: p.GetChangedFiles(), Conflicts: p.Mergeable != nil && !p.GetMergeable(),
	}
}

// Pull returns a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	// go-github does not know stacks.
	var answer struct {
		gh.PullRequest
		Stack struct{ Base struct{ Ref string } }
	}
	request, err := c.api.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/pulls/%d", c.Repo(), number), nil)
	if err == nil {
		_, err = c.api.Do(ctx, request, &answer)
	}
	if err != nil {
		return Pull{}, c.explain(err, readPulls, "read pull request #%d", number)
	}
	pull := pullOf(&answer.PullRequest)
	pull.StackBase = strings.TrimPrefix(answer.Stack.Base.Ref, "refs/heads/")
	return pull, nil
}

// PullsWithCommit lists the pull requests that hold a commit. It misses forks.
func (c *Client) PullsWithCommit(ctx context.Context, sha string) ([]Pull, error) {
	pulls, err := allPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.name, sha, &page)
	})
	return list.Map(pulls, pullOf), c.explain(err, readPulls, "list the pull requests of commit %s", sha)
}

// PullsFrom lists the newest 100 pull requests, in any state, from head, which is "owner:branch".
func (c *Client) PullsFrom(ctx context.Context, head string) ([]Pull, error) {
	pulls, _, err := c.api.PullRequests.List(ctx, c.owner, c.name, &gh.PullRequestListOptions{State: "all", Head: head, ListOptions: gh.ListOptions{PerPage: 100}})
	return list.Map(pulls, pullOf), c.explain(err, readPulls, "list the pull requests from %s", head)
}

// OpenPulls lists all open pull requests.
func (c *Client) OpenPulls(ctx context.Context) ([]Pull, error) {
	pulls, err := allPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.List(ctx, c.owner, c.name, &gh.PullRequestListOptions{State: "open", ListOptions: page})
	})
	return list.Map(pulls, pullOf), c.explain(err, readPulls, "list the open pull requests")
}

// Commit is a commit.
type Commit struct {
	SHA     string
	Parents []string
	// Author is a login or, where GitHub knows none, the name in the commit.
	Author  string
	Message string
}

func commitOf(c *gh.RepositoryCommit) Commit {
	return Commit{
		SHA: c.GetSHA(), Parents: list.Map(c.Parents, (*gh.Commit).GetSHA),
		Author:  cmp.Or(c.GetAuthor().GetLogin(), c.GetCommit().GetAuthor().GetName()),
		Message: c.GetCommit().GetMessage(),
	}
}

// Commit returns the commit that a full or short SHA names.
func (c *Client) Commit(ctx context.Context, sha string) (Commit, error) {
	commit, _, err := c.api.Repositories.GetCommit(ctx, c.owner, c.name, sha, nil)
	if err != nil {
		return Commit{}, c.explain(err, readContents, "find commit %s", sha)
	}
	return commitOf(commit), nil
}

// PullCommits lists a pull request's commits, oldest first. GitHub gives 250 at most.
func (c *Client) PullCommits(ctx context.Context, number int) ([]Commit, error) {
	commits, err := allPages(func(page gh.ListOptions) ([]*gh.RepositoryCommit, *gh.Response, error) {
		return c.api.PullRequests.ListCommits(ctx, c.owner, c.name, number, &page)
	})
	return list.Map(commits, commitOf), c.explain(err, readPulls, "list the commits of pull request #%d", number)
}

// The most files that GitHub lists.
const (
	maxPullFiles     = 3000
	maxComparedFiles = 300
)

// PullChange returns a pull request's files. It leaves Base empty: see Compare.
func (c *Client) PullChange(ctx context.Context, pull Pull) (change.Change, error) {
	files, err := allPages(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return c.api.PullRequests.ListFiles(ctx, c.owner, c.name, pull.Number, &page)
	})
	return change.Change{
		Head: pull.HeadSHA, Files: list.Map(files, fileOf),
		Truncated: len(files) < pull.ChangedFiles || len(files) >= maxPullFiles && pull.ChangedFiles == 0,
	}, c.explain(err, readPulls, "list the files of pull request #%d", pull.Number)
}

// Compare returns the change from the merge base of two commits to head.
func (c *Client) Compare(ctx context.Context, base, head string) (change.Change, error) {
	// Only commits are paged. The files all come with the first page.
	comparison, _, err := c.api.Repositories.CompareCommits(ctx, c.owner, c.name, base, head, &gh.ListOptions{PerPage: 1})
	if err != nil {
		return change.Change{}, c.explain(err, readContents, "compare %s with %s", base, head)
	}
	return change.Change{
		Base: comparison.GetMergeBaseCommit().GetSHA(), Head: head,
		Files: list.Map(comparison.Files, fileOf), Truncated: len(comparison.Files) >= maxComparedFiles,
	}, nil
}

func fileOf(f *gh.CommitFile) change.File {
	file := change.File{Path: f.GetFilename(), Status: change.Modified, Patch: f.GetPatch()}
	switch f.GetStatus() {
	case "added", "copied":
		file.Status = change.Added
	case "removed":
		file.Status = change.Removed
	case "renamed":
		file.Status, file.OldPath = change.Renamed, f.GetPreviousFilename()
	}
	return file
}

// CanWrite reports whether a user may push to the repository.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.name, login)
	return slices.Contains([]string{"admin", "maintain", "write"}, level.GetPermission()),
		c.explain(err, "metadata: read", "read the access of %s", login)
}
