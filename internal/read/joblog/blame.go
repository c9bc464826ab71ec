package joblog

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// blame works out which of a group's steps printed what. The log does not say,
// so this only places results and failures: it never drops one.
type blame struct {
	*group
	steps []evidence.Step
}

// identify returns the step of each verdict, or nil where the log does not tell.
func (b blame) identify() []*trace {
	named := make([]*trace, len(b.verdicts))
	// The steps of a parallel group are the last ones before the wait, in the order of their verdicts.
	if first := len(b.waited) - len(named); first >= 0 && len(named) > 1 {
		earlierTests := slices.ContainsFunc(b.waited[:first], runsTests)
		if !earlierTests && !slices.ContainsFunc(b.waited[first:], func(t *trace) bool { return !t.silent && !t.running }) {
			copy(named, b.waited[first:])
			return named
		}
	}
	for i, v := range b.verdicts {
		for _, t := range slices.Backward(b.waited) {
			unnamed := b.steps[t.index]
			unnamed.Name = ""
			hasName := v.name == "Run "+unnamed.Title() || v.name == b.steps[t.index].Name
			if hasName && named[i] == nil && !slices.Contains(named, t) {
				named[i] = t
			}
		}
	}
	return named
}

func (b blame) failNamed(named []*trace) {
	for i, v := range b.verdicts {
		if v.failed && named[i] != nil {
			b.failByVerdict(named[i], v)
		}
	}
}

// failOthers places the failures of unknown steps. One that no verdict tells of
// is that of a step in the foreground, or of one that was allowed to fail.
func (b blame) failOthers(named []*trace) {
	for i, v := range b.verdicts {
		if v.failed && named[i] == nil {
			b.failByVerdict(b.suspect(nil), v)
		}
	}
	for _, f := range b.failures {
		b.fail(b.suspect(f.under), f.marker)
	}
}

func (b blame) failByVerdict(t *trace, v verdict) {
	m := marker{stopped: v.stopped}
	if last := len(b.failures) - 1; last >= 0 {
		m, b.failures = b.failures[last].marker, b.failures[:last]
	}
	b.fail(t, m)
}

func (b blame) fail(t *trace, m marker) {
	s := &b.steps[t.index]
	s.Failed, s.Stopped, s.ExitCode = true, s.Stopped || m.stopped, cmp.Or(s.ExitCode, m.exitCode)
}

// suspect returns the step that most likely failed.
func (b blame) suspect(under *trace) *trace {
	return b.best(func(t *trace) []bool {
		unseen := t.results == 0 && (t.running || t.silent)
		return []bool{!b.steps[t.index].Failed, t.wentWrong, t == under, unseen && t.script.tests, unseen}
	})
}

// best returns the last member that has the earliest of the traits.
func (b blame) best(traits func(*trace) []bool) *trace {
	var found *trace
	var most []bool
	for _, t := range b.members {
		if these := traits(t); found == nil || slices.CompareFunc(these, most, compareBools) >= 0 {
			found, most = t, these
		}
	}
	return found
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// deal gives each result its step.
func (b blame) deal(results evidence.Set) {
	for i := range results.TaskRuns {
		run := &results.TaskRuns[i]
		b.place(&run.Origin, run.Runner, run.Complete())
	}
	runs := results.TaskRuns
	for i := range results.Executions {
		e := &results.Executions[i]
		if e.Task == "" || len(runs) == 0 {
			b.place(&e.Origin, e.Runner, e.Clean())
			continue
		}
		// A task's tests stay with the task runner's footer that follows them.
		next, _ := slices.BinarySearchFunc(runs, e.Origin.Line, func(run evidence.TaskRun, line int) int { return run.Origin.Line - line })
		e.Origin.Step = runs[min(next, len(runs)-1)].Origin.Step
	}
}

func (b blame) place(at *evidence.Origin, runner evidence.Runner, clean bool) {
	var under *trace
	for _, t := range b.members {
		if b.steps[t.index].Origin.Line < at.Line {
			under = t
		}
	}
	owner := b.best(func(t *trace) []bool {
		s := b.steps[t.index]
		atWork := s.Origin.Line < at.Line && (t.running || t.shared || t == under)
		return []bool{
			t.intent.role == mayRun, atWork, slices.Contains(t.script.runners, runner), t.script.tests && len(t.script.runners) == 0,
			!t.script.tests, s.Failed != clean, t.results == 0,
		}
	})
	owner.results, owner.wentWrong, at.Step = owner.results+1, owner.wentWrong || !clean, b.steps[owner.index].Origin.Step
}
