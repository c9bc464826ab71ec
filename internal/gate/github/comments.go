package github

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// Comment is a comment on a pull request.
type Comment struct {
	ID     int64
	URL    string
	Author string
	// ByBot is set for an app, such as github-actions[bot].
	ByBot            bool
	Body             string
	Created, Updated time.Time
}

func commentOf(c *gh.IssueComment) Comment {
	user := c.GetUser()
	return Comment{
		ID: c.GetID(), URL: c.GetHTMLURL(), Body: c.GetBody(),
		Author: user.GetLogin(), ByBot: user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), "[bot]"),
		Created: c.GetCreatedAt().Time, Updated: c.GetUpdatedAt().Time,
	}
}

// Comments lists a pull request's comments, oldest first.
func (c *Client) Comments(ctx context.Context, pull int) ([]Comment, error) {
	comments, err := allPages(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.ListComments(ctx, c.owner, c.name, pull, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	return list.Map(comments, commentOf), c.explain(err, readPulls, "list the comments of pull request #%d", pull)
}

// CreateComment adds a comment. A fault leaves open whether it was stored, so
// the client looks for it before trying again.
func (c *Client) CreateComment(ctx context.Context, pull int, body string) (Comment, error) {
	var created Comment
	err := c.patience.again(ctx, func() (bool, error) {
		once := context.WithValue(ctx, unrepeatable{}, true)
		comment, _, err := c.api.Issues.CreateComment(once, c.owner, c.name, pull, &gh.IssueComment{Body: &body})
		if err == nil {
			created = commentOf(comment)
			return false, nil
		}
		err = c.explain(err, writePulls, "comment on pull request #%d", pull)
		if Refused(err) || errors.Is(err, ErrUnauthorized) || errors.Is(err, ErrRateLimited) {
			return false, err
		}
		comments, listErr := c.Comments(ctx, pull)
		stored := func(c Comment) bool { return strings.TrimSpace(c.Body) == strings.TrimSpace(body) }
		if i := slices.IndexFunc(comments, stored); i >= 0 {
			created = comments[i]
			return false, nil
		}
		return listErr == nil, err
	})
	return created, err
}

// EditComment replaces a comment's text.
func (c *Client) EditComment(ctx context.Context, id int64, body string) (Comment, error) {
	comment, _, err := c.api.Issues.EditComment(ctx, c.owner, c.name, id, &gh.IssueComment{Body: &body})
	if err != nil {
		return Comment{}, c.explain(err, writePulls, "edit comment %d", id)
	}
	return commentOf(comment), nil
}

// Login returns the user that the token belongs to. The token of an app or a
// workflow may not ask, so its login is empty until it has set a status.
func (c *Client) Login(ctx context.Context) (string, error) {
	if login := c.login.Load(); login != nil {
		return *login, nil
	}
	user, _, err := c.api.Users.Get(ctx, "")
	if err = c.explain(err, "read:user", "identify the token"); err != nil && !Refused(err) {
		return "", err
	}
	return user.GetLogin(), nil
}
