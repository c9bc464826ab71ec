package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/workspace"
)

// inspectChange finds the packages, places the evidence among them, and reads
// the test files that the change or a skip points at.
func inspectChange(ctx context.Context, facts *analysis.Facts, trees Trees) error {
	if trees.Head == nil || facts.Exempt() && len(facts.Evidence.Executions) == 0 {
		return nil
	}
	var changed []string
	if facts.Change != nil {
		changed = slices.DeleteFunc(facts.Change.Paths(), facts.Policy.Exempt.Matches)
	}
	paths, _, err := trees.Head.Paths(ctx)
	if err != nil && !errors.Is(err, change.ErrNotRead) {
		return fmt.Errorf("listing the repository's files: %w", err)
	}
	// Other commits ran the files that the change removes.
	layout := newLayout(slices.Concat(paths, changed))
	if facts.Workspace, err = workspace.Load(ctx, trees.Head, changed, layout.sightings(facts.Evidence)...); err != nil {
		return err
	}
	layout.learn(facts.Workspace)
	layout.place(&facts.Evidence)
	if facts.Base != nil {
		layout.place(&facts.Base.Evidence)
	}
	for i := range facts.Earlier {
		layout.place(&facts.Earlier[i].Evidence)
	}
	return readTestSources(ctx, facts, trees, paths)
}
