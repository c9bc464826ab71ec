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
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// account notes what the source says of a test, so that the comparison with the base commit's run does not tell it again.
func (k *keeper) account(s subject, v Verdict) {
	old, oldPath := s.test(), s.file.Path
	if s.Before.In != nil {
		old, oldPath = s.Before.Test, k.pathAfter(s.Before.In.Path)
	}
	hasLeft := oldPath != s.file.Path || old.FullName() != s.test().FullName()
	switch {
	case v.Fate == SwitchedOff && v.Doubted:
		// The comparison of the skips may prove it.
		k.gone.Add(oldPath, old)
	case v.Fate != "":
		k.gone.Add(oldPath, old)
		k.skipped.Add(s.file.Path, s.test())
	case hasLeft, s.IsWritten() && old.Parametrized:
		k.gone.Add(oldPath, old)
	case s.file.Status != "" && old.Parametrized, s.IsWritten() && catalog.LanguageOf(oldPath).ByFolder():
		k.gone.AddName(oldPath, old)
	}
}

// enterGaps enters what the base commit ran and the head did not, as far as the source has not told it.
func (k *keeper) enterGaps() {
	for _, pair := range k.Comparisons() {
		for _, gap := range k.Vanished(pair, k.gone) {
			// A test that has only another name, such as one with a date in it, is not lost.
			if gap.Shrunk || gap.Test.Name == "" || k.addsTestsTo(gap.Path) {
				k.enterGap(pair, gap, k.whyVanished(gap))
			}
		}
		skips := list.Filter(k.SkipsOf(pair.Head), func(skip analysis.Skip) bool { return !k.GroupAllowance(skip).Holds })
		for _, gap := range pair.NewSkips(skips, k.skipped) {
			k.enterGap(pair, gap, k.whySkipped(gap))
		}
	}
}

// addsTestsTo reports whether the change adds a test to a file or, given none, to any.
func (k *keeper) addsTestsTo(file string) bool {
	return slices.ContainsFunc(k.entries, func(e Entry) bool { return e.Edit == testdiff.Added && (file == "" || e.Path == file) })
}

func (k *keeper) enterGap(pair reach.Comparison, gap reach.Gap, v Verdict) {
	if !v.Doubted && k.confirm(gap, v) {
		return
	} else if !v.Doubted {
		// It settles what the source left in doubt.
		k.entries = slices.DeleteFunc(k.entries, func(e Entry) bool {
			isVague := e.Doubted && !e.IsWritten() || e.Count == 0 && e.Cause == k.focus
			return isVague && e.Fate == v.Fate && e.Cause.Path == v.Cause.Path
		})
	}
	e := Entry{Path: gap.Path, Name: gap.Test.FullName(), Count: gap.Count, Edit: testdiff.Untouched, Verdict: v}
	if e.Origin, e.Runner = pair.Head.Runs[0].Origin, pair.Head.Runs[0].Runner; gap.Path == "" {
		e.Group = pair.Title
	}
	k.entries = append(k.entries, e)
}

// confirm lets a nameless gap prove the doubted entries that have the same cause, if they lie behind one switch or match its count.
func (k *keeper) confirm(gap reach.Gap, v Verdict) bool {
	isAlike := func(e Entry) bool {
		return e.Doubted && e.Name != "" && e.Fate == v.Fate && e.Cause.Path == v.Cause.Path
	}
	alike := list.Filter(k.entries, isAlike)
	shareSwitch := list.SomeAndAll(alike, func(e Entry) bool { return e.Cause == alike[0].Cause && e.Path == e.Cause.Path })
	if gap.Test.Name != "" || len(alike) != gap.Count && !shareSwitch {
		return false
	}
	for i, e := range k.entries {
		k.entries[i].Doubted = e.Doubted && !isAlike(e)
	}
	return true
}

// whyVanished is sure only where the runs name what is gone, and the change edits a file that can have caused that.
func (k *keeper) whyVanished(gap reach.Gap) Verdict {
	v := Verdict{Fate: Lost, Doubted: true, Why: "it ran on the base commit, and not on this one"}
	if k.focus != (Place{}) {
		return Verdict{Fate: Lost, Why: "the tests of " + report.Code(k.focus.Path) + " are marked as the only ones to run", Cause: k.focus}
	}
	isCase := strings.ContainsAny(gap.Test.Name, "[/")
	if isNamed := gap.Test.Name != "" && !isCase || gap.Whole; !isNamed {
		return v
	}
	for _, file := range k.Facts.Change.Files {
		removesIt := file.PathBefore() == gap.Path && file.Status == change.Removed
		// A helper may hold the rows of a table.
		mayHoldRows := catalog.IsSupport(file.Path) && !selection.IsSettings(file.Path) && !gap.Whole
		if mayLeaveOut(file, gap.Path) && !mayHoldRows || removesIt && !k.mayGoWithCode() {
			v.Doubted, v.Cause = false, Place{Path: file.Path, Line: firstChangedLine(file)}
			v.Why += ", which edits " + report.Code(file.Path)
			break
		}
	}
	return v
}

// mayGoWithCode reports whether the change removes any source file.
func (k *keeper) mayGoWithCode() bool {
	return slices.ContainsFunc(k.Facts.Change.Files, func(file change.File) bool {
		return file.Status == change.Removed && catalog.IsSource(file.Path) && !catalog.IsTestFile(file.Path)
	})
}

// mayLeaveOut reports whether an edit to a file can decide whether the tests of another run.
func mayLeaveOut(file change.File, tests string) bool {
	decides := selection.IsSettings(file.Path) || selection.HoldsCommands(file.Path) || catalog.IsSupport(file.Path) && !catalog.IsFixture(file.Path)
	isAbove := tests == "" || slash.Within(tests, path.Dir(file.Path)) || selection.IsWorkflow(file.Path) || catalog.IsSupport(file.Path)
	return decides && isAbove && !file.OnlyBumpsVersions()
}

// whySkipped is sure where the change edits a line that speaks of skipping, or of the variable that the switch goes by.
func (k *keeper) whySkipped(gap reach.Gap) Verdict {
	v := Verdict{Fate: SwitchedOff, Doubted: true, Why: "it ran on the base commit, and is skipped on this one"}
	var variables []string
	for _, r := range list.Filter(k.Records().Files, func(r *reach.TestFile) bool { return gap.Path == "" || r.Path == gap.Path }) {
		for _, i := range r.TestsWhere(reach.IsSwitched) {
			if name, _ := r.Tests[i].Skips[0].Variable(); name != "" && r.SkippedBy[i] != nil {
				variables = append(variables, name)
			}
		}
	}
	for _, file := range k.Facts.Change.Files {
		isOwn := file.Path == gap.Path || gap.Path == "" && slices.ContainsFunc(k.entries, func(e Entry) bool { return e.Fate == SwitchedOff && e.Path == file.Path })
		if !isOwn && !mayLeaveOut(file, gap.Path) {
			continue
		}
		namesVariable := slices.ContainsFunc(file.Lines(change.Addition, change.Deletion), func(line change.Line) bool {
			return slices.ContainsFunc(variables, func(name string) bool { return strings.Contains(line.Text, name) })
		})
		editsTest := slices.ContainsFunc(k.entries, func(e Entry) bool {
			return e.Edit == testdiff.Edited && e.Path == file.Path && e.Fate != Passed && gap.Test.Name == ""
		})
		if namesVariable || isOwn && editsTest || testdiff.MayAddSkip(file) && catalog.IsSource(file.Path) {
			v.Doubted, v.Cause = false, Place{Path: file.Path, Line: firstChangedLine(file)}
			v.Why += ", which edits " + report.Code(file.Path)
			break
		}
	}
	return v
}

// enterSkipsByHelpers is for a change without a base run. It enters the skips that have no
// switch in their own file, when the change adds a skip to a file that serves those tests.
func (k *keeper) enterSkipsByHelpers() {
	if len(k.Comparisons()) > 0 {
		return
	}
	for _, file := range list.Filter(k.Facts.Change.Files, func(file change.File) bool { return catalog.IsSupport(file.Path) && testdiff.MayAddSkip(file) }) {
		for _, skip := range k.Skips {
			tests := skip.Execution.Path(skip.File)
			isTold := slices.ContainsFunc(k.entries, func(e Entry) bool { return e.Cause.Path == file.Path && !e.Doubted })
			if isTold || !mayLeaveOut(file, tests) || k.SkipCondition(skip) != "" || k.GroupAllowance(skip).Holds {
				continue
			}
			isNamed := slices.ContainsFunc(file.Lines(change.Addition), func(line change.Line) bool {
				return skip.Reason != "" && strings.Contains(line.Text, skip.Reason) || len(skip.Tests) > 0 && strings.Contains(line.Text, skip.Tests[0].Name)
			})
			isPlaced := skip.File != "" && k.Sources[tests] != nil && k.Sources[tests].Read
			k.entries = append(k.entries, Entry{
				Group: skip.Name, Count: skip.Count, Edit: testdiff.Untouched, Origin: skip.Execution.Origin, Runner: skip.Execution.Runner,
				Verdict: Verdict{
					Fate: SwitchedOff, Doubted: !isNamed && (!isPlaced || skip.Reason != ""), Cause: Place{file.Path, firstChangedLine(file)},
					Why: fmt.Sprintf("it is skipped, and the change adds a skip to %s", report.Code(file.Path)),
				},
			})
		}
	}
}

func firstChangedLine(file change.File) int {
	return max(1, cmp.Or(file.Lines(change.Addition, change.Deletion)...).New)
}

// addedNothingToTheCount reports whether the change only adds tests to a package, and no more ran there than before.
func (k *keeper) addedNothingToTheCount(r *reach.TestFile) bool {
	reshapes := len(k.Removals) > 0 || slices.ContainsFunc(k.Records().Files, func(other *reach.TestFile) bool {
		return slices.ContainsFunc(other.Edits, func(edit testdiff.Edit) bool { return edit.Kind == testdiff.Edited || len(edit.NewSwitches()) > 0 })
	})
	return !reshapes && k.countsHold(r, func(base, head evidence.Counts) bool { return head.Total() == base.Total() })
}

// skipsNoMoreThanBase reports whether both commits count the skips of a file's package, and their number has not grown.
func (k *keeper) skipsNoMoreThanBase(r *reach.TestFile) bool {
	return k.countsHold(r, func(base, head evidence.Counts) bool { return head.Skipped <= base.Skipped })
}

// countsHold reports whether both commits count the tests of each run that may have collected a file, and the counts satisfy holds.
func (k *keeper) countsHold(r *reach.TestFile, holds func(base, head evidence.Counts) bool) bool {
	pairs := list.Filter(k.Comparisons(), func(pair reach.Comparison) bool { return pair.BearsOn(r) })
	return !catalog.LanguageOf(r.Path).ByFolder() && list.SomeAndAll(pairs, func(pair reach.Comparison) bool {
		base, head, whole := pair.Counts()
		return whole && holds(base, head)
	})
}
