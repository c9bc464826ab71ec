package inherited

import (
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// skipHistory is what HadSkip looks up.
type skipHistory struct {
	// then and now count the skipped tests of each place, and names holds those that the base commit named.
	then, now map[place]int
	names     map[place]map[string]bool
	// compared holds the suites whose results on the base commit were read.
	compared map[suite]bool
	// near holds the skips in changed packages, and changed the paths of the change.
	near    map[reach.SkipID]bool
	changed map[string]bool
	// droppedJob is set when the change takes away a job, which may have run what the others skip.
	droppedJob bool
	// reachesAll is set when the change edits something that any test may depend on.
	reachesAll bool
}

type suite struct {
	runner     evidence.Runner
	owner, dir string
}

type place struct{ owner, name string }

func suiteOf(e *evidence.Execution) suite {
	return suite{e.Runner, e.Owner(), evidence.RepoPath(e.Dir)}
}

func placeOf(skip analysis.Skip) place { return place{skip.Execution.Owner(), skip.Name} }

// HadSkip reports whether the tests were skipped before the change too. The base
// commit's run tells. Without one, the change must have had no way to skip them.
func (b *Before) HadSkip(skip analysis.Skip) bool {
	if !b.head.KnowsChange() {
		return b.head.Exempt()
	}
	history, at := b.skips(), placeOf(skip)
	switch {
	case history.compared[suiteOf(skip.Execution)] && !history.droppedJob:
		names := history.names[at]
		sameTests := len(names) < history.then[at] || list.All(skip.Tests, func(test evidence.Test) bool { return names[test.FullName()] })
		return history.now[at] <= history.then[at] && sameTests
	case b.Touches(skip):
		return false
	case b.isAlwaysSkipped(skip):
		return true
	default:
		owner := b.head.Workspace.Owner(skip.Execution.Path(skip.File))
		placed := skip.Execution.Owner() != "" || skip.File != "" && owner != nil && owner.Dir != "."
		return placed && !history.near[reach.Identify(skip)] && !history.reachesAll
	}
}

// Touches reports whether the change edits the file of the skipped tests, or code that the file tests.
func (b *Before) Touches(skip analysis.Skip) bool {
	if !b.head.KnowsChange() {
		return false
	}
	return b.skips().changed[skip.Execution.Path(skip.File)] ||
		slices.ContainsFunc(b.head.Records().BySkip[reach.Identify(skip)], func(file *reach.TestFile) bool {
			return file.Status != "" || len(file.Covers) > 0
		})
}

// isAlwaysSkipped reports whether the source skips all of the group on no condition.
func (b *Before) isAlwaysSkipped(skip analysis.Skip) bool {
	always := 0
	for _, file := range b.head.Records().BySkip[reach.Identify(skip)] {
		for i, by := range file.SkippedBy {
			if by != nil && reach.Identify(*by) == reach.Identify(skip) && reach.IsAlwaysSkipped(file.Tests[i]) {
				always++
			}
		}
	}
	return always >= skip.Count
}

func (b *Before) skipHistory() skipHistory {
	h := skipHistory{
		then: map[place]int{}, now: map[place]int{}, names: map[place]map[string]bool{}, compared: map[suite]bool{},
		near: map[reach.SkipID]bool{}, changed: map[string]bool{}, droppedJob: b.dropsJob(), reachesAll: b.reachesEveryTest(),
	}
	renamed := map[string]string{}
	for _, file := range b.head.Change.Files {
		h.changed[file.Path], renamed[file.PathBefore()] = true, file.Path
	}
	base := b.base()
	for i := range base.Evidence.Executions {
		h.compared[suiteOf(&base.Evidence.Executions[i])] = true
	}
	for _, skip := range base.Skips {
		at := placeOf(skip)
		if name, moved := renamed[at.name]; moved {
			at.name = name
		}
		if h.then[at] += skip.Count; h.names[at] == nil {
			h.names[at] = map[string]bool{}
		}
		for _, test := range skip.Tests {
			h.names[at][test.FullName()] = true
		}
	}
	for _, skip := range b.head.Skips {
		h.now[placeOf(skip)] += skip.Count
	}
	for _, changed := range b.head.Packages() {
		for _, skip := range b.head.SkipsIn(changed.Package) {
			h.near[reach.Identify(skip)] = true
		}
	}
	return h
}

// dropsJob reports whether an edit to a workflow may have stopped a job that ran on the base commit.
// The logs of such a job are not read, so the base commit would seem to have skipped what it ran.
func (b *Before) dropsJob() bool {
	kept := map[[2]string]bool{}
	for _, run := range b.head.Evidence.Runs {
		for _, job := range run.Jobs {
			key := [2]string{run.Workflow, anyLeg(job.Ref.Name)}
			kept[key] = kept[key] || job.State != evidence.StateSkipped || job.RunsNoTests
		}
	}
	return slices.ContainsFunc(b.base().Evidence.Runs, func(run evidence.Run) bool {
		lost := func(job evidence.Job) bool {
			return job.State != evidence.StateSkipped && !kept[[2]string{run.Workflow, anyLeg(job.Ref.Name)}]
		}
		mayTest := !slices.Contains(b.head.IdleWorkflows, run.Workflow)
		return mayTest && b.reworks(run.Workflow) && (len(run.Jobs) == 0 || slices.ContainsFunc(run.Jobs, lost))
	})
}

func (b *Before) reachesEveryTest() bool {
	return b.head.Change.Truncated || slices.ContainsFunc(b.head.Change.Files, func(file change.File) bool {
		if change.InWorkflows(file.Path) {
			return !OnlyBumpsActions(file) && !slices.Contains(b.head.IdleWorkflows, file.Path)
		}
		w := b.head.Workspace
		return w.IsSharedSetting(file.Path) || w.Owner(file.Path) == nil && w.MayAffectTests(file.Path)
	})
}
