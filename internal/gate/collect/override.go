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

// overrideCommand must open the comment, so that quoting or explaining it does nothing.
var overrideCommand = lazyre.New(`(?is)^\s*/greenproof\s+override(?:\s+(\S+)(.*))?\s*$`)

// minOverrideSHA is as short as GitHub abbreviates a commit.
const minOverrideSHA = 7

// storingLag is how much later than its creation GitHub may date a comment that nobody edited.
const storingLag = 2 * time.Second

func parseOverride(comment string) (sha, reason string) {
	parts := overrideCommand.FindStringSubmatch(comment)
	return strings.ToLower(strings.Trim(parts[1], "`<>:,")), strings.Join(strings.Fields(parts[2]), " ")
}

// overrideRequests returns the comments that ask for an override, oldest first.
func (c *collector) overrideRequests(ctx context.Context) ([]github.Comment, error) {
	if c.target.Pull == nil {
		return nil, nil
	}
	comments, err := c.client.Comments(ctx, c.target.Pull.Number)
	if err != nil && !github.Refused(err) {
		return nil, err
	}
	return list.Filter(comments, func(comment github.Comment) bool { return overrideCommand.MatchString(comment.Body) }), nil
}

// verifyOverride returns the newest request that holds for the commit, and
// says why each newer one does not.
func (c *collector) verifyOverride(ctx context.Context, requests []github.Comment) (*report.Override, error) {
	writers := map[string]bool{}
	for _, request := range slices.Backward(requests) {
		sha, reason := parseOverride(request.Body)
		objection := c.objectTo(request, sha, reason)
		if _, asked := writers[request.Author]; objection == "" && !asked {
			writer, err := c.client.CanWrite(ctx, request.Author)
			if err != nil && !github.Refused(err) {
				return nil, err
			}
			writers[request.Author] = writer
		}
		switch {
		case objection != "":
		case !writers[request.Author]:
			objection = "GitHub does not confirm that they have write access"
		default:
			return &report.Override{By: request.Author, Reason: reason, URL: request.URL}, nil
		}
		c.Progress("the override by %s does not hold: %s", request.Author, objection)
	}
	return nil, nil
}

func (c *collector) objectTo(request github.Comment, sha, reason string) string {
	switch {
	case len(sha) < minOverrideSHA || !strings.HasPrefix(c.target.SHA, sha):
		return "it does not name commit " + c.target.SHA[:minOverrideSHA]
	case reason == "":
		return "it gives no reason"
	case request.ByBot:
		return "a bot cannot override"
	case strings.EqualFold(request.Author, c.target.Pull.Author):
		return "the author cannot override"
	case request.Updated.Sub(request.Created) > storingLag:
		// Anyone with write access, the author included, can edit another's comment.
		return "the comment was edited; write a new one"
	default:
		return ""
	}
}
