package deno

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

type run struct {
	*console.Run
	file string
	// announced is the newest header's number of tests, which joins planned once one of them starts.
	announced, planned int
	// certain is set once more than a header was seen.
	certain bool
	// listed counts the tests' lines, and parents holds the titles around the next step.
	listed  evidence.Counts
	parents listing.Outline
	// stepRan says of the steps that have ended whether any ran, and hollow counts the tests in which none did.
	stepRan map[level]bool
	hollow  int
	// retried is the test whose last try failed.
	retried string
	// explaining indexes the test whose error comes next, plus one.
	explaining int
}

func (r *run) enter(file string, tests int) {
	r.file, r.announced, r.parents = file, tests, nil
	if tests == 0 {
		r.File(file)
	}
}

func (r *run) uncaught(file string) {
	r.certain = true
	r.listed.Errors++
	r.File(file).Failed = true
	r.AddTest(evidence.Test{File: file, Outcome: evidence.Errored})
}

var outcomes = map[string]evidence.Outcome{
	"ok": evidence.Passed, "ignored": evidence.Skipped, "FAILED": evidence.Failed, "cancelled": evidence.Failed, "INCOMPLETE": evidence.Failed,
}

// cutResult takes apart "adds ... ok (2ms)" and "pay ... FAILED (due to 1 failed step) (1m3s)".
func cutResult(line string) (title string, outcome evidence.Outcome, ok bool) {
	title, result, _ := console.CutLast(line, " ... ")
	word, rest, _ := strings.Cut(result, " (")
	outcome, ok = outcomes[word]
	return title, outcome, ok && strings.HasSuffix(rest, "s)")
}

func (r *run) take(l *console.Line) bool {
	switch {
	case r.explaining > 0 && l.Starts("error: "):
		r.Tests[r.explaining-1].Message, r.explaining = console.Keep(l.After("error: ")), 0
		return true
	case l.Ends(" ...") && (l.Indent > 0 || r.announced > 0 || r.certain):
		r.started()
		r.parents.Enter(l.Indent/2, strings.TrimSuffix(l.String(), " ..."))
		return false
	case l.Has(" ... retrying (attempt "):
		r.retried, _, _ = strings.Cut(l.String(), " ... retrying (attempt ")
		return true
	case l.Ends(")") && l.Has(" ... "):
		if title, outcome, ok := cutResult(l.String()); ok {
			r.list(title, l.Indent/2, outcome)
			return true
		}
	}
	if l.Indent == 0 && l.Gap > 0 && r.listed.Failed+r.listed.Errors > 0 {
		r.findExplained(l)
	}
	return false
}

func (r *run) started() {
	r.planned, r.announced, r.certain = r.planned+r.announced, 0, true
}

// list takes a result. With --parallel its title is "FILE => test ... step".
func (r *run) list(title string, depth int, outcome evidence.Outcome) {
	r.started()
	test := evidence.Test{File: r.file, Name: title, Outcome: outcome, Flaky: outcome == evidence.Passed && title == r.retried}
	if file, titles, ok := strings.Cut(title, " => "); ok && r.planned == 0 && isModule(file) {
		test.File = fileName(file)
		test.Suite, test.Name = listing.SplitTitles(strings.ReplaceAll(titles, " ... ", console.SuiteSeparator))
		depth = strings.Count(titles, " ... ")
	} else if depth > 0 {
		test.Suite, _ = r.parents.Suite(depth)
	}
	if r.hadOnlyIgnoredSteps(test, depth) {
		test.Outcome, test.Flaky = evidence.Skipped, false
		if depth == 0 {
			r.hollow++
		}
	}
	if depth == 0 {
		r.listed.Record(test.Outcome)
		r.RecordInFile(test.File, test.Outcome)
	}
	if depth == 0 || outcome != evidence.Passed {
		r.AddTest(test)
	}
}

// level is a depth of steps in one file. With --parallel, the files' lines are mixed.
type level struct {
	file  string
	depth int
}

// hadOnlyIgnoredSteps reports whether a test or step passed without running any of its steps.
// It is told of each in the order in which they end.
func (r *run) hadOnlyIgnoredSteps(test evidence.Test, depth int) bool {
	own, below := level{test.File, depth}, level{test.File, depth + 1}
	ran, hasSteps := r.stepRan[below]
	delete(r.stepRan, below)
	hollow := test.Outcome == evidence.Passed && hasSteps && !ran
	if _, known := r.stepRan[own]; depth > 0 && (known || len(r.stepRan) < console.MaxRunning) {
		if r.stepRan == nil {
			r.stepRan = map[level]bool{}
		}
		r.stepRan[own] = r.stepRan[own] || !hollow && test.Outcome != evidence.Skipped
	}
	return hollow
}

// findExplained takes "pay ... charges => ./a_test.ts:2:11", which stands above an error.
func (r *run) findExplained(l *console.Line) {
	const maxSearched = 2000
	titles, location, named := console.CutLast(l.String(), " => ")
	if !named && !l.Ends(" (uncaught error)") {
		return
	}
	location, _ = console.CutLineNumber(location)
	_, line := console.CutLineNumber(location)
	file := fileName(strings.TrimSuffix(titles, " (uncaught error)"))
	suite, name := listing.SplitTitles(strings.ReplaceAll(titles, " ... ", console.SuiteSeparator))
	r.explaining = 1 + slices.IndexFunc(r.Tests[:min(len(r.Tests), maxSearched)], func(test evidence.Test) bool {
		isTest := named && test.Suite == suite && test.Name == name
		return test.Outcome.Bad() && test.Message == "" && (isTest || !named && test.Name == "" && test.File == file)
	})
	if r.explaining > 0 {
		r.Tests[r.explaining-1].Line = int32(line)
	}
}

func (r *run) conclude(tests, steps console.Tally) {
	// Each file with an uncaught error counts as one failed test.
	errors := min(r.listed.Errors, tests["failed"])
	hollow := min(r.hollow, tests["passed"])
	r.Counts = evidence.Counts{
		Passed: tests["passed"] - hollow, Failed: tests["failed"] - errors, Errors: errors, Skipped: tests["ignored"] + hollow,
		Deselected: tests["filtered out"], Flaky: min(tests["flaky"], tests["passed"]-hollow),
	}
	r.Subtests = evidence.Counts{Passed: steps["passed"], Failed: steps["failed"], Skipped: steps["ignored"]}
	if counted := r.Counts.Total() - errors; r.planned > counted {
		r.Fault(evidence.Incomplete, "%d tests were to run, but %d have an outcome", r.planned, counted)
	}
	listed := r.listed
	listed.Deselected, listed.Flaky = r.Counts.Deselected, r.Counts.Flaky
	whole := listed == r.Counts && len(r.Faults) == 0 && r.Budget.Spent < console.PassedBytes
	r.AllTests, r.AllFiles = whole, whole && r.Counts.Deselected == 0
}
