// Package inherited tells what was already so before a change from what the change may have done.
// What cannot be told is never taken for inherited.
package inherited

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
)

// Before answers questions about the time before one change.
type Before struct {
	head *reach.Change
	// base is without evidence when the base commit was not read.
	base  func() *analysis.Results
	skips func() skipHistory
}

// Of prepares the questions.
func Of(head *reach.Change) *Before {
	b := &Before{head: head}
	b.base = sync.OnceValue(func() *analysis.Results {
		facts := analysis.Facts{Policy: head.Policy}
		if head.Base != nil {
			facts.Evidence = head.Base.Evidence
		}
		return analysis.Of(facts)
	})
	b.skips = sync.OnceValue(b.skipHistory)
	return b
}

// HadSilence reports whether the same step printed no result on the base commit either.
func (b *Before) HadSilence(now analysis.Silence) bool {
	return slices.ContainsFunc(b.base().Silences(), func(then analysis.Silence) bool {
		return then.Title == now.Title && then.Step.Script == now.Step.Script &&
			anyLeg(then.Step.Origin.Job.Name) == anyLeg(now.Step.Origin.Job.Name)
	})
}

// SkippedJob reports whether the base commit skipped the job, or its step if one is named, under the same conditions.
func (b *Before) SkippedJob(workflow, name, step string) bool {
	if b.reworks(workflow) {
		return false
	}
	skipped := false
	for _, run := range b.base().Evidence.Runs {
		for _, job := range run.Jobs {
			if run.Workflow != workflow || job.Ref.Name != name {
				continue
			}
			if job.State != evidence.StateSkipped && !skipsStep(job, step) {
				return false
			}
			skipped = true
		}
	}
	return skipped
}

func skipsStep(job evidence.Job, name string) bool {
	return job.State == evidence.StateSucceeded &&
		slices.ContainsFunc(job.Steps, func(step evidence.JobStep) bool { return step.Name == name && step.State == evidence.StateSkipped })
}

// reworks reports whether the change may alter what the workflow does.
func (b *Before) reworks(workflow string) bool {
	c := b.head.Change
	return c == nil || c.Truncated || slices.ContainsFunc(c.Files, func(file change.File) bool {
		return (file.Path == workflow || file.OldPath == workflow) && !OnlyBumpsActions(file)
	})
}

// anyLeg is a job's name without the versions in which the legs of a matrix differ.
func anyLeg(job string) string { return strings.Join(strings.FieldsFunc(job, unicode.IsDigit), "") }
