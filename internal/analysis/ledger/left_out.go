package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// leftOutByAll finds that each run which may have collected a test left it out. A test that is nil stands for its whole file.
func (k *keeper) leftOutByAll(r *reach.TestFile, test *testsource.Test) (first Verdict) {
	for _, f := range r.Collectors {
		v := k.leftOutBy(f, r, test)
		if v.Fate == "" {
			return v
		}
		first = cmp.Or(first, v)
	}
	return first
}

func (k *keeper) leftOutBy(f reach.PlacedRun, r *reach.TestFile, test *testsource.Test) Verdict {
	if !f.Clean() {
		return Verdict{}
	}
	if refusal, refused := k.refusalIn(f, r, test); refused && !refusal.Partial {
		return Verdict{Fate: NotRun, Why: "it is left out by " + describe(refusal), Cause: k.placeOfFilter(refusal)}
	}
	unseen := Verdict{Fate: NotRun, Why: report.Code(f.Title()) + " ran without it"}
	if test == nil {
		return only(r.IsUnlistedBy(f), unseen)
	}
	if len(test.Skips) > 0 && k.stateIn(f, test.Skips[0]) != on {
		unseen.Why, unseen.Cause = unseen.Why+", and it is "+report.Code(test.Skips[0].Text), placeOf(r, test.Skips[0])
	}
	isUnbuilt := slices.ContainsFunc(r.Skips, func(c testsource.Condition) bool {
		return catalog.LanguageOf(r.Path).ByFolder() && k.stateIn(f, c) == off
	})
	return only(isUnbuilt || r.IsUnlistedBy(f) || r.IsUnnamedBy(f, *test), unseen)
}

// isChosen reports whether a command picks tests by a filter that is understood, and that lets this one run.
func (k *keeper) isChosen(r *reach.TestFile, test testsource.Test) bool {
	picksTests := func(command selection.Selector) bool {
		return slices.ContainsFunc(command.Filters, func(filter tool.Filter) bool { return filter.File == nil })
	}
	return slices.ContainsFunc(r.Collectors, func(f reach.PlacedRun) bool {
		return list.SomeAndAll(k.commandsOf(f), picksTests) && len(k.refusalsIn(f, r, &test)) == 0
	})
}

func only(holds bool, v Verdict) Verdict {
	if holds {
		return v
	}
	return Verdict{}
}

// refusalIn returns the filter that kept an execution from running a test, whichever of its possible commands started it.
func (k *keeper) refusalIn(f reach.PlacedRun, r *reach.TestFile, test *testsource.Test) (selection.Refusal, bool) {
	refusals := k.refusalsIn(f, r, test)
	if len(refusals) == 0 {
		return selection.Refusal{}, false
	}
	return refusals[0], true
}

func (k *keeper) refusalsIn(f reach.PlacedRun, r *reach.TestFile, test *testsource.Test) (all []selection.Refusal) {
	var standing []selection.Refusal
	settings := k.standingFor(f, r.Path)
	for _, s := range settings {
		standing = append(standing, s.Refusals(r.Path, test)...)
	}
	commands := k.commandsOf(f)
	if len(commands) == 0 {
		// The command may replace these.
		all = list.Filter(standing, func(refusal selection.Refusal) bool { return refusal.Topic == "" })
	}
	for _, command := range commands {
		// The settings around a file are read when it comes to a new place, and the run names no files.
		if hasNewPlace := r.Status == change.Added || r.Status == change.Renamed; hasNewPlace && len(f.Files) == 0 && !f.AllTests {
			command = command.WithDefaults(settings)
		}
		own := slices.Concat(command.Refusals(r.Path, test), list.Filter(standing, func(refusal selection.Refusal) bool { return !command.Replaces(refusal.Filter) }))
		if len(own) == 0 {
			return nil
		}
		all = append(all, own...)
	}
	// A run that counts tests in the file has collected it, whatever a filter seems to say.
	counts, ofFile := r.CountsIn(f)
	ranAll := ofFile && counts.Executed()-counts.XFailed >= len(r.Tests) && f.Counts.Deselected == 0
	return list.Filter(all, func(refusal selection.Refusal) bool {
		return refusal.Partial || !ranAll && (refusal.File == nil || !ofFile)
	})
}

// standingFor returns the settings that an execution went by, as far as they bear on a file.
func (k *keeper) standingFor(f reach.PlacedRun, file string) []selection.Selector {
	return list.Filter(k.Settings.Selectors, func(s selection.Selector) bool {
		// A runner that starts in an inner package has settings of its own, or none.
		startsBelow := catalog.Runner(f.Runner).Unit == tool.ByFile && f.Dir != s.Dir && slash.Within(f.Dir, s.Dir) && f.Dir != "" && s.Args == nil
		return s.Standing && s.Runner() == f.Runner && s.BearsOn(file) && !startsBelow
	})
}

// commandsOf returns the commands of which one started an execution, or none if they are not known.
func (k *keeper) commandsOf(f reach.PlacedRun) []selection.Selector {
	key := stepOf{k.StepAt(f.Origin).Step.Origin, f.Runner, f.Dir}
	if commands, known := k.commands[key]; known {
		return commands
	}
	scripts := k.RootPackage().Scripts
	for _, p := range k.Workspace.At(f.Dir) {
		if p.Scripts != nil {
			scripts = p.Scripts
		}
	}
	step := k.StepAt(f.Origin).Step
	commands, whole := selection.OfScript(k.Script(step), scripts)
	isOwn := func(s selection.Selector) bool { return s.Runner() == f.Runner && !s.Standing }
	if commands = list.Filter(commands, isOwn); !whole || len(commands) == 0 {
		// What the step leaves to a script may be any of the commands that the repository holds.
		held := list.Filter(k.Settings.Selectors, func(s selection.Selector) bool { return isOwn(s) && !selection.IsWorkflow(s.Path) })
		if commands = append(commands, held...); len(held) == 0 || !k.Settings.Whole || strings.Contains(step.Script, "=") {
			commands = nil
		}
	}
	k.commands[key] = commands
	return commands
}

type stepOf struct {
	step   evidence.Origin
	runner evidence.Runner
	dir    string
}

// deselectsInTheDark reports whether an execution left tests out by a filter that is not known.
func (k *keeper) deselectsInTheDark(f reach.PlacedRun) bool {
	byTest := func(s selection.Selector) bool {
		return s.Runner() == f.Runner && slices.ContainsFunc(s.Filters, func(filter tool.Filter) bool { return filter.File == nil })
	}
	return f.Counts.Deselected > 0 && !slices.ContainsFunc(slices.Concat(k.commandsOf(f), k.Settings.Selectors), byTest)
}

func describe(refusal selection.Refusal) string {
	if refusal.Path == "" {
		return report.Code(refusal.Text)
	}
	return report.Code(refusal.Text) + " in " + report.Code(refusal.Path)
}

// placeOfFilter finds the line that holds the end of a filter's text.
func (k *keeper) placeOfFilter(refusal selection.Refusal) Place {
	last := refusal.Text[strings.LastIndexByte(refusal.Text, ' ')+1:]
	before, _, found := strings.Cut(k.Settings.Texts[refusal.Path], last)
	if !found {
		return Place{}
	}
	return Place{refusal.Path, 1 + strings.Count(before, "\n")}
}

func placeOf(r *reach.TestFile, c testsource.Condition) Place {
	return Place{cmp.Or(c.Path, r.Path), c.Line}
}
