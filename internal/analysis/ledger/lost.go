package ledger

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/selection"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// enterRemovals enters the tests that have no later self. A subtest goes with its parent.
func (k *keeper) enterRemovals() {
	var parent testdiff.Site
	for _, edit := range k.Removals {
		old, gone := edit.Before, edit.Departure
		k.gone.Add(k.pathAfter(old.In.Path), old.Test)
		if parent.In == old.In && len(old.Suites) > len(parent.Suites) && parent.Span.Contains(old.Span.Start) {
			continue
		}
		parent = old
		e := Entry{Path: old.In.Path, Name: old.FullName(), Line: old.Span.Start, Count: 1, Edit: testdiff.Removed}
		switch {
		case gone.Explained:
			e.Verdict = Verdict{Fate: Retired, Why: gone.Why}
		case k.onBase(old.In).LeftOut(old.Index):
			e.Verdict = Verdict{Fate: Retired, Why: "the base commit did not run it either"}
		default:
			e.Verdict = Verdict{Fate: Lost, Why: gone.Why, Doubted: gone.Doubted, Cause: Place{gone.Path, 1}}
		}
		k.entries = append(k.entries, e)
	}
}

func (k *keeper) outOfFocus(s subject) Verdict {
	line := s.After.FocusLine()
	return only(line > 0 && s.Before.FocusLine() == 0 && !s.ran() && !s.file.Passed(s.index),
		Verdict{Fate: Lost, Why: "another test of its file is marked as the only one to run", Cause: Place{s.file.Path, line}})
}

// enterLoneFocus enters a new mark that takes in all of its file, since some runners then leave out every other file.
func (k *keeper) enterLoneFocus(r *reach.TestFile) {
	isNew := func(edit testdiff.Edit) bool {
		return len(edit.After.In.Focus) > 0 && edit.After.FocusLine() == 0 && (edit.Before.In == nil || len(edit.Before.In.Focus) == 0)
	}
	ranLittle := func(f reach.PlacedRun) bool { return !f.Uncounted && f.Counts.Executed() <= len(r.Tests) }
	if !list.SomeAndAll(r.Edits, isNew) {
		return
	}
	e := k.entryIn(r, Verdict{
		Fate: Lost, Why: "its tests are marked as the only ones to run, which can turn off those of all other files",
		Doubted: !list.SomeAndAll(r.Collectors, ranLittle), Cause: Place{r.Path, r.Edits[0].After.In.Focus[0]},
	})
	e.Count, k.focus = 0, e.Cause
	k.entries = append(k.entries, e)
}

func (k *keeper) narrowedOut(s subject) Verdict {
	test := s.test()
	refusal, narrowed := k.Settings.Changed.Narrowing(s.file.Path, &test)
	if narrowed && s.ran() && !refusal.Partial && !s.file.WasExpectedToFail(s.index) {
		return Verdict{}
	}
	return k.narrowing(s.file, &test)
}

// narrowing finds that an edit to a command or to a runner's settings leaves a test out, and that no other run took it up.
func (k *keeper) narrowing(r *reach.TestFile, test *testsource.Test) Verdict {
	refusal, narrowed := k.Settings.Changed.Narrowing(r.Path, test)
	if !narrowed || !r.IsWrittenFor(refusal.Runner()) || tool.IsExample(path.Dir(r.Path)) {
		return Verdict{}
	}
	v := Verdict{Fate: Lost, Why: "it is now left out by " + describe(refusal), Cause: k.placeOfFilter(refusal), Doubted: !k.isCalled(refusal.Selector)}
	if refusal.Partial {
		v.Why = "a case of " + v.Why
	}
	wasOut := len(r.Collectors) > 0
	for _, f := range r.Collectors {
		refusals := k.refusalsIn(f, r, test)
		wasOut = wasOut && slices.ContainsFunc(refusals, k.isOld)
		_, ofFile := r.CountsIn(f)
		switch {
		case len(refusals) > 0 || r.IsUnlistedBy(f) || test != nil && r.IsUnnamedBy(f, *test):
		case f.Runner == refusal.Runner() && len(k.commandsOf(f)) > 0, ofFile && refusal.File != nil:
			return Verdict{}
		case f.Runner != refusal.Runner():
			v.Doubted = true
		}
	}
	// Where the command that ran the test is gone, the others leave it out as they always did.
	isDropped := k.isOld(refusal) && selection.IsWorkflow(refusal.Path)
	if wasOut && !isDropped || !wasOut && k.isOld(refusal) {
		return Verdict{}
	}
	k.matched[refusal.Text] = true
	return v
}

// isOld reports whether a filter was in force before the change.
func (k *keeper) isOld(refusal selection.Refusal) bool {
	return !slices.ContainsFunc(k.newFilters, func(fresh selection.Refusal) bool { return fresh.Text == refusal.Text })
}

// isCalled reports whether CI may be taken to run a script or a target.
func (k *keeper) isCalled(s selection.Selector) bool {
	return s.Script == "" || s.Script == "test" || slices.ContainsFunc(k.Evidence.Steps, func(step evidence.Step) bool {
		return slices.ContainsFunc(k.CommandsOf(step), func(command analysis.RanCommand) bool {
			return slices.ContainsFunc(command.Args, func(arg string) bool { return path.Base(arg) == s.Script })
		})
	})
}

// movedOut finds that a test was renamed, moved or tagged so that the runs leave it out.
func (k *keeper) movedOut(s subject) Verdict {
	if s.Before.In == nil || s.ran() {
		return Verdict{}
	}
	r, test := s.file, s.test()
	isRelabelled := s.Before.In.Path != r.Path || s.Before.FullName() != test.FullName() || !slices.Equal(s.Before.Tags, test.Tags) || s.Before.Framework != test.Framework
	if !isRelabelled || r.SkippedBy[s.index] != nil {
		return Verdict{}
	}
	v := k.leftOutByAll(r, &test)
	if v.Fate == "" {
		tagged := len(test.Tags) > len(s.Before.Tags) && s.Kind == testdiff.Untouched && list.SomeAndAll(r.Collectors, k.deselectsInTheDark)
		return only(tagged, Verdict{Fate: Lost, Doubted: true, Why: fmt.Sprintf("it is now tagged %s, and the runs deselect tests", report.CodeList(test.Tags, 2))})
	}
	if !k.ranBefore(s) {
		return Verdict{}
	}
	v.Fate, v.Why, v.Doubted = Lost, "it was renamed, moved or tagged, and now "+v.Why, k.DoubtOfAbsence(r) != ""
	return v
}

// leftWithoutHeirs finds that a test's class now runs only through those that extend it, and the change brings none.
func (k *keeper) leftWithoutHeirs(s subject) Verdict {
	r := s.file
	if s.Before.In == nil || s.Before.In.Exports || !r.Exports || !catalog.LanguageOf(r.Path).Naming.Classes || s.ran() {
		return Verdict{}
	}
	class := cmp.Or(s.test().Suites...)
	extends := func(file change.File) bool {
		return slices.ContainsFunc(file.Lines(change.Addition, change.Context), func(line change.Line) bool {
			return strings.Contains(line.Text, class) && !strings.Contains(line.Text, "class "+class)
		})
	}
	return only(!slices.ContainsFunc(k.Facts.Change.Files, extends), Verdict{
		Fate: Lost, Why: "its class is now abstract, and the change extends it nowhere", Cause: Place{r.Path, s.test().Span.Start},
	})
}

// ranBefore reports whether a test that the runs leave out would have run in its old place.
func (k *keeper) ranBefore(s subject) bool {
	test := s.test()
	return k.onBase(s.Before.In).Executed(s.Before.Index) || slices.ContainsFunc(s.file.Collectors, func(f reach.PlacedRun) bool {
		refusals := k.refusalsIn(f, s.file, &test)
		if len(refusals) == 0 {
			return f.HasRunBeside(path.Dir(s.Before.In.Path)) && len(s.Before.Skips) == 0
		}
		return list.All(refusals, func(refusal selection.Refusal) bool { return refusal.Admits(s.Before.In.Path, s.Before.Test) })
	})
}

// enterUnmatchedFilters enters the new filters that leave out tests whose names are not in any file that was read.
func (k *keeper) enterUnmatchedFilters() {
	for _, filter := range k.newFilters {
		var runs []reach.PlacedRun
		unread := false
		for _, r := range list.Filter(k.Records().Files, func(r *reach.TestFile) bool { return filter.BearsOn(r.Path) }) {
			runs, unread = append(runs, r.Collectors...), unread || !r.Read
		}
		deselected := list.SomeAndAll(runs, func(f reach.PlacedRun) bool { return f.Counts.Deselected > 0 })
		if filter.File != nil || k.matched[filter.Text] || !k.isCalled(filter.Selector) || !k.Settings.Changed.Narrows(filter) || !deselected && !unread {
			continue
		}
		k.matched[filter.Text] = true
		k.entries = append(k.entries, Entry{Group: filter.Text, Edit: testdiff.Untouched, Verdict: Verdict{
			Fate: Lost, Why: "tests are now left out by " + describe(filter), Doubted: !deselected, Cause: k.placeOfFilter(filter),
		}})
	}
}
