package proof

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Outcome is what became of an oracle. Of several executions, the greatest outcome counts.
type Outcome uint8

// The outcomes, from the least telling to the most.
const (
	NotRun Outcome = iota
	Skipped
	// Unknown means that it may have run where the evidence names no tests.
	Unknown
	Passed
	// Broken means that its file did not load.
	Broken
	Failed
)

// Run is what the evidence of one commit says about an oracle.
type Run struct {
	Outcome Outcome
	Origin  evidence.Origin
	// Skipped counts those of its tests that did not run, and reason is why.
	Skipped int
	reason  string
	// because is a clause that says why it did not run, or why that is unknown.
	because string
	// CannotFail is set for an oracle that counts as NotRun because it would pass whatever the code did.
	CannotFail bool
}

// Phrase follows the oracle's name in a sentence.
func (r Run) Phrase() string {
	phrase := map[Outcome]string{
		NotRun: "did not run", Skipped: "was skipped", Unknown: "was not seen to run",
		Passed: "passed", Broken: "failed to load", Failed: "failed",
	}[r.Outcome]
	switch {
	case r.CannotFail:
		return "cannot fail: " + r.because
	case r.Outcome == Passed && r.Skipped > 0:
		return fmt.Sprintf("passed with %s skipped", words.Count(r.Skipped, "test"))
	case r.Outcome == Skipped && r.reason == expectedToFail:
		return "is marked as " + expectedToFail
	case r.Outcome == Skipped && r.reason != "":
		return phrase + " (" + report.Code(r.reason) + ")"
	case r.because != "":
		return phrase + ": " + r.because
	default:
		return phrase
	}
}

const expectedToFail = "expected to fail"

// RunOf allows for the results that the commit's evidence does not show.
func (pf *Proof) RunOf(o Oracle) Run {
	run := o.RunIn(pf.Evidence)
	if why := pf.whyUnfailing(o); why != "" && (run.Outcome == Passed || run.Outcome == Unknown) {
		return Run{Outcome: NotRun, Origin: run.Origin, because: why, CannotFail: true}
	}
	if run.Outcome > Unknown || run.Outcome == Unknown && run.because != "" {
		return run
	}
	if idle, ok := pf.idlePackage(o); ok {
		return idle
	}
	if run.Outcome == NotRun && pf.HasUnseenTests() || run.Outcome == Skipped && len(pf.SilentTestSteps()) > 0 {
		return Run{Outcome: Unknown, Origin: run.Origin, because: "some tests left no result that greenproof can read"}
	}
	if run.Outcome == Unknown {
		run.because = "the output does not name the tests that passed"
	}
	return run
}

// idlePackage finds that a task runner never started the tests of the oracle's package, and that nothing else did.
func (pf *Proof) idlePackage(o Oracle) (Run, bool) {
	owner := pf.Workspace.Owner(o.Path)
	if owner == nil || o.Folder && owner.Dir == "." {
		return Run{}, false
	}
	byTask, origin := pf.reach.TaskStatus(owner)
	if byTask != report.PackageNeverStarted || pf.reach.ResultOf(owner).Row.Status != report.PackageNeverStarted {
		return Run{}, false
	}
	return Run{Outcome: NotRun, Origin: origin, because: "the test task of " + report.Code(owner.Title()) + " never started"}, true
}

// RunIn returns the most telling thing that the evidence shows of the oracle.
func (o Oracle) RunIn(set evidence.Set) Run {
	var best Run
	// A script that is the oracle has no runner: its step tells.
	switch script := ScriptRunIn(set, o.Path); {
	case o.Folder || len(o.Tests) > 0:
	case script.Outcome == ScriptPassed:
		best = Run{Outcome: Passed, Origin: script.Origin}
	case script.Outcome == ScriptFailed:
		best = Run{Outcome: Failed, Origin: script.Origin}
	case catalog.LanguageOf(o.Path) == tool.Unknown && len(set.Executions) > 0 && !isDocument(o.Path):
		// Test data, or a test in a language that greenproof does not read.
		best.Outcome = Unknown
	}
	for i := range set.Executions {
		e := &set.Executions[i]
		if e.NoTestFiles || !o.inReachOf(e) {
			continue
		}
		run := o.runBy(e)
		run.Origin = e.Origin
		if cmp.Or(cmp.Compare(run.Outcome, best.Outcome), cmp.Compare(best.Skipped, run.Skipped), cmp.Compare(len(run.because), len(best.because))) > 0 {
			best = run
		}
	}
	return best
}

// isDocument reports whether the file is prose that lies among no tests.
func isDocument(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst"}, path.Ext(file)) && !strings.Contains(file, "test") && !strings.Contains(file, "spec")
}

// runBy reads one execution: its named tests first, then its files, then its totals.
func (o Oracle) runBy(e *evidence.Execution) Run {
	named, reason := o.namedOutcomes(e)
	files, listed, broken := o.fileOutcomes(e)
	skipped, wholeFile, why := o.skippedGroups(e)
	reason = cmp.Or(reason, why)
	if run, ok := o.runOfSubtest(e); ok && named.Total() == 0 {
		return run
	}
	idle := named.Skipped + named.Todo + named.XFailed
	switch {
	case named.Failed > 0, !o.Named && files.Failed > 0:
		return Run{Outcome: Failed}
	case named.Errors > 0, broken && !o.Named, broken && files.Executed() == 0:
		return Run{Outcome: Broken}
	case named.Passed+named.XPassed > 0:
		return Run{Outcome: Passed, Skipped: idle, reason: reason}
	case !o.Named && files.Passed > 0:
		return Run{Outcome: Passed, Skipped: files.Skipped, reason: reason}
	case idle > 0 && (namesEveryPass(e) || o.hasAtMost(idle)), files.Total() > 0 && files.Passed+files.Failed == 0,
		wholeFile, o.isWhollySkipped(skipped):
		return Run{Outcome: Skipped, reason: reason}
	case listed && o.ranWhole(e, files):
		return Run{Outcome: Passed}
	case !e.Ran() && e.Counts.Skipped == 0, !listed && placesEveryPass(e), namesEveryPass(e) && o.wouldBeNamed(e):
		return Run{Outcome: NotRun}
	case !e.Ran():
		return Run{Outcome: Skipped, reason: reason}
	default:
		return Run{Outcome: Unknown}
	}
}

// namesEveryPass reports whether a test that is not named cannot have passed.
func namesEveryPass(e *evidence.Execution) bool {
	if catalog.Runner(e.Runner).CountsPrograms {
		return false
	}
	passed := list.Filter(e.Tests, func(test evidence.Test) bool { return test.Outcome == evidence.Passed })
	return e.AllTests || !e.Uncounted && len(passed) > 0 && len(passed) == e.Counts.Passed
}

// placesEveryPass reports whether a file that is not listed cannot have passed.
func placesEveryPass(e *evidence.Execution) bool {
	passed := 0
	for _, file := range e.Files {
		passed += file.Counts.Passed
	}
	return e.AllFiles || !e.Uncounted && passed > 0 && passed == e.Counts.Passed
}

// isWhollySkipped reports whether so many skips leave none of the oracle's tests.
func (o Oracle) isWhollySkipped(skipped int) bool {
	return len(o.Tests) > 0 && skipped >= len(o.Tests) &&
		!slices.ContainsFunc(o.Tests, func(test testsource.Test) bool { return test.Parametrized })
}

func (o Oracle) namedOutcomes(e *evidence.Execution) (counts evidence.Counts, reason string) {
	tests := list.Filter(e.Tests, func(test evidence.Test) bool { return o.includes(e, test) })
	if o.Case != "" {
		tests = list.Filter(tests, o.isCase)
	}
	for _, test := range tests {
		counts.Record(test.Outcome)
		switch test.Outcome {
		case evidence.XFailed:
			reason = cmp.Or(reason, expectedToFail)
		case evidence.Skipped:
			reason = cmp.Or(reason, test.Message)
		default:
		}
	}
	return counts, reason
}

// hasAtMost reports whether the oracle names whole tests, and no more than n.
func (o Oracle) hasAtMost(n int) bool { return o.Named && o.Case == "" && len(o.Tests) <= n }

func (o Oracle) fileOutcomes(e *evidence.Execution) (counts evidence.Counts, listed, broken bool) {
	for _, file := range e.Files {
		if o.holdsFile(e, file.Path) {
			counts, listed = counts.Plus(file.Counts), true
			failedWithoutTest := file.Failed && file.Counts.Failed == 0 && e.Counts.Failed == 0
			broken = broken || failedWithoutTest || file.Counts.Errors > 0
			if file.Failed && file.Counts.Total() == 0 && e.Counts.Failed > 0 {
				counts.Failed++
			}
		}
	}
	return counts, listed, broken
}

// skippedGroups counts the oracle's tests among the skips that the runner gave by file and line.
func (o Oracle) skippedGroups(e *evidence.Execution) (skipped int, wholeFile bool, reason string) {
	for _, group := range e.Skips {
		if group.File == "" || o.Folder || !o.holdsFile(e, group.File) {
			continue
		}
		atTest := slices.ContainsFunc(o.Tests, func(test testsource.Test) bool { return test.Span.Contains(group.Line) })
		switch {
		case group.WholeFile:
			return group.Count, true, group.Reason
		case atTest || !o.Named:
			skipped, reason = skipped+group.Count, cmp.Or(reason, group.Reason)
		}
	}
	return skipped, false, reason
}

// ranWhole reports whether the oracle's file passed with nothing left out, which speaks for each test in it.
func (o Oracle) ranWhole(e *evidence.Execution, file evidence.Counts) bool {
	if e.Filtered || e.Counts.Deselected > 0 || o.Case != "" {
		return false
	}
	if file.Total() == 0 {
		return !o.Named && e.Clean() && e.Counts.Passed > 0 && e.Counts.Passed == e.Counts.Total()
	}
	return file.Passed == file.Total() && o.TestsInFile > 0 && file.Passed >= o.TestsInFile
}

// wouldBeNamed reports whether the oracle could be told among the execution's names.
func (o Oracle) wouldBeNamed(e *evidence.Execution) bool {
	placed := !slices.ContainsFunc(e.Tests, func(test evidence.Test) bool { return test.File == "" })
	knownByName := len(o.Tests) > 0 && (!o.Folder || o.Named)
	return placed || knownByName || catalog.LanguageTestedBy(e.Runner).Naming.Modules
}
