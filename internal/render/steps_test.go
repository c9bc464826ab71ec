package render

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
)

// passing is a commit whose 784 tests passed on four legs.
func passing(edit func(*report.Report)) report.Report {
	r := report.Report{
		Verdict: report.Pass, SHA: "4f2a9c1d7e3b5a6f8c0d2e4b6a8c0e2f4a6b8c0d",
		Runs:     []report.Run{{ID: 1, Attempt: 1, Workflow: "ci.yml", Event: "push", State: "succeeded"}},
		Tests:    report.Tests{Passed: report.Exactly(3136), Skipped: report.Exactly(0)},
		Distinct: report.Distinct{Tests: report.Tests{Passed: report.Exactly(784), Skipped: report.Exactly(0)}},
		Results:  []report.Result{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}},
	}
	edit(&r)
	return r
}

func finding(findings ...report.Finding) func(*report.Report) {
	return func(r *report.Report) { r.Findings = findings }
}

func TestHeadline(t *testing.T) {
	block := []report.Finding{{Level: report.Block, Message: "In `a. b`, 1 test failed. More."}}
	accepted := report.Finding{Rule: "tests-vanished", Level: report.Note, AcceptedBy: "maintainer"}
	for want, r := range map[string]report.Report{
		"Passed: 784 tests passed":                                     passing(finding(report.Finding{Level: report.Note})),
		"Passed: 1 finding to review; 784 tests passed":                passing(finding(report.Finding{Level: report.Warn})),
		"Passed: maintainer accepted tests-vanished; 784 tests passed": passing(finding(accepted)),
		"Passed: 2 findings to review; 784 tests passed": passing(
			finding(report.Finding{Level: report.Warn}, report.Finding{Level: report.Note, Rule: "expectation-changed"})),
		"Passed: the change needs no tests":                   {Verdict: report.Pass, Exempt: true},
		"Blocked: In a. b, 1 test failed":                     {Verdict: report.Fail, Findings: block},
		"Pending: The run is queued":                          {Verdict: report.Pending, Findings: []report.Finding{{Pending: true, Message: "The run is queued."}}},
		"Overridden: maintainer let this commit pass: outage": {Verdict: report.Pass, Findings: block, Override: &report.Override{By: "maintainer", Reason: "outage"}},
	} {
		if got := Headline(r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSteps(t *testing.T) {
	for want, edit := range map[string]func(*report.Report){
		"✓ 784 tests passed, 0 skipped":                            func(*report.Report) {},
		"✗ 33 of 41 tasks succeeded":                               func(r *report.Report) { *r = reportWith("x") },
		"✗ 2 tests failed, 784 passed":                             func(r *report.Report) { r.Distinct.Tests.Failed = report.Exactly(2) },
		"✓ 784+ tests passed (":                                    func(r *report.Report) { r.Distinct.Tests.Partial = true },
		"! 784 tests passed, 0 skipped in a run that is not whole": finding(report.Finding{Rule: "tests-incomplete", Level: report.Block}),
		"? A filter left it out.": func(r *report.Report) {
			*r = report.Report{Verdict: report.Pass, Findings: []report.Finding{{Rule: "no-evidence", Level: report.Note, Message: "A filter left it out."}}}
		},
		"! No task ran":                                func(r *report.Report) { r.Distinct.Tasks.Total = report.Exactly(0) },
		"? No test result was found":                   func(r *report.Report) { r.Distinct = report.Distinct{} },
		"✓ Tests added or edited: 3 of 3 seen to pass": func(r *report.Report) { r.Ledger = &report.Ledger{Written: 3, Passed: 3} },
		"? Tests added or edited: 3, which the output does not name. Add `-v`.": func(r *report.Report) {
			r.Ledger = &report.Ledger{Written: 3, Unknown: 3, Advice: "Add `-v`."}
		},
		"! Tests added or edited: 2 of 3": func(r *report.Report) { r.Ledger = &report.Ledger{Written: 3, Passed: 2} },
		"✓ 12 of 12 changed lines ran":    func(r *report.Report) { r.Coverage = &report.Coverage{Changed: 12, Executed: 12} },
		"! 9 of 12 changed lines ran":     func(r *report.Report) { r.Coverage = &report.Coverage{Changed: 12, Executed: 9} },
		"? Whether the changed lines ran is unknown. None was found. Add `--cov`.": func(r *report.Report) {
			r.CoverageGap = &report.CoverageGap{Reason: "None was found.", Fix: "Add `--cov`."}
		},
		"? The oracle passed. Prove it.": func(r *report.Report) {
			r.Answers = &report.Answers{Proof: "passed", OracleState: report.OracleUnproven, ProofAdvice: "Prove it."}
		},
	} {
		if got := Text(passing(edit), false); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestTheHeadingNamesTheCommit(t *testing.T) {
	if heading, _, _ := strings.Cut(Markdown(passing(finding()), NoLimit), "\n"); !strings.Contains(heading, "4f2a9c1") {
		t.Errorf("the verdict could pass for that of a newer commit: %s", heading)
	}
}

func TestWhatNeedsADecisionIsOpenAndComesFirst(t *testing.T) {
	r := passing(func(r *report.Report) {
		r.Findings = []report.Finding{{Level: report.Warn, Message: "a warning"}, {Level: report.Note, Message: "a note"}}
		r.SkipGroups = []report.SkipGroup{{Name: "far.py", Reason: "no database"}, {Name: "near.py", Touched: true}}
	})
	for _, page := range []string{Markdown(r, NoLimit), Text(r, false)} {
		rest := page
		for _, part := range []string{"Passed", "finished", "784 tests passed", "a warning", "near.py", "far.py", "no database", "a note"} {
			var found bool
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Fatalf("%q is missing or out of order in\n%s", part, page)
			}
		}
	}
	if open, _, _ := strings.Cut(Markdown(r, NoLimit), "<details>"); !strings.Contains(open, "near.py") || strings.Contains(open, "far.py") {
		t.Errorf("want only the touched skip in the open:\n%s", open)
	}
}
