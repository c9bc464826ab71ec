// Package verify judges a working tree by its receipts, offline, with the
// gate's own rules.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/inspect"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/rules"
)

// DefaultMaxAge is how old a receipt may be unless the user says otherwise.
const DefaultMaxAge = 24 * time.Hour

// Request says what to judge.
type Request struct {
	// Dir is any folder of the checkout, and absolute.
	Dir string
	// Evidence is the folder of receipts, and Base the branch that the work
	// will be merged into. Empty means the default.
	Evidence, Base string
	MaxAge         time.Duration
	Now            time.Time
	// Claim is the text whose claims are checked.
	Claim string
	// MayBeDescription has a Claim that uses the pull request template held to it.
	MayBeDescription bool
	// Commit names a commit to judge in place of the working tree.
	Commit string
	// Own holds the files that this very call reads or writes, such as the claim.
	// While untracked, they are no part of the work.
	Own []fs.FileInfo
	// Tell gets what the user should know besides the report.
	Tell func(format string, args ...any)
}

// Judge returns the verdict on the working tree, or on the commit that the request names.
func Judge(ctx context.Context, request Request) (report.Report, error) {
	c, err := gather(ctx, request)
	if err != nil {
		return report.Report{}, err
	}
	facts, trees := c.facts, c.trees
	// A change that needs no tests still has to bear out those that were claimed or tried.
	if facts.Exempt() && (c.attempted() || claims.AssertsGreen(claims.Extract(request.Claim))) {
		facts.PullRequest = nil
		if facts.NeedsLive() {
			// Without the change, its classes would not be known.
			facts.Policy.Exempt = nil
		} else {
			facts.Change, trees.Base = nil, nil
		}
	}
	if err := inspect.Repository(ctx, &facts, trees); err != nil {
		return report.Report{}, err
	}
	verdict := judge.Facts(facts)
	verdict.Uncommitted = len(c.work().Uncommitted) > 0
	return verdict, nil
}

// gather reads the files that are judged, their change, the policy and the receipts.
func gather(ctx context.Context, request Request) (*checkout, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, fmt.Errorf("receipts are held against a git working tree: %w", err)
	}
	c := &checkout{
		repo: repo, request: request, byProducts: map[string][]string{}, differences: map[string][]string{},
		manifests: map[string]git.Manifest{}, mentioned: map[string]bool{},
	}
	if request.Commit != "" {
		c.snapshot, err = repo.SnapshotOf(ctx, request.Commit)
	} else {
		c.snapshot, err = repo.Snapshot(ctx, record.IsReceipt)
	}
	if err != nil {
		return nil, err
	}
	// Rel resolves the links in a path's folder, so it is asked about a file.
	here, _ := repo.Rel(filepath.Join(request.Dir, "file"))
	c.facts = analysis.Facts{
		Subject: analysis.WorkTree, Now: request.Now, SHA: c.snapshot.Commit, Description: request.Claim, PolicyPath: policy.DefaultPath,
		ReceiptFacts: analysis.ReceiptFacts{MaxAge: request.MaxAge, Folder: path.Dir(here), OfCommit: c.snapshot.Stored},
	}
	if err := c.load(); err != nil {
		return nil, err
	}
	if c.trees, err = c.readChange(ctx, c.work(), &c.facts); err != nil {
		return nil, err
	}
	if err := errors.Join(c.draftPullRequest(ctx), c.readReceipts(ctx)); err != nil {
		return nil, err
	}
	c.facts.Evidence = join.Accounts(c.facts.Evidence)
	return c, nil
}

// draftPullRequest has a text that uses the template judged as the description of a pull request of this work.
func (c *checkout) draftPullRequest(ctx context.Context) error {
	usesTemplate := slices.ContainsFunc(prtemplate.Parse(c.request.Claim, c.facts.Policy.Template.Fields), func(answer prtemplate.Answer) bool {
		return answer.State != prtemplate.Missing
	})
	if !c.request.MayBeDescription || !usesTemplate {
		return nil
	}
	c.facts.PullRequest = &analysis.PullRequest{Branch: c.repo.Branch(ctx)}
	if c.facts.Change == nil || c.facts.Change.Base == "" {
		return nil
	}
	log, err := c.repo.Log(ctx, c.facts.Change.Base, c.snapshot.Commit)
	c.facts.PullRequest.Commits = list.Map(log, func(commit git.LogEntry) analysis.PullCommit {
		return analysis.PullCommit{SHA: commit.SHA, Author: commit.Author, Message: commit.Message}
	})
	return err
}

// readChange fills in the change and the base branch's policy.
func (c *checkout) readChange(ctx context.Context, work *git.Snapshot, facts *analysis.Facts) (inspect.Trees, error) {
	trees := inspect.Trees{Head: c.repo.WorkTree(work), At: c.repo.Tree}
	base, err := c.repo.BaseOf(ctx, cmp.Or(c.request.Commit, "HEAD"), c.request.Base)
	switch {
	case err == nil, work.Commit == "" && c.request.Base == "":
		changed, err := c.repo.Change(ctx, base.MergeBase, work)
		if err != nil {
			return trees, err
		}
		facts.Change, trees.Base = &changed, c.repo.Tree(base.MergeBase)
	case c.request.Base != "":
		return trees, err
	default:
		c.request.Tell("the rules about the change are left out: %v", err)
	}

	facts.Policy = policy.Default()
	content, err := c.repo.Tree(cmp.Or(base.Tip, work.Commit)).Read(ctx, policy.DefaultPath)
	if errors.Is(err, fs.ErrNotExist) {
		return trees, nil
	} else if err != nil {
		return trees, err
	}
	parsed, err := policy.Parse(cmp.Or(base.Ref, "HEAD")+":"+policy.DefaultPath, content, rules.IDs())
	if err == nil {
		facts.Policy = parsed
	} else if facts.Change == nil || !slices.Equal(facts.Change.Paths(), []string{policy.DefaultPath}) {
		// Only the change that repairs a broken policy is judged by the defaults.
		return trees, err
	}
	return trees, nil
}

// work is the working tree without the untracked files that are no part of the work.
func (c *checkout) work() *git.Snapshot {
	work := *c.snapshot
	work.Files = maps.Clone(work.Files)
	work.Uncommitted = slices.DeleteFunc(slices.Clone(work.Uncommitted), func(file git.Uncommitted) bool {
		if !file.Untracked || !c.disregards(file.Path) {
			return false
		}
		delete(work.Files, file.Path)
		return true
	})
	return &work
}

func (c *checkout) isOwn(path string) bool {
	if len(c.request.Own) == 0 || !c.snapshot.Untracked(path) {
		return false
	}
	info, err := os.Stat(c.repo.Abs(path))
	return err == nil && slices.ContainsFunc(c.request.Own, func(own fs.FileInfo) bool { return os.SameFile(own, info) })
}
