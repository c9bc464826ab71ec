package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// BranchTip returns a branch's newest commit, or "" when the repository has no such branch.
func (c *Client) BranchTip(ctx context.Context, branch string) (string, error) {
	// The full name keeps a tag of the same name out.
	commit, _, err := c.api.Repositories.GetCommit(ctx, c.owner, c.name, url.PathEscape("refs/heads/"+branch), nil)
	err = c.explain(err, readContents, "find the branch %s", branch)
	// An empty repository answers 409.
	if hasStatus(err, http.StatusUnprocessableEntity) || hasStatus(err, http.StatusConflict) {
		return "", nil
	}
	return commit.GetSHA(), err
}

// Descends reports whether a commit is the ancestor or has it in its history.
// Both are full SHAs, and the repository need not know the ancestor.
func (c *Client) Descends(ctx context.Context, commit, ancestor string) (bool, error) {
	comparison, err := c.Compare(ctx, commit, ancestor)
	if errors.Is(err, ErrNotFound) || hasStatus(err, http.StatusUnprocessableEntity) {
		return false, nil
	}
	return comparison.Base == ancestor, err
}

func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == status
}

// History returns the commits up to tip that changed a path, newest first. The limit is 100 at most.
func (c *Client) History(ctx context.Context, tip, path string, limit int) ([]Commit, error) {
	options := &gh.CommitsListOptions{SHA: tip, Path: path, ListOptions: gh.ListOptions{PerPage: limit}}
	commits, _, err := c.api.Repositories.ListCommits(ctx, c.owner, c.name, options)
	return list.Map(commits, commitOf), c.explain(err, readContents, "list the commits that changed %s", path)
}

// RecentPulls returns the 100 pull requests that were updated last, in any state.
func (c *Client) RecentPulls(ctx context.Context) ([]Pull, error) {
	options := &gh.PullRequestListOptions{State: "all", Sort: "updated", Direction: "desc", ListOptions: gh.ListOptions{PerPage: 100}}
	pulls, _, err := c.api.PullRequests.List(ctx, c.owner, c.name, options)
	return list.Map(pulls, pullOf), c.explain(err, readPulls, "list the recent pull requests")
}

// Entry is a file, link or submodule of a commit. The zero Entry is none.
type Entry struct {
	// Object is git's id of the content, which is the same in every repository.
	Object string
	// Mode is empty when it is not known.
	Mode string
	Size int
}

// Entries lists a commit by path. complete is false when GitHub cut the list short.
func (c *Client) Entries(ctx context.Context, sha string) (entries map[string]Entry, complete bool, err error) {
	answer, _, err := c.api.Git.GetTree(ctx, c.owner, c.name, sha, true)
	if err != nil {
		return nil, false, c.explain(err, readContents, "list the files of commit %s", sha)
	}
	entries = map[string]Entry{}
	for _, entry := range answer.Entries {
		if entry.GetType() != "tree" {
			entries[entry.GetPath()] = Entry{Object: entry.GetSHA(), Mode: entry.GetMode(), Size: entry.GetSize()}
		}
	}
	return entries, !answer.GetTruncated(), nil
}

// EntryAt returns one entry of a commit, without its mode.
func (c *Client) EntryAt(ctx context.Context, sha, path string) (Entry, error) {
	address := fmt.Sprintf("repos/%s/contents/%s?ref=%s", c.Repo(), strings.Join(list.Map(strings.Split(path, "/"), url.PathEscape), "/"), sha)
	request, err := c.api.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return Entry{}, err
	}
	var answer any
	_, err = c.api.Do(ctx, request, &answer)
	if err = c.explain(err, readContents, "find %s", path); err != nil && !errors.Is(err, ErrNotFound) {
		return Entry{}, err
	}
	// A folder is a list, and no entry.
	file, _ := answer.(map[string]any)
	object, _ := file["sha"].(string)
	size, _ := file["size"].(float64)
	return Entry{Object: object, Size: int(size)}, nil
}

// Content returns an entry's bytes. The error is ErrTooLarge above 1 MiB, and
// ErrNotFound for a submodule.
func (c *Client) Content(ctx context.Context, entry Entry) ([]byte, error) {
	if entry.Size > maxFile {
		return nil, ErrTooLarge
	}
	answer, _, err := c.api.Git.GetBlob(ctx, c.owner, c.name, entry.Object)
	if err = c.explain(err, readContents, "read the blob %s", entry.Object); hasStatus(err, http.StatusUnprocessableEntity) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	return decodeContent(answer.GetEncoding(), answer.GetContent())
}
