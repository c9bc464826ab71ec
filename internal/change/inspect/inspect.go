// Package inspect reads the repository's files that the rules need, so that
// the rules themselves do no I/O. It works alike on GitHub and on a checkout.
package inspect

import (
	"context"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/difflint"
)

// Trees gives the files on both sides of a change.
type Trees struct {
	Head change.Tree
	// Base is the tree of the merge base. It is nil when the change is not known.
	Base change.Tree
	// Tip is the tree of the branch that the policy comes from. Without it, Base stands in.
	Tip change.Tree
	// At returns the tree of any other commit.
	At func(sha string) change.Tree
	// Same reports whether two commits are known to hold the same version of a file, without reading it.
	Same func(ctx context.Context, path, a, b string) (bool, error)
}

// Repository completes facts that already hold the evidence and the change.
func Repository(ctx context.Context, facts *analysis.Facts, trees Trees) error {
	if err := inspectAdoption(ctx, facts, trees); err != nil {
		return err
	}
	if err := inspectChange(ctx, facts, trees); err != nil {
		return err
	}
	if err := inspectAnswers(ctx, facts, trees); err != nil {
		return err
	}
	if err := inspectCoverage(ctx, facts, trees); err != nil {
		return err
	}
	// Last, because it only warns and must not spend the requests of rules that block.
	return inspectDiff(ctx, facts, trees)
}

// maxDiffReads bounds the files that are read for echo tests and weakened tests.
const maxDiffReads = 40

func inspectDiff(ctx context.Context, facts *analysis.Facts, trees Trees) (err error) {
	if facts.Change != nil {
		facts.Signs, err = difflint.Check(ctx, *facts.Change, trees.Base, trees.Head, maxDiffReads)
	}
	return err
}
