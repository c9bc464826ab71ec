package collect

import (
	"context"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/report"
)

var overrideCommand = lazyre.New(`(?is)^\s*/greenproof\s+override(?:\s+(\S+)(.*))?\s*$`)

// minOverrideSHA is as short as GitHub abbreviates a commit.
const minOverrideSHA = 7

func parseOverride(comment string) (sha, reason string) {
	parts := overrideCommand.FindStringSubmatch(comment)
	return strings.ToLower(strings.Trim(parts[1], "`<>:,")), strings.Join(strings.Fields(parts[2]), " ")
}

// verifyOverride keeps the newest request that holds for the commit, and says why each newer one does not.
func (c *collector) verifyOverride(ctx context.Context, people *commenters, requests []github.Comment) (err error) {
	for _, request := range slices.Backward(requests) {
		sha, reason := parseOverride(request.Body)
		var objection string
		switch {
		case len(sha) < minOverrideSHA || !strings.HasPrefix(c.target.SHA, sha):
			objection = "it does not name commit " + c.target.SHA[:minOverrideSHA]
		case reason == "":
			objection = "it gives no reason"
		case strings.EqualFold(request.Author, c.target.Pull.Author):
			objection = "the author cannot override"
		default:
			if objection, err = people.objection(ctx, request); err != nil {
				return err
			}
		}
		if objection == "" {
			c.facts.Override = &report.Override{By: request.Author, Reason: reason, URL: request.URL}
			return nil
		}
		c.refuse(request, "override", objection)
	}
	return nil
}
