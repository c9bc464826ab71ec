package ledger

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// state is whether a switch lets its tests run. Of several runs, the highest counts.
type state uint8

const (
	off state = iota
	undecided
	on
)

func stateOf(runs bool) state {
	if runs {
		return on
	}
	return off
}

// switchedOff finds that a switch which the change puts on a test keeps it from counting.
func (k *keeper) switchedOff(s subject) (worst Verdict) {
	for _, c := range s.NewSwitches() {
		v := Verdict{Fate: SwitchedOff, Why: "it is now " + report.Code(c.Text), Cause: placeOf(s.file, c)}
		if c.Partial && !c.Always {
			v.Why = "a case of " + v.Why
		}
		// A condition that is only reworded may have held before.
		isReworded := !c.Always && len(s.After.Switches()) <= len(s.Before.Switches()) && !k.onBase(s.Before.In).Executed(s.Before.Index)
		switch effect := k.effectOf(c, s); {
		case effect == off && !isReworded:
			return v
		case effect == off, effect == undecided && !isReworded:
			v.Doubted = true
			worst = cmp.Or(worst, v)
		}
	}
	return worst
}

// switchedOffByCommand finds that an edit to a command turns off a switch that the test had already.
func (k *keeper) switchedOffByCommand(s subject) Verdict {
	for _, c := range s.test().Skips {
		if k.Settings.Changed.TurnsOff(s.file.Path, c) && !s.ran() && k.stateOf(s.file, c) == off {
			return Verdict{Fate: SwitchedOff, Why: "it is " + report.Code(c.Text) + ", and no command lets it run any more", Cause: placeOf(s.file, c)}
		}
	}
	return Verdict{}
}

// effectOf goes by what the runs show of the test, and then by what the switch says.
func (k *keeper) effectOf(c testsource.Condition, s subject) state {
	r := s.file
	if c.Hides {
		return k.effectOfGuard(c, s)
	} else if c.Fails || c.Partial {
		return k.effectOfWaiver(c, s)
	}
	switch skip := r.SkippedBy[s.index]; {
	case s.ran() && c.InBody && s.test().Parametrized:
		return k.effectOfWaiver(c, s)
	case s.ran():
		return on
	case skip != nil && !c.Always:
		if _, elsewhere := r.UnnamedCollector(*skip.Execution); !elsewhere {
			return off
		}
	}
	test, said := s.test(), k.stateOf(r, c)
	switch {
	case c.Always, k.leftOutByAll(r, &test).Fate != "":
		return off
	case c.Constraint == "" && slices.ContainsFunc(r.Collectors, r.RanInFull):
		return on
	case said != undecided:
		return said
	case k.skipsNoMoreThanBase(r):
		return on
	default:
		return k.stateByUnknownVariable(c)
	}
}

// effectOfGuard is for a switch under which the test is missing from the run, and not skipped.
func (k *keeper) effectOfGuard(c testsource.Condition, s subject) state {
	switch r, test := s.file, s.test(); {
	case s.ran():
		return on
	case c.Always, k.leftOutByAll(r, &test).Fate != "", r.Uncounted() > 0, k.stateByUnknownVariable(c) == off:
		return off
	case r.Passed(s.index):
		return on
	default:
		return k.stateOf(r, c)
	}
}

// effectOfWaiver is for a switch under which the test's name may still be printed as a pass.
func (k *keeper) effectOfWaiver(c testsource.Condition, s subject) state {
	if c.Always {
		return off
	}
	if c.Partial && s.GainsValues() {
		// It may be for a new case.
		return on
	}
	effect, said := off, k.stateOf(s.file, c)
	for _, f := range s.file.Collectors {
		counts, _ := s.file.CountsIn(f)
		shown := counts.Skipped + f.Subtests.Skipped
		if c.Fails {
			shown = counts.XFailed + counts.XPassed
		}
		if shown == 0 && !f.Uncounted {
			return on
		} else if shown == 0 {
			effect = said
		}
	}
	if len(s.file.Collectors) == 0 {
		return said
	}
	return effect
}

// stateOf says whether any run that may have collected a file let the tests behind a switch run.
func (k *keeper) stateOf(r *reach.TestFile, c testsource.Condition) state {
	if len(r.Collectors) == 0 && !c.Always {
		return undecided
	}
	best := off
	for _, f := range r.Collectors {
		best = max(best, k.stateIn(f, c))
	}
	return best
}

func (k *keeper) stateIn(f reach.PlacedRun, c testsource.Condition) state {
	if c.Always {
		return off
	}
	if decided := k.settledByCommands(f, c); decided != undecided {
		return decided
	}
	name, needed := c.Variable()
	switch platform := k.platformOf(f); {
	case words.List("CI GITHUB_ACTIONS").Has(name):
		return stateOf(needed)
	case c.IsOfPlatform() && platform != "":
		return stateOf(c.MayRunOn(platform))
	default:
		return undecided
	}
}

func (k *keeper) settledByCommands(f reach.PlacedRun, c testsource.Condition) state {
	commands := k.commandsOf(f)
	if len(commands) == 0 || commands[0].Program.Selection == nil || commands[0].Program.Selection.Settles == nil {
		return undecided
	}
	var shared []string
	for _, s := range list.Filter(k.Settings.Selectors, func(s selection.Selector) bool { return s.Standing && s.Runner() == f.Runner }) {
		shared = append(shared, s.Args...)
	}
	best := off
	for _, command := range commands {
		runs, decided := commands[0].Program.Selection.Settles(slices.Concat(shared, command.Args), c)
		if !decided {
			return undecided
		}
		best = max(best, stateOf(runs))
	}
	return best
}

var setEverywhere = lazyre.New(`^(?:HOME|PATH|PWD|USER|SHELL|LANG|TERM|(?:GITHUB|RUNNER)_.*)?$`)

// stateByUnknownVariable takes it that a variable is not set if no workflow, script or command names it.
func (k *keeper) stateByUnknownVariable(c testsource.Condition) state {
	name, needed := c.Variable()
	texts := slices.Concat(slices.Collect(maps.Values(k.Settings.Texts)), list.Map(k.Evidence.Steps, func(step evidence.Step) string { return step.Script }))
	if !k.Settings.Whole || setEverywhere.MatchString(name) || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, name) }) {
		return undecided
	}
	return stateOf(!needed)
}

// platformOf goes by the job's name, and then by the shell that ran the step. A receipt is from this machine.
func (k *keeper) platformOf(f reach.PlacedRun) testsource.Platform {
	switch named, shell := testsource.PlatformsIn(f.Origin.Job.Name), k.StepAt(f.Origin).Step.Shell; {
	case k.Subject != analysis.Commit:
		return cmp.Or(testsource.PlatformsIn(runtime.GOOS)...)
	case len(named) == 1:
		return named[0]
	case strings.Contains(shell, `:\`):
		return testsource.Windows
	case strings.HasPrefix(shell, "/usr/bin/"):
		return testsource.Linux
	case strings.HasPrefix(shell, "/bin/bash"), strings.HasPrefix(shell, "/opt/homebrew/"):
		return testsource.MacOS
	default:
		return ""
	}
}

// runsOnAnotherPlatform reports whether a test is only skipped for its platform, and a job of that platform ran its package.
func (k *keeper) runsOnAnotherPlatform(s subject) bool {
	skipper := s.file.SkippedBy[s.index].Execution
	return slices.ContainsFunc(s.file.Collectors, func(f reach.PlacedRun) bool {
		runsThere := func(c testsource.Condition) bool { return c.IsOfPlatform() && k.stateIn(f, c) == on }
		return f.Execution != skipper && !f.AllTests && list.SomeAndAll(s.test().Skips, runsThere)
	})
}
