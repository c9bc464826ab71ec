package verify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read"
)

// checkout is the working tree with its receipts.
type checkout struct {
	repo     *git.Repo
	snapshot *git.Snapshot
	request  Request

	// receipts are in order, newest first.
	receipts []stored
	// byProducts holds the objects that recorded commands left at each path.
	byProducts map[string][]string
	manifests  map[string]git.Manifest
}

// stored is a receipt and its file.
type stored struct {
	receipt.Receipt
	path   string
	origin evidence.Origin
}

// readReceipts sorts the receipts into evidence and refusals. For each command,
// the newest receipt of this tree counts.
func (c *checkout) readReceipts(ctx context.Context, facts *analysis.Facts) error {
	settled, refused := map[string]bool{}, map[string]analysis.RefusedReceipt{}
	var counted []stored
	sets := map[string]evidence.Set{}
	for _, r := range c.receipts {
		identity := r.Identity()
		_, refusedLater := refused[identity]
		if settled[identity] || refusedLater && c.age(r) > c.request.MaxAge {
			continue
		}
		refusal, stale := c.staleness(ctx, r)
		if !stale {
			// Whatever it shows, it is the last word of this command on this tree.
			settled[identity] = true
			set, err := readEvidence(r, facts.Policy)
			if err != nil {
				return err
			}
			if refusal, stale = c.emptiness(ctx, r, set); !stale {
				counted, sets[r.path] = append(counted, r), set
				delete(refused, identity)
				continue
			}
		}
		if settled[identity] = settled[identity] || refusal.Cause == analysis.StillRunning; !refusedLater || settled[identity] {
			refusal.Origin, refusal.Argv, refusal.Proves, refusal.Age = r.origin, r.Argv, r.Kind == receipt.KindProve, c.age(r)
			refused[identity] = refusal
		}
	}
	for _, r := range c.receipts {
		if refusal, ok := refused[r.Identity()]; ok && refusal.Origin == r.origin {
			facts.Refused = append(facts.Refused, refusal)
		}
	}
	for _, r := range slices.Backward(counted) {
		set := sets[r.path]
		if repeatsRun(r, counted) {
			set = evidence.Set{Receipts: set.Receipts}
		}
		facts.Evidence.Add(set)
	}
	return nil
}

// repeatsRun reports whether r is a proof whose green half would count the
// tests of a plain run a second time.
func repeatsRun(r stored, counted []stored) bool {
	return r.Kind == receipt.KindProve && r.Succeeded() && slices.ContainsFunc(counted, func(other stored) bool {
		return other.Kind == receipt.KindRun && other.Dir == r.Dir && slices.Equal(other.Argv, r.Argv)
	})
}

// load decodes every receipt. One that cannot be read may hide a failure, so it
// is a problem for as long as it could be fresh.
func (c *checkout) load(facts *analysis.Facts) error {
	paths, err := record.FolderOf(c.request.Evidence, c.request.Dir, c.repo).List()
	c.byProducts, c.manifests = map[string][]string{}, map[string]git.Manifest{}
	var later []string
	for _, path := range paths {
		r := stored{path: path, origin: evidence.Origin{File: filepath.ToSlash(path)}}
		if rel, inside := c.repo.Rel(path); inside {
			r.origin.File = rel
		}
		var failure error
		switch r.Receipt, failure = receipt.Load(path); {
		case errors.Is(failure, fs.ErrNotExist):
			// Another run has just pruned it.
		case failure == nil:
			c.receipts, later = append(c.receipts, r), append(later, r.Identity())
			c.noteByProducts(r.End)
		case !slices.Contains(later, receipt.IdentityOf(path)) && c.mayBeFresh(path):
			facts.Evidence.Problems = append(facts.Evidence.Problems, evidence.Problem{Origin: r.origin, Detail: failure.Error()})
		}
	}
	slices.SortStableFunc(c.receipts, func(a, b stored) int { return b.Started.Compare(a.Started) })
	return err
}

func (c *checkout) mayBeFresh(path string) bool {
	info, err := os.Stat(path)
	return err != nil || c.request.Now.Sub(info.ModTime()) <= c.request.MaxAge
}

// attempted reports whether any command was recorded since the last commit.
func (c *checkout) attempted() bool {
	return slices.ContainsFunc(c.receipts, func(r stored) bool {
		return r.Kind != receipt.KindLive && r.Tree != nil && r.Tree.Commit == c.snapshot.Commit && c.age(r) <= c.request.MaxAge
	})
}

func readEvidence(r stored, p policy.Policy) (evidence.Set, error) {
	file, err := receipt.Open(r.path)
	if err != nil {
		return evidence.Set{}, err
	}
	return read.File(r.origin, file, p.Runners...), file.Close()
}
