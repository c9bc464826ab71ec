package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

// Marker starts the one comment that greenproof keeps on a pull request.
const Marker = "<!-- greenproof -->"

// workflowLogin is the author of what a workflow's own token writes.
const workflowLogin = "github-actions[bot]"

// setComment leaves the pull request with one comment of ours, the oldest.
func (p *Publisher) setComment(ctx context.Context, r report.Report) error {
	login, err := p.client.Login(ctx)
	if err != nil {
		return err
	}
	ours, err := p.commentsBy(ctx, r.PullRequest, cmp.Or(login, workflowLogin))
	if err != nil {
		return err
	}
	// The head is read last, so that a push has the least time to slip in between.
	pull, err := p.client.Pull(ctx, r.PullRequest)
	if err != nil || pull.HeadSHA != r.SHA {
		return err
	}
	const head = Marker + "\n"
	body := head + render.Markdown(r, bodyLimit-len(head))
	if len(ours) > 0 {
		return p.keepOne(ctx, ours, body)
	}
	created, err := p.client.CreateComment(ctx, r.PullRequest, body)
	if err != nil {
		return err
	}
	// Another run may have found no comment at the same moment.
	if ours, err = p.commentsBy(ctx, r.PullRequest, created.Author); err != nil || len(ours) < 2 {
		return err
	}
	if pull, err = p.client.Pull(ctx, r.PullRequest); err != nil {
		return err
	}
	if pull.HeadSHA != r.SHA {
		return p.remove(ctx, created)
	}
	return p.keepOne(ctx, ours, body)
}

// commentsBy matches the author too, since anyone can write the marker.
func (p *Publisher) commentsBy(ctx context.Context, pull int, author string) ([]github.Comment, error) {
	comments, err := p.client.Comments(ctx, pull)
	return slices.DeleteFunc(comments, func(c github.Comment) bool {
		return !strings.EqualFold(c.Author, author) || !strings.HasPrefix(c.Body, Marker)
	}), err
}

func (p *Publisher) keepOne(ctx context.Context, ours []github.Comment, body string) error {
	if strings.TrimSpace(ours[0].Body) != strings.TrimSpace(body) {
		if _, err := p.client.EditComment(ctx, ours[0].ID, body); err != nil {
			return err
		}
	}
	for _, extra := range ours[1:] {
		if err := p.remove(ctx, extra); err != nil {
			return err
		}
	}
	return nil
}

// remove allows for another run having removed the comment first.
func (p *Publisher) remove(ctx context.Context, comment github.Comment) error {
	if err := p.client.DeleteComment(ctx, comment.ID); !errors.Is(err, github.ErrNotFound) {
		return err
	}
	return nil
}
