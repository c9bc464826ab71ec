package inspect

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// merge is the commit that a run tested: the head, merged into base. The zero value is the head itself.
type merge struct {
	base string
	// guessed is set when the evidence does not say for sure what was tested.
	guessed bool
}

// mergeOf tells what the coverage at a place was measured on.
func (in *coverageInspector) mergeOf(at evidence.Origin) merge {
	f := in.facts
	run := slices.IndexFunc(f.Evidence.Runs, func(run evidence.Run) bool { return run.ID == at.Job.Run })
	if f.Subject != analysis.Commit || run < 0 {
		return merge{}
	}
	bases := in.basesCheckedOut(at)
	if len(bases) == 0 && f.Evidence.Runs[run].Event == "pull_request" {
		// GitHub's word on the base can differ from what it merged into.
		bases = []string{"", f.BaseTip}
	}
	merged := list.Filter(bases, func(base string) bool { return base != "" && base != f.Change.Base })
	if len(merged) == 0 {
		return merge{}
	}
	return merge{base: merged[0], guessed: slices.ContainsFunc(bases, func(base string) bool { return base != merged[0] })}
}

// basesCheckedOut returns what the head was merged into, or "", for each checkout that may have led to the coverage.
func (in *coverageInspector) basesCheckedOut(at evidence.Origin) (bases []string) {
	set, head := in.facts.Evidence, in.facts.SHA
	for _, receipt := range set.Receipts {
		if receipt.Origin.SameLog(at) {
			if i := slices.Index(receipt.Parents, head); i >= 0 && len(receipt.Parents) == 2 {
				return []string{receipt.Parents[1-i]}
			}
			return []string{""}
		}
	}
	// Nothing says which job made an artifact, but it takes tests to measure coverage.
	tested := map[evidence.JobRef]bool{}
	for _, e := range set.Executions {
		tested[e.Origin.Job] = tested[e.Origin.Job] || e.Origin.Job.Run == at.Job.Run && e.Origin.Job.ID != 0
	}
	var others []string
	for _, step := range set.Steps {
		checkout, job := step.Checkout, step.Origin.Job
		isOfHead := checkout.Merges == head || checkout.Commit != "" && strings.HasPrefix(head, checkout.Commit)
		switch {
		case !isOfHead || job.Run != at.Job.Run:
		case job == at.Job || at.Job.ID == 0 && tested[job]:
			bases = append(bases, checkout.Into)
		default:
			others = append(others, checkout.Into)
		}
	}
	if len(bases) == 0 {
		return others
	}
	return bases
}

// numbersIn returns the numbers that the file's changed lines have in a merge, or nil if it cannot tell.
func (in *coverageInspector) numbersIn(ctx context.Context, m merge, source codeSource, numbers []int) ([]int, error) {
	name := source.PathBefore()
	// A commit of the base branch that cannot be listed leaves the lines unknown, and the verdict stands.
	same, err := in.trees.Same(ctx, name, in.facts.Change.Base, m.base)
	switch {
	case same:
		return numbers, nil
	case err != nil:
		return nil, ctx.Err()
	}
	before, err := in.read(ctx, in.trees.Base, name)
	if before == nil || err != nil {
		return nil, err
	}
	theirs, err := in.read(ctx, in.trees.At(m.base), name)
	switch {
	case theirs != nil && bytes.Equal(before, theirs):
		return numbers, nil
	case theirs == nil || m.guessed:
		return nil, err
	}
	theirHunks, err := change.ParsePatch(change.Diff(before, theirs))
	return change.NumbersInMerge(numbers, source.hunks, theirHunks), err
}
