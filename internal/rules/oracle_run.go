package rules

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

// oracleFate is what became of an oracle. Of several executions, the greatest fate counts.
type oracleFate uint8

const (
	fateNotRun oracleFate = iota
	fateSkipped
	// fateUnknown means that it may have run where the evidence names no tests.
	fateUnknown
	fatePassed
	// fateBroken means that its file did not load.
	fateBroken
	fateFailed
)

// oracleRun is what the evidence of one commit says about an oracle.
type oracleRun struct {
	fate   oracleFate
	origin evidence.Origin
	// skipped counts those of its tests that did not run, and reason is why.
	skipped int
	reason  string
	// because is a clause that says why it did not run, or why that is unknown.
	because string
}

// phrase follows the oracle's name in a sentence.
func (r oracleRun) phrase() string {
	phrase := map[oracleFate]string{
		fateNotRun: "did not run", fateSkipped: "was skipped", fateUnknown: "was not seen to run",
		fatePassed: "passed", fateBroken: "failed to load", fateFailed: "failed",
	}[r.fate]
	switch {
	case r.fate == fatePassed && r.skipped > 0:
		return fmt.Sprintf("passed with %s skipped", words.Count(r.skipped, "test"))
	case r.fate == fateSkipped && r.reason == expectedToFail:
		return "is marked as " + expectedToFail
	case r.fate == fateSkipped && r.reason != "":
		return phrase + " (" + report.Code(r.reason) + ")"
	case r.because != "":
		return phrase + ": " + r.because
	default:
		return phrase
	}
}

const expectedToFail = "expected to fail"

// oracleRun allows for the results that the commit's evidence does not show.
func (c *Case) oracleRun(o Oracle) oracleRun {
	run := o.runIn(c.Evidence)
	if run.fate > fateUnknown || run.fate == fateUnknown && run.because != "" {
		return run
	}
	if idle, ok := c.idlePackage(o); ok {
		return idle
	}
	if run.fate == fateNotRun && c.hasUnseenTests() || run.fate == fateSkipped && len(silentTestSteps(c)) > 0 {
		return oracleRun{fate: fateUnknown, origin: run.origin, because: "some tests left no result that greenproof can read"}
	}
	if run.fate == fateUnknown {
		run.because = "the output does not name the tests that passed"
	}
	return run
}

// idlePackage finds that a task runner never started the tests of the oracle's package, and that nothing else did.
func (c *Case) idlePackage(o Oracle) (oracleRun, bool) {
	owner := c.Workspace.Owner(o.Path)
	if owner == nil || o.Folder && owner.Dir == "." {
		return oracleRun{}, false
	}
	byTask, origin := c.taskStatus(owner)
	if byTask != report.PackageNeverStarted || c.packageResult(owner).row.Status != report.PackageNeverStarted {
		return oracleRun{}, false
	}
	return oracleRun{fate: fateNotRun, origin: origin, because: "the test task of " + report.Code(owner.Title()) + " never started"}, true
}

// hasUnseenTests reports whether tests may have run that left no execution.
func (c *Case) hasUnseenTests() bool {
	unreadable := slices.ContainsFunc(c.Evidence.Problems, func(p evidence.Problem) bool { return p.Kind != evidence.Unread })
	return unreadable || c.silentTestTasks() > 0 || c.outputWasCut() || len(silentTestSteps(c)) > 0
}

func (o Oracle) runIn(set evidence.Set) oracleRun {
	var best oracleRun
	// A script that is the oracle has no runner: its step tells.
	switch script := scriptRunIn(set, o.Path); {
	case o.Folder || len(o.Tests) > 0:
	case script.fate == scriptPassed:
		best = oracleRun{fate: fatePassed, origin: script.origin}
	case script.fate == scriptFailed:
		best = oracleRun{fate: fateFailed, origin: script.origin}
	case catalog.LanguageOf(o.Path) == tool.Unknown && len(set.Executions) > 0 && !isDocument(o.Path):
		// Test data, or a test in a language that greenproof does not read.
		best.fate = fateUnknown
	}
	for i := range set.Executions {
		e := &set.Executions[i]
		if e.NoTestFiles || !o.inReachOf(e) {
			continue
		}
		run := o.runBy(e)
		run.origin = e.Origin
		if cmp.Or(cmp.Compare(run.fate, best.fate), cmp.Compare(best.skipped, run.skipped), cmp.Compare(len(run.because), len(best.because))) > 0 {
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
func (o Oracle) runBy(e *evidence.Execution) oracleRun {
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
		return oracleRun{fate: fateFailed}
	case named.Errors > 0, broken && !o.Named, broken && files.Executed() == 0:
		return oracleRun{fate: fateBroken}
	case named.Passed+named.XPassed > 0:
		return oracleRun{fate: fatePassed, skipped: idle, reason: reason}
	case !o.Named && files.Passed > 0:
		return oracleRun{fate: fatePassed, skipped: files.Skipped, reason: reason}
	case idle > 0 && (namesEveryPass(e) || o.Named && o.Case == "" && idle >= len(o.Tests)), files.Total() > 0 && files.Passed+files.Failed == 0,
		wholeFile, o.isWhollySkipped(skipped):
		return oracleRun{fate: fateSkipped, reason: reason}
	case listed && o.ranWhole(e, files):
		return oracleRun{fate: fatePassed}
	case !e.Ran() && e.Counts.Skipped == 0, !listed && placesEveryPass(e), namesEveryPass(e) && o.wouldBeNamed(e):
		return oracleRun{fate: fateNotRun}
	case !e.Ran():
		return oracleRun{fate: fateSkipped, reason: reason}
	default:
		return oracleRun{fate: fateUnknown}
	}
}

// namesEveryPass reports whether a test that is not named cannot have passed.
func namesEveryPass(e *evidence.Execution) bool {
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

func (o Oracle) fileOutcomes(e *evidence.Execution) (counts evidence.Counts, listed, broken bool) {
	for _, file := range e.Files {
		if o.holdsFile(e, file.Path) {
			counts, listed = counts.Plus(file.Counts), true
			broken = broken || file.Failed && file.Counts.Failed == 0 && e.Counts.Failed == 0 || file.Counts.Errors > 0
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
	return placed || len(o.Tests) > 0 && (!o.Folder || o.Named) || catalog.LanguageTestedBy(e.Runner).Naming.Modules
}
