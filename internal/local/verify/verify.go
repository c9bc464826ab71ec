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
	"slices"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/inspect"
	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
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
	// Own holds the files that this very call reads or writes, such as the claim.
	// While untracked, they are no part of the work.
	Own []fs.FileInfo
	// Tell gets what the user should know besides the report.
	Tell func(format string, args ...any)
}

// Judge returns the verdict on the working tree.
func Judge(ctx context.Context, request Request) (report.Report, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return report.Report{}, fmt.Errorf("receipts are held against a git working tree: %w", err)
	}
	snapshot, err := repo.Snapshot(ctx, record.IsReceipt)
	if err != nil {
		return report.Report{}, err
	}
	checkout := &checkout{repo: repo, snapshot: snapshot, request: request}
	facts := analysis.Facts{
		Subject: analysis.WorkTree, Now: request.Now, SHA: snapshot.Commit, Description: request.Claim,
		PolicyPath: policy.DefaultPath, ReceiptFacts: analysis.ReceiptFacts{MaxAge: request.MaxAge},
	}
	if err := checkout.load(&facts); err != nil {
		return report.Report{}, err
	}
	work := checkout.work()
	trees, err := checkout.readChange(ctx, work, &facts)
	if err != nil {
		return report.Report{}, err
	}
	if err := checkout.readReceipts(ctx, &facts); err != nil {
		return report.Report{}, err
	}
	facts.Evidence = join.Accounts(facts.Evidence)
	// A change that needs no tests still has to bear out those that were claimed or tried.
	if facts.Exempt() && (checkout.attempted() || claims.AssertsGreen(claims.Extract(request.Claim))) {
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
	verdict.Uncommitted = len(work.Uncommitted) > 0
	return verdict, nil
}

// readChange fills in the change and the base branch's policy.
func (c *checkout) readChange(ctx context.Context, work *git.Snapshot, facts *analysis.Facts) (inspect.Trees, error) {
	trees := inspect.Trees{Head: c.repo.WorkTree(work), At: c.repo.Tree}
	base, err := c.repo.Base(ctx, c.request.Base)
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
