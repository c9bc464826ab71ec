package collect

import (
	"context"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose"
)

// maxGlances bounds the unfinished runs whose files a glance reads.
const maxGlances = 3

// Glance is what the list of a commit's runs shows, before any job is listed.
type Glance struct {
	// Facts hold one unfinished run, which the verdict must wait for and whose end starts the gate again.
	Facts analysis.Facts
	Run   github.Run
}

// Outstanding looks, in at most a few requests, for a run that keeps the verdict
// pending. It returns nil when it finds none. With mindFailures it also returns
// nil when a run has failed, since that settles the verdict.
func Outstanding(ctx context.Context, client *github.Client, target Target, runs []github.Run, options Options, mindFailures bool) (*Glance, error) {
	c := newCollector(client, target, options)
	var err error
	if c.facts.Policy, err = c.settlePolicy(c.fetchPolicy(ctx)); err != nil {
		return nil, err
	}
	c.head = c.survey(target.SHA, newWorkflowFiles(client, target))
	newest := list.Filter(runs, func(r github.Run) bool {
		own := r.ID == c.Self.RunID || r.Path == c.Self.Workflow
		return !own && c.head.mayCount(r) && r.Event != "pull_request_target" && !slices.ContainsFunc(runs, func(other github.Run) bool {
			return other.Path == r.Path && other.Event == r.Event && newestFirst(other, r) < 0
		})
	})
	for _, r := range list.Filter(newest, func(r github.Run) bool { return mindFailures && isFailure(r.State) }) {
		if _, matters, err := c.glanceAt(ctx, r); matters || err != nil {
			return nil, err
		}
	}
	unfinished := list.Filter(newest, func(r github.Run) bool { return r.State.Underway() })
	// The likeliest come first, since each costs a request.
	rank := func(r github.Run) int {
		return slices.Index([]bool{r.ID == c.Trigger, !purpose.NamesChore(path.Base(r.Path)), true}, true)
	}
	slices.SortStableFunc(unfinished, func(a, b github.Run) int { return rank(a) - rank(b) })
	for _, r := range unfinished[:min(len(unfinished), maxGlances)] {
		listed, awaited, err := c.glanceAt(ctx, r)
		// A run that holds a gate ends only after its own verdict.
		if awaited = awaited && !listed.file.Has(purpose.Gate); awaited && (r.ID != c.Trigger || listed.file.WaitsForChecks()) {
			awaited, err = c.hears(ctx, listed)
		}
		if err != nil {
			return nil, err
		}
		if awaited {
			c.facts.Evidence.Runs = describe([]run{{listedRun: listed}})
			return &Glance{Facts: c.facts, Run: r}, nil
		}
	}
	return nil, nil
}

// glanceAt reports whether the verdict depends on the run, by its file alone.
func (c *collector) glanceAt(ctx context.Context, r github.Run) (listed listedRun, matters bool, err error) {
	listed.Run = r
	if c.head.ignoresRun(r) {
		return listed, false, nil
	}
	if listed.file, err = c.head.files.at(ctx, fileAt{r.Path, c.target.SHA}); err != nil {
		return listed, false, err
	}
	c.head.nameByFile(&listed)
	chore := listed.file.IsChore(r.Path) || listed.file == nil && purpose.NamesChore(path.Base(r.Path))
	return listed, c.head.requiresRun(listed.Run) || !chore && !c.head.ignoresRun(listed.Run), nil
}
