package ledger

import (
	"fmt"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/analysis/reach"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testdiff"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// subject is a test that is there after the change.
type subject struct {
	file  *reach.TestFile
	index int
	testdiff.Edit
}

func (s subject) test() testsource.Test { return s.file.Tests[s.index] }
func (s subject) ran() bool             { return s.file.Ran[s.index] }

// enterFile enters the tests of a file on which the change bears.
func (k *keeper) enterFile(r *reach.TestFile) {
	if r.Owner != nil && r.Owner.Excluded {
		return
	}
	if len(r.Tests) == 0 {
		k.enterUnlisted(r)
	}
	for i, test := range r.Tests {
		s := subject{r, i, r.EditOf(i)}
		v, givenUp := k.givenUp(s)
		k.account(s, v)
		if !givenUp && s.Kind == testdiff.Untouched {
			continue
		} else if !givenUp {
			v = k.outcome(s)
		}
		e := k.entryIn(r, v)
		e.Name, e.Line, e.Edit, e.Skip = test.FullName(), test.Span.Start, s.Kind, r.SkippedBy[i]
		k.add(e, k.TestAllowance(r.Path, test, e.Skip))
	}
	k.enterLoneFocus(r)
}

func (k *keeper) entryIn(r *reach.TestFile, v Verdict) Entry {
	e := Entry{Path: r.Path, Count: 1, Edit: testdiff.Untouched, Verdict: v}
	if len(r.Collectors) > 0 {
		e.Origin, e.Runner = r.Collectors[0].Origin, r.Collectors[0].Runner
	}
	return e
}

// givenUp asks whether a test that was there before has been switched off or left out.
func (k *keeper) givenUp(s subject) (Verdict, bool) {
	if s.Kind == testdiff.Added || s.Before.IsOff() || s.Before.In == nil && s.After.IsOff() {
		return Verdict{}, false
	}
	for _, ask := range []func(subject) Verdict{k.switchedOff, k.switchedOffByCommand, k.outOfFocus, k.narrowedOut, k.movedOut, k.leftWithoutHeirs} {
		if v := ask(s); v.Fate != "" && !k.leftOutOnBase(s) {
			return v, true
		}
	}
	return Verdict{}, false
}

// outcome is what the runs made of a test that the change writes or moves.
func (k *keeper) outcome(s subject) Verdict {
	r := s.file
	if s.Before.IsOff() && reach.IsAlwaysSkipped(s.test()) && !s.GainsValues() {
		return Verdict{Fate: StillOff, Why: "it was switched off already, and the edit gives it nothing new to check"}
	}
	if skip := r.SkippedBy[s.index]; skip != nil {
		if k.runsOnAnotherPlatform(s) {
			return Verdict{Fate: Unknown, Why: "it is for a platform whose job does not name its tests"}
		}
		_, elsewhere := r.UnnamedCollector(*skip.Execution)
		return Verdict{Fate: Skipped, Why: "every job skipped it", Doubted: elsewhere && !reach.IsAlwaysSkipped(s.test())}
	}
	if v := k.absence(s); v.Fate != "" {
		return v
	}
	switch {
	case r.Passed(s.index):
		return Verdict{Fate: Passed}
	case s.ran():
		return Verdict{Fate: Ran, Why: "it ran, but was not seen to pass"}
	}
	if v := k.suspicion(s); v.Fate != "" {
		return v
	}
	return Verdict{Fate: Unknown, Why: "the evidence does not name it", Chosen: k.isChosen(r, s.test())}
}

// absence finds that no run collected a test.
func (k *keeper) absence(s subject) Verdict {
	r, test := s.file, s.test()
	if len(r.Collectors) == 0 && r.Owner != nil && k.ResultOf(r.Owner).Row.Status == report.PackageNeverStarted {
		return Verdict{Fate: NotRun, Why: "none of its package's tests ran", Doubted: r.Owner.Loose, OfPackage: true}
	}
	if s.ran() || tool.IsExample(path.Dir(r.Path)) {
		return Verdict{}
	}
	if i := slices.IndexFunc(test.Switches(), isNeverDeclared); i >= 0 {
		return Verdict{Fate: NotRun, Why: "it is " + report.Code(test.Switches()[i].Text), Cause: placeOf(r, test.Switches()[i])}
	}
	v := k.leftOutByAll(r, &test)
	switch doubt := k.DoubtOfAbsence(r); {
	case k.Subject != analysis.Commit && slices.ContainsFunc(test.Skips, testsource.Condition.IsOfPlatform):
		// CI may have a job of that platform.
		v.Doubted = v.Fate != ""
		return v
	case v.Fate == "" || doubt == "":
		return v
	case r.IsForAnotherRunner() && s.Kind != testdiff.Added:
		return Verdict{}
	default:
		return Verdict{Fate: NotRun, Why: doubt, Doubted: true}
	}
}

func isNeverDeclared(c testsource.Condition) bool { return c.Always && c.Hides }

// suspicion finds what points to it that a test did not run, where the evidence cannot tell.
func (k *keeper) suspicion(s subject) Verdict {
	r, test := s.file, s.test()
	doubted := func(why string) Verdict { return Verdict{Fate: NotRun, Why: why, Doubted: true} }
	open := list.Filter(test.Skips, func(c testsource.Condition) bool { return k.stateOf(r, c) != on })
	addsNoSkip := len(open) > 0 && !open[0].Always && len(s.Before.Skips) == 0 && k.skipsNoMoreThanBase(r)
	switch {
	case len(r.Collectors) == 0 || tool.IsExample(path.Dir(r.Path)):
	case len(open) > 0 && open[0].Constraint != "":
		return Verdict{Fate: NotRun, Why: "it is " + report.Code(open[0].Text) + ", and the evidence does not show that a job meets that", Doubted: true, Cause: placeOf(r, open[0])}
	case len(open) > 0 && !slices.ContainsFunc(r.Collectors, r.RanInFull) && !addsNoSkip:
		return Verdict{Fate: Skipped, Why: report.Code(open[0].Text), Doubted: !open[0].Always || open[0].Path != "", Cause: placeOf(r, open[0])}
	case s.Kind != testdiff.Added:
	case r.IsForAnotherRunner() && r.IsUnseen():
		return doubted("no run of its runner was found for its package")
	case r.Uncounted() > 0:
		return doubted(fmt.Sprintf("the runs count %s fewer than the file holds", words.Count(r.Uncounted(), "test")))
	case len(test.Tags) > 0 && list.All(r.Collectors, k.deselectsInTheDark):
		return doubted(fmt.Sprintf("it is tagged %s, and %s deselected tests", report.CodeList(test.Tags, 2), report.Code(r.Collectors[0].Title())))
	case k.addedNothingToTheCount(r):
		return doubted("no more tests ran than on the base commit")
	}
	return Verdict{}
}

// enterUnlisted enters a file that could not be read.
func (k *keeper) enterUnlisted(r *reach.TestFile) {
	if !r.Read && r.Status == change.Added && catalog.IsTestFile(r.Path) && !tool.IsExample(path.Dir(r.Path)) {
		if v := k.leftOutByAll(r, nil); v.Fate != "" && r.IsUnseen() {
			if doubt := k.DoubtOfAbsence(r); doubt != "" {
				v.Why, v.Doubted = doubt, true
			}
			e := k.entryIn(r, v)
			e.Count, e.Edit = 0, testdiff.Added
			k.add(e, k.AllowanceFor(r.Path))
		}
	}
	if v := k.narrowing(r, nil); v.Fate != "" && !r.Read && r.Status == "" {
		e := k.entryIn(r, v)
		e.Count = 0
		k.add(e, k.AllowanceFor(r.Path))
		k.gone.AddFile(r.Path)
	}
}
