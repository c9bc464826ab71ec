package record

import (
	"context"

	"github.com/greenproof/greenproof/internal/local/receipt"
)

// NoteWrites fills in the working tree as it is now, and how it changed since Begin.
func (r *Recording) NoteWrites(ctx context.Context, end *receipt.End) error {
	after, err := r.snapshotAfter(ctx, end)
	if after != nil {
		end.Wrote = writes(r.Repo.Differing(ctx, r.Before.Files, after.Files), r.Before, after, nil)
	}
	return err
}
