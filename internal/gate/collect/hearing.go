package collect

import (
	"context"
	"slices"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// hears reports whether the end of a run's tests will start a gate again. Only the
// default branch's workflows are started so. In doubt it reports true.
func (c *collector) hears(ctx context.Context, r listedRun) (bool, error) {
	if r.file.WaitsForChecks() {
		return false, nil
	}
	if c.Self.Workflow == "" {
		return true, nil
	}
	name := r.Name
	if r.file != nil && r.file.RunName != "" {
		name = r.file.Title(r.Path)
	}
	own, err := c.head.files.at(ctx, fileAt{c.Self.Workflow, ""})
	if err != nil || own != nil && own.On.Follows(name) {
		return true, err
	}
	paths, _, err := c.files.At(c.target.SHA).Paths(ctx)
	if err != nil || own == nil && !slices.Contains(paths, c.Self.Workflow) {
		return true, err
	}
	// The gate may be split over two files.
	others := list.Filter(paths, workflow.IsFile)
	files, err := concurrently(ctx, others[:min(len(others), maxUnstarted)], func(ctx context.Context, file string) (*workflow.File, error) {
		return c.head.files.at(ctx, fileAt{file, ""})
	})
	return slices.ContainsFunc(files, func(file *workflow.File) bool { return file.Has(purpose.Gate) && file.On.Follows(name) }), err
}

// unheard returns the runs if none of them will start a gate again, and else nothing.
func (c *collector) unheard(ctx context.Context, pending []run) ([]int64, error) {
	for _, r := range pending {
		if heard, err := c.hears(ctx, r.listedRun); heard || err != nil {
			return nil, err
		}
	}
	return list.Map(pending, func(r run) int64 { return r.ID }), nil
}
