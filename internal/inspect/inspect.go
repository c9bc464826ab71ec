// Package inspect reads the repository's files that the rules need, so that
// the rules themselves do no I/O. It works alike on GitHub and on a checkout.
package inspect

import (
	"context"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/rules"
)

// Trees gives the files on both sides of a change.
type Trees struct {
	Head change.Tree
	// Base is the tree of the merge base. It is nil when the change is not known.
	Base change.Tree
	// At returns the tree of any other commit.
	At func(sha string) change.Tree
}

// Repository completes facts that already hold the evidence and the change.
func Repository(ctx context.Context, facts *rules.Facts, trees Trees) error {
	if err := inspectChange(ctx, facts, trees); err != nil {
		return err
	}
	return inspectAnswers(ctx, facts, trees)
}
