package collect

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// command must open the comment, so that quoting or explaining one does nothing.
var command = lazyre.New(`(?i)^\s*/greenproof\s+(override|accept)(?:\s|$)`)

// storingLag is how much later than its creation GitHub may date a comment that nobody edited.
const storingLag = 2 * time.Second

// commentedPull is the number of the pull request whose comments hold for the commit, or 0.
func (t Target) commentedPull() int {
	if t.Pull != nil {
		return t.Pull.Number
	}
	return t.GroupPull
}

// commands returns the comments that give a command, oldest first.
func (c *collector) commands(ctx context.Context) ([]github.Comment, error) {
	if c.target.commentedPull() == 0 {
		return nil, nil
	}
	comments, err := c.client.Comments(ctx, c.target.commentedPull())
	if err != nil && !github.Refused(err) {
		return nil, err
	}
	return list.Filter(comments, func(comment github.Comment) bool { return command.MatchString(comment.Body) }), nil
}

// obey checks the commands, and keeps those that hold among the facts.
func (c *collector) obey(ctx context.Context, comments []github.Comment) error {
	people := &commenters{client: c.client, writers: map[string]bool{}}
	isOverride := func(comment github.Comment) bool {
		return strings.EqualFold(command.FindStringSubmatch(comment.Body)[1], "override")
	}
	// An override is for one commit, which a merge group's is not.
	if c.target.Pull != nil {
		if err := c.verifyOverride(ctx, people, list.Filter(comments, isOverride)); err != nil {
			return err
		}
	}
	return c.verifyAcceptances(ctx, people, slices.DeleteFunc(slices.Clone(comments), isOverride))
}

func (c *collector) refuse(comment github.Comment, command, objection string) {
	c.Progress("the %s by %s does not hold: %s", command, comment.Author, objection)
	c.facts.Refusals = append(c.facts.Refusals, report.Refusal{By: comment.Author, Command: command, Reason: objection, URL: comment.URL})
}

// commenters asks GitHub about each person once.
type commenters struct {
	client  *github.Client
	writers map[string]bool
}

// objection says why the comment is not the word of a person with write access, or returns "".
func (p *commenters) objection(ctx context.Context, comment github.Comment) (string, error) {
	switch {
	case comment.ByBot:
		return "a bot cannot decide this", nil
	case comment.Updated.Sub(comment.Created) > storingLag:
		// Anyone with write access, the author included, can edit another's comment.
		return "the comment was edited; write a new one", nil
	}
	writer, asked := p.writers[comment.Author]
	if !asked {
		var err error
		if writer, err = p.client.CanWrite(ctx, comment.Author); err != nil && !github.Refused(err) {
			return "", err
		}
		p.writers[comment.Author] = writer
	}
	if !writer {
		return "GitHub does not confirm that they have write access", nil
	}
	return "", nil
}
