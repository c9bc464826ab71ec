package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Request names what to judge: a pull request, a commit, or a merge group.
type Request struct {
	// Pull is a number. With SHA, that commit is judged in place of the head.
	Pull int
	// SHA is a full or short SHA. For a merge group it is the group's head.
	SHA string
	// GroupBase is the base commit of a merge group, and GroupBranch the branch,
	// with or without "refs/heads/", that the group merges into.
	GroupBase, GroupBranch string
	// GroupRef is the group's own branch, whose name holds the number of its pull request.
	GroupRef string
}

// Target is one commit, and what it is proposed for.
type Target struct {
	// SHA is the full SHA.
	SHA string
	// Pull is nil for a merge group, and for a commit that heads no pull request.
	Pull *github.Pull
	// GroupBase is set for a merge group, and GroupPull to the number of its pull request if that is known.
	GroupBase string
	GroupPull int
	// BaseBranch holds the policy. When it is empty the default branch does.
	BaseBranch string
}

// TargetOf is a commit of a pull request. The layers of a stack are not merged yet, so their policy does not hold.
func TargetOf(pull github.Pull, sha string) Target {
	return Target{SHA: sha, Pull: &pull, BaseBranch: cmp.Or(pull.StackBase, pull.BaseBranch)}
}

// mergesInto is the branch whose files a pull_request run sees beside the commit's.
func (t Target) mergesInto() string {
	if t.Pull != nil {
		return t.Pull.BaseBranch
	}
	return t.BaseBranch
}

// Link is what the address of a pull request says.
type Link struct {
	Host, Repo string
	Pull       int
}

var pullPath = lazyre.New(`^/([^/]+/[^/]+)/pull/(\d{1,9})(?:[/.]|$)`)

// ParseLink reads an address such as https://github.com/OWNER/NAME/pull/7/files.
func ParseLink(address string) (Link, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	if parsed, err := url.Parse(address); err == nil {
		if parts := pullPath.FindStringSubmatch(parsed.Path); parts != nil {
			if number, _ := strconv.Atoi(parts[2]); number > 0 {
				return Link{Host: parsed.Host, Repo: parts[1], Pull: number}, nil
			}
		}
	}
	return Link{}, errors.New("the address of a pull request looks like https://github.com/OWNER/NAME/pull/7")
}

var (
	anySHA  = lazyre.New(`^[0-9a-f]{4,64}$`)
	fullSHA = lazyre.New(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
	// queueBranch holds the base branch, the pull request and the base commit of a merge group.
	queueBranch = lazyre.New(`^(?:refs/heads/)?gh-readonly-queue/(.+)/pr-(\d{1,9})-([0-9a-f]{40,64})$`)
)

// Resolve finds the full SHA of a request, and the commit's pull request
// however the request came about, so that a push cannot skip the template.
func Resolve(ctx context.Context, client *github.Client, request Request) (Target, error) {
	sha, err := expand(ctx, client, request.SHA)
	switch {
	case err != nil:
		return Target{}, err
	case request.Pull > 0:
		return resolvePull(ctx, client, request.Pull, sha)
	case sha == "":
		return Target{}, errors.New("name a pull request or a commit to check")
	case request.GroupBase != "":
		return resolveGroup(ctx, client, request, sha)
	default:
		return resolveCommit(ctx, client, sha)
	}
}

// expand makes a SHA full. GitHub finds no runs for a short one, and says nothing.
func expand(ctx context.Context, client *github.Client, given string) (string, error) {
	sha := strings.ToLower(strings.TrimSpace(given))
	if sha == "" || fullSHA.MatchString(sha) {
		return sha, nil
	}
	if !anySHA.MatchString(sha) {
		return "", fmt.Errorf("%q is not a commit's SHA; 'git rev-parse HEAD' prints one", given)
	}
	commit, err := client.Commit(ctx, sha)
	if err != nil {
		return "", err
	}
	if !strings.HasPrefix(commit.SHA, sha) || !fullSHA.MatchString(commit.SHA) {
		return "", fmt.Errorf("%s names a branch or tag in %s; give the full SHA", sha, client.Repo())
	}
	return commit.SHA, nil
}

func resolvePull(ctx context.Context, client *github.Client, number int, sha string) (Target, error) {
	pull, err := client.Pull(ctx, number)
	if err != nil {
		return Target{}, err
	}
	if !fullSHA.MatchString(pull.HeadSHA) {
		return Target{}, fmt.Errorf("pull request #%d has no head commit", number)
	}
	return TargetOf(pull, cmp.Or(sha, pull.HeadSHA)), nil
}

func resolveGroup(ctx context.Context, client *github.Client, request Request, sha string) (Target, error) {
	group, named := groupOn(request.GroupRef, sha)
	if !named {
		runs, err := client.Runs(ctx, sha)
		if err != nil {
			return Target{}, err
		}
		group, _ = GroupOf(sha, runs)
	}
	return Target{SHA: sha, GroupBase: request.GroupBase, GroupPull: group.GroupPull, BaseBranch: strings.TrimPrefix(request.GroupBranch, "refs/heads/")}, nil
}

func resolveCommit(ctx context.Context, client *github.Client, sha string) (Target, error) {
	runs, err := client.Runs(ctx, sha)
	if err != nil {
		return Target{}, err
	}
	if group, queued := GroupOf(sha, runs); queued {
		return group, nil
	}
	number, err := pullAt(ctx, client, sha, runs)
	if err != nil {
		return Target{}, err
	}
	if number > 0 {
		return resolvePull(ctx, client, number, sha)
	}
	if len(runs) == 0 {
		// A mistyped SHA would otherwise look like CI that has yet to start.
		_, err := client.Commit(ctx, sha)
		if failure, ok := errors.AsType[*github.Error](err); ok && (!github.Refused(err) || strings.HasPrefix(failure.Said, "No commit found")) {
			return Target{}, err
		}
	}
	return Target{SHA: sha}, nil
}

// GroupOf reports whether the runs show the commit to be a merge group's.
func GroupOf(sha string, runs []github.Run) (Target, bool) {
	for _, run := range runs {
		if group, named := groupOn(run.Branch, sha); named && run.Event == "merge_group" {
			return group, true
		}
	}
	return Target{}, false
}

func groupOn(branch, sha string) (Target, bool) {
	parts := queueBranch.FindStringSubmatch(branch)
	if parts == nil {
		return Target{}, false
	}
	pull, _ := strconv.Atoi(parts[2]) // The pattern takes only digits.
	return Target{SHA: sha, BaseBranch: parts[1], GroupPull: pull, GroupBase: parts[3]}, true
}
