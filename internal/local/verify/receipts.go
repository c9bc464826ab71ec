package verify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change/inspect"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
)

// checkout is the files that are judged, with their receipts.
type checkout struct {
	repo     *git.Repo
	snapshot *git.Snapshot
	request  Request
	facts    analysis.Facts
	trees    inspect.Trees

	// receipts are in order, newest first.
	receipts   []*stored
	unreadable []unreadable
	// byProducts holds the objects that recorded commands left at each path.
	byProducts map[string][]string
	// differences holds how each recorded tree differs from the snapshot, by its hash.
	differences map[string][]string
	manifests   map[string]git.Manifest
	mentioned   map[string]bool
}

// stored is a receipt and its file.
type stored struct {
	receipt.Receipt
	path   string
	origin evidence.Origin

	// set is read only for a receipt of this tree.
	set     evidence.Set
	refusal *analysis.RefusedReceipt
	// admitted is set when it is handed to the analysis, which weighs the runs of one command.
	admitted bool
}

type unreadable struct {
	evidence.Problem
	path string
}

func (r *stored) failed() bool {
	liveFailed := r.End != nil && r.End.Live != nil && r.End.Live.Result != string(evidence.LivePass)
	return !r.Succeeded() || liveFailed || !list.All(r.set.Executions, evidence.Execution.Clean)
}

// readReceipts sorts the receipts into evidence and refusals.
func (c *checkout) readReceipts(ctx context.Context) error {
	// lastWord holds each command's newest receipt of this tree or, without one, its newest.
	lastWord, ofThisTree := map[string]*stored{}, map[string]bool{}
	for _, r := range c.receipts {
		fresh, err := c.examine(ctx, r)
		if err != nil {
			return err
		}
		switch identity := r.Identity(); {
		case receipt.IsForgotten(r.path):
			r.admitted = r.refusal == nil
		case ofThisTree[identity]:
			// A later run that shows nothing cancels a pass, but no failure.
			r.admitted = r.refusal == nil && r.Kind == receipt.KindRun && (lastWord[identity].admitted || r.failed())
		case fresh || lastWord[identity] == nil:
			lastWord[identity], ofThisTree[identity], r.admitted = r, fresh, r.refusal == nil
		}
	}
	for _, r := range c.receipts {
		if r.refusal != nil && lastWord[r.Identity()] == r {
			c.facts.Refused = append(c.facts.Refused, *r.refusal)
		}
	}
	for _, r := range slices.Backward(c.receipts) {
		if r.admitted {
			c.facts.Evidence.Add(c.evidenceOf(r))
		}
	}
	c.keepMentionedVariables(ctx)
	return nil
}

// examine reads a receipt if it is of this tree, and notes why it is refused.
func (c *checkout) examine(ctx context.Context, r *stored) (ofThisTree bool, err error) {
	refusal, refused := c.staleness(ctx, r)
	ofThisTree = !refused || refusal.Cause == analysis.StillRunning
	if !refused {
		if r.set, err = c.readEvidence(r); err != nil {
			return false, err
		}
		refusal, refused = c.emptiness(ctx, r)
	}
	if refused {
		refusal.Origin, refusal.Argv, refusal.Dir = r.origin, r.Argv, r.Folder()
		refusal.Proves, refusal.Witnessed, refusal.Age = r.Kind == receipt.KindProve, r.Agent != "", c.age(r)
		if r.End != nil && r.End.Proof != nil {
			refusal.Setup = r.End.Proof.Setup
		}
		r.refusal = &refusal
	}
	return ofThisTree, nil
}

// evidenceOf leaves out the tests of a proof when the same command ran in the checkout itself.
// That run has the last word on them, since a copy may lack what a build had left.
func (c *checkout) evidenceOf(r *stored) evidence.Set {
	ranInCheckout := r.Kind == receipt.KindProve && slices.ContainsFunc(c.receipts, func(other *stored) bool {
		counts := other.admitted && other.Kind == receipt.KindRun && !receipt.IsForgotten(other.path)
		return counts && other.Dir == r.Dir && slices.Equal(commandsOf(other.Argv), commandsOf(r.Argv))
	})
	if ranInCheckout {
		return evidence.Set{Receipts: r.set.Receipts}
	}
	return r.set
}

// commandsOf is the same for a command whether or not a shell started it.
func commandsOf(argv []string) []string {
	work := list.Filter(purpose.FromArgv(argv).Commands, func(c purpose.Command) bool { return !c.OnlyPrints() || c.Name() == "cd" })
	return list.Map(work, func(c purpose.Command) string { return c.String() })
}

// keepMentionedVariables drops the variables that tell the receipts' environments apart, and that no
// file of the repository names. Two terminals differ in many that no test looks at.
func (c *checkout) keepMentionedVariables(ctx context.Context) {
	receipts := c.facts.Evidence.Receipts
	if !slices.ContainsFunc(receipts, func(r evidence.Receipt) bool { return r.TestsFailed }) {
		return
	}
	for i, r := range receipts {
		receipts[i].Variables = slices.DeleteFunc(slices.Clone(r.Variables), func(name string) bool {
			differs := slices.ContainsFunc(c.receipts, func(other *stored) bool {
				return other.admitted && other.Kind == receipt.KindRun && other.Variables != nil && !slices.Contains(other.Variables, name)
			})
			return differs && !c.mentions(ctx, name)
		})
	}
}

// load decodes every receipt. One that cannot be read may hide a failure, so it
// is a problem for as long as it could be fresh.
func (c *checkout) load() error {
	paths, err := record.FolderOf(c.request.Evidence, c.request.Dir, c.repo).List()
	var later []string
	for _, path := range paths {
		r := &stored{path: path, origin: evidence.Origin{File: filepath.ToSlash(path)}}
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
		default:
			problem := evidence.Problem{Origin: r.origin, Detail: failure.Error()}
			c.unreadable = append(c.unreadable, unreadable{problem, path})
			if !slices.Contains(later, receipt.IdentityOf(path)) && c.mayBeFresh(path) {
				c.facts.Evidence.Problems = append(c.facts.Evidence.Problems, problem)
			}
		}
	}
	slices.SortStableFunc(c.receipts, func(a, b *stored) int { return b.Started.Compare(a.Started) })
	return err
}

func (c *checkout) mayBeFresh(path string) bool {
	info, err := os.Stat(path)
	return err != nil || c.request.Now.Sub(info.ModTime()) <= c.request.MaxAge
}

// attempted reports whether any command was recorded since the last commit.
func (c *checkout) attempted() bool {
	return slices.ContainsFunc(c.receipts, func(r *stored) bool {
		isRun := r.Kind != receipt.KindLive && !receipt.IsForgotten(r.path)
		return isRun && r.Tree != nil && r.Tree.Commit == c.snapshot.Commit && c.age(r) <= c.request.MaxAge
	})
}

func (c *checkout) readEvidence(r *stored) (evidence.Set, error) {
	file, err := receipt.Open(r.path)
	if err != nil {
		return evidence.Set{}, err
	}
	set := read.Scope{Runners: c.facts.Policy.Runners, Changed: c.facts.CodePaths()}.File(r.origin, file)
	for i := range set.Receipts {
		set.Receipts[i].ID, set.Receipts[i].Forgotten = receipt.IDOf(r.path), receipt.IsForgotten(r.path)
	}
	return set, file.Close()
}
