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
	"github.com/greenproof/greenproof/internal/kit/list"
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
// It goes by what the step ran, since the base commit's steps are read without their names.
func (b *Before) HadSilence(now analysis.Silence) bool {
	base := b.base()
	isSame := func(step evidence.Step) bool {
		return !step.Failed && step.Script == now.Step.Script && step.Action == now.Step.Action &&
			anyLeg(step.Origin.Job.Name) == anyLeg(now.Step.Origin.Job.Name)
	}
	wholly := func(step evidence.Step) bool { return isSame(step) && !base.HasResults(step, now.Command) }
	inPart := func(then analysis.Silence) bool {
		return isSame(then.Step) && slices.Equal(then.Command.Args, now.Command.Args)
	}
	return slices.ContainsFunc(base.Evidence.Steps, wholly) || slices.ContainsFunc(base.Silences(), inPart)
}

// SkippedJob reports whether the base commit skipped the job too, under the same conditions.
func (b *Before) SkippedJob(workflow, name string) bool {
	var jobs []evidence.Job
	for _, run := range list.Filter(b.base().Evidence.Runs, func(run evidence.Run) bool { return run.Workflow == workflow }) {
		jobs = append(jobs, list.Filter(run.Jobs, func(job evidence.Job) bool { return job.Ref.Name == name })...)
	}
	return !b.reworks(workflow) && list.SomeAndAll(jobs, func(job evidence.Job) bool { return job.State == evidence.StateSkipped })
}

// FiltersLeftTestsOut reports whether no test workflow ran because of path filters that the change leaves as they were.
func (b *Before) FiltersLeftTestsOut() bool {
	filtered := b.head.AbsentWith(analysis.LeftOutByPaths)
	return !slices.ContainsFunc(b.head.Evidence.Runs, b.head.Matters) && len(b.head.AbsentWith(analysis.Possible, analysis.Due)) == 0 &&
		list.SomeAndAll(filtered, func(workflow analysis.AbsentWorkflow) bool { return !b.reworks(workflow.Path) })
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
