package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// step is one line of what was proven. Its texts have the form of a finding's message.
type step struct {
	state stepState
	text  string
	// advice is the one thing to do to get a step that is unknown.
	advice string
}

type stepState uint8

const (
	unknown stepState = iota
	proven
	partly
	refuted
	awaited
)

// provenUnless is the state of a step that either holds or does not.
func provenUnless(broken bool) stepState {
	if broken {
		return refuted
	}
	return proven
}

// steps goes from the weakest proof to the strongest, and leaves out what does not apply to the change.
func steps(r report.Report) []step {
	all := []step{runStep(r), taskStep(r.Distinct.Tasks), testStep(r), ownTestStep(r), lineStep(r), oracleStep(r)}
	// One flag often settles two steps.
	for i := range all {
		if slices.ContainsFunc(all[:i], func(earlier step) bool { return earlier.advice == all[i].advice }) {
			all[i].advice = ""
		}
	}
	return slices.DeleteFunc(all, func(s step) bool { return s.text == "" })
}

func runStep(r report.Report) step {
	var open, bad int
	for _, run := range r.Runs {
		switch run.State {
		case "succeeded", "skipped":
		case "queued", "running", "awaiting approval":
			open++
		default:
			bad++
		}
	}
	runs := words.Count(len(r.Runs), "run")
	switch {
	case len(r.Runs) == 0:
		return step{}
	case bad > 0:
		return step{state: shortfall(r), text: fmt.Sprintf("%d of %s did not succeed", bad, runs)}
	case open > 0:
		return step{state: awaited, text: fmt.Sprintf("%d of %s finished", len(r.Runs)-open, runs)}
	default:
		return step{state: proven, text: runs + " finished"}
	}
}

// shortfall is the state of a step that does not wholly hold. It is no cross under a verdict that lets the commit through.
func shortfall(r report.Report) stepState {
	if r.Verdict == report.Fail {
		return refuted
	}
	return partly
}

func taskStep(tasks report.Tasks) step {
	if !tasks.Total.Known {
		return step{}
	}
	s := step{state: provenUnless(tasks.Successful.N < tasks.Total.N), text: fmt.Sprintf("%s of %s tasks succeeded", tasks.Successful, tasks.Total)}
	if tasks.Total.N == 0 {
		s = step{state: partly, text: "No task ran"}
	}
	if tasks.Cached.N > 0 {
		s.text += fmt.Sprintf(", %s from a cache", tasks.Cached)
	}
	return s
}

func testStep(r report.Report) step {
	tests := r.Distinct.Tests
	failed := tests.Failed.N+tests.Errors.N > 0
	switch {
	case r.Verdict == report.Pending:
		return step{}
	case r.Verdict == report.Pass && len(r.Results) == 0:
		return whyNoTests(r)
	case tests.Passed.Known || failed:
	case tests.Partial && r.Verdict == report.Pass:
		return step{state: proven, text: "The tests passed, and are not counted", advice: r.Distinct.Advice}
	case tests.Partial:
		return step{text: "Tests ran; the runner does not count them", advice: r.Distinct.Advice}
	default:
		return step{text: "No test result was found"}
	}
	s := step{state: provenUnless(failed), text: strings.Join(testFigures(tests), ", ")}
	switch {
	case failed:
	case tests.Passed.N == 0:
		s.state = shortfall(r)
	case blocks(r, "tests-incomplete") || blocks(r, "tasks-incomplete"):
		s.state, s.text = partly, s.text+" in a run that is not whole"
	}
	if hasRepeats(r) {
		s.text += " (repeats count once)"
	}
	if tests.Partial {
		s.text += "; not every test is counted"
	}
	if s.state == proven {
		s.advice = r.Distinct.Advice
	}
	return s
}

// whyNoTests explains a pass without tests, unless the headline or a finding in the open does.
func whyNoTests(r report.Report) step {
	for _, note := range groupFindings(r).notes {
		if note.Rule == "no-evidence" {
			return step{text: note.Message}
		}
	}
	return step{}
}

// hasRepeats reports whether some tests ran more than once, as on the legs of a matrix.
func hasRepeats(r report.Report) bool { return r.Tests.Passed.N > r.Distinct.Tests.Passed.N }

func blocks(r report.Report, rule string) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule && f.Level == report.Block })
}

// testFigures always tells of passed and skipped tests, and of other outcomes when they occur.
func testFigures(tests report.Tests) []string {
	var figures []string
	if tests.Failed.N > 0 {
		figures = append(figures, words.Count(tests.Failed.N, "test")+" failed")
	}
	if tests.Passed.Known && len(figures) > 0 {
		figures = append(figures, atLeast(tests, tests.Passed)+" passed")
	} else if tests.Passed.Known {
		figures = append(figures, passedTests(tests))
	}
	if tests.Errors.N > 0 {
		figures = append(figures, words.Count(tests.Errors.N, "error"))
	}
	if tests.Skipped.N > 0 || tests.Skipped.Known && !tests.Partial {
		figures = append(figures, atLeast(tests, tests.Skipped)+" skipped")
	}
	for _, rare := range []struct {
		n     report.Count
		label string
	}{
		{tests.Flaky, "flaky"},
		{tests.XFailed, "xfailed"},
		{tests.XPassed, "xpassed"},
		{tests.Todo, "todo"},
		{tests.Deselected, "deselected"},
	} {
		if rare.n.N > 0 {
			figures = append(figures, rare.n.String()+" "+rare.label)
		}
	}
	return figures
}

func passedTests(tests report.Tests) string {
	return atLeast(tests, tests.Passed) + " " + noun(tests.Passed.N, "test") + " passed"
}

// atLeast shows a number of tests, with a '+' where it is only a lower bound.
func atLeast(tests report.Tests, n report.Count) string {
	if tests.Partial && n.N > 0 {
		return n.String() + "+"
	}
	return n.String()
}

func ownTestStep(r report.Report) step {
	ledger := r.Ledger
	if ledger == nil || ledger.Written == 0 {
		return step{}
	}
	s := step{text: fmt.Sprintf("Tests added or edited: %d of %d seen to pass", ledger.Passed, ledger.Written)}
	switch {
	case ledger.Passed == ledger.Written:
		s.state = proven
	case ledger.Unknown == ledger.Written:
		s.text, s.advice = fmt.Sprintf("Tests added or edited: %d, which the output does not name", ledger.Written), ledger.Advice
	case ledger.Passed+ledger.Unknown == ledger.Written:
		s.text, s.advice = s.text+"; the output does not name the rest", ledger.Advice
	default:
		s.state = shortfall(r)
	}
	return s
}

func lineStep(r report.Report) step {
	lines, gap := r.Coverage, r.CoverageGap
	if lines == nil || lines.Changed == 0 {
		// Where no test ran, coverage is not what is missing.
		if gap == nil || len(r.Results) == 0 {
			return step{}
		}
		return step{text: "Whether the changed lines ran is unknown", advice: gap.Reason + " " + gap.Fix}
	}
	s := step{state: proven, text: fmt.Sprintf("%d of %s ran", lines.Executed, words.Count(lines.Changed, "changed line"))}
	if gap != nil {
		s = step{text: s.text + "; nothing is known of " + report.CodeList(gap.Files, 2), advice: gap.Fix}
	}
	if blocks(r, "change-unexecuted") {
		s.state = refuted
	} else if lines.Executed < lines.Changed {
		s.state = partly
	}
	return s
}

func oracleStep(r report.Report) step {
	if r.Answers == nil || r.Answers.OracleState == "" {
		return step{}
	}
	state := map[report.OracleState]stepState{report.OracleProven: proven, report.OracleFailed: refuted}[r.Answers.OracleState]
	return step{state: state, text: "The oracle " + r.Answers.Proof, advice: r.Answers.ProofAdvice}
}

// sentence is the step with its advice.
func (s step) sentence() string {
	if s.advice == "" {
		return s.text
	}
	return s.text + ". " + s.advice
}
