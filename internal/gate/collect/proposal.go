package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/rules"
)

// readProposal fills in everything but the runs: the pull request, the change,
// the policy and people's commands. It returns the comments that give those.
func (c *collector) readProposal(ctx context.Context) (requests []github.Comment, err error) {
	var policyText []byte
	var policyErr error
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.readChange(groupCtx) })
	group.Go(func() error {
		policyText, policyErr = c.fetchPolicy(groupCtx)
		return nil
	})
	group.Go(func() (err error) {
		if requests, err = c.commands(groupCtx); err == nil {
			err = c.obey(groupCtx, requests)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if errors.Is(policyErr, github.ErrNotFound) {
		if err := c.confirmNoPolicy(ctx); err != nil {
			return nil, err
		}
	}
	c.facts.Policy, err = c.settlePolicy(policyText, policyErr)
	return requests, err
}

// confirmNoPolicy holds a 404 against the tree, since the defaults may pass what the policy blocks.
func (c *collector) confirmNoPolicy(ctx context.Context) error {
	paths, _, err := c.files.At(c.target.SHA).Paths(ctx)
	if err != nil {
		return err
	}
	// The head's tree, which is listed anyway, speaks for the base branch unless they have parted.
	if !slices.Contains(paths, c.PolicyPath) && !c.changes(c.PolicyPath) && !c.isBehind() {
		return nil
	}
	if paths, _, err = c.files.At(c.policyRef).Paths(ctx); slices.Contains(paths, c.PolicyPath) {
		return fmt.Errorf("GitHub lists the policy %s, but answers 404 for it; check that the token has `contents: read`", c.PolicyPath)
	}
	return err
}

func (c *collector) fetchPolicy(ctx context.Context) ([]byte, error) {
	if c.PolicyFile != "" {
		return os.ReadFile(c.PolicyFile)
	}
	text, err := c.client.File(ctx, c.PolicyPath, c.target.BaseBranch)
	if failure, ok := errors.AsType[*github.Error](err); ok && strings.HasPrefix(failure.Said, "No commit found") {
		// The base branch was deleted, which must not pass for having no policy.
		c.policyRef = defaultBranch
		return c.client.File(ctx, c.PolicyPath, "")
	}
	return text, err
}

func (c *collector) settlePolicy(text []byte, err error) (policy.Policy, error) {
	if c.PolicyFile != "" {
		if err != nil {
			return policy.Policy{}, fmt.Errorf("cannot read the policy: %w", err)
		}
		return policy.Parse(c.PolicyFile, text, rules.IDs())
	}
	absent := errors.Is(err, github.ErrNotFound)
	switch {
	case absent && c.PolicyPath == policy.DefaultPath:
		return policy.Default(), nil
	case absent:
		err = fmt.Errorf("there is no file %s", c.PolicyPath)
	case errors.Is(err, github.ErrTooLarge):
		err = fmt.Errorf("%s is larger than 1 MiB", c.PolicyPath)
	case err != nil:
		return policy.Policy{}, err
	default:
		var parsed policy.Policy
		if parsed, err = policy.Parse(c.PolicyPath, text, rules.IDs()); err == nil {
			return parsed, nil
		}
	}
	// Otherwise nothing could ever repair the policy.
	if change := c.facts.Change; change != nil && !change.Truncated && slices.Equal(change.Paths(), []string{c.PolicyPath}) {
		c.Progress("judging by the default policy, because this change repairs a broken one: %v", err)
		return policy.Default(), nil
	}
	return policy.Policy{}, fmt.Errorf("the policy on %s is broken: %w; repair it in a pull request that changes only that file",
		cmp.Or(c.target.BaseBranch, "the default branch"), err)
}

func (c *collector) readChange(ctx context.Context) error {
	pull := c.target.Pull
	if pull == nil {
		if c.target.GroupBase == "" {
			return nil
		}
		return c.compare(ctx, c.target.GroupBase)
	}
	commits, err := c.client.PullCommits(ctx, pull.Number)
	if err != nil && !errors.Is(err, github.ErrNotFound) {
		return err
	}
	for _, commit := range commits {
		c.facts.PullRequest.Commits = append(c.facts.PullRequest.Commits, analysis.PullCommit{SHA: commit.SHA, Author: commit.Author, Message: commit.Message})
	}

	files, err := c.client.PullChange(ctx, *pull)
	if err != nil && !github.Refused(err) {
		return err
	}
	// The files are those of whatever the head is now, which may be another commit.
	now, nowErr := c.client.Pull(ctx, pull.Number)
	switch {
	case nowErr != nil:
		return nowErr
	case err != nil || pull.HeadSHA != c.target.SHA || now.HeadSHA != c.target.SHA:
		return c.compare(ctx, pull.BaseSHA)
	}
	c.facts.Change = &files
	files.Base, err = c.mergeBase(ctx, commits)
	return err
}

// compare takes the change from two commits. A server that cannot compare
// leaves a change whose files are unknown, which is never exempt.
func (c *collector) compare(ctx context.Context, base string) error {
	compared, err := c.client.Compare(ctx, base, c.target.SHA)
	if github.Refused(err) {
		compared, err = change.Change{Head: c.target.SHA, Truncated: true}, nil
	}
	compared.Base = cmp.Or(compared.Base, base)
	c.facts.Change = &compared
	return err
}

// mergeBase asks GitHub only when the commits are not one straight line to the head.
func (c *collector) mergeBase(ctx context.Context, commits []github.Commit) (string, error) {
	at := c.target.SHA
	straight := len(commits) > 0
	for _, commit := range slices.Backward(commits) {
		if straight = straight && commit.SHA == at && len(commit.Parents) == 1; straight {
			at = commit.Parents[0]
		}
	}
	if straight {
		return at, nil
	}
	compared, err := c.client.Compare(ctx, c.target.Pull.BaseSHA, c.target.SHA)
	if err != nil && !github.Refused(err) {
		return "", err
	}
	return cmp.Or(compared.Base, c.target.Pull.BaseSHA), nil
}
